"""Node counts that give both numbers in one breath: "2/14", "III/XIV" and "two of fourteen nodes"."""

import re
from collections.abc import Iterator

from ocpipe.components.values.node_count import ECHO, INVOLVED, ISOLATED_CELLS, Count, has_exception, says_clean
from ocpipe.pipeline.anchors import Anchors
from ocpipe.pipeline.layout import Layout
from ocpipe.pipeline.numerals import COUNT, count_of, roman_number

# "2/14"
_FRACTION = re.compile(r"(?<![\w/.+])(\d{1,3}|o) ?/\s{0,2}(\d{1,3})(?![\w/%+]|[.,]\d| ?(?:hpf|high|[cm]m\b|cores))")
_ROMAN_ANCHORS = Anchors(" lymphonod", " lymph nodes no ", " lymph nodes  no ")
_ROMAN_FRACTION = re.compile(r"\b([ivx]{1,7}|[01])/([ivx]{1,7})\b")
_NOT_NODES_BEFORE = re.compile(
    r"(?:grade|score|\bae|\bck|keratin|level|station|levels|page|pain|strength|murmur|tubules?|nuclei|mitoses|\bon"
    r"|dated?|since|blocks?|parts?|cycle|cores?|#|allred|\b(?:er|pg?r)\b(?: ?[+\-]| pos\w*| neg\w*)?(?:ve)?)[\s:(]*\Z"
)
_NODE = re.compile(
    r"node|nodal|\bs?lns?\b|lymphadenec|\bs?lnb|\balnd|sentinel|axillary (?:diss|cont)|\bp?n[0-3o][a-c]? ?\("
    r"|\bpn[0-3o][a-c]? \Z"
)
# "sentinel ", "carcinoma in "
_LEADS_TO_COUNT = re.compile(
    r"(?:[\n,;:=(\-+]|\b(?:nodes?|s?lns?|positive|in|involving|with|show\w+|revealed|metasta\w+|\w*oma|tumou?r|count"
    r"|status|total|sentinel|axilla\w*|left|right|pelvic|p?n[0-3]\w*|[iv]+|\d+\w?)|\))\s*\Z"
)
_RESULT_AFTER = re.compile(r" ?(?:\+|(?:were |are )?(?:pos|involv|with (?:metasta|tumo|carcinoma)))")
_SCORE_AFTER = re.compile(r" (?:strength|motor|power|pain|systolic|murmur|pulses?)")
_NODES_ARE_CLEAN = re.compile(
    r"(?: (?:[a-z]+ ){0,2}(?:nodes|lns))? (?:are |were )?(?:negative|benign|free|uninvolved|clear)(?! (?:\w+ )?margin)"
)
# "two (2) lymph nodes out of fourteen"
_OF = re.compile(
    rf"(?<![\w.#/])({COUNT}|no\b){ECHO}(?: (?:[a-z]+ ){{0,3}}?(?:nodes?|positive|involved))? \(?(?:out )?of "
    rf"(?:the |a total of |total )?({COUNT}){ECHO}(?![.,]\d| ?[cm]m\b)"
)
# " left axillary lymph nodes"
_NODES_FOLLOW = re.compile(
    r"\)?(?:[ ,\"]+(?!(?:cores?|blocks?|cycles?|and|with|in|the)\b)[a-z0-9/\-]+){0,6}?(?:[ \"]+"
    r"|\n(?=lns?\b))(?:nodes?|s?lns?)\b"
)
_ALL_CLEAN = re.compile(r"[a-z ]{0,40}?(?:negative|benign|free of|uninvolved)")
# "Lymph nodes (examined/positive): "
_EXAMINED_FIRST = re.compile(
    r"(?:examined|total|removed|retrieved|sampled)(?: nodes)? ?/ ?(?:(?:number|no\.?|nodes) )?(?:positive|involved)"
    r"(?: nodes)?[\s:=)(]*\Z"
)
_CLEAN_BEFORE = re.compile(
    r"(?:(?:free of|negative for|no) (?:\w+ )?(?:disease|tumou?r|carcinoma|malignancy|metastas[ie]s)|negative|benign)"
    r"(?: (?:in|are))?[ :]+\Z"
)
_IN_LIST_BEFORE, _IN_LIST_AFTER = re.compile(r"(\d\d?)/(\d\d?), \Z"), re.compile(r", (\d\d?)/(\d\d?)\b")
_CLEAN_FINDING = re.compile(
    r"(?:no evidence of|negative for|free of) (?:metastatic )?(?:malignancy|tumou?r|carcinoma|metastas[ie]s) ?\(\Z"
)
_LIST_REACH = 130


def find_fractions(layout: Layout) -> Iterator[Count]:
    slash, last = layout.low.find("/"), None
    while slash >= 0:
        found = layout.low[slash + 1 : slash + 4].lstrip()[:1].isdigit() and _FRACTION.search(
            layout.low, max(0, slash - 4), slash + 14
        )
        if found and found.start() < slash < found.end() and (count := _fraction(layout, found, last)):
            last = count
            yield count
        slash = layout.low.find("/", slash + 1)


def _fraction(layout: Layout, found: re.Match[str], last: Count | None) -> Count | None:
    """`last` is the fraction before it. A list of stations names its nodes only once, at the top."""
    positive, examined = count_of(found[1]), int(found[2])
    begin, end = found.span()
    if layout.before(_EXAMINED_FIRST, begin, 40):
        positive, examined = examined, positive
    if positive > examined or not examined or layout.before(_NOT_NODES_BEFORE, begin, 16):
        return None
    if positive and _is_a_date(layout, begin, end):
        return None
    bracketed = "(" in layout.low[max(0, begin - 8) : begin] and layout.low[end : end + 2].lstrip().startswith(")")
    near = layout.before(_NODE, begin, 160) if bracketed or not positive else layout.before(_NODE, begin, 45)
    is_listed = last is not None and begin - last.end < _LIST_REACH and (bracketed or not positive)
    if not (near or is_listed or _NODES_FOLLOW.match(layout.low, end)):
        return None
    if positive and not (bracketed or _counts_nodes(layout, begin, end)):
        return None
    if 0 < positive < examined and not bracketed and _counts_the_clean(layout, begin, end):
        return Count(None, examined, begin, end)
    # Some laboratories count the clean nodes: "no evidence of malignancy (4/4)".
    clean = positive == examined and (
        layout.before(_CLEAN_FINDING, begin, 50) if bracketed else _ALL_CLEAN.match(layout.low, end)
    )
    if positive and (clean or ISOLATED_CELLS.search(layout.low, layout.clause_start(begin, 100), begin)):
        positive = 0
    return Count(positive, examined, begin, end)


def _is_a_date(layout: Layout, begin: int, end: int) -> bool:
    """Whether it is one of a list such as "x2 (12/1, 12/22)", in which another could not be a count."""
    beside = _IN_LIST_BEFORE.search(layout.low, max(0, begin - 8), begin) or _IN_LIST_AFTER.match(layout.low, end)
    return bool(beside and int(beside[1]) > int(beside[2]))


def _counts_the_clean(layout: Layout, begin: int, end: int) -> bool:
    """Whether it is like "17 of 18 nodes are negative", which does not say what the last one is."""
    return bool(_NODES_ARE_CLEAN.match(layout.low, end) or layout.before(_CLEAN_BEFORE, begin, 45))


def _counts_nodes(layout: Layout, begin: int, end: int) -> bool:
    """Near a word for nodes, a bare fraction may still be a date or a score: "node biopsy 4/12", "strength 5/5"."""
    if _SCORE_AFTER.match(layout.low, end):
        return False
    return bool(
        layout.before(_LEADS_TO_COUNT, begin, 20)
        or _NODES_FOLLOW.match(layout.low, end)
        or _RESULT_AFTER.match(layout.low, end)
    )


def find_roman_fractions(layout: Layout) -> Iterator[Count]:
    """Some European laboratories write "metastases in lymph nodes (No III/XIV)"."""
    for start in layout.starts(_ROMAN_ANCHORS):
        if found := _ROMAN_FRACTION.search(layout.low, start, start + 45):
            yield Count(roman_number(found[1]), roman_number(found[2]), *found.span())


def _clauses(layout: Layout, nouns: list[int]) -> Iterator[tuple[int, int]]:
    done = 0
    for noun in nouns:
        if noun >= done:
            begin, done = max(done, layout.clause_start(noun, 120)), layout.clause_end(noun, 140)
            yield begin, done


def find_out_of(layout: Layout, nouns: list[int]) -> Iterator[Count]:
    for begin, end in _clauses(layout, nouns):
        if layout.low.find("of ", begin, end) < 0:
            continue
        for found in _OF.finditer(layout.low, begin, end):
            positive, examined = count_of(found[1]), count_of(found[2])
            of_nodes = (
                "node" in found[0]
                or _NODES_FOLLOW.match(layout.low, found.end())
                or layout.before(_NODE, found.start(), 50)
            )
            if positive > examined or not of_nodes or layout.before(_NOT_NODES_BEFORE, found.start(), 14):
                continue
            statement = layout.low[max(begin, found.start() - 50) : found.start()].rpartition(":")[2]
            statement += layout.low[found.start() : layout.clause_end(found.end(), 130)]
            if has_exception(layout, *found.span()) or (
                0 < positive < examined and _counts_the_clean(layout, *found.span())
            ):
                yield Count(None, examined, *found.span())
                continue
            if (positive == examined and says_clean(statement)) or ISOLATED_CELLS.search(statement):
                positive = 0
            elif positive and not INVOLVED.search(
                statement + layout.low[max(begin, found.start() - 110) : found.start()]
            ):
                continue
            yield Count(positive, examined, *found.span())
