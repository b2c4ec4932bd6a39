"""What exports put in place of an id, a date or a note is never taken for one."""

import base64
from collections import Counter

import openpyxl
import pytest

from ocpipe import OcpipeError, ReadOptions, read_notes

HEADER = "note_id,patient_id,date,text\n"


@pytest.fixture
def read(tmp_path):
    def notes(content, name="notes.csv", notices=None, **options):
        if content is not None:
            (tmp_path / name).write_text(content)
        return list(read_notes(tmp_path / name, ReadOptions(**options), notices))

    return notes


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("2,#REF!,,Mass", "spreadsheet's error"),
        ("#VALUE!,p2,,Mass", "spreadsheet's error"),
        ("2,p2,," + ("Mass " * 7000)[:32_767], "cut the text at 32,767"),
        *((f"2,p2,,{text}", "placeholder") for text in ("(CLOB)", "<LOB>", "oracle.sql.CLOB@1f2a", "#NAME?")),
        ("2,p2,," + base64.b64encode(b"No residual carcinoma.").decode(), "base64"),
        (f'2,p2,,"{base64.encodebytes(bytes(range(256))).decode()}"', "base64"),
    ],
    ids=range(9),
)
def test_a_cell_that_is_not_what_it_stands_for_fails_its_row(read, row, cause):
    good, bad = read(f'{HEADER}1,p1,,"Mass"\n{row}\n')
    assert (good.problem, cause in bad.problem) == (None, True)
    assert "#" not in f"{bad.note_id}{bad.patient_id}"


@pytest.mark.parametrize("date", ["9999-12-31", "1899-12-30", "1900-01-01", "0001-01-01", "4712-12-31", "1970-01-01"])
def test_a_placeholder_is_no_date(read, date):
    notices = Counter()
    notes = read(f"{HEADER}1,p1,{date},Mass\n2,p1,2180-07-23,NULL\n", notices=notices)
    assert [(note.date, note.text, note.problem) for note in notes] == [(None, "Mass", None), ("2180-07-23", "", None)]
    assert [count for notice, count in notices.items() if "placeholder" in notice] == [1]


@pytest.mark.parametrize(
    ("dates", "day_first"),
    [(["", "25/03/2021"], True), (["03/04/2021", "03/25/2021"], False), (["2021-03-25", ""], None), (["4/4/21"], None)],
)
def test_a_tables_own_dates_give_its_notes_their_order(read, dates, day_first):
    notes = read("date,text\n" + "".join(f"{date},Mass\n" for date in dates))
    assert {note.day_first for note in notes} == {day_first}


@pytest.mark.parametrize(
    "line",
    [
        "Secret melanoma, left arm, stable, no pain",
        "Secret, Mary, 54, melanoma",
        "Secret has melanoma,left,,stable",
        "Secret melanoma",
        "Secret melanoma, left, arm, stable, no pain",
    ],
)
def test_a_note_with_unquoted_line_breaks_gives_no_fragment_and_no_id(read, line):
    first, cut, piece, last = read(f"{HEADER}1,p1,,Mass\n2,p1,,No evidence of\n{line}\n3,p1,,Mass\n")
    assert (first.problem, last.problem) == (None, None)
    assert (cut.note_id, "goes on below" in cut.problem) == ("2", True)
    assert "Secret" not in piece.note_id + piece.problem
    assert piece.patient_id is None


def test_the_end_of_an_unquoted_note_in_the_first_column_is_no_note(read):
    notes = read("text,note_id\nMass,1\nNo evidence of\nmetastasis,2\nMass,3\n")
    assert [note.note_id for note in notes if not note.problem] == ["1", "3"]


def test_a_text_that_is_named_as_the_id_is_not_quoted(read):
    with pytest.raises(OcpipeError, match="is running text") as error:
        read("text,body\nMass,Secret has a mass in the left breast\n", columns={"note_id": "body"})
    assert "Secret" not in str(error.value)


@pytest.mark.parametrize("name", ["notes.tsv", "notes.csv"])
@pytest.mark.parametrize("note", ["Secret, date, and more", "Secret, text, id, more", "One\nSecret, date, pain"])
def test_a_note_in_a_table_without_a_header_is_never_quoted(read, name, note):
    with pytest.raises(OcpipeError, match="A header row must name the columns") as error:
        read(f"n1\tp1\t{note}\nn2\tp2\tMass\n", name)
    assert "Secret" not in str(error.value)


def test_a_table_named_txt_is_read_below_its_title(read):
    notes = read("Pathology export\n\nnote_id\tpatient_id\ttext\n1\tp1\tMass\n2\tp2\tCyst\n", "notes.txt")
    assert [note.patient_id for note in notes] == ["p1", "p2"]


@pytest.mark.parametrize(
    "content",
    [
        *(f"ACCESSION{gap}MRN{gap}REPORT\nS1{gap}42{gap}Mass\n" for gap in ("\t", "|", ",", "   ")),
        "Export\nMRN\tDX\n42\tMass\n43\tCyst\n",
    ],
)
def test_a_table_named_txt_with_other_names_is_never_one_note(read, content):
    with pytest.raises(OcpipeError, match="has no column 'text'"):
        read(content, "notes.txt")


@pytest.mark.parametrize(
    "text",
    [
        "MRN\tName\tReport Date\n42\tDoe\t2021-03-14\nA mass.",
        "Accession Report\nA mass.",
        "A mass.\nAccession\tDate\tDiagnosis\nS1\t2019\tCyst\nS2\t2020\tNevus\n",
    ],
)
def test_a_note_with_a_banner_or_a_table_of_its_own_is_one_note(read, text):
    assert [note.text for note in read(text, "note.txt")] == [text]


def test_every_sheet_that_is_not_read_is_named(read, tmp_path):
    sheets = {
        "Notes": [("id", "text"), (1, "A mass")],
        "Overflow": [(2, "Secret mass")],
        "Other": [("DOC_ID", "REPORT"), (3, "Secret mass")],
        "About": [("Exported on Monday",)],
        "Old": [("id", "text"), (4, "A mass")],
    }
    workbook, notices = openpyxl.Workbook(), Counter()
    for title, rows in sheets.items():
        sheet = workbook.create_sheet(title)
        for row in rows:
            sheet.append(row)
    sheet.sheet_state = "hidden"
    workbook.save(tmp_path / "notes.xlsx")
    read_one, overflow, other = read(None, "notes.xlsx", notices)
    assert (read_one.text, "'Overflow'" in overflow.problem, "'Other'" in other.problem) == ("A mass", True, True)
    assert "Secret" not in overflow.problem + other.problem
    assert list(notices) == ["Left out: the sheet without notes 'About'", "Left out: the hidden sheet 'Old'"]


def test_a_patient_whose_id_became_a_float_is_one_patient(read):
    assert [note.patient_id for note in read("patient_id,text\n42,a\n42.0,b\n4.20,c\n")] == ["42", "42", "4.20"]


@pytest.mark.parametrize("between", ["SP-77,p2,,Melanoma", "2,p2,,Melanoma, left"])
def test_stray_quotes_do_not_give_one_patient_the_notes_of_others(read, between):
    notes = read(f'{HEADER}0,p0,,Cyst\n1,p1,,"Mass\n{between}\n3,p3,,Scar of 2"\n')
    assert any(note.problem for note in notes)
    assert not any("Melanoma" in note.text for note in notes if note.patient_id == "p1")
