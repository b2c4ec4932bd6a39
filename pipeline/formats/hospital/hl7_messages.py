"""Streams the messages of an HL7 v2 file, and gives their fields as text."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

import hl7

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.hospital.content import MOST_BYTES, decode_as_declared
from ocpipe.pipeline.formats.hospital.streams import BYTES, open_text

_MOST_DELIMITERS = 1_000_000
_FRAMING = "\x0b\x1c\x1a\r\n\ufeff"  # MLLP's marks, and the byte order marks of joined files
_HEADER = re.compile(r"MSH([^\w\s])([^\w\s]{2,6}?)\1")
_BEFORE_HEADER = re.compile(r"(?=MSH\|\^~\\&#?\|)")  # files that were joined may lack a line end between them
_AROUND_MESSAGES = re.compile(r"(FHS|BHS|BTS|FTS)(?:[^\w\s](\d{0,9})|$)")
_SEGMENT = re.compile(r"\s*+[A-Z][A-Z0-9]{2}(\W)")
_READ_SEGMENTS = frozenset(("MSH", "PID", "OBR", "OBX", "NTE", "TXA", "SPM"))
_LINE_ENDS = re.compile(r"\r\n?")
_FORMATTING = {"H": "", "N": "", ".br": "\n", ".sp": "\n\n", ".ce": "\n", ".sk": " "}


@dataclass
class RawMessage:
    """`lines` carry bytes, unless the whole file had an encoding. `is_open` says that no line end follows the last."""

    number: int
    is_decoded: bool
    lines: list[str] = field(default_factory=list)
    size: int = 0
    is_open: bool = False

    def add(self, line: str, with_framing: str) -> None:
        """Adds a line. Beyond the limits it is only counted, and `parse` refuses the message."""
        self.size += len(with_framing)
        self.is_open = with_framing[-1] not in _FRAMING
        if self.size <= MOST_BYTES and len(self.lines) <= _MOST_DELIMITERS:
            self.lines.append(line)


def read_messages(path: Path, encoding: str | None) -> Iterator[RawMessage]:
    """Yields the messages, and then raises OcpipeError if a batch's trailer shows that some are missing."""
    message, number, batch_start = None, 0, None
    with open_text(path, encoding) as text:
        lines = iter(lambda: text.readline(MOST_BYTES + 1), "")
        for whole_line in (part for line in lines for part in _split_at_headers(line)):
            line = whole_line.removeprefix("\xef\xbb\xbf").strip(_FRAMING)
            starts_message, around = _HEADER.match(line.lstrip()), _AROUND_MESSAGES.match(line)
            if message and (starts_message or around):
                yield message
                message = None
            if around:
                batch_start = _follow_batch(around, batch_start, number, path)
            elif starts_message:
                number += 1
                message = RawMessage(number, text.encoding != BYTES, [line.lstrip()])
            elif message:
                message.add(line, whole_line)
            elif line.strip():
                raise OcpipeError(f"{path} has text outside any HL7 message. Each must start with MSH.")
    if message:
        yield message
    if batch_start is not None:
        raise OcpipeError(f"{path} ends inside a batch, without its BTS segment. It is cut short: copy it again.")
    if not number and not path.stat().st_size:
        raise OcpipeError(f"{path} is empty.")


def _split_at_headers(line: str) -> list[str]:
    return [part for part in _BEFORE_HEADER.split(line) if part] if line.find("MSH|", 1) > 0 else [line]


def _follow_batch(segment: re.Match[str], start: int | None, number: int, path: Path) -> int | None:
    """Returns how many messages came before the open batch, or None outside one."""
    name, count = segment.groups()
    if name == "BTS" and start is not None and int(count or 0) > number - start:
        raise OcpipeError(f"{path} has a batch of {number - start} messages, whose BTS segment counts {count}.")
    return {"BHS": number, "BTS": None}.get(name, start)


class Segment:
    """Numbers its fields and components from 1, as the standard does. What is absent reads as empty."""

    def __init__(self, parsed: hl7.Segment | None = None) -> None:
        self._fields = list(parsed or ())
        self._delimiters = parsed.separators[1:] + parsed.esc if parsed else ""
        self.name = str(self._fields[0]) if parsed else ""

    def has(self, number: int) -> bool:
        return number < len(self._fields)

    def get(self, number: int, component: int = 1) -> str:
        """Returns a component of the field's first repetition."""
        components = next(self.repetitions(number), [])
        return components[component - 1] if component <= len(components) else ""

    def repetitions(self, number: int) -> Iterator[list[str]]:
        for repetition in self._fields[number] if self.has(number) else ():
            components = [repetition] if isinstance(repetition, str) else map(str, repetition)
            yield [self.unescape(text).strip() if text != '""' else "" for text in components]

    def lines(self, number: int) -> str:
        """Returns a field of text, with a line for each repetition. Senders often leave ^ and & in it unescaped."""
        lines = map(str, self._fields[number]) if self.has(number) else ()
        return self.unescape("\n".join(line for line in lines if line != '""'))

    def unescape(self, text: str) -> str:
        """Replaces the escapes. The library's own function logs the text at an unknown one, and drops what follows."""
        if self._delimiters[4] not in text:
            return text
        characters = dict(zip("FRSTE", self._delimiters, strict=True)) | _FORMATTING

        def replace(escape: re.Match[str]) -> str:
            if escape["hex"]:
                return decode_as_declared(bytes.fromhex(re.sub(r"[\WX]", "", escape["hex"])), "latin-1", None)
            return characters.get(escape["sign"] or escape["command"].lower(), "")

        return _LINE_ENDS.sub("\n", _escapes(self._delimiters[4]).sub(replace, text))


@lru_cache(maxsize=8)
def _escapes(mark: str) -> re.Pattern[str]:
    """Matches \\F\\, \\.br\\, \\.in+4\\, and a run of bytes such as \\XC3\\\\XA9\\, which may be one character."""
    mark = re.escape(mark)
    command = r"(?P<command>(?i:\.(?:br|sp|ce|sk|fi|nf|in|ti))) ?[+-]?\d{0,3}"
    return re.compile(
        rf"(?P<hex>(?:{mark}X(?:[0-9A-Fa-f]{{2}})+{mark})+)|{mark}(?:(?P<sign>[FRSTEHN])|{command}){mark}"
    )


def parse(message: RawMessage) -> list[Segment]:
    """Returns the segments that a note is made from, the header first."""
    if message.size > MOST_BYTES:
        raise OcpipeError(f"The message is larger than the limit of {MOST_BYTES / 1e6:g} MB.")
    header = message.lines[0]
    bar = header[3]
    text = "\r".join(segment for segment in _whole_segments(message.lines, bar) if segment[:3] in _READ_SEGMENTS)
    if len(message.lines) + sum(map(text.count, set(header[3:8]) - {"\\"})) > _MOST_DELIMITERS:
        raise OcpipeError(f"The message has more than the limit of {_MOST_DELIMITERS:,} fields.")
    if not message.is_decoded:
        charset = [*header.split(bar), *[""] * 18][17].replace("8859/", "iso-8859-")
        text = decode_as_declared(text.encode(BYTES), charset, None)
    try:
        return [Segment(segment) for segment in hl7.parse(text)]
    except (AssertionError, IndexError, hl7.HL7Exception):
        raise OcpipeError("The message's header, MSH, names delimiters that cannot be used.") from None


def _whole_segments(lines: list[str], bar: str) -> Iterator[str]:
    """Yields each segment with its continuations: ADD segments, and lines that its sender broke off."""
    segment = io.StringIO()
    for line in lines:
        start = _SEGMENT.match(line)
        if line.startswith(f"ADD{bar}"):
            segment.write(line[4:])
        elif start and start[1] == bar:
            yield segment.getvalue().rstrip("\n")
            segment = io.StringIO()
            segment.write(line.lstrip())
        elif any(f"{name}{bar}" in line for name in _READ_SEGMENTS):
            raise OcpipeError("The message is damaged: a segment does not start at the start of its line.")
        else:
            segment.write(f"\n{line}")
    yield segment.getvalue().rstrip("\n")
