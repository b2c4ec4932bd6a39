"""Lengths in one to four dimensions, such as "2.5 x 1.8 cm", "12 mm by 1.4 cm" or "4.2 (AP) x 3.1 (TR) cm"."""

import re
from typing import NamedTuple

from ocpipe.components.values.quantities import DECIMAL, LENGTH_UNIT, MILLIMETRES, number_of, plain_number
from ocpipe.pipeline.anchors import Anchors
from ocpipe.pipeline.layout import Layout
from ocpipe.pipeline.numerals import SPELT, count_of


class Length(NamedTuple):
    """`millimetres` is the greatest of the dimensions."""

    millimetres: int | float
    dimensions: int
    begin: int
    end: int


UNIT_ANCHORS = Anchors(
    *(" cm ", " mm ", " cms ", "centimet", "millimet", " inch ", " inches "),
    *(f"{digit}{unit}" for digit in range(10) for unit in ("cm", "mm")),
)
_DIRECTION = r"(?:medial|lateral|superior|inferior|anterior|posterior|superficial|deep|proximal|distal)"
_AXES = (
    r"ap|tr|trv|trans|tv|cc|si|ml|rl|[lwhdt]|transverse(?:ly)?|cranio-?caudal(?:ly)?|antero-?posterior(?:ly)?|axial"
    r"|sagittal|coronal|length|width|height|depth|long|short|wide|high|tall|thick(?:ness)?"
    rf"|{_DIRECTION}(?:[ ]to[ ]|[\-/]){_DIRECTION}"
)
_AXIS = rf"(?:[ ]?\([a-z \-/]{{1,24}}\)|[ ](?:in[ ](?:the[ ])?)?(?:{_AXES})(?:[ ](?:dimension|diameter|axis|plane))?\b)"
_LENGTH = re.compile(
    rf"""(?=[\d.])(?<![\d.,/a-z])(?<!\d')
    (?:{DECIMAL}
       (?: (?:[ ]?{LENGTH_UNIT})?{_AXIS}?[\s:]{{0,2}}(?:x|by|\*)[\s:]{{0,3}}(?:(?:{_AXES})[ :]+)?
         | [ ]?{LENGTH_UNIT}{_AXIS}(?:,?[ ]and|,)[ ](?={DECIMAL}[ ]?{LENGTH_UNIT}{_AXIS})
         | [ ]?{LENGTH_UNIT}(?:,?[ ]and|,)[ ](?:{_AXES})[ :=]+
         | [ ]?(?:-|to|and)[ ]? )){{0,3}}
    {DECIMAL}(?:[ ]?\((?:[a-z]{{1,5}}|{_AXES})\)|[ ](?:ap|t[rv]|cc|si))?[\s:\-]{{0,2}}
    (?P<unit>{LENGTH_UNIT})(?![a-wyz2-9]|[ ]?hg|/)""",
    re.VERBOSE,
)
_DIMENSION = re.compile(rf"({DECIMAL})[\s:\-]{{0,2}}([cm](?=m|ent|ill)|i(?=nch))?")
_WHOLE = rf"(?!none|single)(?:{SPELT}|\d\d?)"
# "two", "2 point 5", "one and a half", "half a", "four by three"
_SPELT = re.compile(
    rf"\b(?=[\dzotfsenhp])(?:(?:(?P<units>{_WHOLE}) )?point (?P<tenths>{_WHOLE})"
    rf"|(?P<number>{_WHOLE}) and (?:a|one)[ \-]half"
    rf"|(?:one[ \-])?half(?: of)?(?: an?)?|(?P<plain>(?!\d){_WHOLE}(?: by {_WHOLE}){{0,2}}))[ \-]\Z"
)
_UNIT = re.compile(LENGTH_UNIT)
CHANGED_FROM = (
    r"(?:creased?|grown|grew|growth|shr[ua]nk|reduc\w+|enlarge\w+|changed?|doubled|halved|went|diminished|gressed"
    r"|improved|expanded)[a-z ,]{0,45} from"
)
# "decreased from 34 to 21 mm" has two lengths, and no range.
_FROM_TO = re.compile(rf"(?P<from>{CHANGED_FROM} [\d.x ]+ to )[\d.x ]+\Z")
_REACH = 85


def length_at(layout: Layout, unit: int, floor: int) -> Length | None:
    """The length whose unit is at the position, or next to it. It begins at `floor` or later."""
    low = layout.low
    floor = max(floor, unit - _REACH, layout.clause_start(unit, _REACH) - 20)  # A false stop may fall inside it.
    if low.find("from ", max(0, unit - 30), unit) >= 0 and (change := layout.before(_FROM_TO, unit, 85)):
        floor = max(floor, change.end("from"))
    follows_word = low[unit].isalpha() and low[unit - 2 : unit - 1].isalpha()
    if (follows_word or low.endswith("point ", 0, unit - 2)) and (spelt := _spelt_length(layout, unit)):
        return spelt
    for found in _LENGTH.finditer(low, floor, unit + _REACH):
        if found.start() > unit:
            break
        if found.end() > unit:
            return _measured(found)
    return None


def _spelt_length(layout: Layout, unit: int) -> Length | None:
    spelt, written = layout.before(_SPELT, unit, 30), _UNIT.match(layout.low, unit)
    if not spelt or not written:
        return None
    if spelt["tenths"]:
        number = float(f"{count_of(spelt['units'] or '0')}.{count_of(spelt['tenths'])}")
    elif spelt["plain"]:
        number = max(map(count_of, spelt["plain"].split(" by ")))
    else:
        number = count_of(spelt["number"] or "0") + 0.5
    return Length(plain_number(number * MILLIMETRES[written[0][0]]), 1, spelt.start(), written.end())


def _measured(found: re.Match[str]) -> Length:
    """A dimension without a unit has that of the next one."""
    sizes, factor = [], MILLIMETRES[found["unit"][0]]
    for number, unit in reversed(_DIMENSION.findall(found[0])):
        factor = MILLIMETRES.get(unit, factor)
        sizes.append(number_of(number) * factor)
    return Length(plain_number(max(sizes)), len(sizes), *found.span())
