import csv
import random

import pyarrow.parquet
import pytest

from ocpipe import Document
from ocpipe.pipeline.formats import parquet_writer
from ocpipe.pipeline.formats.tables.safe_csv import csv_line
from ocpipe.typesystem import own
from ocpipe.typesystem.value_kinds import BUILT_IN_KINDS
from tests.annotated import add_mention, clinic_note, report
from tests.formats import write

TABLES = ("mentions", "frames", "elements", "values", "labels", "events", "event_elements")
SENTENCE = "🙂 Ductal carcinoma of the left breast, 1.2 cm."


def parquet_tables(documents, folder):
    write("parquet", documents, folder)
    return {name: pyarrow.parquet.read_table(folder / f"{name}.parquet") for name in TABLES}


def test_rows_hold_identity_context_and_assertion(tmp_path):
    tables = {name: table.to_pylist() for name, table in parquet_tables([report()], tmp_path).items()}
    note = {"note_id": "42", "patient_id": "007", "date": "2021-03-04", "note_type": "Path"}
    assert all(row.items() > note.items() for rows in tables.values() for row in rows)
    assert [(m["section"], m["begin"], m["cui"], m["negated"], m["sentence"]) for m in tables["mentions"]] == [
        ("diagnosis", 14, "C0007097", False, SENTENCE),
        ("diagnosis", 64, None, True, "=No metastasis."),
    ]
    [frame] = tables["frames"]
    assert (frame["role_location"], frame["role_size"], frame["confidence"]) == ("left | breast", None, 0.5)
    assert [(e["frame_number"], e["role"], e["begin"], e["text"]) for e in tables["elements"]] == [
        (0, "HISTOLOGY", 14, "Ductal"),
        (0, "LOCATION", 38, "left"),
        (0, "LOCATION", 43, "breast"),
    ]
    assert [(v["value"], v["number"], v["detail"], v["frame_number"]) for v in tables["values"]] == [
        ("left", None, "stated", None),
        ("12", 12.0, None, 0),
    ]
    assert tables["labels"] == [note | {"name": "recurrence", "value": "0", "score": 0.25}]


def test_events_have_their_concepts_dates_and_elements(tmp_path):
    tables = {name: table.to_pylist() for name, table in parquet_tables([clinic_note()], tmp_path).items()}
    columns = ("type", "modality", "code", "date", "event_date", "role_site", "role_stop")
    assert [tuple(map(row.get, columns)) for row in tables["events"]] == [
        ("cancer", "fact", "cancer:carcinoma", "2022-05-06", "2019", "Breast", None),
        ("metastasis", "suspected", None, "2022-05-06", None, "liver", None),
        ("drug", "fact", "cancer-drug:tamoxifen", "2022-05-06", None, None, "stopped"),
    ]
    assert [(row["event_number"], row["role"], row["text"], row["code"]) for row in tables["event_elements"]] == [
        (0, "SITE", "Breast", None),
        (0, "DATE", "2019", None),
        (1, "SITE", "liver", "site:liver"),
        (2, "STOP", "stopped", None),
    ]


def test_a_value_that_is_only_a_bound_says_so(tmp_path):
    document = Document("Ki-67 <10%")
    document.add(own.VALUE, 0, 10, **BUILT_IN_KINDS["ki67"].features(10, bound="<"))
    (row,) = parquet_tables([document], tmp_path)["values"].to_pylist()
    assert (row["value"], row["number"]) == ("<10", 10.0)


def test_csv_and_parquet_agree_over_many_row_groups(tmp_path, monkeypatch):
    monkeypatch.setattr(parquet_writer, "_ROW_GROUP_BYTES", 2000)
    documents = [make(f"n{number}") for number in range(30) for make in (report, clinic_note)]
    write("csv", documents, tmp_path)
    for name, table in parquet_tables(documents, tmp_path).items():
        expected = csv_line(table.column_names) + "".join(csv_line(row.values()) for row in table.to_pylist())
        assert (tmp_path / f"{name}.csv").read_bytes().decode().replace(",12,12,", ",12,12.0,") == expected
        assert table.num_rows >= 30


def test_parquet_takes_a_row_of_megabytes(tmp_path):
    long = Document("mass " * 700_000)
    add_mention(long, 0, len(long.text))
    texts = parquet_tables([report(), long, report()], tmp_path)["mentions"]["text"].to_pylist()
    assert texts == ["Ductal carcinoma", "metastasis", long.text, "Ductal carcinoma", "metastasis"]


def test_parquet_holds_random_text_exactly(tmp_path):
    rng = random.Random(1)
    pieces = ['"', ",", "\n", "\r\n", "\r", "\0", "\\", " ", "ÿ", "🙂", "\ufeff", "NULL", "=", "1"]
    documents = [Document("".join(rng.choices(pieces, k=rng.randrange(9)))) for _ in range(500)]
    for document in documents:
        add_mention(document, 0, len(document.text))
    assert parquet_tables(documents, tmp_path)["mentions"]["text"].to_pylist() == [d.text for d in documents]


def test_a_run_without_findings_gives_typed_empty_tables(tmp_path):
    mentions = parquet_tables([Document("")], tmp_path)["mentions"]
    assert (mentions.num_rows, str(mentions.schema.field("negated").type)) == (0, "bool")
    assert mentions.schema.metadata[b"ocpipe_format_version"] == b"1"


def test_without_sentences_a_row_has_its_line_up_to_a_limit(tmp_path):
    document = Document("One\r\nA\0mass here\r\n" + "x " * 100_000)
    add_mention(document, 7, 11)
    add_mention(document, 50_000, 50_001)
    write("csv", [document], tmp_path)
    with (tmp_path / "mentions.csv").open(newline="") as file:
        short, long = csv.DictReader(file)
    assert (short["section"], short["sentence"], len(long["sentence"])) == ("", "A mass here", 4001)


@pytest.mark.parametrize("text", ["=1+1", "+ve", "-no fever", "@SUM(A1)", "\t=1", "\r=1", "  =1", "-1+1", '=A("x",1)'])
def test_a_formula_stays_text(text):
    assert next(csv.reader([csv_line([text])])) == ["'" + text]


def test_other_cells_are_written_as_they_are():
    assert csv_line([-3, "-1.5", 0.5, True, None, "007", "a;=1", 'say "no"']) == (
        '-3,-1.5,0.5,true,,007,"a;=1","say ""no"""\r\n'
    )
