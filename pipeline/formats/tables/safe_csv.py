"""Writes CSV in which a spreadsheet takes no cell for a formula."""

import re
from collections.abc import Iterable
from pathlib import Path

_FORMULA = re.compile(r"[\t\r\n]|\s*[-=+@＝＋－＠]")
_NUMBER = re.compile(r"-\d+(?:\.\d+)?")
# A spreadsheet set to another separator splits at semicolons or tabs, unless they are quoted.
_NEEDS_QUOTES = re.compile('[",\r\n;\t]')


def write_csv(path: Path, header: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(csv_line(header))
        file.writelines(map(csv_line, rows))


def csv_line(cells: Iterable[object]) -> str:
    return ",".join(map(csv_cell, cells)) + "\r\n"


def csv_cell(value: object) -> str:
    """None is empty, and booleans are true and false. Text that begins like a formula gets a leading apostrophe."""
    if not isinstance(value, str):
        return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
    if _FORMULA.match(value) and not _NUMBER.fullmatch(value):
        value = "'" + value
    return '"' + value.replace('"', '""') + '"' if _NEEDS_QUOTES.search(value) else value
