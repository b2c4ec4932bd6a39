"""The importers, one module for each format, and the choice among them."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ocpipe.components.cui_mapper import BUILT_IN
from ocpipe.components.cui_mapper.concept import IGNORED, Entry
from ocpipe.components.cui_mapper.lexicon import is_built, open_built
from ocpipe.components.cui_mapper.sources import bsv, built_in, ncit, obo, oncotree, table, umls
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.tables.rows import is_table

_BY_SUFFIX = {".rrf": "umls", ".obo": "obo", ".bsv": "bsv", ".json": "oncotree", ".dat": "cui map"}
# How the formats begin that have no suffix of their own.
_BY_OPENING = {
    "umls": rb"C\d{7}\|[A-Z]{3}\|[PS]\|",
    "ncit": rb"C\d+\t<http",
    "cui map": rb"C\d+\|C(?:L\d+|\d{7})\|",
    "bsv": rb"(?:(?://|#).*\n\s*)*C?\d+\|",  # after any comments
    "obo": rb"format-version:",
}


class Filters(NamedTuple):
    """Empty `tuis` or `vocabularies` keep all. Only UMLS has vocabularies and languages.

    `encoding` is that of the tables among the sources, where they are not in UTF-8.
    """

    tuis: frozenset[str] = frozenset()
    vocabularies: frozenset[str] = frozenset()
    languages: frozenset[str] = frozenset({"ENG"})
    encoding: str | None = None


def read_sources(sources: Sequence[str], filters: Filters) -> Iterator[Iterator[Entry]]:
    """The entries of each source in turn. A file that only adds CUIs or types to another gives none."""
    formats = {source: _format_of(source) for source in sources}
    if (filters.vocabularies or filters.languages != Filters().languages) and "umls" not in formats.values():
        raise OcpipeError("--source and --language choose among the rows of UMLS, and no SOURCE is UMLS.")
    if "cui map" in formats.values() and "ncit" not in formats.values():
        raise OcpipeError("A CUI map has no names. Give it together with the NCI Thesaurus's Thesaurus.txt.")

    def all_of(wanted: str) -> list[Path]:
        return [Path(source) for source, kind in formats.items() if kind == wanted]

    for source, kind in formats.items():
        path = Path(source)
        match kind:
            case "built in":
                entries = built_in.read()
            case "built":
                yield from (_filtered(entries, source, filters.tuis) for entries in open_built(path).sources())
                continue
            # All the files of these two kinds are read with the first, since one may hold the types of another.
            case "umls" if path == all_of(kind)[0]:
                entries = umls.read(all_of(kind), filters.vocabularies, filters.languages)
            case "bsv" if path == all_of(kind)[0]:
                entries = bsv.read(all_of(kind), filters.encoding)
            case "ncit":
                entries = ncit.read(path, all_of("cui map"))
            case "obo":
                entries = obo.read(path)
            case "oncotree":
                entries = oncotree.read(path)
            case "table":
                entries = table.read(path, filters.encoding)
            case _:
                continue
        yield _filtered(entries, source, filters.tuis)


def _filtered(entries: Iterator[Entry], source: str, tuis: frozenset[str]) -> Iterator[Entry]:
    """Refuses a source that adds nothing, which is never what was meant."""
    read = kept = False
    for entry in entries:
        read = True
        if not tuis or tuis.intersection(entry.concept.tuis) or entry.concept is IGNORED:
            kept = True
            yield entry
    if not read:
        raise OcpipeError(f"{source} has no concepts.")
    if not kept:
        raise OcpipeError(f"{source} has no concept of the types that --type asks for. Leave out one or the other.")


def _format_of(source: str) -> str:
    if source == BUILT_IN:
        return "built in"
    path = Path(source)
    if path.is_dir():
        return "umls"
    if not path.is_file():
        raise OcpipeError(f"There is no file or folder {source}. The built-in lexicon is called {BUILT_IN}.")
    if is_built(path):
        return "built"
    if is_table(path):
        return "table"
    with path.open("rb") as file:
        opening = file.read(4096).removeprefix(b"\xef\xbb\xbf").lstrip()
    recognised = (kind for kind, pattern in _BY_OPENING.items() if re.match(pattern, opening))
    return _BY_SUFFIX.get(path.suffix.lower()) or next(recognised, "table")
