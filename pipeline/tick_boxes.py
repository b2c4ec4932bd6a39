"""The unticked options of a form, which say nothing of the patient."""

import re
from collections.abc import Iterator, Sequence

_TICKED = r"\[ ?[xX✓✔] ?\]|\( ?[xX✓✔] ?\)|_{1,4}[xX✓✔]_{0,4}(?![^\W_])|[☒☑⊠]"
_EMPTY = r"\[[ _]{0,3}\]|[☐□❏]"
_SQUARES = "☐□❏☒☑⊠"
_BRACKETS = re.compile(r"\[(?:[ _]{0,3}| ?[xX✓✔] ?)\]")
# De-identification also leaves "( )" and "___", so these are boxes only beside a ticked one of their shape, or in a
# column of options. Each pattern starts with a literal, which `re` finds quickly.
_TICKED_ROUND = re.compile(r"\( ?[xX✓✔] ?\)")
_TICKED_LINE = re.compile(r"_[xX✓✔](?![^\W_])")
# "__ Absent" above "__ Present"
_COLUMN = re.compile(r"_(?:(?<=\n_)|(?<=\n _))_+ ?[^\W\d_].{0,80}(?:\n ?__+ ?[^\W\d_].{0,80})+")
_FORM_OPTION = re.compile(
    r"_ ?(?:absent|present|yes|no\b|none|not |cannot|other|positive|negative|(?:un)?involved|y?p[tnm][\dx]|g[\dx])"
    r"|specify",
    re.IGNORECASE,
)
# A history whose dates were blanked: "___ Diagnosed with colon cancer"
_NARRATIVE = re.compile(r"[a-z]{3}ed\b|s/p|ectomy|biopsy|metasta|\b(?:began|underwent|CT|MRI|PET|cycles?)\b|\w ___")
_OPTION_END = re.compile(r"\n|\.(?: |$)|$")
_LONGEST_OPTION = 200


def unticked_spans(text: str) -> Iterator[tuple[int, int]]:
    """The boxes of a form and its unticked options: all of "[ ] Positive [x] Negative" but the last word."""
    proven = [r"\( {0,3}\)"] if "(" in text and _TICKED_ROUND.search(text) else []
    if "_" in text and (_TICKED_LINE.search(text) or any(map(_holds_options, _COLUMN.findall(text)))):
        proven.append("_{2,8}")
    has_squares = not text.isascii() and any(square in text for square in _SQUARES)
    if not (proven or has_squares or ("[" in text and _BRACKETS.search(text))):
        return
    empty = "|".join([_EMPTY, *proven])
    boxes = list(re.finditer(rf"(?=[\[(_☐□❏☒☑⊠])(?:(?P<ticked>{_TICKED})|{empty})", text))
    for row in _rows(text, boxes):
        trailing = _option_end(text, row[-1].end()) - row[-1].end() <= 1  # "Positive [ ] Negative [x]"
        for index, box in enumerate(row):
            if box["ticked"]:
                yield box.span()
            elif trailing:
                yield (row[index - 1].end() if index else _option_start(text, box.start())), box.end()
            else:
                yield box.start(), (row[index + 1].start() if index + 1 < len(row) else _option_end(text, box.end()))


def _holds_options(column: str) -> bool:
    return bool(_FORM_OPTION.search(column)) or not _NARRATIVE.search(column)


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
    limit = max(0, position - 2)  # the colon of "Positive: [ ]" is the option's own
    return max(floor, *(text.rfind(mark, floor, limit) + 1 for mark in ("\n", ":", ". ")))


def blank_unticked(text: str) -> str:
    """The text at the same length, with spaces for those spans."""
    pieces, done = [], 0
    for begin, end in unticked_spans(text):
        begin = max(begin, done)
        pieces += [text[done:begin], " " * (end - begin)]
        done = end
    return "".join([*pieces, text[done:]])
