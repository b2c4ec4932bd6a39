"""Events in brat, and which kinds of finding a review covers."""

import json

import pytest

from ocpipe import Document, OcpipeError, to_record
from ocpipe.pipeline.formats.brat.configuration import read_schema
from ocpipe.pipeline.formats.brat_writer import BratWriter
from ocpipe.pipeline.schema_files import load_schema
from ocpipe.typesystem import ctakes, own
from ocpipe.typesystem.schema import FrameSchema
from tests.annotated import add_event, add_frame, add_mention, clinic_note
from tests.formats import files_in, read, write

EXPORT = """\
T1\tLOCATION 0 6\tBreast
T2\tCANCER_DIAGNOSIS 7 16\tcarcinoma
T3\tDiseaseDisorderMention 7 16\tcarcinoma
T4\tcancer 7 16\tcarcinoma
T5\tDATETIME 20 24\t2019
T6\tAnatomicalSiteMention 35 40\tliver
T7\tSITE 35 40\tliver
T8\tmetastasis 41 51\tmetastasis
T9\tMedicationMention 53 62\tTamoxifen
T10\tdrug 53 62\tTamoxifen
T11\tSTOP 67 74\tstopped
E1\tCANCER_DIAGNOSIS:T2 LOCATION:T1 DATETIME:T5
E2\tcancer:T4 SITE:T1 DATE:T5
E3\tmetastasis:T8 SITE:T7
E4\tdrug:T10 STOP:T11
A1\tModality E3 suspected
N1\tReference T3 UMLS:C0007097\tCarcinoma
N2\tReference T6 UMLS:C0023884\tLiver
N3\tReference T9 UMLS:C0039286\tTamoxifen
"""
ALL_KINDS = ["events", "frames", "mentions"]
MARK = "T90\tReviewed_note 0 6\tBreast\n"


@pytest.fixture
def corrected(tmp_path):
    """Exports a document, replaces text in its .ann file and adds lines, and reads it back."""

    def correct(*replacements, add="", document=None):
        (ann,) = write("brat", [document or clinic_note()], tmp_path / "brat").glob("*.ann")
        content = ann.read_text()
        for old, new in replacements:
            assert old in content
            content = content.replace(old, new)
        ann.write_text(content + add)
        return read(ann.parent)[0]

    return correct


def events(document):
    return [
        (event["type"], event["modality"], event["text"], [(each["role"], each["text"]) for each in event["elements"]])
        for event in to_record(document)["events"]
    ]


def reviews(document):
    return [(each["begin"], each["end"], each["basis"], each["kinds"]) for each in to_record(document)["reviewed"]]


def concepts_only():
    document = Document("Breast carcinoma. No liver lesion.", "n")
    document.pre_annotated, document.sought_kinds = True, {"mentions"}
    for begin, end in ((0, 17), (18, 34)):
        document.add(ctakes.SENTENCE, begin, end)
    document.add(ctakes.DISEASE_DISORDER_MENTION, 7, 16, polarity=ctakes.AFFIRMED)
    return document


def test_an_event_shares_the_spans_of_the_frame_on_its_word(tmp_path):
    assert (write("brat", [clinic_note()], tmp_path) / "43.ann").read_text() == EXPORT
    (back,) = read(tmp_path)
    assert (events(back), reviews(back), back.notices) == (events(clinic_note()), [], [])
    assert [event.confidence for event in back.select(own.EVENT)] == [0.5, 0.25, 1.0]


def test_the_configuration_offers_events_and_keeps_them_out_of_the_frames_schema(tmp_path):
    lines = (write("brat", [clinic_note()], tmp_path) / "annotation.conf").read_text().splitlines()
    assert "\tmetastasis\tDATE*:DATE|DATETIME, SITE*:SITE|LOCATION" in lines
    assert next(line for line in lines if line.startswith("Modality")).endswith("denied|suspected|unreal|other_person")
    assert read_schema(tmp_path / "annotation.conf").frames == load_schema().frames


def test_a_corrected_type_and_modality_come_back_inside_reviewed_text(corrected):
    document = corrected(
        ("\tmetastasis 41", "\trecurrence 41"), ("metastasis:", "recurrence:"), ("suspected", "denied")
    )
    assert events(document)[1] == ("recurrence", "denied", "metastasis", [("SITE", "liver")])
    event = document.select(own.EVENT)[1]
    assert (event.polarity, event.uncertainty, event.confidence) == (ctakes.NEGATED, 0, 1.0)
    assert event.discoveryTechnique == ctakes.BY_REVIEWER
    assert reviews(document) == [(26, 51, own.EDITED, ALL_KINDS)]


def test_an_event_is_added_moved_or_deleted(corrected):
    document = corrected(
        ("T8\tmetastasis 41 51\tmetastasis", "T8\tmetastasis 35 51\tliver metastasis"),
        ("T4\tcancer 7 16\tcarcinoma\n", ""),
        ("E2\tcancer:T4 SITE:T1 DATE:T5\n", ""),
        add="T90\tprogression 67 74\tstopped\nE90\tprogression:T90 \nA90\tModality E90 unreal\n",
    )
    assert [event[:3] for event in events(document)] == [
        ("metastasis", "suspected", "liver metastasis"),
        ("drug", "fact", "Tamoxifen"),
        ("progression", "unreal", "stopped"),
    ]
    assert document.select(own.EVENT)[2].frameElements.elements == []
    assert len(document.reviewed("events")) == 3


def test_a_retyped_element_changes_its_role_only_where_it_has_one(corrected):
    document = corrected(("\tSTOP ", "\tSTART "), ("T1\tLOCATION", "T1\tHISTOLOGY"))
    assert [event[3][0] for event in events(document)] == [("SITE", "Breast"), ("SITE", "liver"), ("START", "stopped")]
    assert to_record(document)["frames"][0]["elements"][0]["role"] == "HISTOLOGY"


def test_an_element_that_is_flagged_as_deleted_goes_with_all_its_arcs(corrected):
    document = corrected(add="A90\tDeleted T1\n#1\tAnnotatorNotes T1\twrong\n")
    assert events(document)[0][3] == [("DATE", "2019")]
    assert [element.role for element in document.select(own.FRAME_ELEMENT)] == ["DATETIME"]
    assert not document.select(own.BRAT_LINK)


@pytest.mark.parametrize("line", ["Negated E1", "Negated T3", "Modality E2 denied", "Negated E2"])
def test_a_denial_holds_for_the_mention_the_frame_and_the_event_on_its_word(corrected, line):
    record = to_record(corrected(add=f"A90\t{line}\n"))
    assert (record["mentions"][0]["negated"], record["frames"][0]["negated"]) == (True, True)
    assert [event["modality"] for event in record["events"]] == ["denied", "suspected", "fact"]


def test_calling_a_frame_historical_leaves_the_modality_alone(corrected):
    document = clinic_note()
    document.select(own.EVENT)[0].modality = "unreal"
    assert events(corrected(add="A90\tHistorical E1\n", document=document))[0][1] == "unreal"


def test_negating_the_mention_in_no_evidence_of_disease_leaves_the_event_a_fact(corrected):
    document = Document("No evidence of disease", "n")
    document.add(ctakes.DISEASE_DISORDER_MENTION, 15, 22, polarity=ctakes.AFFIRMED)
    add_event(document, "disease", "disease_free")
    assert events(corrected(add="A90\tNegated T1\n", document=document))[0][1] == "fact"


def test_an_unknown_modality_is_refused_with_its_line(corrected):
    with pytest.raises(OcpipeError, match=r"43\.ann, line 16: An event's modality must be one of fact, denied"):
        corrected(("suspected", "maybe"))


def test_a_review_of_mentions_says_nothing_about_frames_and_events(corrected):
    assert reviews(corrected(add=MARK, document=concepts_only())) == [(0, 34, own.MARKED, ["mentions"])]
    assert reviews(corrected(add="A1\tNegated T1\n", document=concepts_only())) == [(0, 17, own.EDITED, ["mentions"])]


def test_a_mark_also_covers_the_kinds_that_the_reviewer_added(corrected):
    frame = "T91\tTUMOR_DESCRIPTION 27 33\tlesion\nE91\tTUMOR_DESCRIPTION:T91\n"
    assert reviews(corrected(add=MARK + frame, document=concepts_only())) == [(0, 34, "marked", ["frames", "mentions"])]


def test_a_note_without_events_is_reviewed_for_them_if_they_were_sought(corrected):
    document = concepts_only()
    document.sought_kinds |= {"frames", "events"}
    assert reviews(corrected(add=MARK, document=document)) == [(0, 34, own.MARKED, ALL_KINDS)]


def test_an_earlier_mark_is_kept_but_not_shown_beside_a_kind_that_it_did_not_cover(corrected, tmp_path):
    document = corrected(add=MARK, document=concepts_only())
    add_event(document, "carcinoma", "cancer")
    second = write("brat", [document], tmp_path / "second")
    assert "Reviewed" not in (second / "n.ann").read_text()
    assert reviews(read(second)[0]) == [(0, 34, own.MARKED, ["mentions"])]
    assert files_in(write("brat", read(second), tmp_path / "third")) == files_in(second)


@pytest.mark.parametrize("has_frame", [True, False])
def test_an_export_of_the_first_release_covers_the_kinds_that_it_held(tmp_path, has_frame):
    document = concepts_only()
    if has_frame:
        add_frame(document, 7, 16, [])
    write("brat", [document], tmp_path)
    side = json.loads((tmp_path / "n.meta").read_text())
    newer = ("kinds", "day_first", "other_event_types")
    (tmp_path / "n.meta").write_text(json.dumps({name: value for name, value in side.items() if name not in newer}))
    with (tmp_path / "n.ann").open("a") as ann:
        ann.write(MARK)
    assert reviews(read(tmp_path)[0])[0][3] == ["frames", "mentions"][not has_frame :]


def test_events_that_were_labelled_from_scratch_are_read_and_final(tmp_path):
    (tmp_path / "n.txt").write_text("No recurrence.")
    (tmp_path / "n.ann").write_text("T1\trecurrence 3 13\trecurrence\nE1\trecurrence:T1\nA1\tModality E1 denied\n")
    (document,) = read(tmp_path)
    assert events(document) == [("recurrence", "denied", "recurrence", [])]
    assert reviews(document) == [(0, 14, own.ASSUMED, ["events"])]
    (tmp_path / "annotation.conf").write_text("[events]\nrecurrence\tTheme:Organ\n")
    record = to_record(read(tmp_path)[0])
    assert (record["events"], [frame["frame"] for frame in record["frames"]]) == ([], ["recurrence"])


def test_a_frame_by_the_name_of_an_event_stays_apart_from_it(tmp_path):
    document = Document("Tamoxifen daily", "n")
    add_frame(document, 0, 9, [("DATE", (10, 15))], frame="drug")
    add_event(document, "Tamoxifen", "drug", elements=[("DATE", "daily")])
    add_mention(document, 10, 15)
    writer = BratWriter(FrameSchema({"drug": ("DATE",)}))
    for extension, content in writer.render(document).files.items():
        (tmp_path / f"n{extension}").write_bytes(content)
    writer.finish([], tmp_path)
    (back,) = read(tmp_path)
    assert (events(back), to_record(back)["frames"]) == (events(document), to_record(document)["frames"])
    assert read_schema(tmp_path / "annotation.conf").frames == {"drug": ("DATE",)}
