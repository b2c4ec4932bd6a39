import csv
import random
import textwrap

import pytest

from ocpipe import read_notes

WORDS = ["no", "evidence", "of", "metastatic", "carcinoma."]


@pytest.fixture
def read(tmp_path):
    def notes(rows):
        with (tmp_path / "notes.csv").open("w", newline="") as file:
            csv.writer(file).writerows([("NOTE_ID", "PAT_ID", "LINE", "NOTE_TEXT"), *rows, ("last", "Z2", 1, "End")])
        *found, last = read_notes([tmp_path / "notes.csv"])
        assert last.text == "End"
        return found

    return notes


@pytest.mark.parametrize("width", [255, 1950, 4000])
def test_notes_cut_at_a_columns_width_come_back_exactly_in_any_order_of_their_lines(read, width):
    rng = random.Random(width)
    texts = [" ".join(rng.choices(WORDS, k=rng.randrange(100, 2000))) for _ in range(20)]
    rows = []
    for note_id, text in enumerate(texts):
        lines = [(note_id, "Z1", at // width + 1, text[at : at + width]) for at in range(0, len(text), width)]
        rows += rng.sample(lines, len(lines))
    assert [(note.patient_id, note.text) for note in read(rows)] == [("Z1", text) for text in texts]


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


def test_a_line_of_therapy_stays_a_column(read):
    notes = read([("a", "Z1", 2, "FOLFOX"), ("b", "Z1", 3, "FOLFIRI")])
    assert [(note.text, note.columns) for note in notes] == [("FOLFOX", {"LINE": "2"}), ("FOLFIRI", {"LINE": "3"})]
