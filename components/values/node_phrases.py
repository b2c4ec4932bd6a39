"""Node counts in a phrase, such as "three benign lymph nodes", and a specimen that is a single node."""

import re
from collections.abc import Iterator

from ocpipe.components.values.node_count import CLEAN, ECHO, INVOLVED, ISOLATED_CELLS, Count, has_exception, says_clean
from ocpipe.pipeline.layout import Layout
from ocpipe.pipeline.numerals import COUNT, SPELT, count_of

# "Three reactive sentinel lymph nodes"
_COUNTED = re.compile(
    rf"(?<![\w.#/])(?<!\w-)({COUNT}){ECHO}\)? +(?:(?!(?:[cm]m|x|of|in|and|with|is|the|to|for|from|show\w*"
    rf"|{SPELT})\b)[a-z\-]+,? +){{0,5}}\Z"
)
_LABEL_BEFORE = re.compile(
    r"(?:level|station|part|specimen|number|no|node|#|group|zone|grade|and|x|-|\d to|\d or)[\s#]*\Z"
)
_DENOMINATOR = re.compile(rf"{COUNT}\)? \(?(?:out )?of (?:the )?\Z")
_HEDGE = re.compile(r"suspicious|suggest|concern|worrisome|possibl|likely|probabl")
# What the gross description counts may not all be nodes, or positive, under the microscope.
_BY_EYE = re.compile(r"possible|probable|candidate|apparent|gross")
_CATEGORY = re.compile(r"pn[1-3][a-c]?: \Z")  # "pN1: single lymph node metastasis" only defines it
_SPECIMEN = re.compile(
    r"(?:node(?P<plural>s)?|s?ln)\b(?:(?P<sampled>[^:\n]{0,60}?(?:biopsy|excision|resection)[^:\n]{0,20}(?::| -))"
    r"|[^:\n]{0,25}:)[\s\-:]*"
    r"(?:[a-z][\n)] )?(?P<finding>[^\n;:]{5,110})"
)
_ONE_NODE = re.compile(
    r"(?:\A|\b(?:a|benign|reactive|negative|positive) )(?:lymph )?node(?:,| with| neg| pos| free|\Z)"
)
_NOT_ONE_NODE = re.compile(r"nodes|\bno (?:lymph|nod)|tissue|fragment|\bfat|multiple|several")
_HAS_NUMBER = re.compile(r"\d|one|tw[oe]|thr|thi|fo[ur]|fi[vf]|si[xn]|seven|eight|nine|ten|eleven|zero").search
# "nodes: fourteen, all negative"
_ALL_CLEAN = re.compile(rf"nodes: ?({COUNT}){ECHO},? (?:all (?:negative|benign|free)|none (?:involved|positive))")
_ONE_OF_SEVERAL = re.compile(r"(?:apical|highest|one|this|the) (?:lymph )?\Z")
_UNCOUNTED = ("node-negative", "node negative")
_NONE_INVOLVED = re.compile(r"node status: all (?:regional )?(?:lymph )?nodes (?:are )?negative")
# " were removed, of which two were positive"
_REMOVED = re.compile(
    rf"(?: (?:were )?(?:removed|examined|sampled|retrieved|taken))?(?:,? (?:with|of which|and)|[,;]) ({COUNT}) "
    r"(?:of which )?(?:(?:is |are |were |was |being )?(?:positive|involved|with metasta)"
    r"|(?:ha[ds]|contain\w*|show\w*) (?:any )?(?:cancer|tumou?r|metasta))"
)


def find_counted(layout: Layout, nouns: list[int]) -> Iterator[Count]:
    """`nouns` are where the words for a node begin."""
    for noun in nouns:
        clause = layout.clause_start(noun, 130)
        start = max(clause, noun - 60)
        if _HAS_NUMBER(layout.low, start, noun) and (found := _COUNTED.search(layout.low, start, noun)):
            if _is_a_count(layout, found, end := _end_of_word(layout, noun)):
                yield from _counted(layout, count_of(found[1]), clause, found.start(), end)
        elif listed := _ALL_CLEAN.match(layout.low, noun):
            yield Count(0, count_of(listed[1]), *listed.span())
        elif answered := _NONE_INVOLVED.match(layout.low, noun):
            yield Count(0, None, *answered.span(), "field")
        elif layout.low.startswith(_UNCOUNTED, noun) and not layout.before(_ONE_OF_SEVERAL, noun, 20):
            yield Count(0, None, noun, noun + len("node-negative"))


def _end_of_word(layout: Layout, start: int) -> int:
    return start + len(re.split(r"\W", layout.low[start : start + 10])[0])


def _is_a_count(layout: Layout, found: re.Match[str], end: int) -> bool:
    """The number may be that of a station or a specimen, as in "4 lymph node", or the second half of a ratio."""
    is_figure, is_plural = found[1].isdigit(), layout.low[end - 1] == "s"
    if is_figure and (layout.before(_LABEL_BEFORE, found.start(), 10) or (found[1] != "1" and not is_plural)):
        return False
    if layout.before(_CATEGORY, found.start(), 8):
        return False
    return not (layout.before(_DENOMINATOR, found.start(), 24) or _BY_EYE.search(layout.low, found.start(), end + 9))


def _counted(layout: Layout, number: int, clause: int, begin: int, end: int) -> Iterator[Count]:
    """The verdict may stand inside the phrase, after it or before it."""
    if has_exception(layout, begin, end):
        yield from [Count(None, number, begin, end)] if layout.low[end - 1] == "s" else ()
        return
    if removed := _REMOVED.match(layout.low, end):
        yield Count(count_of(removed[1]), number, begin, removed.end())
        return
    lead = layout.low[clause:begin].rpartition(":")[2].rpartition(";")[2]
    earlier = lead.rpartition("node")[2]
    lead = lead if "(" in earlier else earlier  # "no node metastasis (based on four nodes)"
    later = layout.low[end : layout.clause_end(end, 90)].partition(";")[0].partition("node")[0]
    below = "" if later.strip(" ,:-") else layout.low[end : layout.clause_end(end + 3, 50)].partition("node")[0]
    for words in (layout.low[begin:end], later, earlier, below):
        if says_clean(words) or ISOLATED_CELLS.search(words):
            yield Count(0, number, begin, end)
            return
        if INVOLVED.search(words) and not CLEAN.search(lead) and not _HEDGE.search(words):
            yield Count(number, None, begin, end)
            return


def find_single(layout: Layout, nouns: list[int]) -> Iterator[Count]:
    """A specimen of one node, which its finding does not count: "Sentinel node, excision: metastatic carcinoma"."""
    done = 0
    for noun in nouns:
        if noun >= done and (specimen := _SPECIMEN.match(layout.low, noun)):
            finding, done = specimen["finding"], specimen.end()
            if (specimen["plural"] or not specimen["sampled"]) and not _ONE_NODE.search(finding):
                continue
            if _NOT_ONE_NODE.search(finding) or _HEDGE.search(finding):
                continue
            if says_clean(finding) or ISOLATED_CELLS.search(finding):
                yield Count(0, 1, *specimen.span("finding"), "single")
            elif INVOLVED.search(finding):
                yield Count(1, 1, *specimen.span("finding"), "single")
