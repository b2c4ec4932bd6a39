"""A reviewer changes an export, and it is processed again."""

import json
import re

import pytest

import ocpipe
from ocpipe import Document, OcpipeError, to_record
from ocpipe.pipeline.formats.brat_writer import BratWriter
from ocpipe.typesystem import ctakes, own
from tests.formats import files_in, read, write

TEXT = "No carcinoma in the liver. There is a 2 cm mass in the left breast. She had a mastectomy."
FIRST, SECOND, THIRD = (0, 26), (27, 67), (68, 89)


@pytest.fixture(scope="module")
def pipeline():
    return ocpipe.load("frames.yaml")


class Review:
    def __init__(self, folder, pipeline):
        self.folder, self.pipeline, self.ann = folder, pipeline, folder / "n.ann"
        self.document = pipeline(Document(TEXT, "n", patient_id="p1"))
        write("brat", [self.document], folder)

    def id_of(self, start):
        return next(line.split("\t")[0] for line in self.lines() if line.split("\t")[1].startswith(start))

    def lines(self):
        return self.ann.read_text().splitlines()

    def delete(self, name):
        """As brat does: with all that refers to it."""
        referring = [line for line in self.lines() if name in line.replace(":", " ").split()]
        self.ann.write_text("".join(f"{line}\n" for line in self.lines() if line not in referring))
        for line in referring:
            if line.split()[0] != name:
                self.delete(line.split()[0])

    def add(self, *lines):
        self.ann.write_text("\n".join([*self.lines(), *lines]))

    def processed(self):
        return self.pipeline(read(self.folder)[0])


@pytest.fixture
def review(tmp_path, pipeline):
    return Review(tmp_path / "brat", pipeline)


def frames(document):
    return {frame["text"]: frame for frame in to_record(document)["frames"]}


def reviewed(document):
    return [(each.begin, each.end, each.basis) for each in document.select(own.REVIEWED)]


def test_an_untouched_export_is_not_reviewed_and_gains_nothing(review, tmp_path):
    assert list(frames(review.document)) == ["carcinoma", "mass", "mastectomy"]
    review.ann.write_bytes("\r\n".join(reversed(review.lines())).encode())
    document = review.processed()
    assert (reviewed(document), document.pre_annotated, document.patient_id) == ([], True, "p1")
    assert files_in(write("brat", [document], tmp_path / "b")) == files_in(
        write("brat", [review.document], tmp_path / "a")
    )


@pytest.mark.parametrize("line", ["TUMOR_DESCRIPTION ", "TUMOR_DESCRIPTION:"])
def test_a_deleted_frame_stays_deleted_through_every_format(review, line, tmp_path, pipeline):
    review.delete(review.id_of(line))
    document = review.processed()
    assert reviewed(document) == [(*SECOND, own.EDITED)]
    assert len(document.mentions()) == len(review.document.mentions())
    for name in ("brat", "xmi", "ctakes"):
        (again,) = read(write(name, [document], tmp_path / f"again-{name}"))
        assert list(frames(pipeline(again))) == ["carcinoma", "mastectomy"]


def test_a_deleted_mention_stays_deleted(review):
    review.delete(review.id_of("AnatomicalSiteMention 20"))
    assert "liver" not in [each["text"] for each in to_record(review.processed())["mentions"]]


def test_corrected_assertion_and_elements_are_kept(review):
    event = review.id_of("CANCER_DIAGNOSIS:")
    review.delete(review.id_of(f"Negated {event}"))
    review.ann.write_text(review.ann.read_text().replace("SIZE", "QUANTITY"))
    review.add(f"A90\tSubject {review.id_of('CANCER_THERAPEUTIC_PROCEDURE ')} family_member")
    document = review.processed()
    found = frames(document)
    assert not found["carcinoma"]["negated"]
    assert [each["role"] for each in found["mass"]["elements"] if each["text"] == "2 cm"] == ["QUANTITY"]
    assert found["mastectomy"]["subject"] == "family_member"
    assert {frame.discoveryTechnique for frame in document.select(own.FRAME)} == {ctakes.BY_REVIEWER}


def mentions(document):
    return {mention["text"]: mention for mention in to_record(document)["mentions"]}


@pytest.mark.parametrize("start", ["CANCER_DIAGNOSIS:", "DiseaseDisorderMention 3"])
def test_assertion_corrected_on_a_frame_or_its_mention_holds_for_both(review, start):
    review.delete(review.id_of(f"Negated {review.id_of(start)}"))
    review.add(f"A90\tSubject {review.id_of(start)} family_member")
    document = review.processed()
    for finding in (frames(document)["carcinoma"], mentions(document)["carcinoma"]):
        assert (finding["negated"], finding["subject"]) == (False, "family_member")
    assert mentions(document)["liver"] == mentions(review.document)["liver"] | {"cues": []}


def test_a_frame_and_a_mention_that_were_corrected_differently_stay_so(review):
    review.add(f"A90\tUncertain {review.id_of('TUMOR_DESCRIPTION:')}")
    review.add(f"A91\tHistorical {review.id_of('SignSymptomMention 43')}")
    document = review.processed()
    assert [
        (each["uncertain"], each["historical"]) for each in (frames(document)["mass"], mentions(document)["mass"])
    ] == [
        (True, False),
        (False, True),
    ]


def test_a_new_mention_without_attributes_does_not_affirm_its_frame(review):
    review.add("T90\tSignSymptomMention 3 19\tcarcinoma in the")
    assert frames(review.processed())["carcinoma"]["negated"]


@pytest.mark.parametrize(("old", "new"), [("\tSIZE ", "\tQUANTITY "), (" SIZE:", " QUANTITY:")])
def test_a_role_may_be_changed_on_the_element_or_on_its_arc(review, old, new):
    review.ann.write_text(review.ann.read_text().replace(old, new))
    elements = frames(review.processed())["mass"]["elements"]
    assert [each["role"] for each in elements if each["text"] == "2 cm"] == ["QUANTITY"]


def test_a_moved_element_arrives(review):
    review.ann.write_text(review.ann.read_text().replace("55 66\tleft breast", "60 66\tbreast"))
    document = review.processed()
    assert [each["text"] for each in frames(document)["mass"]["elements"]] == ["2 cm", "breast"]
    assert reviewed(document) == [(*SECOND, own.EDITED)]


@pytest.mark.parametrize(
    ("line_end", "saved"),
    [("\n", "{0}\r\n{1}"), ("\n", "\ufeff{0}\r\n{1}\r\n"), ("\n", "{0}\n{1}\n"), ("\r\n", "{0}\n{1}")],
)
def test_a_text_that_was_saved_with_other_line_ends_is_read_as_it_was_exported(pipeline, tmp_path, line_end, saved):
    exported = pipeline(Document(f"Findings:{line_end}{TEXT}", "n"))
    write("brat", [exported], tmp_path)
    (tmp_path / "n.txt").write_bytes(saved.format("Findings:", TEXT).encode())
    (back,) = read(tmp_path)
    assert (back.text, reviewed(back), frames(back).keys()) == (exported.text, [], frames(exported).keys())


def test_a_text_that_was_changed_makes_its_findings_final(review):
    (review.folder / "n.txt").write_text(TEXT + " Colon cancer.")
    document = review.processed()
    assert frames(document).keys() == frames(review.document).keys()
    assert "has changed since its export" in document.notices[0]


def test_an_added_frame_is_kept(review):
    review.add("T90\tTUMOR_DESCRIPTION 20 25\tliver", "E90\tTUMOR_DESCRIPTION:T90")
    document = review.processed()
    assert [frames(document)["liver"][name] for name in ("negated", "elements", "confidence")] == [False, [], 1.0]
    assert reviewed(document) == [(*FIRST, own.EDITED)]


@pytest.mark.parametrize("typed", ["C0000001", " c0000001", "UMLS:C0000001"])
def test_a_cui_in_the_note_box_replaces_the_concept(review, typed):
    review.add(f"#1\tAnnotatorNotes {review.id_of('AnatomicalSiteMention 20')}\t{typed}")
    (liver,) = [each for each in to_record(review.processed())["mentions"] if each["text"] == "liver"]
    assert (liver["cui"], liver["code"], liver["name"]) == ("C0000001", None, None)


@pytest.mark.parametrize(
    ("mark", "span"), [("Reviewed_note 3 12\tcarcinoma", (0, len(TEXT))), (f"Reviewed 68 89\t{TEXT[68:]}", THIRD)]
)
def test_a_note_or_a_passage_is_marked(review, mark, span, tmp_path):
    review.add(f"T90\t{mark}")
    document = review.processed()
    assert reviewed(document) == [(*span, own.MARKED)]
    assert frames(document).keys() == frames(review.document).keys()
    first = write("brat", [document], tmp_path / "first")
    assert files_in(write("brat", read(first), tmp_path / "second")) == files_in(first)


def test_without_the_side_file_corrections_still_win(review):
    review.delete(review.id_of("TUMOR_DESCRIPTION "))
    review.delete(review.id_of(f"Negated {review.id_of('CANCER_DIAGNOSIS:')}"))
    for name in ("n.meta", "annotation.conf"):
        (review.folder / name).unlink()
        document = review.processed()
        assert {text: frame["negated"] for text, frame in frames(document).items()} == {
            "carcinoma": False,
            "mastectomy": False,
        }
        assert reviewed(document) == [(0, len(TEXT), own.ASSUMED)]
        assert read(review.folder)[0].pre_annotated
        assert "without a .meta file" in document.notices[0]


def test_corrections_to_mentions_win_in_a_bare_pair(tmp_path):
    review = Review(tmp_path, ocpipe.load("concepts.yaml"))
    review.delete(review.id_of("AnatomicalSiteMention 20"))
    review.delete(review.id_of("Negated"))
    for name in ("n.meta", "annotation.conf"):
        (tmp_path / name).unlink()
    found = mentions(review.processed())
    assert "liver" not in found
    assert not found["carcinoma"]["negated"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [(':1,"note', ':2,"note', "format version"), ("}\n", "", "truncated"), ("T1\\t", "T1 ", "damaged")],
)
def test_a_side_file_that_cannot_be_used_is_an_error(review, old, new, cause):
    side = review.folder / "n.meta"
    side.write_text(side.read_text().replace(old, new))
    with pytest.raises(OcpipeError, match=rf"n\.meta: .*{cause}"):
        review.processed()


def test_no_run_destroys_a_changed_file_and_its_corrections_reach_the_output(ocpipe_command, tmp_path):
    (tmp_path / "n.txt").write_text(TEXT)
    export = ("process", "-d", "concepts.yaml", "n.txt", "-o", "out", "--to", "brat", "--workers", 1)
    assert ocpipe_command(*export, cwd=tmp_path).returncode == 0
    ann = tmp_path / "out" / "brat" / "n.ann"
    ann.write_text(corrected := "".join(line for line in ann.read_text().splitlines(True) if "Negated" not in line))
    assert ocpipe_command(*export, "--overwrite", cwd=tmp_path).returncode == 0
    assert ann.read_text() == corrected
    ocpipe_command("process", "-d", "concepts.yaml", "out/brat", "-o", "again", "--to", "jsonl", cwd=tmp_path)
    mentions = json.loads((tmp_path / "again" / "jsonl" / "notes.jsonl").read_text())["mentions"]
    assert {each["text"]: each["negated"] for each in mentions}["carcinoma"] is False


@pytest.mark.parametrize(("gap", "pieces"), [("\r\n\r\n", "0 8;11 10;12 19"), ("\n  \n", "0 8;11 9;12 19")])
def test_a_passage_that_was_marked_across_a_blank_line_is_read(tmp_path, gap, pieces):
    write("brat", [Document(f"No mass.{gap}Benign.", "n")], tmp_path)
    (tmp_path / "n.ann").write_text(f"T1\tReviewed {pieces}\tNo mass.  Benign.\n")
    assert reviewed(read(tmp_path)[0]) == [(0, 19, own.MARKED)]


def test_a_note_that_was_only_opened_in_brat_is_not_taken_for_corrected(review):
    exported = review.ann.read_bytes()
    for _ in range(2):
        with_tabs = re.sub(r"(?m)^(N\d+\t.*?\t)", "\\1\t", review.ann.read_text())
        review.ann.write_text(re.sub(r"(?m)^(E\d+\t\S+)$", "\\1 ", with_tabs))
    assert review.ann.read_bytes() != exported
    assert BratWriter.normalized(".ann", review.ann.read_bytes()) == BratWriter.normalized(".ann", exported) == exported
    assert read(review.folder)[0].notices == []


def test_brat_is_told_to_look_for_no_database(review):
    assert "\nUMLS\tDB:<NONE>, <URL>" in (review.folder / "tools.conf").read_text()


def test_a_corrected_event_wins_and_is_linked_to_its_concept_and_date_again(tmp_path, pipeline):
    text = "Tamoxifen was started in March 2019. She had a mastectomy."
    ann = write("brat", [pipeline(Document(text, "n"))], tmp_path) / "n.ann"
    kept = [line for line in ann.read_text().splitlines() if not re.search(r"\tsurgery[ :]", line)]
    drug = next(line.split()[0] for line in kept if "\tdrug:" in line)
    ann.write_text("\n".join([*kept, f"A90\tModality {drug} unreal"]))
    record = to_record(pipeline(read(tmp_path)[0]))
    (event,) = record["events"]
    assert (event["type"], event["modality"], event["date"]) == ("drug", "unreal", "2019-03")
    assert record["mentions"][event["mention"]]["code"] == "cancer-drug:tamoxifen"


def test_text_that_was_reviewed_for_concepts_still_gets_its_frames_events_and_diagnoses(tmp_path, pipeline):
    text = "Invasive ductal carcinoma of the left breast."
    ann = write("brat", [ocpipe.load("concepts.yaml")(Document(text, "n"))], tmp_path) / "n.ann"
    ann.write_text(f"{ann.read_text()}T90\tReviewed_note 0 8\tInvasive\n")
    record = to_record(pipeline(read(tmp_path)[0]))
    assert [len(record[key]) for key in ("reviewed", "frames", "events", "diagnoses")] == [1, 1, 1, 1]


def test_parts_and_diagnoses_are_found_again_in_an_export(tmp_path, pipeline):
    text = "FINAL DIAGNOSIS:\nA. Breast, left, mastectomy: Invasive ductal carcinoma.\nB. Skin, excision: Benign."
    exported = pipeline(Document(text, "n", note_type="Pathology"))
    before, after = to_record(exported), to_record(pipeline(read(write("brat", [exported], tmp_path))[0]))
    assert (len(before["parts"]), len(before["diagnoses"])) == (2, 1)
    for key in ("note_kind", "parts", "diagnoses", "amendments", "events"):
        assert after[key] == before[key]


def test_frames_from_a_scheme_without_assertion_are_assessed_and_none_is_added(pipeline, tmp_path):
    (tmp_path / "n.txt").write_text(TEXT)
    (tmp_path / "n.ann").write_text("T1\tCANCER_DIAGNOSIS 3 12\tcarcinoma\nE1\tCANCER_DIAGNOSIS:T1\n")
    assert {text: frame["negated"] for text, frame in frames(pipeline(read(tmp_path)[0])).items()} == {
        "carcinoma": True
    }
