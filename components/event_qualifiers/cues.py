"""Finds the phrases of cues.yaml, which explains them, in and around events."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from ocpipe.pipeline.document import Annotation, Document, members
from ocpipe.pipeline.rule_files import Rules, read_rules
from ocpipe.typesystem import ctakes, own

_BUILT_IN = Path(__file__).with_name("cues.yaml")
_LEADS = ("lead", "date_lead")
_PLACES = (*_LEADS, "trigger", "before", "after", "sentence", "gap", "DATE", "START", "STOP", "WHY", "SITE")
_NEAR = 40  # characters before or after a trigger
_REACH = 300  # the most that is read of a sentence on each side of a trigger, and of a gap
_WILDCARDS = {r"\*": r"\w*", r"\#": r"\d+", r"\ ": r"[\s-]*"}


class Cues:
    """For each type of event and each place, one pattern with a named group for each qualifier."""

    def __init__(self, paths: Iterable[Path]) -> None:
        built_in = read_rules(_BUILT_IN, ["events"]).under("events")
        phrases: defaultdict[tuple[str, str], defaultdict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for rules in (built_in, *(read_rules(path, ["events"]).under("events", built_in.names()) for path in paths)):
            for event_type, place, qualifier, listed in _entries(rules, built_in):
                phrases[event_type, place][qualifier] += listed
        self._patterns = {key: _pattern(by_qualifier, key[1] in _LEADS) for key, by_qualifier in phrases.items()}

    def qualify(self, document: Document) -> None:
        events = document.select(own.EVENT)
        sentences = document.select(ctakes.SENTENCE) if events else []
        begins = [sentence.begin for sentence in sentences]
        last_drug = None
        for event in events:
            around = sentences[bisect_right(begins, event.begin) - 1] if begins else event
            found = set()
            for place, begin, end in _places(event, around, last_drug):
                if pattern := self._patterns.get((event.frame, place)):
                    found |= {match.lastgroup for match in pattern.finditer(document.text[begin:end].lower())}
            event.qualifiers = " ".join(sorted(filter(None, found))) or None
            last_drug = event if event.frame == "drug" else last_drug


def _places(event: Annotation, sentence: Annotation, last_drug: Annotation | None) -> Iterator[tuple[str, int, int]]:
    first, last = min(sentence.begin, event.begin), max(sentence.end, event.end)
    yield "trigger", event.begin, event.end
    yield "before", max(first, event.begin - _NEAR), event.end
    yield "after", event.end, min(last, event.end + _NEAR)
    yield "sentence", max(first, event.begin - _REACH), min(last, event.end + _REACH)
    if last_drug is not None:
        yield "gap", max(last_drug.end, event.begin - _REACH), event.begin
    yield "lead", max(first, event.begin - _NEAR), event.begin
    for element in members(event.frameElements):
        yield element.role, element.begin, element.end
        if element.role == "DATE":
            yield "date_lead", max(0, element.begin - _NEAR), element.begin


def _entries(rules: Rules, built_in: Rules) -> Iterator[tuple[str, str, str, list[str]]]:
    """A site's file may add phrases only for the qualifiers that the summary knows."""
    for event_type in rules.names():
        places, known = rules.under(event_type, _PLACES), built_in.under(event_type)
        qualifiers = {name for place in known.names() for name in known.under(place).names()}
        for place in places.names():
            listed = places.under(place, qualifiers)
            yield from ((event_type, place, name, listed.phrases(name)) for name in listed.names())


def _pattern(by_qualifier: dict[str, list[str]], at_end: bool) -> re.Pattern[str]:
    """A phrase that begins with a letter or a digit begins a word. Asking that once, in front, is quicker."""
    groups = "|".join(
        f"(?P<{name}>{'|'.join(map(_phrase, listed))})" for name, listed in by_qualifier.items() if listed
    )
    return re.compile(rf"(?:(?<!\w)|(?=\W))(?:{groups})" + (r"\s*\Z" if at_end else ""))


def _phrase(phrase: str) -> str:
    pattern = re.escape(phrase.lower())
    for written, meant in _WILDCARDS.items():
        pattern = pattern.replace(written, meant)
    return pattern + (r"(?![^\W\d])" if phrase[-1].isalpha() else "")
