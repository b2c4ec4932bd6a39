"""Writes `NOTE_ID.xmi` with all that a document holds, and the `TypeSystem.xml` that loads every such file."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache, reduce
from pathlib import Path
from typing import TYPE_CHECKING

from ocpipe.pipeline.document import Document
from ocpipe.pipeline.formats.writer import Entry, Rendered, Writer
from ocpipe.pipeline.formats.xmi import types
from ocpipe.pipeline.formats.xmi.ctakes_types import known_types
from ocpipe.pipeline.formats.xmi.identity import identity_of
from ocpipe.pipeline.formats.xmi.serializer import serialize
from ocpipe.pipeline.formats.xmi.type_files import FILE_NAME, types_xml
from ocpipe.typesystem import ctakes, own
from ocpipe.typesystem.declaration import typesystem

if TYPE_CHECKING:
    from cassis import TypeSystem


def to_xmi(document: Document) -> bytes:
    """Returns the document as an XMI file in UTF-8. `document.cas.typesystem.to_xml()` gives its type system."""
    type_of = document.cas.typesystem.get_type
    extra = [type_of(own.NOTE)(**identity_of(document))]
    if not document.select(ctakes.DOCUMENT_ID):
        extra.insert(0, type_of(ctakes.DOCUMENT_ID)(documentID=document.note_id))
    return serialize(document.cas, extra)


class XmiWriter(Writer):
    def render(self, document: Document) -> Rendered:
        system = document.cas.typesystem
        return Rendered({".xmi": to_xmi(document)}, None if system is typesystem() else _beyond_the_known(system))

    def finish(self, entries: Iterable[Entry], folder: Path) -> None:
        needed = types.declared_types()
        if distinct := dict.fromkeys(entry.content for entry in entries):
            known = known_types()
            systems = (known | types.unpack(packed) for packed in distinct)
            merged = reduce(lambda first, second: types.merge(first, second, for_both=True), systems)
            needed = types.from_cassis(types.to_cassis(merged))
        (folder / FILE_NAME).write_bytes(types_xml(needed).encode())


@lru_cache(maxsize=64)
def _beyond_the_known(system: TypeSystem) -> bytes:
    known = known_types()
    return types.pack({name: info for name, info in types.from_cassis(system).items() if info != known.get(name)})


WRITER = XmiWriter
