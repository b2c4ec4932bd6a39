"""brat's annotation.conf, visual.conf and tools.conf."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import cycle
from pathlib import Path
from string import digits

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.brat import vocabulary
from ocpipe.pipeline.formats.brat.standoff import (
    ATTRIBUTE,
    COMMENT,
    EQUIVALENCE,
    EVENT,
    NORMALISATION,
    RELATION,
    SPAN,
    Line,
    brat_name,
)
from ocpipe.pipeline.text_files import read_text
from ocpipe.typesystem import ctakes
from ocpipe.typesystem.declaration import short_name
from ocpipe.typesystem.schema import FrameSchema

FILE_NAME = "annotation.conf"
HEADER = "# Written by ocpipe."
MAX_BYTES = 2_000_000
_MAX_VALUES = 100

# A kind of line, a name, and one of its roles or values.
Term = tuple[str, str, str]

_MENTIONS = {
    short_name(ctakes.DISEASE_DISORDER_MENTION): "Disorder",
    short_name(ctakes.SIGN_SYMPTOM_MENTION): "Finding",
    short_name(ctakes.PROCEDURE_MENTION): "Procedure",
    short_name(ctakes.MEDICATION_MENTION): "Drug",
    short_name(ctakes.LAB_MENTION): "Lab",
    short_name(ctakes.ANATOMICAL_SITE_MENTION): "Site",
    short_name(ctakes.ENTITY_MENTION): "Entity",
}
_FRAME_COLOURS = ("#ffb3a7", "#a8d8ff", "#ffd98e", "#d5b8ff", "#a9e5bb")
_DRAWING = """\
SPAN_DEFAULT\tfgColor:black, bgColor:#eeeeee, borderColor:darken
ARC_DEFAULT\tcolor:#555555, arrowHead:triangle-5
ATTRIBUTE_DEFAULT\tglyph:*
Negated\tbox:crossed, glyph:<NONE>, dashArray:<NONE>
Uncertain\tdashArray:3-3, glyph:?
Historical\tglyph:[past]
Conditional\tglyph:[if]
Subject\tglyph:[family]|[other]"""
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
UMLS\t<URL>:https://uts.nlm.nih.gov/uts/umls/home, <URLBASE>:https://uts.nlm.nih.gov/uts/umls/concept/%s"""
# As in "Theme+:Protein" or "Person-Arg{2}:Person".
_ROLE = re.compile(r"(?:^|[\s,])([\w-]+)(?:[?*+]|\{[\d-]+\})?:")
_MACRO = re.compile(r"(<[^<>]+>)\s*=(.*)")


def find_configuration(folder: Path) -> Path | None:
    """As brat does: in the folder, or else in the nearest one above it."""
    folder = folder.absolute()
    return next((each / FILE_NAME for each in (folder, *folder.parents) if (each / FILE_NAME).is_file()), None)


def is_own(path: Path) -> bool:
    return read_text(path, MAX_BYTES).startswith(HEADER)


def read_events(path: Path) -> dict[str, tuple[str, ...]]:
    """The events of an annotation.conf, each with its roles."""
    events: dict[str, list[str]] = {}
    macros, section = {}, ""
    for line in map(str.strip, read_text(path, MAX_BYTES).splitlines()):
        if line.startswith("["):
            section = line.lower()
        elif macro := _MACRO.fullmatch(line):
            macros[macro[1]] = _ROLE.findall(macro[2])
        # "#" starts a comment, "!" a heading that cannot be chosen, and "-" a rule.
        elif section == "[events]" and line and line[0] not in "#!-":
            terms, *arguments = line.replace(",", " ").split() or [line]
            roles = events.setdefault(terms.partition("|")[0], [])
            roles += [role for argument in arguments for role in macros.get(argument) or _ROLE.findall(argument)]
    return {name: _without_repeats(roles) for name, roles in events.items()}


def _without_repeats(roles: list[str]) -> tuple[str, ...]:
    """brat numbers a role that is repeated: Theme, Theme2."""
    distinct = dict.fromkeys(roles)
    return tuple(role for role in distinct if not (role[-1].isdigit() and role.rstrip(digits) in distinct))


def read_schema(path: Path) -> FrameSchema:
    """The events of an annotation.conf as frames."""
    if not (events := read_events(path)):
        raise OcpipeError(f"{path} lists no frames: they go under [events], each with its roles.")
    try:
        return FrameSchema.from_data({"frames": {name: {"roles": list(roles)} for name, roles in events.items()}})
    except ValueError as error:
        raise OcpipeError(f"{path}: {error}.") from None


def known_terms(schema: FrameSchema) -> set[Term]:
    """What the configuration declares for any run."""
    return {
        *((SPAN, name, "") for name in (*schema.frames, *schema.roles, *_MENTIONS, *vocabulary.MARKS)),
        *((EVENT, name, role) for name, roles in schema.frames.items() for role in ("", *roles)),
        *((ATTRIBUTE, name, value) for name, value in vocabulary.OWN_ATTRIBUTES),
        (NORMALISATION, vocabulary.UMLS, ""),
    }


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
    """`terms` are what the notes hold beyond `known_terms`."""
    extra: defaultdict[str, defaultdict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for kind, name, detail in terms:
        if len(details := extra[kind][name]) < _MAX_VALUES and detail:
            details.add(detail)
    names = {kind: {name: sorted(details) for name, details in sorted(extra[kind].items())} for kind in "TER*AN"}
    databases = [f"{name}\t<URL>:about:blank, <URLBASE>:about:blank?%s" for name in names[NORMALISATION]]
    files = {
        FILE_NAME: _annotation_conf(schema, names),
        "visual.conf": _visual_conf(schema),
        "tools.conf": [_TOOLS, *databases],
    }
    return {name: "\n".join([HEADER, "", *lines, ""]) for name, lines in files.items()}


def _annotation_conf(schema: FrameSchema, extra: dict[str, dict[str, list[str]]]) -> list[str]:
    others = [name for name in extra[SPAN] if name not in extra[EVENT]]
    lines = ["[entities]", *vocabulary.MARKS]
    mentions = [f"{name}\t<NORM>:{vocabulary.UMLS}" for name in _MENTIONS]
    for heading, names in {"Frame_elements": schema.roles, "Mentions": mentions, "Other_spans": others}.items():
        lines += [f"!{heading}", *(f"\t{name}" for name in names)] if names else []
    lines += ["", "[relations]", "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>"]
    for name, forms in extra[RELATION].items():
        lines += [f"{name}\t{', '.join(f'{role}:<ANY>' for role in roles.split())}" for roles in forms]
    lines += [f"{name}\tArg1:<ANY>, Arg2:<ANY>, <REL-TYPE>:symmetric-transitive" for name in extra[EQUIVALENCE]]
    lines += ["", "[events]"]
    for name in dict.fromkeys([*schema.frames, *extra[EVENT]]):
        # brat refuses to repeat a role that ends in a digit.
        roles = [f"{role}{'?' if role[-1].isdigit() else '*'}:{role}" for role in schema.frames.get(name, ())]
        roles += [f"{role}*:<ANY>" for role in extra[EVENT].get(name, ())]
        lines.append(f"{name}\t{', '.join(roles)}".rstrip())
    lines += ["", "[attributes]"]
    own: defaultdict[str, list[str]] = defaultdict(list)
    for name, value in vocabulary.OWN_ATTRIBUTES:
        own[name] += [value] if value else []
    findings = "|".join(["<EVENT>", *_MENTIONS, *others])
    for name in dict.fromkeys([*own, *extra[ATTRIBUTE]]):
        # The syntax has no escape for a value with a space, a comma, a bar or an angle bracket.
        values = own.get(name, []) + [
            each for each in extra[ATTRIBUTE].get(name, ()) if not re.search(r"[\s,|<>]", each)
        ]
        choice = f", Value:{'|'.join(values)}" if values else ""
        lines.append(f"{name}\tArg:{findings if name in own else '<ANY>'}{choice}")
    return lines


def _visual_conf(schema: FrameSchema) -> list[str]:
    lines = ["[labels]", *(f"{name} | {label}" for name, label in _MENTIONS.items())]
    for name in (*schema.frames, *schema.roles):
        words = name.replace("_", " ").capitalize()
        lines.append(
            " | ".join([name, *dict.fromkeys([words, words.split()[-1].capitalize() if words.strip() else name])])
        )
    lines += ["", "[drawing]", _DRAWING]
    lines += [f"{name}\tbgColor:{colour}" for name, colour in zip(schema.frames, cycle(_FRAME_COLOURS))]
    lines += [f"{name}\tbgColor:#fff7d6" for name in schema.roles]
    return lines + [f"{name}\tbgColor:#b6f2b6" for name in vocabulary.MARKS]
