"""Text that is printed on every form and says nothing of this patient: unticked options and legends."""

import re
from collections.abc import Iterator, Sequence

from ocpipe.components.values.value import Value

_TICKED = r"\[ ?[xX✓✔] ?\]|\( ?[xX✓✔] ?\)|_{1,4}[xX✓✔]_{0,4}(?![^\W_])|[☒☑⊠]"
_EMPTY = r"\[[ _]{0,3}\]|[☐□❏]"
_SIGNS = ("[", "_", "(x", "(X", "( x", "( X", "✓", "✔", "☒", "☑", "⊠", "☐", "□", "❏")
# De-identification also leaves "( )" and "___", so these are boxes only beside a ticked one of their shape.
_AMBIGUOUS = (
    (re.compile(r"\( ?[xX✓✔] ?\)"), r"\( {0,3}\)"),
    (re.compile(r"_[xX✓✔](?![^\W_])|\n ?__+ ?[^\W\d][^\n]{0,80}\n ?__+ ?[^\W\d]"), r"_{2,8}"),
)
_OPTION_END = re.compile(r"\n|\.(?: |$)|$")
_LONGEST_OPTION = 200


def unticked_spans(text: str) -> Iterator[tuple[int, int]]:
    """The boxes of a form and its unticked options: all of "[ ] Positive [x] Negative" but the last word."""
    if not any(sign in text for sign in _SIGNS):
        return
    empty = "|".join([_EMPTY, *(box for proof, box in _AMBIGUOUS if proof.search(text))])
    boxes = list(re.finditer(rf"(?=[\[(_☐□❏☒☑⊠])(?:(?P<ticked>{_TICKED})|{empty})", text))
    for row in _rows(text, boxes):
        trailing = _option_end(text, row[-1].end()) - row[-1].end() <= 1
        for index, box in enumerate(row):
            if box["ticked"]:
                yield box.span()
            elif trailing:
                yield (row[index - 1].end() if index else _option_start(text, box.start())), box.end()
            else:
                yield box.start(), (row[index + 1].start() if index + 1 < len(row) else _option_end(text, box.end()))


def _rows(text: str, boxes: Sequence[re.Match[str]]) -> list[list[re.Match[str]]]:
    rows: list[list[re.Match[str]]] = []
    for box in boxes:
        if rows and _option_end(text, rows[-1][-1].end()) >= box.start():
            rows[-1].append(box)
        else:
            rows.append([box])
    return rows


def _option_end(text: str, position: int) -> int:
    found = _OPTION_END.search(text, position, position + _LONGEST_OPTION)
    return found.start() if found else position


def _option_start(text: str, position: int) -> int:
    floor = max(0, position - _LONGEST_OPTION)
    return max(floor, *(text.rfind(mark, floor, position - 2) + 1 for mark in ("\n", ":", ". ")))


_DEFINED = re.compile(r" {0,3}[:=(\-]")
_LEGEND_TITLE = re.compile(r"legend|definition|\bkey\b|categories|criteria|reference")
_CHOSEN = re.compile(r"(?:^|\s)x\s{1,3}$")
_LEGEND_GAP = 400


def without_legends(low: str, values: Sequence[Value]) -> list[Value]:
    """Drop values of one kind that are listed in rising order, each as an entry: "pT1: … pT2: … pT3: …"."""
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
            kept += [value for value in run if _CHOSEN.search(low, max(0, value.begin - 5), value.begin)]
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
    opens_line = not line.strip(" -*") or line.lstrip().startswith("stage ")
    return opens_line or bool(_DEFINED.match(low, value.end))
