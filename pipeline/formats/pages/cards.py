"""The cards in a note's margin: one for each specimen part, amendment, event, frame and value."""

from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import NamedTuple

from markupsafe import Markup

from ocpipe.pipeline.formats.pages import descriptions, wording
from ocpipe.pipeline.formats.pages.descriptions import Description, Fact
from ocpipe.pipeline.formats.pages.marked_text import tag_marks
from ocpipe.pipeline.record import Record
from ocpipe.pipeline.spans import Span


class Card(NamedTuple):
    """`spans` are the characters that the card lights up. A value's card has no `head`."""

    begin: int
    classes: str
    spans: str
    tags: Markup
    head: Fact | None
    facts: list[Fact]


def cards_of(record: Record) -> Iterator[Card]:
    for part in record.get("parts", ()):
        yield _card("part-card", descriptions.of_part(part, record))
    for amendment in record.get("amendments", ()):
        yield _card("amendment-card", descriptions.of_amendment(amendment, record))
    yield from sorted((_card("event-card", event) for event in _events(record)), key=attrgetter("begin"))
    for frame in record["frames"]:
        yield _card(f"frame-card {wording.frame_kind(frame)}", descriptions.of_frame(frame))
    for value in record["values"]:
        if value["kind"] != "laterality":  # the margin would only repeat the word, on every other line
            described = descriptions.of_value(value)
            yield _card("value-card", described)._replace(head=None, facts=[(described.title, described.words)])


def offsets(spans: Iterable[Span]) -> str:
    """Returns the spans as note.js reads them."""
    return " ".join(f"{begin}-{end}" for begin, end in spans)


def _events(record: Record) -> list[Description]:
    """Returns the events and the diagnoses. An event's first diagnosis shares its card."""
    events = [descriptions.of_event(event, record) for event in record.get("events", ())]
    without_diagnosis = set(range(len(events)))
    for diagnosis in record.get("diagnoses", ()):
        described, number = descriptions.of_diagnosis(diagnosis, record), diagnosis["event"]
        if number in without_diagnosis:
            without_diagnosis.remove(number)
            events[number] = _joined(events[number], described)
        else:
            events.append(described)
    return events


def _joined(event: Description, diagnosis: Description) -> Description:
    """Returns the event with the diagnosis's type and site in place of its own concept and words for the site."""
    facts = dict(diagnosis.facts)
    facts |= {name: value for name, value in event.facts if name not in facts and name != "is"}
    return event._replace(facts=[*facts.items()], spans=event.spans + diagnosis.spans[1:], tags=diagnosis.tags)


def _card(classes: str, described: Description) -> Card:
    title, words, tags, facts, spans = described
    classes += " denied" if wording.is_denied(tags) else ""
    return Card(spans[0][0], classes, offsets(spans), tag_marks(tags), (title, words), facts)
