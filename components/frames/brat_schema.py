"""A frame schema from brat's annotation.conf: its events are frames, and their arguments roles."""

import re
from pathlib import Path

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.text_files import read_text
from ocpipe.typesystem.schema import FrameSchema

_LARGEST_FILE = 1 << 20
# The role of "Site?:Organ|Tissue" or "Theme{2-3}:<ENTITY>": a name, how often it may occur, a colon.
_ROLE = re.compile(r"(?:^|[\s,])([\w-]+)(?:[?*+]|\{[\d-]+\})?:")
_MACRO = re.compile(r"(<[^<>]+>)\s*=(.*)")


def read_brat_schema(path: Path) -> FrameSchema:
    frames: dict[str, dict[str, list[str]]] = {}
    macros: dict[str, str] = {}
    section = ""
    for line in map(str.strip, read_text(path, _LARGEST_FILE).splitlines()):
        if line.startswith("["):
            section = line.lower()
        elif macro := _MACRO.fullmatch(line):
            macros[macro[1]] = macro[2]
        # "#" starts a comment, "!" a heading that cannot be chosen, and "-" a rule.
        elif section == "[events]" and line and line[0] not in "#!-":
            name, *arguments = line.split()
            expanded = " ".join(macros.get(argument.rstrip(","), argument) for argument in arguments)
            frames.setdefault(name, {"roles": []})["roles"] += _ROLE.findall(expanded)
    if not frames:
        raise OcpipeError(f"{path} lists no frames: they go under [events], each with its roles.")
    for frame in frames.values():
        # brat numbers a role that is repeated: Theme, Theme2.
        roles = frame["roles"]
        frame["roles"] = [role for role in roles if not (role[-1].isdigit() and role.rstrip("0123456789") in roles)]
    try:
        return FrameSchema.from_data({"frames": frames})
    except ValueError as error:
        raise OcpipeError(f"{path}: {error}.") from None
