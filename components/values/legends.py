"""Legends, which are printed on every form and say nothing of the patient."""

import re
from collections.abc import Sequence

from ocpipe.components.values.value import Value

_DEFINED = re.compile(r" {0,3}[:=(\-]")
_LEGEND_TITLE = re.compile(r"legend|definition|\bkey\b|categories|criteria|reference")
_CHOSEN = re.compile(r"(?:^|\s)x\s{1,3}(?:g\d: )?$")
_CODE_BEFORE = re.compile(r"\bg\d: \Z").search
_LEGEND_GAP = 400


def without_legends(low: str, values: Sequence[Value]) -> list[Value]:
    """Drops values of one kind that are listed in rising order, each as an entry: "pT1: … pT2: … pT3: …"."""
    runs: list[list[Value]] = []
    for value in values:
        last = runs[-1][-1] if runs else None
        if last and value.begin - last.end < _LEGEND_GAP and _follows(low, last, value):
            runs[-1].append(value)
        else:
            runs.append([value])
    kept: list[Value] = []
    for run in runs:
        titled = len(run) > 1 and _LEGEND_TITLE.search(low, max(0, run[0].begin - 60), run[0].begin)
        if len(run) > 2 or titled:
            kept += [value for value in run if _CHOSEN.search(low, max(0, value.begin - 9), value.begin)]
        else:
            kept += run
    return kept


def _follows(low: str, last: Value, value: Value) -> bool:
    return _order(last) < _order(value) and _is_entry(low, last) and _is_entry(low, value)


def _order(value: Value) -> str:
    """Legends open with X, 0 and "is"; Roman numerals up to IV happen to sort as text once their letter is low."""
    name = str(value.value).lstrip("ycpra").replace("X", "!").replace("is", "0z")
    return re.sub("[ABC]", lambda letter: str(ord(letter[0]) - 60), name)


def _is_entry(low: str, value: Value) -> bool:
    line = low[max(0, value.begin - 24) : value.begin].rpartition("\n")[2]
    opens_line = not line.strip(" -*") or line.lstrip().startswith("stage ") or bool(_CODE_BEFORE(line))
    return opens_line or bool(_DEFINED.match(low, value.end))
