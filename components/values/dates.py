"""Dates, as precise as they were written: "2019", "2019-03" or "2019-03-04"."""

import re
from datetime import date

from ocpipe.components.values.calendar_dates import WrittenDate
from ocpipe.components.values.named_dates import named_dates
from ocpipe.components.values.numeric_dates import find_figures, numeric_dates, shows_day_first
from ocpipe.components.values.relative_dates import pairs_of_figures, relative_dates, with_year
from ocpipe.components.values.value import Value
from ocpipe.components.values.wording import Wording
from ocpipe.pipeline.layout import Layout

# A label says what the note's own date is only near its top.
_HEADER = 1000
# The labels that may give the note's own date, the best first.
_OWN_DATES = ("note", "collected", "reported")
# In a note without a date, a year of birth with two digits is before this one.
_LATEST_BIRTH = "2025"
_PACKED = re.compile(r"\d{8,}")
_LABEL_START = re.compile(r"(?:\A|[^a-z ]) *(?:(?:specimen|electronically|final|report) )?\Z")


class Dates:
    """The detail is "relative", or what the date's label says that it is, such as "collected" or "birth"."""

    def __init__(self, wording: Wording) -> None:
        labels = "|".join(f"(?P<{detail}>{names})" for detail, names in wording.entries["date"].answers.items())
        self._label = re.compile(rf"\b(?:{labels})(?: ?\([a-z/. \-]{{1,20}}\)|[/ ]time)?(?P<mark>[\s:.\-=\[]*)\Z")

    def find(self, layout: Layout, today: date | None, day_first: bool | None) -> list[Value]:
        """Relative dates count from `today`, or else from a date that the note's header gives as its own.

        `day_first` is the order of day and month where the note's own dates do not show it.
        """
        named, figures = named_dates(layout, today), find_figures(layout)
        shown = shows_day_first(layout, figures, named)
        day_first = day_first if shown is None else shown
        inside = {offset for each in named if each.year for offset in range(each.begin, each.end)}
        figures = [each for each in figures if each.start() not in inside and each.end() - 1 not in inside]
        written = sorted([*numeric_dates(layout, figures, day_first, today), *named], key=lambda each: each.begin)
        values = [value for each in written if (value := self._labelled(layout, each, today))]
        if today := today or _own_date(values):
            values += [value for each in named if not each.year and (value := with_year(layout, each, today))]
            values += pairs_of_figures(layout, today, bool(day_first))
            ends = {value.end for value in values}
            values += [value for value in relative_dates(layout, today) if value.end not in ends]
        return values

    def _labelled(self, layout: Layout, written: WrittenDate, today: date | None) -> Value | None:
        """Eight figures without a mark are a date only after a label."""
        if not (iso := written.iso()):
            return None
        detail, words = self._label_before(layout, written.begin), layout.low[written.begin : written.end]
        if not detail and _PACKED.fullmatch(words):
            return None
        if detail == "birth" and iso[:4] not in words and iso > (today.isoformat() if today else _LATEST_BIRTH):
            iso = f"{int(iso[:4]) - 100}{iso[4:]}"
        return Value("date", iso, written.begin, written.end, detail)

    def _label_before(self, layout: Layout, position: int) -> str | None:
        """A label has a colon or opens its line. In prose, "she received 3/4/19" and "start date" label nothing."""
        label = layout.before(self._label, position, 50)
        if not label:
            return None
        detail = next(name for name, words in label.groupdict().items() if words)
        opens = layout.before(_LABEL_START, label.start(), 18)
        if detail == "note":
            return detail if position < _HEADER and (opens or label[detail] != "date") else None
        return detail if opens or detail == "birth" or ":" in label["mark"] else None


def _own_date(values: list[Value]) -> date | None:
    days = [value for value in values if value.begin < _HEADER and len(str(value.value)) == len("yyyy-mm-dd")]
    own = next((value for detail in _OWN_DATES for value in days if value.detail == detail), None)
    return date.fromisoformat(str(own.value)) if own else None
