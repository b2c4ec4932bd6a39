"""The patients of cases.txt, which explains its own notation."""

import re
from pathlib import Path

import pytest

SHORT_NAMES = {
    "n": "tumors",
    "rec": "recurrence",
    "met": "distant_metastasis",
    "recd": "recurrence_date",
    "metd": "distant_metastasis_date",
    "sites": "metastasis_sites",
    "tx": "treatments",
}


def cells(text):
    return dict(cell.strip().split("=", 1) for cell in text.split(";") if cell.strip())


def dated(note):
    date, text = re.fullmatch(r"(?:(\d{4}-\d\d-\d\d) )?(.*)", note.strip()).groups()
    return date or "2021-05-10", text.replace("⏎", "\n").replace("␍", "\r")


def read_cases():
    history, usual = "", {}
    for line in Path(__file__).with_name("cases.txt").read_text("utf-8").splitlines():
        notes, _, right = line.partition("=>")
        if line.startswith("@"):
            history, usual = notes[1:], cells(right)
        elif line and not line.startswith("#"):
            dated_notes = [dated(note) for note in (history, *notes.split("||")) if note.strip()]
            yield pytest.param(dated_notes, usual | cells(right), id=notes[:70])


def cell(tables, key):
    if key in SHORT_NAMES:
        return tables["patients.csv"][0][SHORT_NAMES[key]]
    which, _, column = key.rpartition(".")
    rows = tables["tumors.csv"]
    return next(row[column] for row in rows if which in ("", row["site"], row["laterality"], row["first_date"][:4]))


@pytest.mark.parametrize(("notes", "right"), list(read_cases()))
def test_patient(summarize, notes, right):
    tables = summarize(*notes)
    for key, expected in right.items():
        value = cell(tables, key)
        found = "" if value is None else str(value)
        assert re.search(expected[1:], found) if expected.startswith("~") else found == expected, (key, found)
