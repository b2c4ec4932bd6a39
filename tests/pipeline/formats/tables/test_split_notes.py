import csv
import random
import textwrap

import pytest

from ocpipe import OcpipeError, read_notes

WORDS = ["no", "evidence", "of", "metastatic", "carcinoma."]


@pytest.fixture
def read(tmp_path):
    def notes(rows):
        with (tmp_path / "notes.csv").open("w", newline="") as file:
            csv.writer(file).writerows([("NOTE_ID", "PAT_ID", "LINE", "NOTE_TEXT"), *rows, ("last", "Z2", 1, "End")])
        found = {note.note_id: note for note in read_notes([tmp_path / "notes.csv"])}
        assert found.pop("last").text == "End"
        return list(found.values())

    return notes


@pytest.mark.parametrize("width", [255, 1950, 4000])
def test_notes_cut_at_a_columns_width_come_back_exactly_in_any_order_of_their_lines(read, width):
    rng = random.Random(width)
    texts = [" ".join(rng.choices(WORDS, k=rng.randrange(100, 2000))) for _ in range(20)]
    rows = []
    for note_id, text in enumerate(texts):
        rows += [(note_id, "Z1", at // width + 1, text[at : at + width]) for at in range(0, len(text), width)]
    rng.shuffle(rows)
    assert {int(note.note_id): note.text for note in read(rows)} == dict(enumerate(texts))


def test_lost_spaces_and_line_ends_are_put_back(read):
    running, lines = " ".join(WORDS * 150), ["DIAGNOSIS:", "", "No fever", "Liver metastasis"]
    rows = [("a", "Z1", number, piece) for number, piece in enumerate(textwrap.wrap(running, 1950), 1)]
    rows += [("b", "Z1", number, line) for number, line in enumerate(lines)]
    assert [note.text for note in read([*rows, rows[-1]])] == [running, "\n".join(lines)]


@pytest.mark.parametrize(
    ("second", "cause"), [(("Z1", 3), "a gap"), (("Z1", 1), "two texts"), (("Z9", 2), "different patients")]
)
def test_a_note_is_not_made_of_the_wrong_lines(read, second, cause):
    [note] = read([("a", "Z1", 1, "No"), ("a", *second, "mass")])
    assert note.note_id == "a"
    assert cause in note.problem


@pytest.mark.parametrize("line", [2, "2.0", ""])
def test_a_note_without_its_first_line_fails(read, line):
    [note] = read([("a", "Z1", line, "metastasis")] + [("a", "Z1", 3, "and pain")] * (not line))
    assert (note.patient_id, "a gap" in note.problem) == ("Z1", True)


@pytest.mark.parametrize("column", ["LINE", "LINE_NBR"])
def test_numbered_lines_without_a_note_id_are_refused(tmp_path, column):
    (tmp_path / "notes.csv").write_text(f"NOTE_CSN_ID,{column},NOTE_TEXT\n7,1,No evidence of\n7,2,metastasis\n")
    with pytest.raises(OcpipeError, match="--column note_id=NAME"):
        read_notes(tmp_path)


def test_line_numbers_may_have_become_floats(read):
    assert [note.text for note in read([("a", "Z1", "1.0", "No"), ("a", "Z1", "2.0", "mass")])] == ["No\nmass"]


@pytest.mark.parametrize("between", [[], [("b", "Z1", 1, "Cyst")]])
def test_a_line_that_cannot_be_read_fails_its_note(read, between):
    notes = read([("a", "Z1", 1, "Liver metastasis"), *between, ("a", "Z1", 2, "is", "ruled out")])
    assert "may go on in a row that cannot be read" in next(note.problem for note in notes if note.note_id == "a")


def test_a_table_that_breaks_off_gives_its_whole_notes_and_fails_the_last(tmp_path):
    (tmp_path / "a.csv").write_text('note_id,line,text\n1,1,"Cyst"\n2,1,"Metastasis"\n2,2,"is\nruled\n')
    assert [(note.note_id, bool(note.problem)) for note in read_notes(tmp_path)] == [
        ("1", False),
        ("2", True),
        ("a", True),
    ]
