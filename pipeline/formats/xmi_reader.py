"""Reads XMI from cTAKES, ocpipe or any other UIMA program. It is known by its content, whatever its extension."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache, partial
from pathlib import Path

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.documents.kinds import BEFORE_XML_ROOT, HEAD_BYTES
from ocpipe.pipeline.formats.reader import Reader, ReadOptions
from ocpipe.pipeline.formats.stored_id import choose_id
from ocpipe.pipeline.formats.xmi import type_files, types
from ocpipe.pipeline.formats.xmi.documents import load_document
from ocpipe.pipeline.formats.xmi.elements import XCAS_MESSAGE, XCAS_ROOT
from ocpipe.pipeline.formats.xmi.markup import parse
from ocpipe.pipeline.note import Note
from ocpipe.pipeline.text_files import read_bytes, stated_encoding

MAX_BYTES = 250_000_000
_FEW_FILES = 200

_ROOT = re.compile(rf"{BEFORE_XML_ROOT}(\w+)", re.DOTALL)
# Where ocpipe's two XMI formats hold the id, and a mark that only they bear.
_STORED_ID = re.compile(rb'<\w+:(?:Note|DocumentID) [^<]*?\b(?:noteId|documentID)=("[^"<]*")')
_NOT_ALPHANUMERIC = re.compile("[^A-Za-z0-9]")
_OWN_MARKS = (b"/org/ocpipe/type.ecore", b'"org.ocpipe.type.Note"')


class XmiReader(Reader):
    rank = 10

    def __init__(self, options: ReadOptions, notices: Counter[str]) -> None:
        super().__init__(options, notices)
        self._named = options.typesystem and (_packed(options.typesystem),)
        self._types_in = lru_cache(maxsize=256)(_types_in)

    def claims(self, path: Path) -> bool:
        return path.suffix.lower() in (".xmi", ".xcas") or _root_of(path) in ("XMI", XCAS_ROOT, type_files.ROOT)

    def read(self, path: Path, path_id: str) -> Iterator[Note]:
        if (root := _root_of(path)) == type_files.ROOT:
            return
        if root == XCAS_ROOT:
            raise OcpipeError(f"{path}: {XCAS_MESSAGE}")
        data = read_bytes(path, MAX_BYTES)
        # A run's type system lies at the top of its folders.
        folders = path.absolute().parents[: path_id.count("/") + 1]
        given = self._named or next(filter(None, map(self._types_in, folders)), ())
        if isinstance(given, OcpipeError):
            raise OcpipeError(str(given))
        load = partial(load_document, given=given, patient_from_ctakes=self.options.patient_from_ctakes)
        # Some of cTAKES's writers add their extension to that of the note's own file.
        text_id = path_id[:-4] if path_id.lower().endswith(".txt") else path_id
        yield Note(_note_id(_stored_id(data), path, text_id), origin=str(path), payload=data, load=load)


def _note_id(stored: str | None, path: Path, path_id: str) -> str:
    """Returns the stored id if the file is named after it, also with "_" for other signs, as cTAKES does."""
    if stored is not None and _NOT_ALPHANUMERIC.sub("_", stored) == path.stem.replace(".", "_"):
        return stored
    return choose_id(stored, path, path_id)


def _root_of(path: Path) -> str | None:
    with path.open("rb", buffering=0) as file:
        head = file.read(HEAD_BYTES)
    match = _ROOT.match(head.decode(stated_encoding(head, None), errors="replace"))
    return match[1] if match else None


def _stored_id(data: bytes) -> str | None:
    if not any(mark in data for mark in _OWN_MARKS):
        return None
    found = _STORED_ID.search(data, max(data.find(b"<ocpipe:Note "), 0))
    return parse(b"<a id=%s/>" % found[1]).get("id") if found else None


def _types_in(folder: Path) -> tuple[bytes, ...] | OcpipeError:
    """Returns a folder's type systems. Of very many .xml files, only those with "type" in their name are opened."""
    names = sorted(name for name in os.listdir(folder) if name.lower().endswith(".xml"))  # noqa: PTH208
    paths = (folder / name for name in names if len(names) <= _FEW_FILES or "type" in name.lower())
    try:
        return tuple(_packed(path) for path in paths if path.is_file() and _root_of(path) == type_files.ROOT)
    except OcpipeError as error:
        return error


def _packed(path: Path) -> bytes:
    """Packs the types that differ from ocpipe's own, so that its own output needs no second type system."""
    declared = types.declared_types()
    return types.pack({name: info for name, info in type_files.read_types(path).items() if info != declared.get(name)})


READER = XmiReader
