"""Writes CSV in which a spreadsheet takes no cell for a formula."""

import re
from collections.abc import Iterable
from functools import lru_cache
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
    """None is empty, and booleans are true and false. Text that begins like a formula gets a leading apostrophe."""
    return ",".join(map(_cell, cells)) + "\r\n"


def unguarded(cell: str) -> str:
    """Takes off the apostrophe that `csv_line` puts before text that begins like a formula."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell


def _cell(value: object) -> str:
    if isinstance(value, str):
        return _text_cell(value)
    if isinstance(value, bool):
        return "true" if value else "false"
    return "" if value is None else str(value)


@lru_cache(maxsize=256)  # rows repeat their note's identity and their sentence
def _text_cell(text: str) -> str:
    text = text.replace("\0", " ")  # many programs end the cell or the file there
    if _FORMULA.match(text) and not _NUMBER.fullmatch(text):
        text = "'" + text
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
