"""Writes a page for each note, and an index of them."""

from collections.abc import Iterable
from pathlib import Path

from ocpipe.pipeline.formats.pages.index import INDEX_FILE, write_index
from ocpipe.pipeline.formats.pages.index_entry import index_entry
from ocpipe.pipeline.formats.pages.note import note_page
from ocpipe.pipeline.formats.writer import Entry, RecordWriter, Rendered
from ocpipe.pipeline.record import Record
from ocpipe.pipeline.run.stems import stem_of


class HtmlWriter(RecordWriter):
    def render_record(self, record: Record) -> Rendered:
        index = "../" * stem_of(record["note_id"]).count("/") + INDEX_FILE
        return Rendered({".html": note_page(record, index).encode()}, index_entry(record))

    def finish(self, entries: Iterable[Entry], folder: Path) -> None:
        write_index(entries, folder)


WRITER = HtmlWriter
