"""A user's own table of names: CSV, TSV, Excel, JSON Lines or Parquet."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from ocpipe.components.cui_mapper.concept import IGNORED, Concept, Entry
from ocpipe.components.cui_mapper.sources import built_in
from ocpipe.components.cui_mapper.sources.facts import with_facts
from ocpipe.components.cui_mapper.sources.fields import CUI, EMPTY, tui_of
from ocpipe.components.cui_mapper.sources.gathering import Gathering
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.tables.columns import Columns, MissingColumnError, Row, column_key
from ocpipe.pipeline.formats.tables.rows import read_rows

_PREFERRED = ("preferred name", "preferred term", "ncit preferred term", "name", "concept name", "generic name")
_COLUMNS = Columns(
    {
        "name": (*_PREFERRED, "concept", "term", "text", "synonym", "label", "display", "description"),
        "cui": ("cui", "umls cui", "ncim cui"),
        "code": ("code", "concept code", "ncit code", "local code", "concept id", "id"),
        "tui": ("tui", "tuis", "semantic type", "semantic types", "sty"),
        "kind": ("kind", "category", "type", "group"),
    },
    required=["name"],
)
# The keys of further columns that hold one more name ("Synonym 2"), or a list of them.
_ONE_NAME = re.compile(r"(?:name|(?:source)?term|text|synonym|alias|abbreviation|acronym|brand(?:name)?)\d*")
_NAME_LIST = re.compile(r"synonyms|aliases|abbreviations|acronyms|brand(?:name)?s|othernames")
_BETWEEN_NAMES = {"|": re.compile(r"[|\n]"), ";": re.compile(r"\n|;(?![^(]*\))")}  # but not in "t(9;22)"
_BETWEEN_TYPES = re.compile(r"[|;]|[, ]+(?=[Tt]\d)")  # "T047, T191", but not "Amino Acid, Peptide, or Protein"


def read(path: Path, encoding: str | None) -> Iterator[Entry]:
    rows = _rows(path, encoding)
    lists = "".join(cell for row in rows for cell in _cells(row, _NAME_LIST))
    separator = next((mark for mark in "|;" if mark in lists), None)
    concepts, ignored = Gathering(), []
    for row in rows:
        names = _names(row, separator)
        if not names:
            raise OcpipeError(f"{row.place}: the row has no name. Give it one, or delete it.")
        if column_key(_field(row, "kind")) == "ignore":
            ignored += names
        else:
            concepts.add(with_facts(_concept(row, names[0], path.stem), row), names)
    yield from concepts.entries()
    if ignored:
        yield Entry(IGNORED, ignored)


def _rows(path: Path, encoding: str | None) -> list[Row]:
    try:
        rows = list(read_rows(path, _COLUMNS, encoding))
    except MissingColumnError:
        raise OcpipeError(
            f"{path} has no column 'name'. Put that word above the terms, and 'code', 'cui', 'synonyms' or 'kind' "
            "above any such columns."
        ) from None
    for row in rows:
        if row.problem:
            raise OcpipeError(row.problem)
    return rows


def _field(row: Row, field: str) -> str:
    cell = row.fields.get(field, "")
    return "" if cell in EMPTY else cell


def _cells(row: Row, keys: re.Pattern[str]) -> list[str]:
    return [cell for column, cell in row.others.items() if cell not in EMPTY and keys.fullmatch(column_key(column))]


def _names(row: Row, separator: str | None) -> list[str]:
    """`separator` is the one that the table's lists use, if any does."""
    names = [row.fields["name"]]
    for cell in _cells(row, _ONE_NAME):
        names += _BETWEEN_NAMES["|"].split(cell)
    for cell in _cells(row, _NAME_LIST):
        if not separator and _may_be_several(cell, row.fields["name"]):
            raise OcpipeError(
                f"{row.place}: a comma may be part of a name. Put | between the synonyms, or after a lone one."
            )
        names += _BETWEEN_NAMES[separator or "|"].split(cell)
    return [name.strip() for name in names if name.strip()]


def _may_be_several(cell: str, name: str) -> bool:
    """Beside "ductal carcinoma", "carcinoma, ductal" is one name. "Taxol, Onxol" may be two."""
    first, *others = re.split(r",(?!\d)", cell.lower())
    return len(others) > 1 or (len(others) == 1 and first.strip() not in name.lower())


def _concept(row: Row, first_name: str, scheme: str) -> Concept:
    """A row with a built-in concept's code is that concept. With only its CUI, it gets its code."""
    cui, code = _field(row, "cui"), _field(row, "code")
    if CUI.fullmatch(cui.upper()):
        cui = cui.upper()
    else:
        code = code or cui or first_name.lower()
        cui = code if CUI.fullmatch(code) else ""
    name, tuis = row.fields["name"], _tuis(row)
    if known := _built_in_concepts().get(code or cui):
        return known._replace(
            name=known.name if code == known.code else name, cui=cui or known.cui, tuis=tuis or known.tuis
        )
    category, colon, _ = code.partition(":")  # "cancer-drug:zexitinib"
    return Concept(name, cui, tuis or _tuis_of_kind(category if colon else ""), code, scheme if code else "")


@cache
def _built_in_concepts() -> dict[str, Concept]:
    """By code, and by CUI."""
    return {key: entry.concept for entry in built_in.read() for key in (entry.concept.code, entry.concept.cui) if key}


def _tuis(row: Row) -> tuple[str, ...]:
    tuis = []
    for part in filter(None, map(str.strip, _BETWEEN_TYPES.split(_field(row, "tui")))):
        if not (tui := tui_of(part)):
            raise OcpipeError(f"{row.place}: '{part}' is no semantic type. Write, say, T191 or Neoplastic Process.")
        tuis.append(tui)
    return tuple(tuis) or _tuis_of_kind(_field(row, "kind").partition("(")[0].strip())  # "neoplasm (benign)"


def _tuis_of_kind(kind: str) -> tuple[str, ...]:
    """A kind may be any word, and a number there is no TUI."""
    tui = None if kind.isdigit() else tui_of(kind)
    return (tui,) if tui else ()
