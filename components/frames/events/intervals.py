"""Reads a date that needs another event's: "two years later", "6 months after surgery", "in June of that year"."""

import re
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from ocpipe.pipeline.numerals import SPELT, count_of
from ocpipe.pipeline.yaml_files import read_yaml

_WORD = re.compile(r"[a-z]+")
_MONTH_DAY = re.compile(r"(?<!\d)([0-3]?\d)(?:st|nd|rd|th)?\b")
_MOST_DAYS = 40_000


class Interval(NamedTuple):
    """`unit` is the days in its smallest unit. It counts from an event of the type `since`, or else the one before."""

    days: int
    unit: float
    since: str | None
    from_first: bool
    from_end: bool


class MonthAlone(NamedTuple):
    """`years_on` is set where the words say which year it is: "June of the following year"."""

    month: int
    day: int
    years_on: int | None


@cache
def _words() -> dict[str, Any]:
    words: dict[str, Any] = read_yaml(Path(__file__).with_suffix(".yaml"))
    words["days_in"] = {unit: days for days, units in words["days_in"].items() for unit in units}
    words["events"] = {word: event for event, own in words["events"].items() for word in own}
    return words


@cache
def _length() -> re.Pattern[str]:
    """Matches "18 months", "a year and a half", "2 1/2 years" and "the following year"."""
    amount = rf"(?:\d+(?:\.\d+)?|{SPELT}|an?|following|next)"
    half = r"(?:\s+and\s+a\s+half|\s+1/2)"
    return re.compile(rf"(?<![\w/.])({amount})({half})?[\s-]*({'|'.join(_words()['days_in'])})\b({half})?")


@lru_cache(maxsize=4096)
def read_interval(text: str) -> Interval | None:
    """Takes the words of a DATE or END element in lower case, with the word that leads into it."""
    words, known = _WORD.findall(text), _words()
    lengths = list(_length().finditer(text))
    days = [known["days_in"][length[3]] for length in lengths]
    is_earlier = not set(known["earlier"]).isdisjoint(words)
    if not lengths or days != sorted(set(days), reverse=True) or not set(known["unknown"]).isdisjoint(words):
        return None
    if not is_earlier and set(known["later"]).isdisjoint(words):
        return None
    total = sum(unit * _amount(length) for unit, length in zip(days, lengths, strict=True))
    if total > _MOST_DAYS:
        return None
    # In "after 3 months of treatment" and "6 months after the diagnosis of the recurrence" the last word tells most.
    since = next((known["events"][word] for word in reversed(words) if word in known["events"]), None)
    from_first, from_end = (not set(known[key]).isdisjoint(words) for key in ("first", "end"))
    unit = min(days[-1], 31) if total % days[-1] > 1e-6 and len(days) == 1 else days[-1]
    return Interval(round(-total if is_earlier else total), unit, since, from_first, from_end)


def _amount(length: re.Match[str]) -> float:
    number = length[1]
    whole = float(number) if number[0].isdigit() else 1 if number in ("an", "following", "next") else count_of(number)
    return whole + 0.5 * bool(length[2] or length[4])


def read_month_alone(text: str) -> MonthAlone | None:
    """Takes the words of a DATE or END element in lower case."""
    words, months = _WORD.findall(text), _words()["months"]
    month = next((months.index(word) + 1 for word in words if word in months), None)
    if month is None or re.search(r"\d{3}", text) or "last" in words:
        return None
    day = _MONTH_DAY.search(text)
    years_on = None
    if "year" in words:
        years_on = int(not set(_words()["later"]).isdisjoint(words)) - ("previous" in words)
    return MonthAlone(month, int(day[1]) if day else 0, years_on)
