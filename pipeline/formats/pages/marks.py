"""Says how each finding of a record is marked in the note's text."""

from collections.abc import Iterator

from ocpipe.pipeline.formats.pages import wording
from ocpipe.pipeline.formats.pages.marked_text import Mark
from ocpipe.pipeline.record import Record
from ocpipe.typesystem.value_kinds import kind_of


def marks_of(record: Record) -> Iterator[Mark]:
    yield from _structure(record)
    # An event's modality and the rules' assertion may differ, and a word can show only one of them.
    with_modality = {event["end"] for event in record.get("events", ())}
    for event in record.get("events", ()):
        yield from _frame(event, wording.plain_name(event["type"]), ("event", "event"), ("event-element",) * 2)
    for mark in (*_frames(record), *_values_and_mentions(record)):
        if mark.end in with_modality and mark.tags:
            mark = mark._replace(classes=mark.classes.removesuffix(" denied"), tags=())
        yield mark


def _structure(record: Record) -> Iterator[Mark]:
    for section in record["sections"]:
        if section["heading_begin"] is not None:
            title = f"Section: {wording.plain_name(section['name'])}"
            yield Mark(section["heading_begin"], section["heading_end"], "heading", "heading", title)
    for part in record.get("parts", ()):
        yield Mark(part["begin"], part["heading_end"], "part", "part", "Specimen")
    for amendment in record.get("amendments", ()):
        yield Mark(amendment["begin"], amendment["end"], "amendment", "amendment", f"Amendment: {amendment['kind']}")


def _frames(record: Record) -> Iterator[Mark]:
    for frame in record["frames"]:
        kind, name = wording.frame_kind(frame), wording.plain_name(frame["frame"])
        yield from _frame(frame, name, ("trigger", f"trigger {kind}"), ("element", f"element of-{kind}"))


def _frame(frame: Record, name: str, trigger: tuple[str, str], element: tuple[str, str]) -> Iterator[Mark]:
    """Marks a frame or an event. `trigger` and `element` are the layer and the classes of those parts."""
    yield _finding(frame, *trigger, name.capitalize())
    for each in frame["elements"]:
        yield Mark(
            each["begin"], each["end"], *element, f"{wording.plain_name(each['role']).capitalize()} of the {name}"
        )


def _values_and_mentions(record: Record) -> Iterator[Mark]:
    result_ends = {}
    for value in record["values"]:
        kind = kind_of(value)
        if kind.self_asserting:
            result_ends[value["begin"]] = value["end"]
        yield _finding(value, "value", "value", f"{kind.label}: {wording.value_text(value)}")
    for mention in record["mentions"]:
        # A tag in the middle of "PR negative" would read as a double negative.
        if mention["end"] < result_ends.get(mention["begin"], 0):
            mention = mention | {"negated": False}
        title = f"{wording.concept_name(mention)} ({mention['cui'] or mention['code'] or mention['type']})"
        yield _finding(mention, "mention", f"mention {wording.concept_kind(mention)}", title)


def _finding(finding: Record, layer: str, classes: str, title: str) -> Mark:
    tags = wording.assertion_tags(finding)
    classes += " denied" if wording.is_denied(tags) else ""
    return Mark(finding["begin"], finding["end"], layer, classes, ", ".join((title, *tags)), tags)
