"""The side of the body."""

import re
from collections.abc import Iterator

from ocpipe.components.values.value import Value
from ocpipe.components.values.wording import Wording
from ocpipe.pipeline.anchors import Anchors
from ocpipe.pipeline.layout import Layout
from ocpipe.pipeline.sides import SIDE_WORDS

_LOBES = {"rul": "right", "rml": "right", "rll": "right", "lul": "left", "lll": "left"}
_ANCHORS = Anchors(*(f" {word} " for word in (*SIDE_WORDS, *_LOBES)))
_QUALIFIERS = (
    r"(?:upper|lower|middle|mid|outer|inner|simple|total|modified|radical|partial|segmental|sided?|skin|sparing|main"
    r"|true|invasive|ductal|lobular)"
)
_WORD = re.compile(r"(?P<word>b/l|[a-z]+)(?P<both> ?(?:and|&|/) ?(?:left|right)\b|(?<=\b[rl]) ?(?:and|&|/) ?[rl]\b)?")
_LITRES = re.compile(r"(?<=\d )l (?:\w+ )?fluid")  # "2 L pleural fluid"
_PART_LENGTH = 2000
_FIELD_NAMES = ("laterality", "side")


class Sides:
    """Left, right or bilateral where it is said of a paired organ. The detail is "stated" after "Laterality:"."""

    def __init__(self, wording: Wording) -> None:
        organs = wording.words["sided"]
        self._organ_after = re.compile(rf"[\s\-)]+(?:{_QUALIFIERS}[ \-]+){{0,4}}(?!quadrant pain){organs}")
        self._organ_before = re.compile(rf"\b{organs}(?: gland)?\s?[,(:\-]\s*\Z")

    def find(self, layout: Layout) -> Iterator[Value]:
        low, done = layout.low, 0
        for start in layout.starts(_ANCHORS):
            if start < done or not (found := _WORD.match(low, start)):
                continue
            word, done = found["word"], found.end()
            if word in _LOBES:
                yield Value("laterality", _LOBES[word], start, found.end("word"))
            elif word in SIDE_WORDS and (len(word) > 1 or _is_side_letter(layout, found)):
                side = "bilateral" if found["both"] else SIDE_WORDS[word]
                earlier = low[max(0, start - 18) : start].rstrip().removesuffix(": (").rstrip(" \n:-")
                if earlier.endswith(_FIELD_NAMES) and not earlier.endswith("tside"):
                    yield Value("laterality", side, start, done, "stated")
                elif self._organ_after.match(low, done) or self._follows_organ(layout, found):
                    yield Value("laterality", side, start, done)

    def _follows_organ(self, layout: Layout, found: re.Match[str]) -> bool:
        """Whether it is like the side in "Breast, left" or "breast (L)"."""
        start = found.start()
        if len(found["word"]) == 1 and layout.low[start - 1 : start + 2] not in ("(l)", "(r)"):
            return False
        punctuated = layout.low[max(0, start - 3) : start].rstrip().endswith((",", "(", ":", "-"))
        return punctuated and bool(layout.before(self._organ_before, start, 24))


def _is_side_letter(layout: Layout, found: re.Match[str]) -> bool:
    """A letter with a stop before a capital labels a specimen, and so does "(L)" after a "(K)"."""
    after = layout.cased[found.end() : found.end() + 3]
    is_abbreviation = after.startswith(".") and after.islower()
    if layout.low[found.start() - 1 : found.start()] == "(" and after[:1] == ")":
        earlier_label = f"({chr(ord(found['word']) - 1)})"
        return layout.low.find(earlier_label, max(0, found.start() - _PART_LENGTH), found.start()) < 0
    if _LITRES.match(layout.low, found.start()):
        return False
    if after[:2] == ") " and after.islower():
        return True  # Australian notes write "R) breast".
    if layout.low.endswith((">", "<"), 0, found.start()):
        return False  # "R>L" compares the two.
    return after[:1] == " " or is_abbreviation or layout.low.startswith("-sided", found.end())
