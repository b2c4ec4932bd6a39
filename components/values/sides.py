"""The side of the body."""

import re
from collections.abc import Iterator

from ocpipe.components.values.value import Value
from ocpipe.pipeline.anchors import Anchors
from ocpipe.pipeline.layout import Layout

_SIDES = {
    "left": "left",
    "lt": "left",
    "l": "left",
    "right": "right",
    "rt": "right",
    "r": "right",
    "bilateral": "bilateral",
}
_LOBES = {"rul": "right", "rml": "right", "rll": "right", "lul": "left", "lll": "left"}
_ANCHORS = Anchors(*(f" {word} " for word in (*_SIDES, *_LOBES)))
_ORGANS = (
    r"(?:breast|mamma|lung|lobe|kidney|renal|ovar|adnex|test[ie]|adrenal|thyroid|tonsil|parotid|submandibular|pleura"
    r"|bronch|ureter|fallopian|eye|orbit|choroid|frontal|temporal|parietal|occipital|cerebell|vocal|tongue|ear\b"
    r"|axill|neck|arm\b|leg\b|thigh|shoulder|chest wall|forearm|foot|hand\b"
    r"|[a-z]*(?:mast|lump|nephr|orchi|orchid|oophor|pneumon|lob|adrenal)ectomy|quadrant(?! pain))"
)
_QUALIFIERS = (
    r"(?:upper|lower|middle|mid|outer|inner|simple|total|modified|radical|partial|segmental|sided?|skin|sparing|main"
    r"|true|invasive|ductal|lobular)"
)
_ORGAN_AFTER = re.compile(rf"[\s\-]+(?:{_QUALIFIERS}[ \-]+){{0,4}}{_ORGANS}")
_ORGAN_BEFORE = re.compile(rf"\b{_ORGANS}[a-z]*(?: gland)?\s?[,(:\-]\s*\Z")
_FIELD = re.compile(r"(?:laterality|\bside)[\s:\-]+\Z")
_WORD = re.compile(r"[a-z]+")
_BOTH = re.compile(r" ?(?:and|&|/) ?(?:left|right)\b")


def find_sides(layout: Layout) -> Iterator[Value]:
    """Left, right or bilateral where it is said of a paired organ. The detail is "stated" after "Laterality:"."""
    done = 0
    for start in layout.starts(_ANCHORS):
        word = _WORD.match(layout.low, start)
        if not word or start < done:
            continue
        if word[0] in _LOBES:
            yield Value("laterality", _LOBES[word[0]], *word.span())
            continue
        both = _BOTH.match(layout.low, word.end())
        side, done = ("bilateral", both.end()) if both else (_SIDES[word[0]], word.end())
        if len(word[0]) == 1 and layout.low[done : done + 1] != " ":
            continue  # A specimen's letter.
        if layout.before(_FIELD, start, 16):
            yield Value("laterality", side, start, done, "stated")
        elif _ORGAN_AFTER.match(layout.low, done) or (len(word[0]) > 1 and _follows_organ(layout, start)):
            yield Value("laterality", side, start, done)


def _follows_organ(layout: Layout, start: int) -> bool:
    """ "Breast, left" """
    punctuated = layout.low[max(0, start - 3) : start].rstrip().endswith((",", "(", ":", "-"))
    return punctuated and bool(layout.before(_ORGAN_BEFORE, start, 24))
