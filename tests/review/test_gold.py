import json
from collections import Counter

import pytest

from ocpipe import Document, OcpipeError, ReadOptions, to_record
from ocpipe.components.frames.passage import Element, Frame, Passage
from ocpipe.pipeline.formats import find_writer
from ocpipe.pipeline.formats.writer import Entry
from ocpipe.pipeline.schema_files import load_schema
from ocpipe.review.gold import read_passages
from ocpipe.typesystem import ctakes, own

TEXT = "🙂 No mass.\r\nA large tumor."
MASS = Frame("TUMOR_DESCRIPTION", 5, 9, (Element("POLARITY", 2, 4),))
TUMOR = Frame("TUMOR_DESCRIPTION", 20, 25, (Element("SIZE", 14, 19),))
FORMATS = ["brat", "xmi", "jsonl"]
PASSAGE = {
    "note_id": "n",
    "begin": 100,
    "end": 108,
    "text": "No mass.",
    "frames": [{"frame": "T", "begin": 103, "end": 107, "elements": [{"role": "R", "begin": 100, "end": 102}]}],
}


def note(note_id="n", reviewed=(), pre_annotated=True, frames=(MASS, TUMOR)):
    document = Document(TEXT, note_id, patient_id="p")
    document.pre_annotated = pre_annotated
    document.add(ctakes.SENTENCE, 0, 10)
    document.add(ctakes.SENTENCE, 12, 26)
    for frame in frames:
        elements = [document.add(own.FRAME_ELEMENT, e.begin, e.end, role=e.role) for e in frame.elements]
        document.add(own.FRAME, frame.begin, frame.end, frame=frame.frame, frameElements=document.array(elements))
    for begin, end, *basis in reviewed:
        document.add(own.REVIEWED, begin, end, basis=basis[0] if basis else None)
    return document


@pytest.fixture
def export(tmp_path):
    def write(name, *documents):
        writer, entries = find_writer(name)(load_schema()), []
        for document in documents:
            rendered = writer.render(document)
            for extension, content in rendered.files.items():
                (tmp_path / f"{document.note_id}{extension}").write_bytes(content)
            entries += [Entry(document.note_id, rendered.entry)] * (rendered.entry is not None)
        writer.finish(entries, tmp_path)
        return tmp_path

    return write


@pytest.mark.parametrize("name", FORMATS)
def test_of_pre_annotated_notes_only_reviewed_text_counts(export, name):
    notices = Counter()
    passages = read_passages([export(name, note("a", [(12, 26)]), note("b"))], notices=notices)
    assert passages == [Passage("a", "p", "A large tumor.", 12, (TUMOR,))]
    assert passages[0].note == TEXT
    assert notices["Left out: a note in which no text is marked as reviewed"] == 1


@pytest.mark.parametrize("name", FORMATS)
def test_a_corpus_labelled_elsewhere_is_taken_whole(export, name):
    folder = export(name, note("a", pre_annotated=False), note("b", pre_annotated=False, frames=()))
    assert read_passages([folder]) == [Passage("a", "p", TEXT, 0, (MASS, TUMOR)), Passage("b", "p", TEXT)]


@pytest.mark.parametrize("name", FORMATS)
def test_nothing_reviewed_is_refused(export, name):
    with pytest.raises(OcpipeError, match="no text there is marked as reviewed"):
        read_passages([export(name, note())])


@pytest.mark.parametrize("name", FORMATS)
def test_notes_without_any_frame_are_no_labels(export, name):
    with pytest.raises(OcpipeError, match="no labelled frames"):
        read_passages([export(name, note(pre_annotated=False, frames=()))])


@pytest.mark.parametrize("name", FORMATS)
def test_a_correction_is_not_a_mark(export, name):
    notices = Counter()
    folder = export(name, note("a", [(0, 10)]), note("b", [(0, 10, own.EDITED)]), note("c", [(0, 26, own.ASSUMED)]))
    assert [passage.note_id for passage in read_passages([folder], notices=notices)] == ["a"]
    assert notices["Left out: a note's corrections that lie outside the text marked as reviewed"] == 1


def test_a_reviewers_marks_and_corrections_in_brat(export):
    folder = export("brat", note("a"), note("b"), note("c"))
    (folder / "a.ann").write_text("T1\tReviewed_note 2 4\tNo\n")
    with (folder / "b.ann").open("a") as file:
        file.write("T90\tReviewed 2 10\tNo mass.\n")
    assert read_passages([folder]) == [Passage("a", "p", TEXT), Passage("b", "p", "No mass.", 2, (MASS,))]


def test_an_element_without_its_arc_is_counted(export):
    folder, notices = export("brat", note("a", [(0, 26)]), note("b", [(0, 26)])), Counter()
    with (folder / "b.ann").open("a") as file:
        file.write("T90\tQUANTITY 12 13\tA\n")
    assert [passage.frames for passage in read_passages([folder], notices=notices)] == [(MASS, TUMOR)] * 2
    assert notices == {
        "Notes with an element that no arc ties to a frame, and which is therefore no label": 1,
        "brat: read a note that a reviewer has corrected or marked": 1,
    }


def test_a_blank_page_that_nobody_opened_is_no_negative(export):
    folder = export("brat", note("a", [(0, 10)]), note("b", frames=()), note("c", pre_annotated=False, frames=()))
    (folder / "b.meta").unlink()
    assert [passage.note_id for passage in read_passages([folder])] == ["a"]


def test_a_mark_cuts_no_label_and_takes_in_none_from_outside(export):
    first, second = read_passages([export("xmi", note(reviewed=[(0, 4), (3, 7), (19, 26)]))])
    assert (first.text, first.frames) == ("🙂 No mass", (MASS,))
    assert second.frames == (Frame("TUMOR_DESCRIPTION", 20, 25),)


def test_a_foreign_brat_folder_and_text_without_labels(tmp_path):
    (tmp_path / "a.txt").write_text("Sharp pain.")
    (tmp_path / "a.ann").write_text("T1\tSign 6 10\tpain\nT2\tQuality 0 5\tSharp\nE1\tSign:T1 Quality:T2\n")
    (tmp_path / "b.txt").write_text("Dull pain.")
    frame = Frame("Sign", 6, 10, (Element("Quality", 0, 5),))
    assert read_passages([tmp_path]) == [Passage("a", None, "Sharp pain.", 0, (frame,))]
    (tmp_path / "b.ann").write_text("T1\tSign 0 4\tpain\n")
    with pytest.raises(OcpipeError, match=r"b\.ann"):
        read_passages([tmp_path])


def test_passages_keep_their_offsets_and_get_patients_from_metadata(write_jsonl, tmp_path):
    (tmp_path / "patients.csv").write_text("note_id,patient_id\nn,007\n")
    path = write_jsonl(
        "gold.jsonl", PASSAGE, {"note_id": "n", "begin": "5", "end": 10.0, "text": "Well.", "frames": []}
    )
    assert read_passages([path], ReadOptions(metadata=tmp_path / "patients.csv")) == [
        Passage("n", "007", "No mass.", 100, (Frame("T", 103, 107, (Element("R", 100, 102),)),)),
        Passage("n", "007", "Well.", 5),
    ]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"frames": None}, "'frames' is missing"),
        ({"frames": [3]}, "list of objects"),
        ({"text": None}, "'text' must hold"),
        ({"end": 109}, "length of 'text'"),
        ({"begin": 99.5}, "whole number"),
        ({"format_version": 99}, "Upgrade"),
        ({"frames": [{"frame": "T", "begin": 3, "end": 7}]}, "start of the note"),
        ({"frames": [{"frame": "T", "begin": 103, "end": 103}]}, "empty"),
        ({"frames": [{"frame": "T", "begin": 102, "end": 106, "text": "mass"}]}, "not what stands there"),
        ({"frames": [{"begin": 103, "end": 107}]}, "'frame' is missing"),
    ],
)
def test_a_faulty_line_is_named_and_not_quoted(write_jsonl, change, cause):
    with pytest.raises(OcpipeError, match=f"line 2: .*{cause}") as raised:
        read_passages([write_jsonl("gold.jsonl", PASSAGE, PASSAGE | change)])
    assert "mass" not in str(raised.value)


def test_a_truncated_file_is_refused(tmp_path):
    (tmp_path / "gold.jsonl").write_text(json.dumps(to_record(note(reviewed=[(0, 10)])))[:-20])
    with pytest.raises(OcpipeError, match="cut short"):
        read_passages([tmp_path / "gold.jsonl"])
