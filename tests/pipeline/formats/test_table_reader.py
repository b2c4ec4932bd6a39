import csv
import gzip
import io
import json
import pickle
import random
import subprocess
import sys
import tracemalloc
from collections import Counter
from datetime import datetime
from zipfile import ZipFile

import openpyxl
import pyarrow.parquet
import pytest
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

from ocpipe import OcpipeError, ReadOptions, read_notes
from ocpipe.pipeline.formats.tables.columns import MissingColumnError
from tests.annotated import report
from tests.formats import write

CLEAN = "note_id,patient_id,date,text\n007,p1,2021-03-14,Café mass\n008,p2,2021-04-05,No mass\n"
NOTES = [("007", "p1", "2021-03-14", "Café mass"), ("008", "p2", "2021-04-05", "No mass")]


@pytest.fixture
def read(tmp_path):
    def notes(content, name="notes.csv", notices=None, **options):
        if content is not None:
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_notes([tmp_path / name], ReadOptions(**options), notices))

    return notes


def facts(notes):
    return [note.problem or (note.note_id, note.patient_id, note.date, note.text) for note in notes]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        *(CLEAN.replace(",", separator) for separator in (";", "\t", "|", ", ")),
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", ",\n", "\n\n", "\n,,,\n", "\n  \n")),
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16")),
        ("\ufeff" + CLEAN).encode("utf-16-be"),
        CLEAN.replace("mass\n", "mass,\n"),
        CLEAN.replace("text\n", "text,\n"),
        CLEAN.replace("note_id,patient_id,date,text", "Note ID ,PERSON_ID,NoteDate,NOTE_TEXT"),
        CLEAN.replace("2021-03-14", "14/03/2021").replace("2021-04-05", "5/4/21"),
        CLEAN.replace("008", "note_id,patient_id,date,text\n008"),
        "Export of notes\nDate,2024-01-01\n\n" + CLEAN,
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN + "Total,,,\n",
        CLEAN.replace("p1", " p1\0\0"),
        CLEAN.replace("patient_id,date", "PAT_ID,CONTACT_DATE"),
        CLEAN.replace("text\n", "text\n---,---,----,----\n")
        + "\n(2 rows affected)\n\nCompletion time: 2024-01-01T10:00\n",
        CLEAN.encode("utf-32"),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(read, content):
    assert facts(read(content)) == NOTES


@pytest.mark.parametrize("separator", ",;\t")
def test_random_cells_come_back_exactly(read, separator):
    rng = random.Random(separator)
    pieces = [*'",;\t\n\r é🙂\x0c\x85\u2028\0\\', '""', "\r\n", "text"]
    texts = ["".join(rng.choices(pieces, k=rng.randrange(12))) for _ in range(300)] + ["mass " * 400_000]
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows(
        [("note_id", "text", "n"), *((n, t, n) for n, t in enumerate(texts))]
    )
    assert [note.text for note in read(file.getvalue())] == texts


def test_a_byte_of_another_encoding_fails_its_row_alone_and_keeps_its_patient(read):
    good, bad, last = read("id,patient_id,text\n1,p1,5 µm\n".encode() + b"2,p2,doesn\x92t\n3,p3,No mass\n")
    assert (good.text, bad.note_id, bad.patient_id, last.text) == ("5 µm", "2", "p2", "No mass")
    assert "line 3: The text is not in utf-8" in bad.problem
    assert facts(read(CLEAN.encode("windows-1252"), encoding="windows-1252")) == NOTES


def test_encoding_overrides(read):
    assert read("text\nопухоль".encode("cp1251"), encoding="cp1251")[0].text == "опухоль"
    with pytest.raises(OcpipeError, match="not in utf-8"):
        read(b"text\ncaf\xe9", encoding="utf-8")
    with pytest.raises(OcpipeError, match="--encoding utf-16-le"):
        read(CLEAN.encode("utf-16-le"))


def test_memory_is_flat_even_when_dates_need_a_second_pass(tmp_path):
    path = tmp_path / "notes.csv"
    path.write_text("date,text\n" + f"03/04/2021,{'mass ' * 2000}\n" * 2000 + "03/25/2021,last\n")
    notes = read_notes([path])
    tracemalloc.start()
    dates = Counter(note.date for note in notes)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert dates == {"2021-03-04": 2000, "2021-03-25": 1}
    assert peak < path.stat().st_size / 10


def test_further_columns_are_kept_and_columns_can_be_named(read):
    [note] = read("DOC,Cancer Type,BODY\nd1, BRCA ,  A mass\n", columns={"text": "body", "note_id": "Doc"})
    assert (note.note_id, note.text, note.columns) == ("d1", "  A mass", {"Cancer Type": "BRCA"})
    with pytest.raises(OcpipeError, match=r"no column 'MRN'. Its columns are: note_id, patient_id, date, text"):
        read(CLEAN, columns={"patient_id": "MRN"})


def test_notes_without_id_or_text_are_kept(read):
    notices = Counter()
    notes = read("note_id,patient_id,text\n,NULL,A mass\nn2,p,\n", notices=notices)
    assert facts(notes) == [("notes-1", None, None, "A mass"), ("n2", "p", None, "")]
    assert [count for notice, count in notices.items() if "without a note_id" in notice] == [1]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ('2,p,,"Secret mass', "quote is not closed"),
        ('2,p,,"Secret 5" mass"', "quote is not closed"),
        ("2,p,,Secret, mass", "4 columns, but this row has 5"),
        ("Secret mass", "4 columns, but this row has 1"),
        ("2,p,Secret mass,", "not a valid date"),
        ("2,1.23457E+11,,Secret", "rounded"),
    ],
)
@pytest.mark.parametrize("last", ["4,p,,Last\n", '4,p,,"Last"\n'])
def test_a_bad_row_is_named_unquoted_and_costs_no_other(read, row, cause, last):
    notes = read(f'note_id,patient_id,date,text\n1,p,,"Two\nlines"\n{row}\n3,p,,Next\n{last}')
    assert [note.text for note in notes if not note.problem] == ["Two\nlines", "Next", "Last"]
    assert "notes.csv, line 4" in notes[1].problem
    assert cause in notes[1].problem
    assert "Secret" not in notes[1].problem + notes[1].note_id
    assert notes[-1].origin.endswith("line 6")


def test_an_unclosed_quote_among_multi_line_cells_stops_the_file_loudly(read):
    first, failure = read('note_id,text\n1,Fine\n2,"Open\nstill open\n3,"Next"\n')
    assert first.text == "Fine"
    assert "line 3" in failure.problem
    assert "rest of the file was not read" in failure.problem


@pytest.mark.parametrize("separator", ",\t|")
@pytest.mark.parametrize("header", ["note_id,patient_id,text", "note_id,text", "text,note_id,patient_id"])
@pytest.mark.parametrize("ids", [("8", "9", "10", "11"), [f"{n}-4c1e-9f00" for n in ("a1b2", "77c0", "fe10", "0a0a")]])
def test_two_stray_quotes_do_not_swallow_the_rows_between_them(read, separator, header, ids):
    texts = ('"Secret mass', "Melanoma", 'Mass of 2"', "Last")
    rows = [{"note_id": note_id, "patient_id": "p", "text": text} for note_id, text in zip(ids, texts, strict=True)]
    lines = [header.split(","), *([row[name] for name in header.split(",")] for row in rows)]
    broken, *others = read("\n".join(map(separator.join, lines)))
    assert "line 2: a quote is not closed" in broken.problem
    assert [(note.note_id, note.text) for note in others] == list(zip(ids[1:], texts[1:], strict=True))


@pytest.mark.parametrize("text", ["Heparin\n5,000 units", "Parts\n2, left breast\n3, node", "A\n2,B\nC", "A\nER,PR"])
def test_a_note_with_lines_that_resemble_rows_stays_whole(read, text):
    assert [note.text for note in read(f'note_id,text\n1,"{text}"\n')] == [text]


def test_tsv_without_quoting_keeps_its_quotes(read):
    assert read('id\ttext\n1\t"Better" she says\n', "notes.tsv")[0].text == '"Better" she says'


def test_unknown_columns_are_listed_or_hinted_at(read):
    content = "DOC_ID,MRN,Birth Date,Service Date,REPORT\nd1,p1,1950-01-01,2021-03-14,A mass\n"
    with pytest.raises(OcpipeError, match=r"are: DOC_ID, MRN, Birth Date, Service Date, REPORT.* patient_id, date"):
        read(content)
    notices = Counter()
    read(content, notices=notices, columns={"text": "report", "note_id": "doc_id"})
    patient, date = notices
    assert "'MRN' holds it, add --column patient_id=MRN" in patient
    assert "'Service Date' holds it, add --column date='Service Date'" in date


@pytest.mark.parametrize(
    "content", ["n1,Secret\nn2,Secret\n", "key,format,body\nn1,text,Secret\n", "Secret mass stable to date,n1\n"]
)
def test_a_row_of_data_is_never_taken_for_the_header(read, content):
    with pytest.raises(OcpipeError, match=r"no column 'text'.*--column text=NAME") as error:
        read(content)
    assert "Secret" not in str(error.value)


def test_a_missing_column_can_be_reported_by_a_worker():
    error = pickle.loads(pickle.dumps(MissingColumnError("No text.", "text")))
    assert (str(error), error.field) == ("No text.", "text")


def test_two_text_columns_are_refused(read):
    with pytest.raises(OcpipeError, match="two columns"):
        read("text,TEXT\na,b\n")


def test_ambiguous_dates_need_an_order(read):
    content = "date,text\n01/01/2021,a\n03/04/2021,b\n"
    with pytest.raises(OcpipeError, match=r"line 3 has 03/04/2021.*--date-order"):
        read(content)
    assert read(content, date_order="dmy")[1].date == "2021-04-03"


def test_json_lines(read):
    lines = [
        '{"id": 123456789012345678901234, "patient_id": 7.0, "date": 1615680000000, "text": "a b", "x": [1]}',
        "",
        '{"TEXT": null, "id": "n2", "patient_id": NaN}',
        '{"note_id": "n3", "body": "Secret"}',
        '{"note_id": "n4", "text": ["Secret"]}',
        '{"text": "Secret \\ud83d"}',
        '{"text": "Secret',
        "[" * 100_000,
    ]
    notes = read("\n".join(lines), "notes.jsonl")
    assert facts(notes[:2]) == [("123456789012345678901234", "7", "2021-03-14", "a b"), ("n2", None, None, "")]
    assert notes[0].columns == {"x": "[1]"}
    for number, note in zip(range(4, 9), notes[2:], strict=True):
        assert f"line {number}:" in note.problem
        assert "Secret" not in note.problem


def test_our_own_records_are_notes(read, tmp_path):
    write("jsonl", [report()], tmp_path)
    [note] = read(None, "notes.jsonl")
    assert (*facts([note]), note.note_type, note.columns) == (("42", "007", "2021-03-04", report().text), "Path", {})
    with pytest.raises(OcpipeError, match="Upgrade"):
        read(json.dumps(json.loads((tmp_path / "notes.jsonl").read_bytes()) | {"format_version": 99}), "notes.jsonl")


def parquet_bytes(**columns):
    file = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.table(columns), file)
    return file.getvalue()


def workbook_bytes(*sheets):
    workbook, file = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = workbook.create_sheet()
        for row in rows:
            sheet.append(row)
        for cell in sheet["A"]:
            cell.number_format = "000"
    workbook.save(file)
    return file.getvalue()


def in_every_kind():
    header = ("note_id", "patient_id", "date", "text")
    times = [datetime(2021, 3, 14, 23, 59), datetime(2021, 4, 5)]
    columns = dict(zip(header, zip(*NOTES, strict=True), strict=True))
    rows = [(int(note[0]), note[1], time, note[3]) for note, time in zip(NOTES, times, strict=True)]
    return {
        "csv": CLEAN.encode(),
        "tsv": CLEAN.replace(",", "\t").encode("utf-16"),
        "jsonl": "\n".join(json.dumps(dict(zip(header, note, strict=True))) for note in NOTES).encode(),
        "parquet": parquet_bytes(**columns | {"date": pyarrow.array(times, pyarrow.timestamp("ns"))}),
        "xlsx": workbook_bytes([["Read me"]], [["Title"], [], header, rows[0], []], [header, rows[1]]),
    }


@pytest.mark.parametrize("kind", ["csv", "tsv", "jsonl", "parquet", "xlsx"])
def test_every_kind_reads_plain_and_gzipped_and_a_cut_file_is_named(read, kind):
    content = in_every_kind()[kind]
    assert facts(read(content, f"notes.{kind}")) == NOTES
    assert facts(read(gzip.compress(content), f"notes.{kind.upper()}.gz")) == NOTES
    with pytest.raises(OcpipeError, match="damaged"):
        read(gzip.compress(content)[:-30], f"notes.{kind}.gz")
    with pytest.raises(OcpipeError, match=f"notes.{kind}"):
        read(content[:9], f"notes.{kind}")


def test_a_parquet_partition_gives_its_column(tmp_path):
    table = pyarrow.table({"id": [1, 2], "patient_id": ["0042/a", None], "year": [2021, 2021], "text": ["A", "B"]})
    pyarrow.parquet.write_to_dataset(table, tmp_path, partition_cols=["patient_id", "year"])
    assert facts(read_notes([tmp_path])) == [("1", "0042/a", None, "A"), ("2", None, None, "B")]


def test_parquet_ids_that_became_floats(read):
    notes = read(parquet_bytes(patient_id=[12.0, None, 2.0**60], text=["a", "b", "c"]), "notes.parquet")
    assert [note.patient_id for note in notes[:2]] == ["12", None]
    assert "rounded" in notes[2].problem


@pytest.mark.parametrize(
    ("name", "values", "kind"),
    [
        ("text", ["Café", None], pyarrow.large_string()),
        ("text", ["Café", None], pyarrow.dictionary(pyarrow.int8(), pyarrow.string())),
        ("text", ["Café".encode(), None], pyarrow.binary()),
        ("patient_id", [120, None], pyarrow.decimal128(38, 10)),
        ("patient_id", [120, None], pyarrow.float32()),
        ("date", [18700, None], pyarrow.date32()),
        ("date", [1615777200_000000001, None], pyarrow.timestamp("ns", "-05:00")),
        ("valid_until", [2**62, None], pyarrow.timestamp("us")),
    ],
)
def test_parquet_reads_the_same_in_any_type(read, name, values, kind):
    columns = {"id": [1, 2], "patient_id": ["120", None], "date": ["2021-03-14", None], "text": ["Café", None]}
    notes = read(parquet_bytes(**columns | {name: pyarrow.array(values, kind)}), "notes.parquet")
    assert facts(notes) == [("1", "120", "2021-03-14", "Café"), ("2", None, None, "")]


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"text": [["Secret"]]}, "a list"),
        ({"text": [gzip.compress(b"Secret")]}, "not in utf-8"),
        ({"text": ["Secret mass".encode("utf-16-le")]}, "--encoding utf-16-le"),
        ({"text": ["a"], "id": pyarrow.array([17000001.0], pyarrow.float32())}, "rounded"),
        ({"text": ["a"], "date": pyarrow.array([2**31 - 1], pyarrow.date32())}, "not a valid date"),
    ],
)
def test_a_parquet_cell_that_would_be_misread_is_named(read, columns, cause):
    with pytest.raises(OcpipeError, match=f"row 1: .*{cause}"):
        read(parquet_bytes(**columns), "notes.parquet")


def workbook_with_shared_strings(strings):
    """As Excel saves it, with a row for each string. openpyxl itself writes them into the sheet."""
    file, namespace = io.BytesIO(), f'xmlns="{SHEET_MAIN_NS}"'
    rows = "".join(f'<row><c t="s"><v>{number}</v></c></row>' for number in range(len(strings)))
    with ZipFile(io.BytesIO(workbook_bytes())) as empty, ZipFile(file, "w") as book:
        parts = {name: empty.read(name).decode() for name in empty.namelist()}
        parts["xl/worksheets/sheet1.xml"] = f"<worksheet {namespace}><sheetData>{rows}</sheetData></worksheet>"
        parts["xl/strings.xml"] = f"<sst {namespace}><si>{'</si><si>'.join(strings)}</si></sst>"
        listed = f'<Override PartName="/xl/strings.xml" ContentType="{SHARED_STRINGS}"/><Override'
        parts["[Content_Types].xml"] = parts["[Content_Types].xml"].replace("<Override", listed, 1)
        for name, content in parts.items():
            book.writestr(name, content)
    return file.getvalue()


def test_a_workbooks_strings_are_read_whole_and_not_held_in_memory(read, tmp_path):
    styled = '<r><rPr><b/></rPr><t>No </t></r><r><t>café_x000D_ _x005F_x0041_</t></r><rPh sb="0" eb="1"><t>x</t></rPh>'
    assert read(workbook_with_shared_strings(["<t>text</t>", styled]), "a.xlsx")[0].text == "No café\r _x0041_"
    path = tmp_path / "notes.xlsx"
    path.write_bytes(workbook_with_shared_strings(["<t>text</t>", *[f"<t>{'mass ' * 2000}</t>"] * 1000]))
    tracemalloc.start()
    characters = sum(len(note.text) for note in read_notes([path]))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert characters == 10_000_000
    assert peak < characters / 4


def test_excel_line_ends_and_cut_cells(read):
    whole, cut = read(workbook_bytes([["id", "text"], ["a", "One_x000D_\ntwo"], ["b", "x" * 40_000]]), "notes.xlsx")
    assert whole.text == "One\r\ntwo"
    assert "row 3: Excel or an SQL client has cut" in cut.problem


def test_a_table_named_txt_is_a_table(read):
    assert facts(read(CLEAN.replace(",", "\t").encode("utf-16"), "notes.txt")) == NOTES
    assert len(read("Date, time and text of the call\nNo mass\nNo pain", "notes.txt")) == 1


def test_other_workbooks_are_named(read):
    with pytest.raises(OcpipeError, match=r"Save it as .xlsx"):
        read(b"\xd0\xcf\x11\xe0", "notes.xls")
    with pytest.raises(OcpipeError, match="workbook"):
        read(in_every_kind()["xlsx"], "notes.csv")


def test_reading_csv_imports_no_heavy_library(tmp_path):
    (tmp_path / "notes.csv").write_text("text\nA mass\n")
    script = (
        f"import sys, ocpipe; list(ocpipe.read_notes([{str(tmp_path)!r}]));"
        "print({'pyarrow', 'openpyxl', 'sqlalchemy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
