"""Values that are a name and a number, such as "Breslow thickness 1.2 mm", "PSA rose to 4.1" or "ECOG 1"."""

import re
from collections.abc import Iterator

from ocpipe.components.values.names import Names
from ocpipe.components.values.quantities import BOUND, LENGTH_UNIT, MILLIMETRES, bound_of, number_of, plain_number
from ocpipe.components.values.value import Value
from ocpipe.components.values.wording import Entry, Wording
from ocpipe.pipeline.fields import is_item_number
from ocpipe.pipeline.layout import Layout
from ocpipe.pipeline.numerals import SPELT

_NUMBER = r"(?:\d{1,3},\d{3}(?:\.\d+)?|\d{1,6}(?:[.,]\d{1,3})?|\.\d{1,3})(?!\d)"
_DATE = r"""(?:(?:on|in|from)[ ])?(?:\d\d?/(?:\d\d?/)?\d{2,4}|\d{4}-\d\d-\d\d)\b
    | (?:on|in|from)[ ](?:\d\d?[ ])?(?:(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[ ,]*
        (?:\d\d?,?[ ])?(?:of[ ])?(?:\d{4}\b)?|(?:19|20)\d\d\b(?![ ]?(?:ng|to)))"""
_YEAR = re.compile(r"(?:19[89]|20[0-3])\d")
_ASIDE = r"\((?![<> ]*\.?\d)[^()\n]{0,40}\)"
# These show that a number is something else: "3 months", "2/5", "50%", "12 mg", "1-2 cores".
_OTHER_UNIT = re.compile(
    rf"""[/%+:]\d?|[.,]\d|[ \-]?(?:%|percent|(?:day|week|month|year|yr|mo|wk|hour|time|fold)s?\b|{LENGTH_UNIT}\b
    |[a-z?]{{1,4}}/[a-z]{{1,2}}\b|mg\b|x[ ]?\d)|[a-z]""",
    re.VERBOSE,
)
# Other spellings of a unit. A microgram a litre is a nanogram a millilitre; "?" is what a layout has for "µ".
_SPELLINGS = {"%": "%|percent", "ng/ml": r"ng[ ]?/[ ]?ml|(?:[u?]|mc)g[ ]?/[ ]?l\b"}
_NOT_THE_PATIENTS = re.compile(
    r"\b(?:if|when|unless|until|should|goal|target|threshold|cut-?off|reference|normal|eligib\w+|criteri\w+|defined"
    r"|patients|men)\b[^\n;)]{0,30}\Z"
)


class Measurements:
    """A length or a percentage needs its unit; other numbers may stand without theirs. A range gives its top."""

    def __init__(self, entry: Entry, wording: Wording) -> None:
        self._entry, self._names = entry, Names(entry)
        unit = entry.kind.unit.lower().encode("ascii", "replace").decode()
        self._millimetres = MILLIMETRES[unit[0]] if unit in ("mm", "cm") else None
        self._needs_unit = unit in ("mm", "cm", "%")
        self._is_score = not unit and entry.most is not None
        spelt = rf"{LENGTH_UNIT}\b" if self._millimetres else _SPELLINGS.get(unit) or re.escape(unit) or "(?!)"
        self._answer = re.compile(
            rf"""(?:[\s:=,)(\[\]~?]|-(?!\d)|{_ASIDE}|{_DATE}|{wording.words["links"]}){{0,24}}?-?
            (?:from[ ]{_NUMBER}[ ]?(?:{spelt})?[ ]to[ ])?
            (?P<bound>{BOUND})?[ ]?(?P<number>{_NUMBER}|(?:{SPELT})\b)
            (?:[ ]?(?:-|to|or)[ ]?(?P<upper>{_NUMBER})(?![ ]?(?:day|week|month|year)))?
            (?:[ \-]?(?P<unit>{spelt})|(?![/\-]\d\d|[ ]?(?:was|is)[ ]\d))""",
            re.VERBOSE,
        )
        self._before_name = re.compile(rf"(?<![\w.,])(?P<number>{_NUMBER})[ \-]?(?P<unit>{spelt})[ ](?:in[ ])?\(?\Z")

    def find(self, layout: Layout) -> Iterator[Value]:
        done = 0
        for name in self._names.find(layout):
            if name.start() < done or layout.before(_NOT_THE_PATIENTS, name.start(), 45):
                continue
            found = self._answer.match(layout.low, name.end(), name.end() + 120)
            if found and self._is_answer(layout, name, found):
                span, bound, done = (name.start(), found.end()), bound_of(found["bound"]), found.end()
            elif self._millimetres and (found := layout.before(self._before_name, name.start(), 16)):
                span, bound = (found.start(), name.end()), None
            else:
                continue
            if (number := self._number(found)) is not None:
                yield Value(self._entry.kind.name, number, *span, None, bound)

    def _is_answer(self, layout: Layout, name: re.Match[str], found: re.Match[str]) -> bool:
        """A number on a later line must follow a colon or have its unit. It may be the number of the next item."""
        if found["unit"]:
            return "\n" not in found[0].lstrip(" :\n")
        if self._needs_unit or (self._is_score and found["bound"]) or _OTHER_UNIT.match(layout.low, found.end()):
            return False
        if _YEAR.fullmatch(found["number"]) or (found["number"].isdigit() and "," in found[0] and not self._is_score):
            return False  # "PSA 2019", "a raised PSA, 12 biopsies"
        is_below = "\n" in layout.written(name.end(), found.start("number")) or "\n" in found[0]
        is_item = (is_below and ":" not in found[0]) or is_item_number(layout, name.end(), *found.span("number"))
        return not is_item and (self._is_score or not found["number"].isalpha())

    def _number(self, found: re.Match[str]) -> int | float | None:
        number = number_of(found.groupdict().get("upper") or found["number"])
        if self._millimetres:
            number *= MILLIMETRES[found["unit"][0]] / self._millimetres
        is_possible = self._entry.most is None or number <= self._entry.most
        return plain_number(number) if is_possible else None
