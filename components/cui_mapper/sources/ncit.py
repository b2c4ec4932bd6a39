"""The NCI Thesaurus's flat file, Thesaurus.txt, with the CUIs of nci_code_cui_map_DATE.dat."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from ocpipe.components.cui_mapper.concept import Concept, Entry
from ocpipe.components.cui_mapper.sources.fields import for_each_cui, numbered_lines, tui_of
from ocpipe.pipeline.errors import OcpipeError


def read(path: Path, cui_maps: Sequence[Path]) -> Iterator[Entry]:
    cuis = defaultdict(list)
    for cui_map in cui_maps:
        for code, cui, *_ in _rows(cui_map, "|", 2):
            cuis[code].append(cui)
    for code, _, _, synonyms, _, _, status, types, *_ in _rows(path, "\t", 8):
        if "Retired_Concept" not in status and "Obsolete_Concept" not in status:
            names = synonyms.split("|")  # the preferred one first
            tuis = tuple(filter(None, map(tui_of, types.split("|"))))
            yield from for_each_cui(Concept(names[0], tuis=tuis, code=code, scheme="NCI"), cuis.get(code, []), names)


def _rows(path: Path, separator: str, columns: int) -> Iterator[list[str]]:
    for number, line in numbered_lines(path):
        row = [cell.strip() for cell in line.split(separator)]
        if len(row) < columns:
            raise OcpipeError(
                f"{path}, line {number}: expected {columns} columns or more, but found {len(row)}. Is it cut short?"
            )
        yield row
