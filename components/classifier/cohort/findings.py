"""What a classifier keeps of the pipeline's findings. They describe any note: nothing here knows what is predicted."""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain
from typing import Self

from ocpipe.pipeline.record import Record

ASSERTIONS = ("negated", "conditional", "uncertain", "historical")
# No date is a feature, since it would let a model learn when the labels were collected.
DATE_ROLES = ("DATE", "END")
LONGEST_ELEMENT = 60
# The level in a coded value: 2 in "ypT2a", 3 in "IIIB", 7 in "3+4=7".
LEVEL = re.compile(r"(?:.*=)?[a-zA-Z]{0,4}?(?P<digits>\d+)|(?P<roman>IV|I{1,3})(?![a-z])")
ROMAN = {"I": 1, "II": 2, "III": 3, "IV": 4}


@dataclass(frozen=True, slots=True)
class Concept:
    """A mention's concept. `code` is the CUI, or the local code where there is none."""

    code: str
    name: str | None
    tui: str | None


_shared_concept = lru_cache(maxsize=1 << 16)(Concept)


@dataclass(slots=True)
class Findings:
    """What features read of a note's record. It is far smaller than the record, as notes share their strings."""

    concepts: list[Concept] = field(default_factory=list)
    # Such as "negated: Necrosis", "CANCER_DIAGNOSIS LOCATION left breast" and "tnm_t level 2".
    terms: list[str] = field(default_factory=list)
    # The numbers of each kind of value, in the note's order.
    levels: list[tuple[str, float]] = field(default_factory=list)
    # What is only counted: each coded value, and the sort of each mention and event.
    categories: list[str] = field(default_factory=list)
    # The spans around keywords; None where the pipeline looked for none.
    windows: list[tuple[int, int]] | None = None
    labels: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, record: Record) -> Self:
        values = [value for value in record["values"] if value["kind"] != "date" and value["value"] is not None]
        mentions, windows, events = record["mentions"], record["windows"], record.get("events", [])
        return cls(
            [_shared_concept(code, m["name"], m["tui"]) for m in mentions if (code := m["cui"] or m["code"])],
            list(map(sys.intern, chain(_terms(mentions, record["frames"], values), _event_terms(events)))),
            [(sys.intern(kind), level) for kind, level in _levels(values)],
            list(map(sys.intern, chain(_categories(mentions, values), map(_event_name, events)))),
            [(window["begin"], window["end"]) for window in windows if window["keyword"]] if windows else None,
            {label["name"]: label["value"] for label in record["labels"]},
        )


def value_numbers(notes: Iterable[Findings]) -> dict[str, float]:
    """Returns the largest, smallest, last, sum and count of each kind of value, and the count of each category."""
    levels: defaultdict[str, list[float]] = defaultdict(list)
    categories: Counter[str] = Counter()
    for findings in notes:
        categories.update(findings.categories)
        for kind, level in findings.levels:
            levels[kind].append(level)
    numbers: dict[str, float] = dict(categories)
    for kind, each in levels.items():
        summaries = {
            "largest": max(each),
            "smallest": min(each),
            "last": each[-1],
            "sum": sum(each),
            "count": len(each),
        }
        numbers |= {sys.intern(f"{kind} {name}"): number for name, number in summaries.items()}
    return numbers


def _terms(mentions: list[Record], frames: list[Record], values: list[Record]) -> Iterator[str]:
    for mention in mentions:
        yield _asserted(mention, mention["name"] or mention["cui"] or _words(mention["text"]))
    for frame in frames:
        yield _asserted(frame, f"{frame['frame']} {_words(frame['text'])}")
        for element in frame["elements"]:
            role, words = _asserted(frame, f"{frame['frame']} {element['role']}"), _words(element["text"])
            yield from (f"{role} {part}" for part in dict.fromkeys([words[:LONGEST_ELEMENT], *words.split()]))
    for value in values:
        yield _asserted(value, f"{value['kind']} = {value['value']}")
        if isinstance(value["value"], str) and (level := _level(value["value"])) is not None:
            yield _asserted(value, f"{value['kind']} level {level:g}")


def _event_terms(events: list[Record]) -> Iterator[str]:
    for event in events:
        yield (name := _event_name(event))
        for element in event["elements"]:
            yield f"{name} {element['role']}"
            if element["role"] not in DATE_ROLES:
                yield f"{name} {element['role']} {_words(element['text'])[:LONGEST_ELEMENT]}"


def _event_name(event: Record) -> str:
    return f"{event['modality']}: {event['type']} event"


def _levels(values: list[Record]) -> Iterator[tuple[str, float]]:
    for value in values:
        if (level := _level(value["value"])) is not None:
            kind = _asserted(value, value["kind"])
            yield kind, level
            yield f"{kind} ({value.get('detail', 'plain')})", level


def _categories(mentions: list[Record], values: list[Record]) -> Iterator[str]:
    for value in values:
        if isinstance(value["value"], str):
            yield _asserted(value, f"{value['kind']} = {value['value']}")
    for mention in mentions:
        category = (mention["code"] or "").rpartition(":")[0]  # of a local code, such as "surgery:lobectomy"
        yield _asserted(mention, f"{category or mention['tui']} mentions")


def _asserted(finding: Record, name: str) -> str:
    if finding["subject"] != "patient":
        return f"{finding['subject']}: {name}"
    return next((f"{assertion}: {name}" for assertion in ASSERTIONS if finding[assertion]), name)


def _words(text: str) -> str:
    return " ".join(text.lower().split())


def _level(value: str | float) -> float | None:
    if not isinstance(value, str):
        return value
    if not (match := LEVEL.match(value)):
        return None
    return float(match["digits"]) if match["digits"] else ROMAN[match["roman"]]
