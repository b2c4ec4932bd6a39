"""The contract of a writer. The format NAME is the class `WRITER` of the module `NAME_writer.py` in this package."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import ClassVar, NamedTuple

from ocpipe.pipeline.document import Document
from ocpipe.typesystem.schema import FrameSchema


class Rendered(NamedTuple):
    """`files` maps an extension such as ".xmi" to the content of the note's own file.

    `entry` is what the note gives to the files that the whole run shares. The run keeps it for `finish`.
    """

    files: Mapping[str, bytes] = {}
    entry: bytes | None = None


class Entry(NamedTuple):
    """`stem` is the path of the note's own files below the format's folder, less the extension."""

    stem: str
    content: bytes


class Writer:
    """Turns documents into bytes. The run puts them in place, so that a stopped run leaves nothing half-written.

    Where `edited_by_people` is set, no run replaces or removes a file that has changed since ocpipe wrote it,
    nor the other files of its note.
    """

    edited_by_people: ClassVar[bool] = False

    def __init__(self, schema: FrameSchema) -> None:
        self.schema = schema

    def render(self, document: Document) -> Rendered:
        """Runs in a worker, and leaves the document as it is. The same document always gives the same bytes."""
        raise NotImplementedError

    def finish(self, entries: Iterable[Entry], folder: Path) -> None:
        """Writes the shared files into an empty folder, in the main process.

        `entries` streams those of all notes in input order, earlier runs' included. It may be iterated again.
        """
