from collections import Counter

import pytest

from ocpipe import OcpipeError, ReadOptions, read_notes


@pytest.fixture
def join(tmp_path):
    (tmp_path / "a").mkdir()
    for name in ("a/one.txt", "007.txt"):
        (tmp_path / name).write_text("A mass.")

    def notes(table, notices=None, **options):
        (tmp_path / "meta.csv").write_text(table)
        found = read_notes([tmp_path], ReadOptions(metadata=tmp_path / "meta.csv", **options), notices)
        return {note.note_id: (note.patient_id, note.date, note.note_type, note.columns) for note in found}

    return notes


def test_files_get_identity_and_further_columns(join):
    table = "Notes\n\nNote ID;Person_ID;Date;Note type;Label\na\\one.TXT;01;3/4/2021;Path;yes\n007;02;25/4/2021;;\n"
    assert join(table) == {
        "a/one": ("01", "2021-04-03", "Path", {"Label": "yes"}),
        "007": ("02", "2021-04-25", None, {"Label": ""}),
    }


def test_notes_without_a_row_and_replaced_facts_are_counted(join):
    notices = Counter()
    assert join("note_id,patient_id\na/one,p1\n7,p2\n", notices, patient_from_folder=True)["a/one"][0] == "p1"
    assert notices == {
        "Notes without a row in the metadata table": 1,
        "Notes whose patient_id was replaced by the metadata table's": 1,
    }


def test_a_named_column_may_be_in_either_table(join, tmp_path):
    (tmp_path / "more.csv").write_text("note_id,body,seen\nn3,A mass,2021-03-04\n")
    columns = {"text": "body", "date": "seen", "note_id": "file", "patient_id": "MRN"}
    assert join("file,mrn\nn3,p3\nn3,p3\n", columns=columns)["n3"] == ("p3", "2021-03-04", None, {})


@pytest.mark.parametrize(
    ("table", "columns", "message"),
    [
        ("note_id,patient_id\n007,p1\n007,p2\n", {}, "line 2 and .*line 3 say different things"),
        ("note_id,patient_id\none,p1\n", {}, "No note_id in .* such as '007'"),
        ("name,patient_id\n007,p1\n", {}, "no column 'note_id'.*--column note_id=NAME"),
        ("note_id,date\n007,soon\n", {}, "line 2: the date"),
        ("note_id,date\n007,3/4/2021\n", {}, "--date-order"),
        ("note_id,mrn\n007,p1\n", {"patient_id": "MNR"}, "filled column 'MNR'"),
    ],
)
def test_a_faulty_table_stops_the_run(join, table, columns, message):
    with pytest.raises(OcpipeError, match=message):
        join(table, columns=columns)
