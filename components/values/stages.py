"""Stage groups."""

import re

from ocpipe.components.values.legends import without_legends
from ocpipe.components.values.names import find_names
from ocpipe.components.values.phrases import Phrases
from ocpipe.components.values.value import Value
from ocpipe.components.values.wording import Wording
from ocpipe.pipeline.fields import is_item_number
from ocpipe.pipeline.layout import Layout

# What follows the name: ": IIIC1", " (AJCC 8th edition) 2a", " III-B", " IIBX". Hodgkin's E, S and X are left out.
_GROUP = r"""(?:[\s:=\-]|\([^()]{0,30}\)|is[ ]|was\b|of[ ]the[ ]tumou?r|at[ ]least|figo|ajcc|stage\b|(?:19|20)\d\d\b
          |pathologic(?:al)?|clinical|(?:her|him|as)\b|(?:y?[cp]?[tnm][0-4x][a-d]?[ ,]*){2,3}(?=[iv])){0,12}
    (?P<prefix>y?[pc])?(?P<number>iv|[il]{1,3}|[0-4]|one|two|three|four)
    (?:(?:[ \-](?=[abc](?![ ][a-z]{3}ly|[.\-]\w)))?(?P<letter>[abc][1-3]?|[des]|is))?
    (?(letter)(?:[esx]{1,2}|[rp]|(?<=ia)m|i+|(?<=[es])[ab])?|x?)
    (?![a-z0-9%]|[ ]status(?![ ]post)|[.,/]\d|[ ]?(?:-|to|or|/|of)[ ]?(?:[iv]+|\d)[abc]?\b)"""
_BASIS = re.compile(r"(?P<clinical>clinical)|(?P<pathological>patholog|surgical)")
_PREFIXES = {"c": "clinical", "p": "pathological"}
_ROMAN = {"0": "0", "1": "I", "2": "II", "3": "III", "4": "IV", "one": "I", "two": "II", "three": "III", "four": "IV"}
# "At this stage I have arranged a scan" and "at a later stage one may operate" speak of a time.
_POINT_IN_TIME = re.compile(
    r"\b(?:(?P<surely>at (?:this|that|some|which) )|(?:this|that|some|which|any|what|the|(?:at|by|to|in|for) an?) "
    r"(?:(?!clinical|patholog|surgical|figo|ajcc|is |was )\w+ )?|at (?:one|present) )\Z"
)
_STAGED_AFTER = re.compile(
    r" ?[,.()\n]|\Z|(?: (?!an? |the |her |his |that )[a-z\-]+){0,3} (?:\w+oma|cancer|tumou?r|disease|nsclc)\b"
)
_TIME_AFTER = re.compile(r" (?:hour|day|week|month|year)s?\b")
_VERB_AFTER_I = re.compile(r"'| (?:am|have|had|would|will|shall|should|do|did|can|could|think|feel|suggest|advise)\b")
# "in stage II, node-positive breast cancer patients"
_CLASS_OF_PATIENTS = re.compile(r"(?:[ ,]+(?!with|in\b|and\b|as\b)[a-z\-]+){0,5}? (?:patients|women|men|cases)\b")


class Stages:
    """Stage groups in Roman numerals: "stage 2a" is IIA. Those of kidney disease, ulcers or fibrosis are left out."""

    def __init__(self, wording: Wording) -> None:
        names, others = wording.names("stage"), wording.words["staged"]
        self._anchors = Phrases([*names, "figo", "ajcc", "uicc", "st"]).anchors()
        self._stage = re.compile(rf"(?:{names}|stage(?=i)|(?P<system>figo|ajcc|uicc|st(?=\s))){_GROUP}", re.VERBOSE)
        self._other_before = re.compile(
            rf"(?:\b{others}|\b[tnm]\b(?<!\.m))"
            r"(?:[ ,(:\-]+(?:protocol|disease|is|at|grade \w+|stain|positive|shows?|score)\b)*[ ,(:\-]*\Z"
        )
        self._other_after = re.compile(rf"[ )]+(?:(?!with|and|cancer|ca\b|\w*oma\b)[a-z\-]+ ){{0,2}}{others}")

    def find(self, layout: Layout) -> list[Value]:
        stages = find_names(layout, self._anchors, self._stage)
        return without_legends(layout.low, [_value(layout, each) for each in stages if self._is_stage(layout, each)])

    def _is_stage(self, layout: Layout, found: re.Match[str]) -> bool:
        low, (begin, end) = layout.low, found.span()
        if layout.before(self._other_before, begin, 40) or self._other_after.match(low, end):
            return False
        if _is_other_number(layout, found):
            return False
        if found["letter"] in ("s", "is"):
            return _is_stage_s(layout, found)
        is_word = found["number"] in ("i", "one") and not found["letter"]
        time = layout.before(_POINT_IN_TIME, begin, 30) if is_word and ":" not in found[0] else None
        is_time = time and (time["surely"] or not _STAGED_AFTER.match(low, end)) and " is " not in found[0]
        if is_time or (is_word and _VERB_AFTER_I.match(low, end)):
            return False
        return not _CLASS_OF_PATIENTS.match(low, end)


def _is_other_number(layout: Layout, found: re.Match[str]) -> bool:
    """Whether it is like "FIGO 2", which may be a grade, "AJCC 7", "staged 2 years ago", or the next item's number."""
    written = layout.cased[found.start("number") : found.end("number")]
    if found["system"] and "stage" not in found[0]:
        return not (found["letter"] and (written.isalpha() or found["system"] == "figo"))
    if found[0].startswith("staged"):
        return not (found["letter"] or (written.isupper() and found["number"] not in _ROMAN))
    is_span_of_time = not found["letter"] and _TIME_AFTER.match(layout.low, found.end())
    return written.isdigit() and bool(is_span_of_time or is_item_number(layout, found.start(), *found.span("number")))


def _is_stage_s(layout: Layout, found: re.Match[str]) -> bool:
    """Whether it is the "stage IS" of a testicular cancer, and not "the stage is unknown"."""
    if found["number"] != "i":
        return True
    is_in_capitals = layout.cased[found.start("number") : found.end()] == "IS"
    return is_in_capitals and not layout.cased[found.start() : found.start("number")].isupper()


def _value(layout: Layout, found: re.Match[str]) -> Value:
    letter, end = found["letter"] or "", found.end()
    if letter and layout.cased[found.start("letter") - 1 : end] == " a":
        letter, end = "", found.end("number")
    number = _ROMAN.get(found["number"]) or found["number"].replace("l", "i").upper()
    basis = _BASIS.search(layout.low, layout.clause_start(found.start(), 22), end)
    prefix = found["prefix"] or found[0].partition("stage")[0]  # "stage pIIA", "pStage IIA"
    detail = _PREFIXES.get(prefix.lstrip("y")) or (basis and basis.lastgroup)
    return Value("stage", number + (letter if letter == "is" else letter.upper()), found.start(), end, detail)
