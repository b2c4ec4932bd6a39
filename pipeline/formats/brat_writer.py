"""Writes `NOTE_ID.txt`, `.ann` and `.meta` for review in brat, and the configuration that brat needs for them."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

import orjson

from ocpipe.pipeline.document import Document
from ocpipe.pipeline.formats.brat import side_file
from ocpipe.pipeline.formats.brat.export import Export
from ocpipe.pipeline.formats.brat.own_configuration import Term, configuration_files, known_terms, terms_of
from ocpipe.pipeline.formats.brat.standoff import before_viewing, encode
from ocpipe.pipeline.formats.writer import Entry, Rendered, Writer


class BratWriter(Writer):
    edited_by_people = True

    @classmethod
    def normalized(cls, extension: str, content: bytes) -> bytes:
        return before_viewing(content) if extension == ".ann" else content

    @cached_property
    def _known(self) -> set[Term]:
        return known_terms(self.schema)

    def render(self, document: Document) -> Rendered:
        export = Export(document, self.schema)
        files = {
            ".txt": encode(document.text),
            ".ann": export.side.exported.encode(),
            side_file.EXTENSION: export.side.to_bytes(),
        }
        terms = terms_of(export.lines) - self._known
        return Rendered(files, orjson.dumps(sorted(terms)) if terms else None)

    def finish(self, entries: Iterable[Entry], folder: Path) -> None:
        # brat looks in the folders above a note, so one copy at the top serves all.
        terms = (term for entry in entries for term in orjson.loads(entry.content))
        for name, content in configuration_files(self.schema, terms).items():
            (folder / name).write_bytes(content.encode())


WRITER = BratWriter
