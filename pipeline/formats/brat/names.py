"""What the labels of an .ann file stand for. Frames and events are both events of brat, told apart by their label."""

from collections.abc import Container, Iterable, Mapping
from functools import cache
from typing import NamedTuple, Self

from ocpipe.pipeline.formats.brat.standoff import EVENT, Line, brat_name
from ocpipe.pipeline.schema_files import load_schema
from ocpipe.typesystem.frame_kinds import EVENTS, FRAMES, FrameKind
from ocpipe.typesystem.schema import FrameSchema

# An event's element uses the span of a frame's element on the same words, so that those words get one box less.
SHARED_SPANS = {"SITE": "LOCATION", "DATE": "DATETIME"}
_ROLE_ON_SHARED_SPAN = {label: role for role, label in SHARED_SPANS.items()}


@cache
def built_in_schema(kind: FrameKind) -> FrameSchema:
    return load_schema(kind.built_in_schema)


def event_label(event_type: str, taken: Container[str]) -> str:
    """Returns an event's label: its type, with a prefix if a site's frame or another tool's span has that name."""
    label = brat_name(event_type)
    return f"event_{label}" if label in taken else label


class FrameName(NamedTuple):
    kind: FrameKind
    name: str


class Names(NamedTuple):
    """`frames` has the labels of ocpipe's frames and events, and `roles` the labels of their elements by kind.

    `spans` are the labels of plain spans. `foreign_events` gives the roles of the events in annotation.conf.
    """

    frames: Mapping[str, FrameName]
    roles: Mapping[FrameKind, set[str]]
    spans: set[str]
    foreign_events: Mapping[str, tuple[str, ...]]

    @classmethod
    def own(
        cls,
        frames: Iterable[str],
        roles: Iterable[str],
        spans: set[str],
        foreign_events: Mapping[str, tuple[str, ...]],
        other_event_types: Iterable[str] = (),
    ) -> Self:
        """Returns the names of a pair in ocpipe's scheme, which has these frames and the built-in events."""
        labels = {name: FrameName(FRAMES, name) for name in frames}
        taken, events = labels.keys() | spans, built_in_schema(EVENTS)
        labels |= {event_label(name, taken): FrameName(EVENTS, name) for name in (*events.frames, *other_event_types)}
        return cls(labels, {FRAMES: set(roles) - spans, EVENTS: set(events.roles) - spans}, spans, foreign_events)

    def kind_of(self, line: Line) -> FrameKind | None:
        """Returns the kind of an E line that is a frame or an event of ocpipe's, or else None."""
        return self.frames[line.label].kind if line.kind == EVENT and line.label in self.frames else None

    def kind_of_element(self, label: str) -> FrameKind | None:
        return next((kind for kind, roles in self.roles.items() if label in roles), None)


def role_of(label: str, kind: FrameKind) -> str:
    """Returns the role that a span with this label has in a frame of this kind."""
    return _ROLE_ON_SHARED_SPAN.get(label, label) if kind is EVENTS else label
