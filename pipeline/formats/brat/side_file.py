"""`NOTE_ID.meta`: what an .ann file has no place for, and that file as it was exported, to tell what has changed."""

import codecs
import zlib
from dataclasses import dataclass
from typing import NamedTuple, Self

import orjson

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.brat.standoff import encode
from ocpipe.pipeline.version import check_format_version

EXTENSION = ".meta"
FORMAT_VERSION = 1
DAMAGED = "It is truncated or damaged. Export the note again, and keep your .ann file."

# The TUI, coding scheme and code of each DATABASE:ID.
Concepts = dict[str, tuple[str | None, str | None, str | None]]


class State(NamedTuple):
    """What a finding's lines do not show."""

    confidence: float | None = None
    technique: int | None = None
    assessed: bool = False
    elements_sought: bool = True


@dataclass
class SideFile:
    """`labels` are those of plain spans.

    `states` go with the numbers of lines in `exported`: that of a mention's span, or of a frame's trigger.
    """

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
    concepts: Concepts
    states: list[tuple[int, State]]
    exported: str

    def to_bytes(self) -> bytes:
        """One line."""
        content = {"ocpipe_format_version": FORMAT_VERSION, **vars(self)}
        return orjson.dumps(content, default=list, option=orjson.OPT_APPEND_NEWLINE)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        try:
            content = orjson.loads(data.removeprefix(codecs.BOM_UTF8))
            check_format_version(content.pop("ocpipe_format_version"), FORMAT_VERSION, "It")
            states = [(number, State(*state)) for number, state in content.pop("states")]
            return cls(**content, states=states)
        except (ValueError, TypeError, KeyError, AttributeError):
            raise OcpipeError(DAMAGED) from None

    def is_of(self, text: str) -> bool:
        return self.text_checksum == checksum_of(text)


def checksum_of(text: str) -> int:
    return zlib.crc32(encode(text))
