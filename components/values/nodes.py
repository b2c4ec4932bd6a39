"""How many lymph nodes held tumour, and how many were examined."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from operator import attrgetter

from ocpipe.components.values.node_count import Count
from ocpipe.components.values.node_fields import NodeFields
from ocpipe.components.values.node_phrases import find_counted, find_single
from ocpipe.components.values.node_ratios import find_fractions, find_out_of, find_roman_fractions
from ocpipe.components.values.value import Value
from ocpipe.components.values.wording import Wording
from ocpipe.pipeline.anchors import Anchors
from ocpipe.pipeline.layout import Layout

_NODE_ANCHORS = Anchors(" node ", " nodes ", " ln ", " lns ", " sln ", " slns ", "lymphnode")
_MOST_NODES = 200
_LARGE = 10
# "pN1a (", "(pN):", "total lymph nodes: "
_TOTAL = re.compile(
    r"(?:\(pn\) ?: ?|pn ?[0-3oil][a-c]?(?:mi)? ?(?:\(sn\) ?)?\(?|\b(?:total|overall|altogether|in all|summary)(?! of)"
    r"(?: (?:lymph|nodes?|nodal|count|status|number|examined|is))*[\s:=,(\d]{0,9})\Z"
)
_BREAKDOWN = re.compile(
    r"[a-z \-]{0,50}nodes[\s,]{0,3}[(\[](?:[^()\[\]]{0,250}[^\s(])?\s?|\)?[a-z \-]{0,40}, ?including (?:\w+ ){0,2}"
)
_WITH_EARLIER = re.compile(r"\b(?:including|combined with|with|plus) (?:\w+ ){0,3}(?:prior|previous|earlier)")
# The words that tell one group of nodes from another, and the label of a specimen or of a line in a list.
_GROUP = re.compile(
    r"""\b(?: (?:level|station|group|zone|chain|part|specimen|node|sln)s?[ ]?\#?[ ]?(?:\d\w?|[ivx]+[ab]?)\b
      | left|right|(?:non-?)?sentinel|anterior|posterior|superior|inferior|upper|lower|lesser|greater|common|internal
      | external|(?:para|peri|pre|sub|supra|infra|retro|inter)-?[a-z]{3,}(?:ic|al|ar)s?|hilar|mediastinal|obturator
      | iliac|aortic|pelvic|c(?:o?e)liac|hepatic|splenic|mesenteric|gastric|inguinal|jugular|additional )\b
      | \#[ ]?\d\d? | \([a-z]\) | (?<=\n)[ \-(]{0,3}(?:[a-z]|\d\d?)(?=[\n:)]|[ ]-|[ ][ a-z])""",
    re.VERBOSE,
)
_LABEL = re.compile(r"[\n,;.)][ \-]*([a-z][a-z0-9 \-]{2,40}):")
_GENERAL = re.compile(
    r"lymph|nod\w+|regional|status|of|the|all|number|positive|involved|examined|total|summary|comment"
)
_LIST_GOES_ON = re.compile(r"[\s,]{1,3}[a-z]")
_GROUP_REACH = 160


class Nodes:
    """Counts as each statement gives them, for the summary to add up.

    The detail is "field" for a form's count, "total" for one of the whole case, "running total" for one that includes
    an earlier operation, "breakdown" for a share of the count before, and "single" for a specimen of one node.
    The group names the nodes that were counted.
    """

    def __init__(self, wording: Wording) -> None:
        self._fields = NodeFields(wording)

    def find(self, layout: Layout) -> Iterator[Value]:
        nouns = layout.starts(_NODE_ANCHORS)
        counts = [*find_fractions(layout), *find_roman_fractions(layout)]
        if nouns:
            for find in (self._fields.find, find_out_of, find_counted, find_single):
                counts = _add_new(layout, counts, find(layout, nouns))
        done, whole = 0, None
        for count in sorted(counts, key=attrgetter("begin")):
            if whole and _is_breakdown(layout, whole, count):
                detail: str | None = "breakdown"
            else:
                detail, whole = count.detail or _total(layout, count), count
            group = count.group if (count.detail or "").endswith("field") else _group(layout, done, count)
            done = count.end
            for kind, number in (("nodes_positive", count.positive), ("nodes_examined", count.examined)):
                if number is not None and number <= _MOST_NODES:
                    yield Value(kind, number, count.begin, count.end, detail, count.bound, group)


def _is_breakdown(layout: Layout, whole: Count, count: Count) -> bool:
    """Whether it stands in a bracket that explains the count before: "3 of 48 nodes (1/11 upper, 2/37 lower)"."""
    is_smaller = (count.examined or count.positive or 0) < (whole.examined or 0) and not count.detail
    return is_smaller and bool(_BREAKDOWN.fullmatch(layout.low, whole.end, count.begin))


def _total(layout: Layout, count: Count) -> str | None:
    if _WITH_EARLIER.search(layout.low, layout.clause_start(count.begin, 90), layout.clause_end(count.end, 90)):
        return "running total"
    return "total" if layout.before(_TOTAL, count.begin, 45) else None


def _group(layout: Layout, floor: int, count: Count) -> str | None:
    """From the words since the last count, which ends at `floor`."""
    begin = max(floor, count.begin - _GROUP_REACH)
    names = (" ".join(name.strip(" -(").split()) for name in _GROUP.findall(layout.low, begin, count.end))
    # Two lines of a checklist may give the same large count, but two specimens hardly.
    is_large = (count.examined or 0) >= _LARGE
    if named := " ".join(dict.fromkeys(name for name in names if not (is_large and name.isdigit()))):
        return named
    label = _LABEL.search(layout.low, max(begin, layout.clause_start(count.begin, _GROUP_REACH)) - 1, count.begin)
    return (label and " ".join(word for word in label[1].split() if not _GENERAL.fullmatch(word))) or None


def _add_new(layout: Layout, known: list[Count], found: Iterator[Count]) -> list[Count]:
    """Words give way to the figures that follow them, since "two of nine nodes (2/9)" is one count."""
    if not (candidates := list(found)) or not known:
        return known + candidates
    known = sorted(known, key=attrgetter("begin"))
    ends = [count.end for count in known]
    new = []
    for count in candidates:
        index = bisect_right(ends, count.begin)
        if not any(_repeats(layout, count, other) for other in known[max(0, index - 1) : index + 1]):
            new.append(count)
    return known + new


def _repeats(layout: Layout, count: Count, other: Count) -> bool:
    if other.begin < count.end and count.begin < other.end:
        return True
    if count.detail == "single":
        return 0 <= other.begin - count.end < 130 and ":" not in layout.low[count.end : other.begin]
    if count.detail == "field" or other.detail == "field" or other.begin - count.end > 130:
        return False
    same = count.examined == other.examined or (count.examined is None and count.positive == other.positive)
    if other.begin < count.begin:
        return same and count.begin - other.end < 60 and "\n" not in layout.low[other.end : count.begin]
    between = layout.low[count.end : other.begin]
    nouns = (layout.low[count.begin : count.end] + between).count("node")
    is_apart = "\n" in between or ";" in between or " and " in between or _LIST_GOES_ON.match(layout.low, other.end)
    return nouns <= 1 and (same or not is_apart)
