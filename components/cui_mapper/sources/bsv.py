"""cTAKES's dictionaries: CUI|text, CUI|TUI|text and CUI|TUI|text|preferred text, and CUI|TUI for types alone."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from ocpipe.components.cui_mapper.concept import Concept, Entry
from ocpipe.components.cui_mapper.sources.fields import numbered_lines, tui_of
from ocpipe.components.cui_mapper.sources.gathering import Gathering
from ocpipe.pipeline.errors import OcpipeError

_CUI = re.compile(r"[Cc]?0*([0-9]{1,7})")  # cTAKES reads 5, C5 and C00000005 all as C0000005
_TUI = re.compile(r"[Tt]?[0-9]{1,3}")


def read(paths: Sequence[Path], encoding: str | None) -> Iterator[Entry]:
    concepts = Gathering()
    for path in paths:
        for number, line in numbered_lines(path, encoding):
            if line.lstrip().startswith(("//", "#")):
                continue
            identifier, *cells = (cell.strip() for cell in line.rstrip().removesuffix("|").split("|"))
            if len(cells) == 1 and not _TUI.fullmatch(cells[0]):
                cells.insert(0, "")
            type_cell, text, preferred = [*cells, "", "", ""][:3]
            tui = tui_of(type_cell)
            if not identifier or not 1 <= len(cells) <= 3 or (type_cell and not tui):
                raise OcpipeError(f"{path}, line {number}: expected CUI|text, or CUI|TUI|text|preferred text.")
            digits = _CUI.fullmatch(identifier)
            cui, code = (f"C{digits[1]:0>7}", "") if digits else ("", identifier)
            concepts.add(Concept(preferred, cui, (tui,) if tui else (), code, path.stem if code else ""), [text])
    return concepts.entries()
