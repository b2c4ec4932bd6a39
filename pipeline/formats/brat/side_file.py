"""`NOTE_ID.meta`: what an .ann file has no place for, and a record of what was exported, to tell what has changed."""

import zlib
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from string import digits
from typing import NamedTuple, Self

import orjson

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.brat.standoff import ATTRIBUTE, EVENT, NORMALISATION, SPAN, Line, encode
from ocpipe.pipeline.formats.brat.vocabulary import MARKS

EXTENSION = ".meta"
FORMAT_VERSION = 1


class Fingerprint(NamedTuple):
    """Of an event or a span with all that hangs on it. Ids and the order of lines play no part."""

    checksum: int
    begin: int
    end: int


class State(NamedTuple):
    """What a finding's lines do not show."""

    confidence: float | None = None
    technique: int | None = None
    assessed: bool = False
    elements_sought: bool = True


@dataclass
class SideFile:
    """`labels` are those of plain spans. `concepts` gives the TUI, coding scheme and code of each DATABASE:ID."""

    note_id: str
    patient_id: str | None
    date: str | None
    note_type: str | None
    pre_annotated: bool
    text_checksum: int
    frames: list[str]
    roles: list[str]
    labels: list[str]
    sentences: list[tuple[int, int]]
    unmarked_reviews: list[tuple[int, int, str]]
    concepts: dict[str, tuple[str | None, str | None, str | None]]
    findings: list[tuple[Fingerprint, State]] = field(default_factory=list)

    def to_bytes(self) -> bytes:
        content = {"ocpipe_format_version": FORMAT_VERSION, **vars(self)}
        return orjson.dumps(content, default=list, option=orjson.OPT_APPEND_NEWLINE)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        try:
            content = orjson.loads(data.removeprefix(b"\xef\xbb\xbf"))
            if content.pop("ocpipe_format_version") != FORMAT_VERSION:
                raise OcpipeError(f"It is not in format version {FORMAT_VERSION}. Read it with a newer ocpipe.")
            findings = [(Fingerprint(*fingerprint), State(*state)) for fingerprint, state in content.pop("findings")]
            return cls(**content, findings=findings)
        except (ValueError, TypeError, KeyError, AttributeError):
            raise OcpipeError("It is truncated or damaged. Export the note again, and keep your .ann file.") from None


def checksum_of(text: str) -> int:
    return zlib.crc32(encode(text))


def fingerprints(lines: list[Line], roles: Collection[str]) -> dict[Line, Fingerprint]:
    """Of each event, and of each span that is no trigger, element or mark."""
    said = defaultdict(list)
    for line in lines:
        if line.kind in (ATTRIBUTE, NORMALISATION):
            said[line.targets[0]].append((line.label, line.value))
    triggers = {line.targets[0] for line in lines if line.kind == EVENT}
    found = {}
    for line in lines:
        if line.kind == EVENT:
            arguments = zip(line.roles, line.targets[1:], strict=True)
            parts = sorted((role.rstrip(digits), each.label, each.pieces) for role, each in arguments)
            content = (line.label, line.targets[0].pieces, parts, sorted(said.get(line, ())))
            begins, ends = zip(*(each.extent for each in line.targets), strict=True)
            found[line] = Fingerprint(checksum_of(repr(content)), min(begins), max(ends))
        elif line.kind == SPAN and line not in triggers and line.label not in roles and line.label not in MARKS:
            checksum = checksum_of(repr((line.label, line.pieces, sorted(said.get(line, ())))))
            found[line] = Fingerprint(checksum, *line.extent)
    return found


def compare(side: SideFile, now: dict[Line, Fingerprint]) -> tuple[dict[Line, State], list[tuple[int, int]]]:
    """The state of each unchanged finding, and the sentences where any was added, changed or deleted."""
    exported = defaultdict(list)
    for fingerprint, state in reversed(side.findings):
        exported[fingerprint].append(state)
    states = {line: exported[fingerprint].pop() for line, fingerprint in now.items() if exported[fingerprint]}
    changed = [now[line] for line in now.keys() - states.keys()] + [each for each, left in exported.items() if left]
    sentences = merged(side.sentences) if changed else []
    begins, ends = [begin for begin, _ in sentences], [end for _, end in sentences]
    passages = []
    for _, begin, end in changed:
        first, after = bisect_right(ends, begin), bisect_left(begins, end)
        passages.append((min(begin, begins[first]), max(end, ends[after - 1])) if first < after else (begin, end))
    return states, passages


def merged(spans: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    joined: list[tuple[int, int]] = []
    for begin, end in sorted(spans):
        if joined and begin < joined[-1][1]:
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((begin, end))
    return joined
