"""From OMOP's NOTE table, and back into NOTE_NLP."""

import json
import os
import sqlite3
from contextlib import closing
from datetime import date
from itertools import islice
from urllib.parse import quote

import pytest

from ocpipe import Document, OcpipeError, ReadOptions, read_notes
from tests.annotated import add_frame, add_mention, report
from tests.formats import write
from tests.postgres import PASSWORD, running_postgres

NOTE = """
CREATE TABLE note (note_id integer, person_id integer, note_date date, note_title varchar(250), note_text text);
INSERT INTO note VALUES (2, 7, '2021-04-05', NULL, 'Secret 50% mass'), (1, 7, '2021-03-14', 'Path', 'Café
mass');
"""
# The columns, types and lengths of CDM 5.4.
NOTE_NLP = """
CREATE TEMPORARY TABLE note_nlp (
    note_nlp_id integer PRIMARY KEY, note_id integer NOT NULL, section_concept_id integer, snippet varchar(250),
    "offset" varchar(50), lexical_variant varchar(250) NOT NULL, note_nlp_concept_id integer,
    note_nlp_source_concept_id integer, nlp_system varchar(250), nlp_date date NOT NULL, nlp_datetime timestamp,
    term_exists varchar(1), term_temporal varchar(50), term_modifiers varchar(2000));
"""


@pytest.fixture(scope="module")
def postgres():
    with running_postgres() as server:
        server.psql(NOTE)
        yield server


@pytest.fixture(params=["sqlite", "postgres"])
def url(request, tmp_path, monkeypatch):
    if request.param == "postgres":
        monkeypatch.setenv("OCPIPE_DB_PASSWORD", PASSWORD)
        return request.getfixturevalue("postgres").url
    with closing(sqlite3.connect(tmp_path / "omop.db")) as connection:
        connection.executescript(NOTE)
    return f"sqlite:///{tmp_path}/omop.db"


def read(url, query=None, **options):
    return list(read_notes([url], ReadOptions(query=query, **options)))


def test_the_note_table_is_the_default(url):
    assert [(n.note_id, n.patient_id, n.date, n.note_type, n.text) for n in read(url)] == [
        ("1", "7", "2021-03-14", "Path", "Café\nmass"),
        ("2", "7", "2021-04-05", None, "Secret 50% mass"),
    ]


def test_a_query_reaches_the_database_as_written(url):
    query = "SELECT note_id, note_text AS body, ':x' AS mark FROM note WHERE note_text LIKE '%secret%' OR note_id = 2;"
    [note] = read(url, query, columns={"text": "body"})
    assert (note.note_id, note.text, note.columns) == ("2", "Secret 50% mass", {"mark": ":x"})


def test_a_faulty_query_is_explained(url):
    with pytest.raises(OcpipeError, match=r"failed after 0 rows.*nothing"):
        read(url, "SELECT * FROM nothing")
    with pytest.raises(OcpipeError, match=r"no column 'text'.*columns are: person_id"):
        read(url, "SELECT person_id FROM note")


def test_a_query_changes_nothing(url):
    for query in ("DROP TABLE note", "DELETE FROM note RETURNING *"):
        with pytest.raises(OcpipeError):
            read(url, query)
    assert len(read(url)) == 2


def test_rows_are_streamed_and_a_late_failure_is_reported(url):
    # The last row overflows, so the first ones arrive only if the result is not fetched whole.
    rows = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2000)"
    query = f"{rows} SELECT i AS id, abs(-9223372036854775807 - i / 2000) AS text FROM n"
    notes = read_notes([url], ReadOptions(query=query))
    assert [note.note_id for note in islice(notes, 2)] == ["1", "2"]
    assert "failed after 1" in list(notes)[-1].problem


def test_an_error_about_the_data_does_not_quote_it(postgres, monkeypatch):
    monkeypatch.setenv("PGPASSWORD", PASSWORD)
    with pytest.raises(OcpipeError, match="InvalidTextRepresentation") as error:
        read(postgres.url, "SELECT note_text::integer AS text FROM note WHERE note_id = 2")
    assert "Secret" not in str(error.value)


def test_a_database_without_an_encoding_is_read(postgres, monkeypatch):
    monkeypatch.setenv("PGPASSWORD", PASSWORD)
    postgres.psql("CREATE DATABASE old ENCODING 'SQL_ASCII' TEMPLATE template0")
    url = postgres.url.replace("/postgres?", "/old?")
    assert read(url, r"SELECT E'Caf\xc3\xa9' AS text")[0].text == "Café"
    assert read(f"{url}&client_encoding=win1252", r"SELECT E'Caf\xe9' AS text")[0].text == "Café"


def test_a_wrong_password_is_not_shown(postgres, monkeypatch):
    monkeypatch.setenv("OCPIPE_DB_PASSWORD", "mistaken")
    with pytest.raises(OcpipeError, match="password authentication failed") as error:
        read(postgres.url)
    assert "mistaken" not in str(error.value)


@pytest.mark.parametrize("place", ["environment", "user", "query"])
def test_a_password_reaches_no_output(postgres, ocpipe_command, tmp_path, place):
    url = {
        "environment": postgres.url,
        "user": postgres.url.replace("@", f":{quote(PASSWORD, safe='')}@"),
        "query": f"{postgres.url}&password={quote(PASSWORD, safe='')}",
    }[place]
    environment = os.environ | ({"OCPIPE_DB_PASSWORD": PASSWORD} if place == "environment" else {})
    arguments = ["--descriptor", "convert.yaml", url, "--to", "omop", "--output", tmp_path, "--workers", 1]
    done = ocpipe_command("process", *arguments, env=environment)
    assert done.returncode == 0, done.stderr
    written = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert b"s3cret" not in written + (done.stdout + done.stderr).encode()


def test_a_missing_sqlite_file_is_not_made(tmp_path):
    with pytest.raises(OcpipeError, match="no SQLite file"):
        read(f"sqlite:///{tmp_path}/absent.db")
    with pytest.raises(OcpipeError, match="no kind of database"):
        read(f"sqlight:///{tmp_path}/absent.db")
    assert not list(tmp_path.iterdir())


def load(postgres, documents, folder):
    write("omop", documents, folder)
    copy = "\\copy note_nlp FROM 'note_nlp.csv' WITH (FORMAT csv, HEADER match)\n"
    return json.loads(postgres.psql(NOTE_NLP + copy + "SELECT json_agg(n) FROM note_nlp n;", cwd=folder))


def test_findings_load_into_note_nlp(postgres, tmp_path):
    affirmed, negated, frame, _, size = load(postgres, [report()], tmp_path)
    assert (affirmed["note_id"], affirmed["offset"], affirmed["lexical_variant"]) == (42, "14", "Ductal carcinoma")
    assert (affirmed["term_exists"], affirmed["term_temporal"]) == ("Y", "present")
    assert (affirmed["nlp_date"], affirmed["nlp_datetime"]) == (date.today().isoformat(), None)
    assert {"row=mention", "cui=C0007097", "section=diagnosis", "end=30"} < set(affirmed["term_modifiers"].split(";"))
    assert (negated["term_exists"], negated["snippet"]) == ("N", "No metastasis.")
    assert frame["term_modifiers"].endswith("HISTOLOGY=Ductal;LOCATION=left;LOCATION=breast")
    assert {"kind=size_mm", "value=12"} < set(size["term_modifiers"].split(";"))
    assert not (tmp_path / "note_ids.csv").exists()


def test_awkward_notes_fit_the_columns(postgres, tmp_path):
    text = '"a",\0\n\\.\n' + "é🙂; " * 300 + "mass" + " x" * 300
    documents = [Document(text, note_id) for note_id in ("p1/n1", "9223372036854775808", "007", "7")]
    for document in documents:
        add_mention(document, 0, 0, historyOf=1)
        add_mention(document, 0, 900, subject="family_member")
        add_frame(document, 1209, 1213, [("LOCATION", (begin, begin + 300)) for begin in range(20)], conditional=True)
    rows = load(postgres, documents, tmp_path)
    assert [row["note_id"] for row in rows[::3]] == [-1, -2, -3, 7]
    assert [(row["term_exists"], row["term_temporal"]) for row in rows[:3]] == [("Y", "past"), *[("N", "present")] * 2]
    assert len(rows[2]["snippet"].encode()) <= 250
    assert "mass" in rows[2]["snippet"]
    assert (tmp_path / "note_ids.csv").read_text().split()[1:] == ["-1,p1/n1", "-2,9223372036854775808", "-3,007"]
    assert [bool(document.notices) for document in documents] == [True, True, True, False]


def test_a_driver_that_cannot_stream_is_refused_before_it_connects():
    with pytest.raises(OcpipeError, match=r"write mysql\+pymysql://"):
        read("mysql+mysqlconnector:///cdm")
