"""Reads a note from a text file."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.plain_text import make_plain, refuse_binary
from ocpipe.pipeline.formats.reader import Reader
from ocpipe.pipeline.formats.table_in_text import is_table
from ocpipe.pipeline.formats.table_reader import TableReader
from ocpipe.pipeline.formats.tables.columns import Columns
from ocpipe.pipeline.formats.tables.lines import START_BYTES, start_of_text
from ocpipe.pipeline.formats.tables.notes import note_columns
from ocpipe.pipeline.note import MAX_NOTE_CHARACTERS, Note
from ocpipe.pipeline.text_files import decode

_MAX_BYTES = 2 * MAX_NOTE_CHARACTERS


class TextReader(Reader):
    rank = 90

    def claims(self, path: Path) -> bool:
        return path.suffix.lower() in (".txt", ".text", ".rtf")

    def read(self, path: Path, path_id: str) -> Iterator[Note]:
        with path.open("rb") as file:
            start = file.read(START_BYTES)
            head = start_of_text(start, self.options.encoding)
            if is_table(head, self._columns):
                yield from TableReader(self.options, self.notices).read(path, path_id)
                return
            if len(start) == START_BYTES and path.stat().st_size > _MAX_BYTES:
                limit = f"{_MAX_BYTES / 1e6:g} MB"
                raise OcpipeError(f"{path} is above the limit of {limit}. If it is a table, name it .csv.")
            refuse_binary(head, path)
            data = start + file.read()
        note = Note(path_id, origin=str(path))
        try:
            note.text = decode(data, self.options.encoding)
        except OcpipeError as error:
            note.problem = f"{path}: {error}"
        make_plain(note, self.notices)
        yield note

    @cached_property
    def _columns(self) -> Columns:
        return note_columns(self.options)


READER = TextReader
