"""The contract of a writer. The format NAME is the class `WRITER` of the module `NAME_writer.py` in this package."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import ClassVar, NamedTuple

from ocpipe.pipeline.document import Document
from ocpipe.pipeline.record import Record, to_record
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


class WriteOptions(NamedTuple):
    """`crosswalks` are the user's maps from ocpipe's codes to those of other vocabularies."""

    crosswalks: tuple[Path, ...] = ()


class Writer:
    """Turns documents into bytes. The run puts them in place, so that a stopped run leaves nothing half-written.

    Where `edited_by_people` is set, no run replaces or removes a file that has changed since ocpipe wrote it,
    nor the other files of its note.
    """

    edited_by_people: ClassVar[bool] = False

    def __init__(self, schema: FrameSchema, options: WriteOptions | None = None) -> None:
        """`schema` is that of the frames. Events always have their built-in schema."""
        self.schema = schema
        self.options = options or WriteOptions()

    @classmethod
    def normalized(cls, extension: str, content: bytes) -> bytes:
        """Returns a file's content without what a program changes in merely opening it. Ours stays as it is."""
        return content

    def render(self, document: Document) -> Rendered:
        """Renders a document without changing it, in a worker. The same document always gives the same bytes."""
        raise NotImplementedError

    def finish(self, entries: Iterable[Entry], folder: Path) -> None:
        """Writes the shared files into an empty folder, in the main process.

        `entries` streams those of all notes in input order, earlier runs' included. It may be iterated again.
        """


class RecordWriter(Writer):
    """A writer that needs only a note's record, which may be one that an earlier release stored."""

    def render(self, document: Document) -> Rendered:
        return self.render_record(to_record(document))

    def render_record(self, record: Record) -> Rendered:
        raise NotImplementedError
