"""Writes brat's annotation.conf, visual.conf and tools.conf for an export."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import cycle
from string import digits

from ocpipe.pipeline.formats.brat import vocabulary
from ocpipe.pipeline.formats.brat.configuration import EVENTS_HEADING, FILE_NAME, HEADER
from ocpipe.pipeline.formats.brat.names import SHARED_SPANS, built_in_schema, event_label
from ocpipe.pipeline.formats.brat.standoff import (
    ATTRIBUTE,
    COMMENT,
    EQUIVALENCE,
    EVENT,
    KINDS,
    NORMALISATION,
    RELATION,
    SPAN,
    Line,
    brat_name,
)
from ocpipe.typesystem import ctakes
from ocpipe.typesystem.declaration import short_name
from ocpipe.typesystem.frame_kinds import EVENTS, FACT, MODALITIES
from ocpipe.typesystem.schema import FrameSchema

_MAX_VALUES = 100  # of one attribute

# A kind of line, a name, and one of its roles or values.
Term = tuple[str, str, str]
Details = dict[str, list[str]]  # the roles or values of each name

_MENTIONS = {
    short_name(ctakes.DISEASE_DISORDER_MENTION): "Disorder",
    short_name(ctakes.SIGN_SYMPTOM_MENTION): "Finding",
    short_name(ctakes.PROCEDURE_MENTION): "Procedure",
    short_name(ctakes.MEDICATION_MENTION): "Drug",
    short_name(ctakes.LAB_MENTION): "Lab",
    short_name(ctakes.ANATOMICAL_SITE_MENTION): "Anatomy",
    short_name(ctakes.ENTITY_MENTION): "Entity",
}
_FRAME_COLOURS = ("#ffb3a7", "#a8d8ff", "#ffd98e", "#d5b8ff", "#a9e5bb")
_EVENT_STYLE = "fgColor:white, bgColor:#3a68a0"
_DRAWING = """\
SPAN_DEFAULT\tfgColor:black, bgColor:#eeeeee, borderColor:darken
ARC_DEFAULT\tcolor:#555555, arrowHead:triangle-5
ATTRIBUTE_DEFAULT\tglyph:*
Negated\tbox:crossed, glyph:<NONE>, dashArray:<NONE>
Uncertain\tdashArray:3-3, glyph:?
Historical\tglyph:[past]
Conditional\tglyph:[if]
Subject\tglyph:[family]|[other]
Modality\tglyph:[denied]|[suspected]|[unreal]|[other]
Deleted\tbox:crossed, glyph:<NONE>, dashArray:<NONE>"""
# With DB:<NONE>, brat shows the name that a normalisation has, and looks for no database.
_TOOLS = """\
[options]
Validation\tvalidate:all
Tokens\ttokenizer:whitespace
Sentences\tsplitter:regex
Annotation-log\tlogfile:<NONE>

[search]

[annotators]

[disambiguators]

[normalization]
UMLS\tDB:<NONE>, <URL>:https://uts.nlm.nih.gov/uts/umls/home, <URLBASE>:https://uts.nlm.nih.gov/uts/umls/concept/%s"""


def known_terms(schema: FrameSchema) -> set[Term]:
    """Returns what the configuration declares for any run."""
    both = FrameSchema(schema.frames | _events_beside(schema).frames)
    return {
        *((SPAN, name, "") for name in (*both.frames, *both.roles, *_MENTIONS, *vocabulary.MARKS)),
        *((EVENT, name, role) for name, roles in both.frames.items() for role in ("", *roles)),
        *((ATTRIBUTE, name, value) for name, value in vocabulary.OWN_ATTRIBUTES),
        *((ATTRIBUTE, vocabulary.MODALITY, modality) for modality in MODALITIES),
        (NORMALISATION, vocabulary.UMLS, ""),
    }


def _events_beside(schema: FrameSchema) -> FrameSchema:
    """Returns the schema of events, under the labels that they have beside these frames."""
    events = built_in_schema(EVENTS).frames
    return FrameSchema({event_label(name, schema.frames): roles for name, roles in events.items()})


def terms_of(lines: Iterable[Line]) -> set[Term]:
    terms = set()
    for line in lines:
        if line.kind == NORMALISATION:
            terms.add((line.kind, brat_name(line.value.partition(":")[0]), ""))
        elif line.kind == EVENT:
            terms |= {(EVENT, line.label, role.rstrip(digits)) for role in ("", *line.roles)}
        elif line.kind != COMMENT:
            terms.add((line.kind, line.label, " ".join(line.roles) or line.value))
    return terms


def configuration_files(schema: FrameSchema, terms: Iterable[Term]) -> dict[str, str]:
    """Returns the content of each file by its name. `terms` are what the notes hold beyond `known_terms`."""
    extra: defaultdict[str, defaultdict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for kind, name, detail in terms:
        if len(details := extra[kind][name]) < _MAX_VALUES and detail:
            details.add(detail)
    names = {kind: {name: sorted(details) for name, details in sorted(extra[kind].items())} for kind in KINDS}
    databases = [f"{name}\tDB:<NONE>, <URL>:about:blank, <URLBASE>:about:blank?%s" for name in names[NORMALISATION]]
    files = {
        FILE_NAME: _annotation_conf(schema, names),
        "visual.conf": _visual_conf(schema),
        "tools.conf": [_TOOLS, *databases],
    }
    return {name: "\n".join([HEADER, "", *lines, ""]) for name, lines in files.items()}


def _annotation_conf(schema: FrameSchema, extra: dict[str, Details]) -> list[str]:
    other_spans = [name for name in extra[SPAN] if name not in extra[EVENT]]
    return [
        *("[entities]", *_entities(schema, other_spans), ""),
        *("[relations]", *_relations(extra[RELATION], extra[EQUIVALENCE]), ""),
        *("[events]", *_events(schema, extra[EVENT]), ""),
        *("[attributes]", *_attributes(schema, other_spans, extra)),
    ]


def _entities(schema: FrameSchema, other_spans: list[str]) -> Iterator[str]:
    yield from vocabulary.MARKS
    mentions = [f"{name}\t<NORM>:{vocabulary.UMLS}" for name in _MENTIONS]
    groups = {
        "Frame_elements": schema.roles,
        "Event_elements": _event_roles(schema),
        "Mentions": mentions,
        "Other_spans": other_spans,
    }
    for heading, names in groups.items():
        if names:
            yield f"!{heading}"
            yield from (f"\t{name}" for name in names)


def _event_roles(schema: FrameSchema) -> list[str]:
    return [role for role in built_in_schema(EVENTS).roles if role not in schema.roles]


def _relations(relations: Details, equivalences: Details) -> Iterator[str]:
    yield "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>"
    for name, forms in relations.items():
        for roles in forms:
            yield f"{name}\t" + ", ".join(f"{role}:<ANY>" for role in roles.split())
    for name in equivalences:
        yield f"{name}\tArg1:<ANY>, Arg2:<ANY>, <REL-TYPE>:symmetric-transitive"


def _events(schema: FrameSchema, extra: Details) -> Iterator[str]:
    events = _events_beside(schema).frames
    for name in dict.fromkeys([*schema.frames, *extra]):
        if name not in events:
            yield _event(name, {role: role for role in schema.frames.get(name, ())}, extra)
    yield EVENTS_HEADING
    shared = {role: f"{role}|{label}" for role, label in SHARED_SPANS.items() if label in schema.roles}
    for name, roles in events.items():
        yield "\t" + _event(name, {role: shared.get(role, role) for role in roles}, extra)


def _event(name: str, spans_by_role: dict[str, str], extra: Details) -> str:
    # brat refuses to repeat a role that ends in a digit.
    roles = [f"{role}{'?' if role[-1].isdigit() else '*'}:{spans}" for role, spans in spans_by_role.items()]
    roles += [f"{role}*:<ANY>" for role in extra.get(name, ())]
    return f"{name}\t{', '.join(roles)}".rstrip()


def _attributes(schema: FrameSchema, other_spans: list[str], extra: dict[str, Details]) -> Iterator[str]:
    events = _events_beside(schema).frames
    others = [name for name in extra[EVENT] if name not in events and name not in schema.frames]
    own: defaultdict[str, list[str]] = defaultdict(list)
    for name, value in vocabulary.OWN_ATTRIBUTES:
        own[name] += [value] if value else []
    hosts = dict.fromkeys(own, "|".join([*schema.frames, *others, *_MENTIONS, *other_spans]))
    hosts[vocabulary.MODALITY] = "|".join([*events, *others])
    hosts[vocabulary.DELETED] = "|".join([*schema.roles, *_event_roles(schema)])
    own[vocabulary.MODALITY] = [modality for modality in MODALITIES if modality != FACT]
    for name in dict.fromkeys([*hosts, *extra[ATTRIBUTE]]):
        # The syntax has no escape for a value with a space, a comma, a bar or an angle bracket.
        found = [value for value in extra[ATTRIBUTE].get(name, ()) if not re.search(r"[\s,|<>]", value)]
        values = "|".join(own[name] + found)
        yield f"{name}\tArg:{hosts.get(name, '<ANY>')}" + (f", Value:{values}" if values else "")


def _visual_conf(schema: FrameSchema) -> list[str]:
    events, roles = _events_beside(schema).frames, [*schema.roles, *_event_roles(schema)]
    lines = ["[labels]", *(f"{name} | {label}" for name, label in _MENTIONS.items())]
    for name in (*schema.frames, *roles):
        # Where room is short, brat shows the last word alone.
        words = name.replace("_", " ").split() or [name]
        labels = dict.fromkeys([" ".join(words).capitalize(), words[-1].capitalize()])
        lines.append(" | ".join([name, *labels]))
    lines += [f"{name} | {name.replace('_', ' ')}" for name in events]
    lines += ["", "[drawing]", _DRAWING]
    lines += [f"{name}\tbgColor:{colour}" for name, colour in zip(schema.frames, cycle(_FRAME_COLOURS))]
    lines += [f"{name}\t{_EVENT_STYLE}" for name in events]
    lines += [f"{name}\tbgColor:#fff7d6" for name in schema.roles]
    lines += [f"{name}\tbgColor:#dce8f7, color:#2b4a6f" for name in _event_roles(schema)]
    return lines + [f"{name}\tbgColor:#b6f2b6" for name in vocabulary.MARKS]
