"""Reads brat's annotation.conf."""

import re
from pathlib import Path
from string import digits
from typing import NamedTuple

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.text_files import read_text
from ocpipe.typesystem.schema import FrameSchema

FILE_NAME = "annotation.conf"
HEADER = "# Written by ocpipe."
EVENTS_HEADING = "!Course_of_disease"  # the lines under it are ocpipe's events, and no frames
MAX_BYTES = 2_000_000

# As in "Theme+:Protein" or "Person-Arg{2}:Person".
_ROLE = re.compile(r"(?:^|[\s,])([\w-]+)(?:[?*+]|\{[\d-]+\})?:")
# As in "<ARGUMENTS>=Theme:Protein, Site?:Entity".
_MACRO = re.compile(r"(<[^<>]+>)\s*=(.*)")
_INHERIT = "<INHERIT>"  # stands for the roles of the line that this one is indented under


class Configuration(NamedTuple):
    """Says whether a folder has an annotation.conf and whether ocpipe wrote it. `events` are those with roles."""

    exists: bool
    is_own: bool
    events: dict[str, tuple[str, ...]]


def configuration_of(folder: Path) -> Configuration:
    path = find_configuration(folder)
    text = read_text(path, MAX_BYTES) if path else ""
    events = {name: roles for name, roles in _events(text).items() if roles}
    return Configuration(path is not None, text.startswith(HEADER), events)


def find_configuration(folder: Path) -> Path | None:
    """Returns the annotation.conf in the folder, or else in the nearest one above it, as brat does."""
    folder = folder.absolute()
    return next((each / FILE_NAME for each in (folder, *folder.parents) if (each / FILE_NAME).is_file()), None)


def read_schema(path: Path) -> FrameSchema:
    """Returns the events of an annotation.conf as frames, less those that are ocpipe's own events."""
    if not (events := _events(read_text(path, MAX_BYTES))):
        raise OcpipeError(f"{path} lists no frames: they go under [events], each with its roles.")
    try:
        return FrameSchema.from_data({"frames": {name: {"roles": list(roles)} for name, roles in events.items()}})
    except ValueError as error:
        raise OcpipeError(f"{path}: {error}.") from None


def _events(text: str) -> dict[str, tuple[str, ...]]:
    """Returns each of brat's events with its roles."""
    events: dict[str, list[str]] = {}
    macros: dict[str, list[str]] = {}
    roles_by_depth: dict[int, list[str]] = {}
    section = top = ""
    for indented in text.splitlines():
        line = indented.strip()
        if line.startswith("["):
            section = line.lower()
        elif macro := _MACRO.fullmatch(line):
            macros[macro[1]] = _ROLE.findall(macro[2])
        # "#" starts a comment, "-" a rule, and "!" a heading that cannot be chosen.
        elif section == "[events]" and line and line[0] not in "#-":
            depth = len(indented) - len(indented.lstrip())
            macros[_INHERIT] = roles_by_depth.get(depth - 1, [])
            terms, *arguments = line.replace(",", " ").split() or [line]
            roles = [role for each in dict.fromkeys(arguments) for role in macros.get(each) or _ROLE.findall(each)]
            roles_by_depth[depth] = roles
            top = top if depth else terms
            if not terms.startswith("!") and top != EVENTS_HEADING:
                events.setdefault(terms.partition("|")[0], []).extend(roles)
    return {name: _without_repeats(roles) for name, roles in events.items()}


def _without_repeats(roles: list[str]) -> tuple[str, ...]:
    """Drops the numbered repeats of a role, such as Theme2 beside Theme."""
    distinct = dict.fromkeys(roles)
    return tuple(role for role in distinct if not (role[-1].isdigit() and role.rstrip(digits) in distinct))
