"""`NOTE_ID.meta`: what an .ann file has no place for, and that file as it was exported, to tell what has changed."""

import codecs
import zlib
from dataclasses import dataclass, field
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


class Passage(NamedTuple):
    """Reviewed text, with the features of an `own.REVIEWED`. Without `kinds`, those of the whole export hold."""

    begin: int
    end: int
    basis: str
    kinds: str | None = None


@dataclass
class SideFile:
    """`labels` are those of plain spans, and `unmarked_reviews` the reviewed text that has no mark in the .ann file.

    `states` go with the numbers of lines in `exported`: that of a mention's span, or of a frame's trigger.
    `kinds` are the kinds of finding that the export put under review. Release 0.1.0 wrote no field that has a default.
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
    unmarked_reviews: list[Passage]
    concepts: Concepts
    states: list[tuple[int, State]]
    exported: str
    kinds: list[str] | None = None
    day_first: bool | None = None
    other_event_types: list[str] = field(default_factory=list)

    def to_bytes(self) -> bytes:
        """Returns the file's content, which is one line."""
        content = {"ocpipe_format_version": FORMAT_VERSION, **vars(self)}
        return orjson.dumps(content, default=list, option=orjson.OPT_APPEND_NEWLINE)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        try:
            content = orjson.loads(data.removeprefix(codecs.BOM_UTF8))
            check_format_version(content.pop("ocpipe_format_version"), FORMAT_VERSION, "It")
            states = [(number, State(*state)) for number, state in content.pop("states")]
            passages = [Passage(*passage) for passage in content.pop("unmarked_reviews")]
            return cls(**content, states=states, unmarked_reviews=passages)
        except (ValueError, TypeError, KeyError, AttributeError):
            raise OcpipeError(DAMAGED) from None

    def is_of(self, text: str) -> bool:
        return self.text_checksum == checksum_of(text)


def checksum_of(text: str) -> int:
    return zlib.crc32(encode(text))
