"""Reads verdict files, as the pages save them or as people type them."""

import difflib
from collections.abc import Collection, Iterator
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path

from ocpipe.patients.snapshot import Snapshot, TumourName
from ocpipe.patients.tables import TABLES
from ocpipe.patients.verdicts import columns
from ocpipe.patients.verdicts.verdict import (
    FILE_COLUMNS,
    FORMAT_VERSION,
    NONE,
    PRESENT,
    REVIEWED,
    TUMOUR,
    WITHDRAWN,
    Verdict,
)
from ocpipe.pipeline.errors import OcpipeError, counted, suggest
from ocpipe.pipeline.formats.tables.columns import Columns, Row, column_key
from ocpipe.pipeline.formats.tables.dates import DateColumn
from ocpipe.pipeline.formats.tables.rows import read_rows
from ocpipe.pipeline.formats.tables.safe_csv import unguarded
from ocpipe.pipeline.lexicon import organs
from ocpipe.pipeline.version import check_format_version

PATIENT_ID = ("patient_id", "person_id", "mrn", "patient")
VERDICT_COLUMNS = Columns(
    {name: (name,) for name in FILE_COLUMNS} | {"patient_id": PATIENT_ID, "laterality": ("laterality", "side")},
    required=("patient_id", "column", "value"),
)
_PROBLEMS_SHOWN = 20
_LONGEST_NAME = 40  # A longer cell may be pasted from a note, and is not quoted.
_SLIP = 0.85
_OWN_COLUMNS = {"tumor": TUMOUR, "tumour": TUMOUR, "reviewed": REVIEWED}
_EXISTENCE = {
    **dict.fromkeys((*columns.YES, "add", "added", "new", "confirm", "confirmed"), PRESENT),
    **dict.fromkeys((*columns.NO, NONE, "remove", "removed"), ""),
}
_MARKS = {**dict.fromkeys((*columns.YES, REVIEWED, "done", "x"), "1"), **dict.fromkeys((*columns.NO, NONE), WITHDRAWN)}


def read_verdicts(path: Path, date_order: str | None = None, own_columns: Collection[str] = ()) -> list[Verdict]:
    """`own_columns` are the tumour columns of a site or a plug-in. One bad row refuses the file, and all are named."""
    dates = DateColumn(date_order, lambda: _date_cells(path))
    verdicts, problems = [], []
    for row in read_rows(path, VERDICT_COLUMNS):
        if row.problem or row.notice:
            problems.append(row.problem or f"{row.place}: {row.notice}")
            continue
        check_format_version(_version(row), FORMAT_VERSION, row.place)
        try:
            verdicts.append(_verdict(row, dates, own_columns)._replace(place=row.place.replace(str(path), path.name)))
        except ValueError as error:
            problems.append(f"{row.place}: {error}")
    refuse_bad_rows(path, problems)
    return verdicts


def refuse_bad_rows(path: Path, problems: list[str]) -> None:
    if problems:
        more = [f"… and {len(problems) - _PROBLEMS_SHOWN:,} more."] if len(problems) > _PROBLEMS_SHOWN else []
        heading = f"{path} has {counted(len(problems), 'bad row')}, so nothing was written."
        raise OcpipeError("\n".join((heading, *problems[:_PROBLEMS_SHOWN], *more)))


@lru_cache(maxsize=64)
def seen_snapshot(seen: str) -> Snapshot | None:
    """What the reviewer had before them, if their verdict tells."""
    return Snapshot.from_json(seen) if seen else None


def _version(row: Row) -> object:
    """A typed file need not have one, and a spreadsheet may have given it decimals."""
    return row.fields.get("format_version", "").replace(",", ".").partition(".")[0] or FORMAT_VERSION


def _date_cells(path: Path) -> Iterator[tuple[str, str]]:
    for row in read_rows(path, VERDICT_COLUMNS):
        if columns.column_named(row.fields.get("column", "")) in columns.DATES:
            yield row.place, row.fields["value"]


def _verdict(row: Row, dates: DateColumn, own_columns: Collection[str]) -> Verdict:
    cells = dict.fromkeys(FILE_COLUMNS, "") | {name: unguarded(cell) for name, cell in row.fields.items()}
    if not cells["patient_id"]:
        raise ValueError("the row has no patient_id.")
    if not (cells["value"] or cells["reviewer"]):
        raise ValueError(f"the row has neither a value nor a reviewer. To empty a cell, write {NONE}.")
    try:
        seen = seen_snapshot(cells["seen"]) or Snapshot({}, [])
    except ValueError:
        raise ValueError("the cell `seen` is not as ocpipe wrote it. Empty it.") from None
    column = _column(cells["column"], {*own_columns, *(name for tumour in seen.tumours for name in tumour)})
    for site in (cells["site"], cells["value"] if column == "site" else ""):
        _check_site(site)
    is_as_seen = any(values.get(column) == cells["value"] for values in (seen.patient, *seen.tumours))
    return Verdict(
        cells["patient_id"],
        None if column in (REVIEWED, *columns.PATIENT_COLUMNS) else _tumour_name(cells),
        column,
        cells["value"] if is_as_seen else _value(column, cells["value"], dates),
        " ".join(cells["reviewer"].split()),
        cells["comment"],
        _time(cells["time"]),
        cells["seen"],
    )


def _column(name: str, own_columns: Collection[str]) -> str:
    derived = {column_key(each): each for each in (*TABLES["tumors"], *TABLES["patients"])}
    own = {column_key(each): each for each in own_columns if column_key(each) not in derived}
    if column := columns.column_named(name) or (own | _OWN_COLUMNS).get(column_key(name)):
        return column
    if column_key(name) in derived:
        raise ValueError(f"'{derived[column_key(name)]}' follows from other cells, and takes no verdict of its own.")
    if not 0 < len(name) <= _LONGEST_NAME:
        raise ValueError("the cell `column` must name a column of tumors.csv or patients.csv.")
    known = (TUMOUR, REVIEWED, *columns.PATIENT_COLUMNS, *columns.TUMOUR_COLUMNS, *own.values())
    raise ValueError(f"there is no column '{name}'. {suggest(name, known)}")


def _check_site(name: str) -> None:
    """An organ that the lexicon lacks may be of a site's own lexicon, unless it looks like a slip."""
    if name and not columns.site_named(name):
        for nearest in difflib.get_close_matches(name.lower(), organs(), n=1, cutoff=_SLIP):
            raise ValueError(f"the site is unknown. Did you mean '{nearest}'?")


def _tumour_name(cells: dict[str, str]) -> TumourName:
    try:
        side = columns.spelt("laterality", "" if cells["laterality"].lower() == NONE else cells["laterality"])
    except ValueError as error:
        raise ValueError(f"laterality must be empty, or {error}.") from None
    return TumourName(columns.spelt("site", cells["site"]), side, cells["which"].lower())


def _value(column: str, text: str, dates: DateColumn) -> str:
    word = text.lower()
    if word == WITHDRAWN:
        return WITHDRAWN
    if column in (TUMOUR, REVIEWED):
        words, allowed = (_EXISTENCE, f"{PRESENT} or {NONE}") if column == TUMOUR else (_MARKS, "1 or 0")
        if word not in words:
            raise ValueError(f"the value of {column} must be {allowed}.")
        return words[word]
    if column in columns.FLAGS and word not in (*columns.YES, *columns.NO, NONE):
        raise ValueError(f"the value of {column} must be 1 or 0.")
    if word in ("", NONE):
        return "0" if column in columns.FLAGS else ""
    try:
        return columns.spelt(column, text, dates.parse)
    except ValueError as error:
        raise ValueError(f"the value of {column} must be {error}. To empty the cell, write {NONE}.") from None


def _time(text: str) -> str:
    """Only orders one reviewer's verdicts, so a time that is not ISO 8601 counts as none."""
    try:
        time = datetime.fromisoformat(text)
        time = time.astimezone(UTC) if time.tzinfo else time
    except (ValueError, OverflowError):
        return ""
    return f"{time.replace(tzinfo=None).isoformat(timespec='milliseconds')}Z"
