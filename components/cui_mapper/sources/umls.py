"""UMLS's MRCONSO.RRF, with the types of the MRSTY.RRF beside it. Both are streamed, since they are gigabytes."""

import sys
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from ocpipe.components.cui_mapper.concept import Concept, Entry
from ocpipe.components.cui_mapper.sources.fields import CUI
from ocpipe.pipeline.errors import OcpipeError

_CUI, _LAT, _TS, _STT, _ISPREF, _SAB, _CODE, _STR, _SUPPRESS = 0, 1, 2, 4, 6, 11, 13, 14, 16
_NAME_COLUMNS, _TYPE_COLUMNS = 18, 6
_NO_CODE = ("NOCODE", "")  # the names that UMLS's own editors add have none
_PREFERENCE = itemgetter(_TS, _STT, _ISPREF)


def read(paths: Sequence[Path], vocabularies: frozenset[str], languages: frozenset[str]) -> Iterator[Entry]:
    """`paths` are RRF files, or folders that hold them directly or under META."""
    files = sorted({file for path in paths for file in _files(path)})
    type_files = [file for file in files if file.name.upper().startswith("MRSTY")]
    name_files = [file for file in files if file.name.upper().startswith("MRCONSO")]
    name_files = name_files or [file for file in files if file not in type_files]
    if not name_files:
        raise OcpipeError(f"{paths[0]} is not MRCONSO.RRF, nor a folder that holds it. Name other sources by file.")
    types: dict[str, tuple[str, ...]] = {}
    for file in type_files:
        for cui, tui, *_ in _rows(file, _TYPE_COLUMNS):
            types[cui] = (*types.get(cui, ()), sys.intern(tui))
    for file in name_files:
        # UMLS sorts the file by CUI.
        for cui, group in groupby(_chosen_rows(file, vocabularies, languages), key=itemgetter(_CUI)):
            rows = list(group)
            best = next((row for row in rows if _PREFERENCE(row) == ("P", "PF", "Y")), rows[0])
            coded = next((row for row in (best, *rows) if row[_CODE] not in _NO_CODE), None)
            code, scheme = (coded[_CODE], coded[_SAB]) if coded else ("", "")
            if CUI.fullmatch(cui):
                concept = Concept(best[_STR], cui, types.get(cui, ()), code, scheme)
            else:
                concept = Concept(best[_STR], "", types.get(cui, ()), cui, "NCIM")
            yield Entry(concept, [row[_STR] for row in rows])


def _files(path: Path) -> list[Path]:
    folders = [path, path / "META"] if path.is_dir() else [path.parent]
    wanted = ("MRCONSO.RRF", "MRSTY.RRF") if path.is_dir() else ("MRSTY.RRF", path.name.upper())
    return [f.resolve() for folder in folders if folder.is_dir() for f in folder.iterdir() if f.name.upper() in wanted]


def _chosen_rows(path: Path, vocabularies: frozenset[str], languages: frozenset[str]) -> Iterator[list[str]]:
    seen: set[tuple[str, str]] = set()
    for row in _rows(path, _NAME_COLUMNS):
        seen.add((row[_SAB], row[_LAT]))
        if row[_LAT] in languages and row[_SUPPRESS] in ("N", "") and (not vocabularies or row[_SAB] in vocabularies):
            yield row
    for what, asked, found in (
        ("source", vocabularies, {vocabulary for vocabulary, _ in seen}),
        ("language", languages, {language for _, language in seen}),
    ):
        if seen and (missing := asked - found):
            raise OcpipeError(f"{path} has no {what} {', '.join(sorted(missing))}. It has: {', '.join(sorted(found))}.")


def _rows(path: Path, columns: int) -> Iterator[list[str]]:
    try:
        with path.open(encoding="utf-8-sig") as file:
            for number, line in enumerate(file, 1):
                row = line.split("|")
                if len(row) == columns + 1:
                    yield row
                elif line.strip():
                    raise OcpipeError(
                        f"{path}, line {number}: expected {columns} columns, each ending in '|', but found "
                        f"{len(row) - 1}. The file is cut short, or is neither MRCONSO.RRF nor MRSTY.RRF."
                    )
    except UnicodeError:
        raise OcpipeError(f"{path} is not in UTF-8, as UMLS's files are.") from None
