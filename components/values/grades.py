"""Histological grade."""

import re
from collections.abc import Iterator

from ocpipe.components.values.legends import without_legends
from ocpipe.components.values.names import find_names
from ocpipe.components.values.value import Value
from ocpipe.components.values.wording import Wording
from ocpipe.pipeline.anchors import Anchors
from ocpipe.pipeline.fields import is_item_number
from ocpipe.pipeline.invasion import IN_SITU, find_in_situ, find_invasive
from ocpipe.pipeline.layout import Layout

_LEVEL = r"(?:iv|[il]{1,3}|[1-4])"
_NAMED = r"(?:low|intermediate|high)"
_GRADE_ANCHORS = Anchors(" grade")
# "grade 2", "Grade (1, 2, 3): II-III", "grade of the tumor is: high"
_GRADE = re.compile(
    rf"""grade(?:[ :=\-]|(?<=:)\s+|\([^()]{{0,40}}\)|is\b|of[ ](?:the[ ])?tumou?r|grade|who\b|figo\b){{0,12}}?
         (?:g[ ]?)?(?:(?P<level>{_LEVEL})(?:[ ]?(?:-|to)[ ]?g?(?P<upper>{_LEVEL}))?|(?P<named>{_NAMED}))
         (?![a-z0-9%+]|[.,]\d|/6|/vi|[ ]?[cm]m\b|[ ]points?\b)""",
    re.VERBOSE,
)
_NAMED_BEFORE = re.compile(
    rf"\b(?:{_NAMED}(?:[ \-]+to[ \-]+|[\-/]))?(?P<named>{_NAMED})[ \-]+"
    rf"(?:(?:combined|nuclear|histologic(?:al)?) +){{0,2}}\Z"
)
# "2/4 with focal 3"
_HIGHER_FOCUS = re.compile(
    r"(?:/4| of 4)?,? with (?P<focal>focal (?:areas of )?(?P<level>[2-4]))(?![\w%]|\.\d| ?[cm]m)"
)
_WORST_ANCHORS = Anchors("worst differentiation")
_WORST = re.compile(rf"worst differentiation[\s:,]{{1,3}}(?P<level>{_LEVEL})\b")
_DIFFERENTIATION_ANCHORS = Anchors("differentiated")
_DEGREE = r"(?:well|[a-z]oderately|moderate|mod|poorly|poor)"
_DIFFERENTIATION = re.compile(rf"\b(?:(?P<first>{_DEGREE})[ \-]*(?:to|/|-)[ \-]*)?(?P<degree>{_DEGREE}|un)[ \-]*\Z")
_G_CODE_ANCHORS = Anchors(
    " g1 ", " g2 ", " g3 ", " g4 ", " nhg", " g ii ", " g iii ", " gii ", " giii ", *(f" g{grade}pt" for grade in "123")
)
_G_CODE = re.compile(r"(?:nh)?g ?(?P<level>[1-4]|i{1,3}|iv)(?:-g?(?P<upper>[1-4]))?(?:\b(?!-)|(?=pt))")
_G_CONTEXT = re.compile(
    r"pt ?[1-4lia]|\bp?n[0-3ox]\b.{0,12}\bp?m[01ox]|differentiated \(|\b[lvr][01]\b|(?:carcinoma|idc|ilc|dcis"
    r"|cancer)[ ,(]+\Z"
)
_NOUN_AFTER = re.compile(
    r" (?!(?:of|out|with|and|or|in|on|by|to|at|per|is|was|for|the|no|not|type|based|s/p"
    r"|\w+ing)\b)[a-z]{3}[^\n,;:(]{0,50}"
)
_OF_A_TUMOUR = re.compile(
    r"oma|cancer|tumou?r|neoplas|malign|invas|infiltr|disease|lesion|mass|histolog|nucle|featur|morpholog|differen"
    r"|component|area|serous|papillary|ductal|lobular|urothel|endometr|carci|cell|stage|score|nottingham|figo|who"
    r"|comedo|solid|cribri|breast|triple|\b(?:[a-z]{1,2}c[cs]?|[dl]cis|gist|net|nhl|ca|er|pr|her2|y?[pc]?t\d\w*)\b"
)
_OPENS_PHRASE = re.compile(r"(?:\A|[\n,;]|\b(?:with|has|had|and|of|for|to|developed|reports|some)) *\Z")
_IN_SITU_AFTER = re.compile(rf"[ ,]+(?:(?:ductal|lobular|carcinoma|solid|cribriform|comedo) +){{0,4}}{IN_SITU}")
_PROSTATE = re.compile("prostat|gleason")
_DIGITS = {"i": "1", "ii": "2", "iii": "3", "iv": "4", "well": "1", "poor": "3", "poorly": "3", "un": "4"}


class Grades:
    """Grades 1 to 4, a range such as 2-3, or low, intermediate or high. Differentiation counts as G1 to G4 do."""

    def __init__(self, wording: Wording) -> None:
        others = wording.words["graded"]
        self._other_after = re.compile(
            rf"(?: (?:and|to|or) (?:focal )?{_NAMED}[ \-]grade)?"
            rf"(?:[ )]+(?:(?!with|and|\w*oma\b|cancer)[a-z\-]+ ){{0,3}}{others}"
            r"|, (?:ctcae|common|\w+ intra-?epithelial))"
        )
        self._other_before = re.compile(
            rf"\b(?:{others}|pattern|gleason|mitotic|architectural|tubular|\dth)[\w']*"
            r"(?:\W{1,3}(?:is|as|was|now|sum|score|stage \w+))?[ ,(:\-]*\Z"
        )

    def find(self, layout: Layout) -> list[Value]:
        found = sorted(
            [*_stated(layout), *_worst(layout), *_differentiation(layout), *_codes(layout)],
            key=lambda value: value.begin,
        )
        values: list[Value] = []
        for value in found:
            if (not values or value.begin >= values[-1].end) and self._grades_a_tumour(layout, value):
                values.append(value._replace(detail=_detail(layout, value)))
        return without_legends(layout.low, values)

    def _grades_a_tumour(self, layout: Layout, value: Value) -> bool:
        if value.detail == "differentiation":
            return True
        if self._other_after.match(layout.low, value.end) or _grades_another_noun(layout, value):
            return False
        earlier = layout.low[max(0, value.begin - 35) : value.begin]
        return not (self._other_before.search(earlier) or earlier.rstrip().endswith("pattern"))


def _digit(level: str) -> str:
    return level if level.isdigit() else _DIGITS.get(level) or _DIGITS.get(level.replace("l", "i"), "2")


def _range(lower: str, upper: str | None) -> str:
    return _digit(lower) if upper is None or _digit(upper) <= _digit(lower) else f"{_digit(lower)}-{_digit(upper)}"


def _stated(layout: Layout) -> Iterator[Value]:
    for start in layout.starts(_GRADE_ANCHORS):
        found = _GRADE.match(layout.low, start)
        if layout.low.startswith("grade group", start) or _is_grade_group(layout, start):
            continue
        if named := layout.before(_NAMED_BEFORE, start, 50):
            yield Value("grade", named["named"], named.start(), start + len("grade"))
        elif found and not is_item_number(layout, start, found.end() - 1, found.end()):
            yield Value("grade", found["named"] or _range(found["level"], found["upper"]), start, found.end())
            if focus := _HIGHER_FOCUS.match(layout.low, found.end()):
                yield Value("grade", _digit(focus["level"]), focus.start("focal"), focus.end())


def _worst(layout: Layout) -> Iterator[Value]:
    """The Edmondson grade of a liver cancer is that of its worst part."""
    for found in find_names(layout, _WORST_ANCHORS, _WORST):
        yield Value("grade", _digit(found["level"]), *found.span())


def _is_grade_group(layout: Layout, start: int) -> bool:
    """An ISUP grade is a grade in the kidney, and a grade group in the prostate."""
    return layout.low.endswith("isup ", 0, start) and bool(layout.before(_PROSTATE, start, 3000))


def _differentiation(layout: Layout) -> Iterator[Value]:
    for start in layout.starts(_DIFFERENTIATION_ANCHORS):
        if found := layout.before(_DIFFERENTIATION, start, 30):
            grade = _range(*sorted((found["first"] or found["degree"], found["degree"]), key=_digit))
            yield Value("grade", grade, found.start(), start + len("differentiated"), "differentiation")


def _codes(layout: Layout) -> Iterator[Value]:
    """The code "G2" is also a tissue block and a count of pregnancies, so it needs staging words beside it."""
    for start in layout.starts(_G_CODE_ANCHORS):
        found = _G_CODE.match(layout.low, start)
        if found and (
            found[0].startswith("nh")
            or layout.before(_G_CONTEXT, start, 40)
            or _G_CONTEXT.search(layout.low, found.end(), found.end() + 8)
        ):
            yield Value("grade", _range(found["level"], found["upper"]), start, found.end())


def _grades_another_noun(layout: Layout, value: Value) -> bool:
    """No list holds every toxicity, so a grade that opens a phrase must open one about a tumour."""
    noun = _NOUN_AFTER.match(layout.low, value.end)
    if not noun or _OF_A_TUMOUR.search(noun[0]) or ":" in layout.low[value.begin : value.end]:
        return False
    return not layout.cased[noun.start() + 1 : noun.start() + 3].istitle() and bool(
        layout.before(_OPENS_PHRASE, value.begin, 12)
    )


def _detail(layout: Layout, value: Value) -> str | None:
    clause = layout.low[layout.clause_start(value.begin, 100) : value.begin]
    in_situ = find_in_situ(clause)
    if (in_situ and not find_invasive(clause, in_situ.end())) or _IN_SITU_AFTER.match(layout.low, value.end):
        return "in situ"
    if (
        "nuclear" in layout.low[max(0, value.begin - 10) : value.end]
        and "fuhrman" not in layout.low[max(0, value.begin - 25) : value.end]
    ):
        return "nuclear"
    return value.detail
