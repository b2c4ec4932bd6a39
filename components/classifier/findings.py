"""The pipeline's findings as features. They describe any note: nothing here knows what is being predicted."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from ocpipe.pipeline.record import Record

ASSERTIONS = ("negated", "conditional", "uncertain", "historical")
LONGEST_ELEMENT = 60
# The level in a coded value: 2 in "ypT2a", 3 in "IIIB", 7 in "3+4=7".
LEVEL = re.compile(r"(?:.*=)?[a-zA-Z]{0,4}?(?P<digits>\d+)|(?P<roman>IV|I{1,3})(?![a-z])")
ROMAN = {"I": 1, "II": 2, "III": 3, "IV": 4}


def finding_terms(record: Record) -> list[str]:
    """Such as "negated: Necrosis", "CANCER_DIAGNOSIS LOCATION left breast" and "tnm_t level 2"."""
    terms = []
    for mention in record["mentions"]:
        terms.append(_asserted(mention, mention["name"] or mention["cui"] or _words(mention["text"])))
    for frame in record["frames"]:
        terms.append(_asserted(frame, f"{frame['frame']} {_words(frame['text'])}"))
        for element in frame["elements"]:
            role, words = _asserted(frame, f"{frame['frame']} {element['role']}"), _words(element["text"])
            terms += {f"{role} {part}" for part in (words[:LONGEST_ELEMENT], *words.split())}
    for value in filter(_is_fact, record["values"]):
        terms.append(_asserted(value, f"{value['kind']} = {value['value']}"))
        if isinstance(value["value"], str) and (level := _level(value["value"])) is not None:
            terms.append(_asserted(value, f"{value['kind']} level {level:g}"))
    return terms


def value_numbers(records: Iterable[Record]) -> dict[str, float]:
    """For each kind of value its largest, smallest, last, sum and count; and counts of each sort of finding."""
    levels: defaultdict[str, list[float]] = defaultdict(list)
    counts: Counter[str] = Counter()
    for record in records:
        for value in filter(_is_fact, record["values"]):
            kind = _asserted(value, value["kind"])
            if isinstance(value["value"], str):
                counts[f"{kind} = {value['value']}"] += 1
            if (level := _level(value["value"])) is not None:
                levels[kind].append(level)
                levels[f"{kind} ({value.get('detail', 'plain')})"].append(level)
        counts.update(
            _asserted(m, f"{(m['code'] or '').rpartition(':')[0] or m['tui']} mentions") for m in record["mentions"]
        )
    numbers: dict[str, float] = dict(counts)
    for kind, found in levels.items():
        summaries = {
            "largest": max(found),
            "smallest": min(found),
            "last": found[-1],
            "sum": sum(found),
            "count": len(found),
        }
        numbers |= {f"{kind} {name}": number for name, number in summaries.items()}
    return numbers


def _is_fact(value: Record) -> bool:
    """A date would let a model learn when the labels were collected."""
    return value["kind"] != "date" and value["value"] is not None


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
