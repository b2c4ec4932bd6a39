"""The size of a tumour, told from the many other lengths in a report."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from ocpipe.components.values.value import Value, plain_number
from ocpipe.pipeline.anchors import Anchors
from ocpipe.pipeline.layout import Layout

_UNIT_ANCHORS = Anchors(
    *(" cm ", " mm ", " cms ", "centimet", "millimet"),
    *(f"{digit}{unit}" for digit in range(10) for unit in ("cm", "mm")),
)
_NUMBER = r"(?:\d{1,3}(?:[.,]\d{1,2})?|\.\d{1,2})"
_UNIT = r"(?:cms?|mm|centimet(?:er|re)s?|millimet(?:er|re)s?)"
# "2.5 x 1.8 x 1 cm", "12 mm by 1.4 cm", "3-4 mm"
_MEASURE = re.compile(
    rf"(?<![\d.,/a-z]){_NUMBER}(?:(?:[ ]?{_UNIT})?[\s:]{{0,2}}(?:x|by|-|to"
    rf"|and)\s{{0,3}}{_NUMBER}){{0,3}}[\s:\-]{{0,2}}{_UNIT}(?![a-wyz2-9]|[ ]?hg|/)"
)
_DIMENSION = re.compile(rf"({_NUMBER})[\s:\-]{{0,2}}([cm](?=[mei]))?")
_GROWTH = (
    r"(?:tumou?rs?|mass(?:es)?|lesions?|nodules?|lump|neoplasm|cancer|malignancy|idc|ilc|dcis|gist"
    r"|[a-z]*(?:carcin|sarc|melan|blast|gli|cyt|thym|semin|theli)oma"
    r"|invasive (?:focus|component)|large(?:r|st) focus|invasion)"
)
_GROWTH_ANCHORS = Anchors(
    *("tumor", "tumour", " mass", "lesion", "nodul", " lump ", "neoplasm", "cancer", "malignancy", "oma "),
    *(" idc ", " ilc ", " dcis ", " gist ", "invasi", " focus "),
)
_LAST_GROWTH = re.compile(rf"(?s:.*)\b{_GROWTH}\b")
_OTHER_THINGS = (
    r"specimen|margin|nodes?\b|nodal|lymph|ellipse|fragment|portion|piece|segment\b|aggregate|cavity|cyst\b|scar"
    r"|polyp\b|cores?\b|incision|cortex|ulcer\b|tissue|section|biopsy site|clip|deposit|metasta|ectomy"
)
# " from the margin", " in depth", " or less"
_DISTANCE_AFTER = re.compile(
    r"[ )]*(?:\n (?=from|away))?(?:\w+ly )?(?:from|of (?:\w+ )?(?:depth|thick|normal)|away|of (?:the|a|an)\b|to "
    r"(?:the )?(?:\w+ ){0,2}margin|(?:\w+ ){0,2}margin|proximal|distal|above|below|beyond|into"
    r"|(?:superior|inferior|medial|lateral|anterior|posterior|deep|adjacent) to|deep\b|thick|in (?:\w+ )?"
    r"(?:depth|thickness)|depth|apart"
    r"|or (?:less|more|smaller|greater|larger)|but\b|clear|free)"
)
# " in diameter, firm, tan-white mass"
_GROWTH_AFTER = re.compile(
    rf"(?:[ ,)]+(?:in (?:\w+ )?(?:diameter|dimension|size)|(?!(?:{_OTHER_THINGS}|with|of|in|is|the|a|an|at|to|on|that"
    rf"|which|for|no|contain\w*|show\w*)\b)[a-z0-9+/\-]+)){{0,8}}?"
    rf"[ ,)]+{_GROWTH}\b(?![ \-](?:bed|cavity|free|specimen)|: \d)"
)
# Between a tumour and a length, these show that the length is of something else.
_NOT_ITS_SIZE = re.compile(
    rf"\b(?:{_OTHER_THINGS}|distance|depth|deep|thick|breslow|within|closest|nearest|invad|extend|penetrat|free"
    r"|negative|away|weigh|received|label|consist|submitted|additional dim|other dim|width|bank|bed\b"
    r"|previous|prior|from|formerly|was\b.*\bnow"
    r"|an?\b(?! (?:\w+ )?(?:diam|dimen|size|area|span|max|great)))|[;\"]|[cm]m (?:si|ml|ap) x"
)
_LIMIT_BEFORE = re.compile(
    r"(?:[<>]=?|than|within|exceeds?|over|under|less|at|located|by|previously|from|was previously)[ (]*"
    r"(?:or equal to |approximately |about )?\Z"
)
# "Size of invasive carcinoma (greatest dimension): "
_SIZE_FIELD = re.compile(
    r"(?:(?:tumou?r|lesion|mass|carcinoma|cancer|invasive)[a-z ]{0,12} (?:size|dimensions?|diameter)|size of "
    r"(?:the )?(?:[a-z]+ ){0,2}(?:tumou?r|lesion|mass|carcinoma|invasi\w+))"
    r"(?:[\s:=\-]|\([^()]{0,40}\)|greatest|largest|maxim\w+|dimensions?|diameter|length|invasive|invasion|component"
    r"|focus|of\b|is\b|in\b|about|approximately|at least|up to|over 0.1 cm|gross\w*|microscopic\w*)*\Z"
    r"|greatest dimension \(pt\)[ :]*\Z"
)
_OF_ANOTHER = re.compile(r"metasta|\bnodes?\b(?![ \-](?:neg|pos))|nodal|deposit|label|designated|depth")
_IN_SITU = re.compile(r"in[ \-]+situ|dcis|intraductal")
_REACH = 130
_LARGEST_MM = 600


def find_sizes(layout: Layout) -> Iterator[Value]:
    """The greatest dimension in mm. The detail is "stated" after a field such as "Tumor size:", or "in situ"."""
    for measure in _measures_near_growths(layout):
        begin, end = measure.span()
        if _DISTANCE_AFTER.match(layout.low, end) or layout.before(_LIMIT_BEFORE, begin, 28):
            continue
        clause = layout.clause_start(begin, _REACH)
        if field := _field_before(layout, begin):
            subject = layout.low[layout.clause_start(field.start(), 30) : begin]
        elif growth := _GROWTH_AFTER.match(layout.low, end):
            subject = layout.low[max(clause, begin - 25) : growth.end() + 8]
        elif (growth := _LAST_GROWTH.match(layout.low, clause, begin)) and not _NOT_ITS_SIZE.search(
            layout.low, growth.end(), begin
        ):
            subject = layout.low[max(clause, growth.end() - 45) : begin].rpartition(";")[2]
            if _IN_SITU.search(subject):  # "invasive carcinoma, 8 mm, with DCIS spanning 45 mm"
                subject = _MEASURE.split(subject)[-1]
        else:
            continue
        size = _greatest_mm(measure[0])
        if 0 < size <= _LARGEST_MM and not _OF_ANOTHER.search(subject):
            in_situ = _IN_SITU.search(subject) and "invasive" not in subject
            yield Value("size_mm", size, begin, end, "in situ" if in_situ else "stated" if field else None)


def _field_before(layout: Layout, position: int) -> re.Match[str] | None:
    earlier = layout.low[max(0, position - _REACH) : position]
    return (
        layout.before(_SIZE_FIELD, position, _REACH)
        if "size" in earlier or "dimension" in earlier or "diameter" in earlier
        else None
    )


def _measures_near_growths(layout: Layout) -> Iterator[re.Match[str]]:
    units = layout.starts(_UNIT_ANCHORS)
    growths = layout.starts(_GROWTH_ANCHORS) if units else []
    done = 0
    for unit in units:
        nearest = bisect_left(growths, unit - _REACH - 30)
        near = nearest < len(growths) and growths[nearest] < layout.clause_end(unit, 100)
        if unit < done or not (near or "(pt)" in layout.low[max(0, unit - 30) : unit]):
            continue
        for measure in _MEASURE.finditer(layout.low, max(done, unit - 30), unit + 50):
            if measure.end() > unit:
                if measure.start() <= unit:
                    done = measure.end()
                    yield measure
                break


def _greatest_mm(measure: str) -> int | float:
    sizes, factor = [], 1
    for number, unit in reversed(_DIMENSION.findall(measure)):
        factor = {"c": 10, "m": 1}.get(unit, factor)
        sizes.append(float(number.replace(",", ".")) * factor)
    return plain_number(max(sizes))
