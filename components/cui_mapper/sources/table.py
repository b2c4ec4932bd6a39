"""A user's own table of names: CSV, TSV, Excel, JSON Lines or Parquet."""

import re
from collections.abc import Iterator
from pathlib import Path

from ocpipe.components.cui_mapper.concept import Entry
from ocpipe.components.cui_mapper.sources.fields import CUI, tui_of
from ocpipe.components.cui_mapper.sources.gathering import Gathering
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.tables.columns import Columns, Row
from ocpipe.pipeline.formats.tables.rows import read_rows

_TERM = ("term", "text", "synonym")
_COLUMNS = Columns(
    {
        "name": ("preferred name", "preferred term", "name", "concept name", *_TERM, "label"),
        "term": (*_TERM, "name"),
        "synonyms": ("synonyms", "aliases"),
        "cui": ("cui", "umls cui"),
        "code": ("code", "concept code", "concept id", "id"),
        "tui": ("tui", "tuis", "semantic type", "semantic types", "sty"),
        "kind": ("kind", "category", "type", "group"),
    },
    required=["name"],
)
_EMPTY = ("", "NA", "N/A", "NULL", "NONE", "NAN", "-")  # in a column of identifiers


def read(path: Path) -> Iterator[Entry]:
    rows = list(read_rows(path, _COLUMNS))
    separator = next((mark for mark in "|;\n" if any(mark in row.fields.get("synonyms", "") for row in rows)), None)
    concepts = Gathering()
    for row in rows:
        if row.problem:
            raise OcpipeError(row.problem)
        name = row.fields["name"]
        names = [name, row.fields.get("term", ""), *_synonyms(row, separator)]
        if not any(names):
            raise OcpipeError(f"{row.place}: the row has no name.")
        cui, code = _identifier(row, "cui"), _identifier(row, "code")
        if not CUI.fullmatch(cui.upper()):
            cui, code = code if CUI.fullmatch(code) else "", code or cui or next(filter(None, names)).lower()
        concepts.add(cui.upper(), code, path.stem, _tuis(row), name, names)
    return concepts.entries()


def _identifier(row: Row, field: str) -> str:
    cell = row.fields.get(field, "")
    return "" if cell.upper() in _EMPTY else cell


def _synonyms(row: Row, separator: str | None) -> list[str]:
    cell = row.fields.get("synonyms", "")
    if separator:
        return [synonym.strip() for synonym in re.split(r"[|\n]" if separator == "|" else r"[;\n]", cell)]
    # "carcinoma, ductal" is one name, but "Taxol, Onxol" may be two.
    parts = re.split(r",(?!\d)", cell.lower())
    if len(parts) > 2 or (len(parts) == 2 and parts[0].strip() not in row.fields["name"].lower()):
        raise OcpipeError(
            f"{row.place}: a comma may be part of a name. Put | between the synonyms, or after a lone one."
        )
    return [cell]


def _tuis(row: Row) -> list[str]:
    if not (cell := _identifier(row, "tui")):
        kind = row.fields.get("kind", "").partition("(")[0].strip()
        return [tui] if not kind.isdigit() and (tui := tui_of(kind)) else []
    tuis = []
    for part in filter(None, map(str.strip, re.split(r"[|;]|[, ]+(?=[Tt]\d)", cell))):
        if not (tui := tui_of(part)):
            raise OcpipeError(f"{row.place}: '{part}' is no semantic type. Write, say, T191 or Neoplastic Process.")
        tuis.append(tui)
    return tuis
