"""Reads a note from a text file."""

import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.plain_text import make_plain, refuse_binary
from ocpipe.pipeline.formats.reader import Reader
from ocpipe.pipeline.formats.table_reader import TableReader
from ocpipe.pipeline.formats.tables.columns import TEXT, Columns
from ocpipe.pipeline.formats.tables.delimited import SEPARATORS
from ocpipe.pipeline.formats.tables.notes import note_columns
from ocpipe.pipeline.note import MAX_NOTE_CHARACTERS, Note
from ocpipe.pipeline.text_files import read_text

_MAX_BYTES = 2 * MAX_NOTE_CHARACTERS


class TextReader(Reader):
    rank = 90

    def claims(self, path: Path) -> bool:
        return path.suffix.lower() in (".txt", ".text", ".rtf")

    def read(self, path: Path, path_id: str) -> Iterator[Note]:
        if path.stat().st_size > _MAX_BYTES:
            raise OcpipeError(f"{path} is above the limit of {_MAX_BYTES / 1e6:g} MB. If it is a table, name it .csv.")
        text = read_text(path, _MAX_BYTES, self.options.encoding)
        refuse_binary(text, path)
        if self._is_table(text):
            yield from TableReader(self.options, self.notices).read(path, path_id)
        else:
            note = Note(path_id, text, origin=str(path))
            make_plain(note, self.notices)
            yield note

    def _is_table(self, text: str) -> bool:
        """Excel and SQL Server name their tab-separated files .txt."""
        first_line, line_end, _ = text[:2000].partition("\n")
        fields = self._columns.found_in(re.split(f"[{SEPARATORS}]", first_line)) if line_end else []
        return TEXT in fields and len(fields) > 1

    @cached_property
    def _columns(self) -> Columns:
        return note_columns(self.options)


READER = TextReader
