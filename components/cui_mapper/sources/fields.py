"""What the importers have in common: lines, CUIs and semantic types as sources write them."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from ocpipe.components.cui_mapper.concept import Concept, Entry
from ocpipe.pipeline.formats.tables.columns import column_key
from ocpipe.pipeline.text_files import read_text

MAX_BYTES = 1_000_000_000
CUI = re.compile(r"C[0-9]{7}")
EMPTY = ("", "-", "NA", "na", "N/A", "n/a", "NULL", "null", "None", "none", "NaN", "nan")  # but Na is sodium


def numbered_lines(path: Path, encoding: str | None = None) -> Iterator[tuple[int, str]]:
    """The lines that are not blank."""
    for number, line in enumerate(re.split(r"\r\n?|\n", read_text(path, MAX_BYTES, encoding)), 1):
        if line.strip():
            yield number, line


def for_each_cui(concept: Concept, cuis: list[str], names: list[str]) -> Iterator[Entry]:
    """Sources do not rank a term's CUIs, so all are kept. NCI's own CL numbers are no CUIs."""
    for cui in dict.fromkeys(filter(CUI.fullmatch, cuis)) or [""]:
        yield Entry(concept._replace(cui=cui), names)


def tui_of(cell: str) -> str | None:
    """The TUI for T191, 191, Neoplastic Process or cancer."""
    if number := re.fullmatch(r"[Tt]?([0-9]{1,3})", cell):
        return f"T{int(number[1]):03}"
    return _tui_by_name().get(column_key(cell))


@cache
def _tui_by_name() -> dict[str, str]:
    lines = Path(__file__).with_name("type_names.txt").read_text(encoding="utf-8").splitlines()
    return {column_key(name): tui for tui, name in (line.split(" ", 1) for line in lines if not line.startswith("#"))}
