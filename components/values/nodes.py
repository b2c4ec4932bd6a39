"""How many lymph nodes held tumour, and how many were examined."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from ocpipe.components.values.node_fields import Count, NodeFields
from ocpipe.components.values.value import Value
from ocpipe.components.values.wording import Wording
from ocpipe.pipeline.anchors import Anchors
from ocpipe.pipeline.layout import Layout
from ocpipe.pipeline.numerals import COUNT, SPELT, count_of, roman_number

_NODE_ANCHORS = Anchors(" node ", " nodes ", " ln ", " lns ", " sln ", " slns ", "lymphnode")
_ECHO = r"(?: ?\(\d{1,3}\))?"  # "two (2)"
_MOST_NODES = 200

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
    rf"(?<![\w.#/])({COUNT}|no\b){_ECHO}(?: (?:[a-z]+ ){{0,3}}?(?:nodes?|positive|involved))? \(?(?:out )?of "
    rf"(?:the |a total of |total )?({COUNT}){_ECHO}(?![.,]\d| ?[cm]m\b)"
)
# " left axillary lymph nodes"
_NODES_FOLLOW = re.compile(
    r"\)?(?:[ ,\"]+(?!(?:cores?|blocks?|cycles?|and|with|in|the)\b)[a-z0-9\-]+){0,6}?(?:[ \"]+"
    r"|\n(?=lns?\b))(?:nodes?|s?lns?)\b"
)
# "Three reactive sentinel lymph nodes"
_COUNTED = re.compile(
    rf"(?<![\w.#/\-])({COUNT}){_ECHO}\)? +(?:(?!(?:[cm]m|x|of|in|and|with|is|the|to|for|from|show\w*"
    rf"|{SPELT})\b)[a-z\-]+,? +){{0,5}}\Z"
)
_LABEL_BEFORE = re.compile(
    r"(?:level|station|part|specimen|number|no|node|#|group|zone|grade|and|x|-|\d to|\d or)[\s#]*\Z"
)
_DENOMINATOR = re.compile(rf"{COUNT}\)? \(?(?:out )?of (?:the )?\Z")
_TUMOUR = r"(?:tumou?r|[a-z]*carcinoma|malignan|metasta|neoplas|cancer|melanoma|disease|involv)"
_CLEAN = re.compile(
    r"negative|benign|reactive|uninvolved|not involved|unremarkable|free (?:of|from)|-free|\b"
    rf"(?:no|without)\b[a-z \n]{{0,32}}?{_TUMOUR}"
)
_INVOLVED = re.compile(
    r"(?<!er )(?<!pr )positive|metasta|involved|involving|carcinoma (?:is )?(?:present |identified |seen )?in\b"
    r"|with [a-z ]{0,20}carcinoma"
)
_ISOLATED_CELLS = re.compile(r"isolated\s+tumou?r\s+cell|\bitcs?\b")
_HEDGE = re.compile(r"suspicious|suggest|concern|worrisome|possibl|likely|probabl")
_UNCOUNTED = ("node-negative", "node negative")
# " were removed, of which two were positive"
_REMOVED = re.compile(
    rf" (?:were )?(?:removed|examined|sampled|retrieved|taken),? (?:with|of which|and) ({COUNT}) "
    r"(?:were |was |being )?(?:positive|involved)"
)
# "pN1a (", "total lymph nodes: "
_TOTAL = re.compile(
    r"(?:pn ?[0-3oil][a-c]?(?:mi)? ?(?:\(sn\) ?)?\(?|\b(?:total|overall|altogether)(?! of)"
    r"(?: (?:lymph|nodes?|nodal|count|status|number|examined|is))*[\s:=,(\d]{0,9})\Z"
)
_ALL_CLEAN = re.compile(r"[a-z ]{0,40}?(?:negative|benign|free of|uninvolved)")
# "all but one", "negative except for two"
_EXCEPTION = re.compile(r"\ball but\b|\b(?:except|exception|apart from|aside from|other than|save for)\b")
# "Lymph nodes (examined/positive): "
_EXAMINED_FIRST = re.compile(
    r"(?:examined|total|removed|retrieved|sampled)(?: nodes)? ?/ ?(?:(?:number|no\.?|nodes) )?(?:positive|involved)"
    r"(?: nodes)?[\s:=)(]*\Z"
)
_CLEAN_BEFORE = re.compile(
    r"(?:(?:free of|negative for|no) (?:\w+ )?(?:disease|tumou?r|carcinoma|malignancy|metastas[ie]s)|negative|benign)"
    r"(?: (?:in|are))?[ :]+\Z"
)


class Nodes:
    """Counts as each statement gives them; the detail is "field" for a form's, and "total" for one beside pN."""

    def __init__(self, wording: Wording) -> None:
        self._fields = NodeFields(wording)

    def find(self, layout: Layout) -> Iterator[Value]:
        nouns = layout.starts(_NODE_ANCHORS)
        counts = [*_fractions(layout), *_roman_fractions(layout)]
        if nouns:
            counts = _add_new(layout, counts, self._fields.find(layout, nouns))
            counts = _add_new(layout, counts, _out_of(layout, nouns))
            counts = _add_new(layout, counts, _counted(layout, nouns))
        for count in counts:
            detail = count.detail or ("total" if layout.before(_TOTAL, count.begin, 45) else None)
            for kind, number in (("nodes_positive", count.positive), ("nodes_examined", count.examined)):
                if number is not None and number <= _MOST_NODES:
                    yield Value(kind, number, count.begin, count.end, detail, count.bound)


def _has_exception(layout: Layout, begin: int, end: int) -> bool:
    """Whether the sentence is like "all but one of 12 nodes are negative", whose numbers are not the positive count."""
    return bool(_EXCEPTION.search(layout.low, layout.clause_start(begin, 60), layout.clause_end(end, 90)))


def _add_new(layout: Layout, known: list[Count], found: Iterator[Count]) -> list[Count]:
    """Words give way to the figures that follow them, since "two of nine nodes (2/9)" is one count."""
    known = sorted(known, key=lambda count: count.begin)
    ends = [count.end for count in known]
    new = []
    for count in found:
        index = bisect_right(ends, count.begin)
        if not any(_repeats(layout, count, other) for other in known[max(0, index - 1) : index + 1]):
            new.append(count)
    return known + new


def _repeats(layout: Layout, count: Count, other: Count) -> bool:
    if other.begin < count.end and count.begin < other.end:
        return True
    if count.detail == "field" or other.detail == "field" or other.begin - count.end > 130:
        return False
    same = count.examined == other.examined or (count.examined is None and count.positive == other.positive)
    if other.begin < count.begin:
        return same and count.begin - other.end < 60 and "\n" not in layout.low[other.end : count.begin]
    between = layout.low[count.end : other.begin]
    nouns = (layout.low[count.begin : count.end] + between).count("node")
    return nouns <= 1 and (same or not ("\n" in between or ";" in between))


def _fractions(layout: Layout) -> Iterator[Count]:
    slash = layout.low.find("/")
    while slash >= 0:
        found = layout.low[slash + 1 : slash + 4].lstrip()[:1].isdigit() and _FRACTION.search(
            layout.low, max(0, slash - 4), slash + 14
        )
        if found and found.start() < slash < found.end() and (count := _fraction(layout, found)):
            yield count
        slash = layout.low.find("/", slash + 1)


def _fraction(layout: Layout, found: re.Match[str]) -> Count | None:
    positive, examined = count_of(found[1]), int(found[2])
    begin, end = found.span()
    if layout.before(_EXAMINED_FIRST, begin, 40):
        positive, examined = examined, positive
    if positive > examined or not examined or layout.before(_NOT_NODES_BEFORE, begin, 16):
        return None
    bracketed = "(" in layout.low[max(0, begin - 8) : begin] and layout.low[end : end + 2].lstrip().startswith(")")
    near = layout.before(_NODE, begin, 160) if bracketed or not positive else layout.before(_NODE, begin, 45)
    if not (near or _NODES_FOLLOW.match(layout.low, end)):
        return None
    if positive and not (bracketed or _counts_nodes(layout, begin, end)):
        return None
    if 0 < positive < examined and not bracketed and _counts_the_clean(layout, begin, end):
        return Count(None, examined, begin, end)
    clean = positive == examined and not bracketed and _ALL_CLEAN.match(layout.low, end)
    if positive and (clean or _ISOLATED_CELLS.search(layout.low, layout.clause_start(begin, 100), begin)):
        positive = 0
    return Count(positive, examined, begin, end)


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


def _roman_fractions(layout: Layout) -> Iterator[Count]:
    """Some European laboratories write "metastases in lymph nodes (No III/XIV)"."""
    for start in layout.starts(_ROMAN_ANCHORS):
        if found := _ROMAN_FRACTION.search(layout.low, start, start + 45):
            yield Count(roman_number(found[1]), roman_number(found[2]), *found.span())


def _says_clean(words: str) -> bool:
    clean, involved = _CLEAN.search(words), _INVOLVED.search(words)
    return bool(clean and (not involved or clean.start() <= involved.start()))


def _clauses(layout: Layout, nouns: list[int]) -> Iterator[tuple[int, int]]:
    done = 0
    for noun in nouns:
        if noun >= done:
            begin, done = max(done, layout.clause_start(noun, 120)), layout.clause_end(noun, 140)
            yield begin, done


def _out_of(layout: Layout, nouns: list[int]) -> Iterator[Count]:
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
            if _has_exception(layout, *found.span()) or (
                0 < positive < examined and _counts_the_clean(layout, *found.span())
            ):
                yield Count(None, examined, *found.span())
                continue
            if (positive == examined and _says_clean(statement)) or _ISOLATED_CELLS.search(statement):
                positive = 0
            elif positive and not _INVOLVED.search(
                statement + layout.low[max(begin, found.start() - 50) : found.start()]
            ):
                continue
            yield Count(positive, examined, *found.span())


def _counted(layout: Layout, nouns: list[int]) -> Iterator[Count]:
    for noun in nouns:
        clause = layout.clause_start(noun, 130)
        found = _COUNTED.search(layout.low, max(clause, noun - 60), noun)
        if not found and layout.low.startswith(_UNCOUNTED, noun):
            yield Count(0, None, noun, noun + len("node-negative"))
        if not found or (found[1].isdigit() and layout.before(_LABEL_BEFORE, found.start(), 10)):
            continue
        if layout.before(_DENOMINATOR, found.start(), 24):
            continue
        number, end = count_of(found[1]), noun + len(re.split(r"\W", layout.low[noun : noun + 10])[0])
        if number > 1 and layout.low[end - 1] != "s" and found[1].isdigit():
            continue  # "4 lymph node" is a station or a specimen's number.
        if _has_exception(layout, found.start(), end):
            yield from [Count(None, number, found.start(), end)] if layout.low[end - 1] == "s" else ()
            continue
        if removed := _REMOVED.match(layout.low, end):
            yield Count(count_of(removed[1]), number, found.start(), removed.end())
            continue
        earlier = layout.low[clause : found.start()].rpartition(":")[2].rpartition(";")[2].rpartition("node")[2]
        later = layout.low[end : layout.clause_end(end, 90)].partition(";")[0].partition("node")[0]
        if not later.strip(" ,:"):
            later = layout.low[end : layout.clause_end(end + 3, 50)].partition("node")[0]
        for words in (found[0], later, earlier):
            if _says_clean(words) or _ISOLATED_CELLS.search(words):
                yield Count(0, number, found.start(), end)
            elif _INVOLVED.search(words) and not _CLEAN.search(earlier) and not _HEDGE.search(words):
                yield Count(number, None, found.start(), end)
            else:
                continue
            break
