"""Writes `notes.jsonl`, a record for each note."""

from collections.abc import Iterable
from pathlib import Path

import orjson

from ocpipe.pipeline.formats.writer import Entry, RecordWriter, Rendered
from ocpipe.pipeline.record import Record

FILE_NAME = "notes.jsonl"
# JSON allows these raw, but many programs take them for the end of a line.
_LINE_BREAKS = {character.encode(): b"\\u%04x" % ord(character) for character in "\x85\u2028\u2029"}


class JsonlWriter(RecordWriter):
    def render_record(self, record: Record) -> Rendered:
        line = orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE)
        if not line.isascii():
            for raw, escaped in _LINE_BREAKS.items():
                line = line.replace(raw, escaped)
        return Rendered(entry=line)

    def finish(self, entries: Iterable[Entry], folder: Path) -> None:
        with (folder / FILE_NAME).open("wb") as file:
            file.writelines(entry.content for entry in entries)


WRITER = JsonlWriter
