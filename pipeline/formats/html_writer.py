"""Writes a page for each note, and an index of them."""

from collections.abc import Iterable
from pathlib import Path

from ocpipe.pipeline.document import Document
from ocpipe.pipeline.formats.pages.index import INDEX_FILE, index_entry, write_index
from ocpipe.pipeline.formats.pages.note import note_page
from ocpipe.pipeline.formats.writer import Entry, Rendered, Writer
from ocpipe.pipeline.record import to_record
from ocpipe.pipeline.run.stems import stem_of


class HtmlWriter(Writer):
    def render(self, document: Document) -> Rendered:
        record = to_record(document)
        index = "../" * stem_of(document.note_id).count("/") + INDEX_FILE
        return Rendered({".html": note_page(record, index).encode()}, index_entry(record))

    def finish(self, entries: Iterable[Entry], folder: Path) -> None:
        write_index(entries, folder)


WRITER = HtmlWriter
