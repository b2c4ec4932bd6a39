import pytest

from ocpipe import OcpipeError, ReadOptions
from ocpipe.components.classifier.cohort.columns import LOOSELY_JOINED, NOT_IN_TABLE, StudyColumns
from ocpipe.pipeline.note import Note


@pytest.fixture
def table(tmp_path):
    def with_content(content):
        (tmp_path / "table.csv").write_text(content)
        return StudyColumns(["label", "age"], tmp_path / "table.csv", ReadOptions())

    return with_content


def test_a_filled_cell_of_the_table_wins(table):
    columns, notices = table("Registry export\nPERSON_ID;Label;age\n7;1;\n8;0;50\n"), []
    own = Note("n", patient_id="7", columns={"label": "0", "Age": "61", "other": "x"})
    assert columns.read(own, notices).cells == {"label": "1", "age": "61"}
    assert columns.read(Note("n", patient_id="9"), notices).cells == {"label": "", "age": ""}
    assert notices == [NOT_IN_TABLE]


def test_two_rows_of_one_patient_must_agree_in_the_columns_that_are_read(table):
    columns = table("patient_id,label,visit\n7,yes,first\n7,Y,second\n")
    assert columns.read(Note("n", patient_id="7"), []).cells == {"label": "yes"}
    with pytest.raises(OcpipeError, match="line 3"):
        table("patient_id,label\n7,1\n7,0\n")


@pytest.mark.parametrize(("written", "name"), [("7", "007"), ("007", "7"), ("ab1", "AB1"), ("n1.txt", "n1")])
def test_an_id_that_is_spelled_otherwise_is_joined(table, written, name):
    notices = []
    assert table(f"note_id,label\n{written},1\n").read(Note(name), notices).cells == {"label": "1"}
    assert notices == [LOOSELY_JOINED]


@pytest.mark.parametrize(("rows", "names"), [("7,1\n", ["07", "7"]), ("7,1\n", ["7", "07"]), ("7,1\n07,0\n", ["007"])])
def test_an_id_that_may_be_somebody_elses_is_refused(table, rows, names):
    columns = table("note_id,label\n" + rows)
    with pytest.raises(OcpipeError, match="leading zeros"):
        [columns.read(Note(name), []) for name in names]


def test_a_note_takes_its_patient_from_the_table(table):
    assert table("note_id,patient_id,label\nn1,p1,1\n").read(Note("n1"), []).patient_id == "p1"


def test_row_numbers_are_not_taken_for_note_ids(table):
    with pytest.raises(OcpipeError, match="another patient"):
        table("id,patient_id,label\n1,p1,1\n2,p2,0\n").read(Note("2", patient_id="p1"), [])
