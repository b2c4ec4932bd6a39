"""Writes `NOTE_ID.txt`, `.ann` and `.meta` for review in brat, and the configuration that brat needs for them."""

from collections.abc import Iterable
from pathlib import Path

import orjson

from ocpipe.pipeline.document import Document
from ocpipe.pipeline.formats.brat import side_file
from ocpipe.pipeline.formats.brat.export import Export
from ocpipe.pipeline.formats.brat.own_configuration import configuration_files, known_terms, terms_of
from ocpipe.pipeline.formats.brat.standoff import encode
from ocpipe.pipeline.formats.writer import Entry, Rendered, Writer
from ocpipe.typesystem.schema import FrameSchema


class BratWriter(Writer):
    edited_by_people = True

    def __init__(self, schema: FrameSchema) -> None:
        super().__init__(schema)
        self._known = known_terms(schema)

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
