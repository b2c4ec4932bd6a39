"""A note as a reader hands it over: cheap to make, to compare and to send to a worker."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field

from ocpipe.pipeline.document import Document
from ocpipe.pipeline.errors import OcpipeError

MAX_NOTE_CHARACTERS = 20_000_000


@dataclass(slots=True)
class Note:
    """`origin` says where it came from, such as a file and line, and `problem` why it could not be read.

    A format that brings annotations leaves them unparsed in `payload`. Its `load`, a picklable function, makes the
    document in the worker; the identity given here then wins over what the payload says.

    `day_first` is the order of day and month in its source, where that is known. `version` says when this version
    of the note was issued, as a string that sorts. A `withdrawn` version has no text, and says that the note with
    this id no longer counts.
    """

    note_id: str
    text: str = field(default="", repr=False)
    patient_id: str | None = None
    date: str | None = None
    note_type: str | None = None
    columns: dict[str, str] = field(default_factory=dict, repr=False)
    origin: str = ""
    problem: str | None = None
    payload: bytes = field(default=b"", repr=False)
    load: Callable[["Note"], Document] | None = None
    day_first: bool | None = None
    version: str | None = None
    withdrawn: bool = False

    @property
    def size(self) -> int:
        return len(self.text) + len(self.payload)

    def fingerprint(self) -> bytes:
        """Changes whenever anything changes that an annotator or a writer can see."""
        identity = (self.patient_id, self.date, self.note_type, self.columns, len(self.payload))
        digest = hashlib.sha256(repr(identity).encode())
        digest.update(self.payload)
        digest.update(self.text.encode(errors="surrogatepass"))
        return digest.digest()[:16]

    def open(self) -> Document:
        if self.problem is not None:
            raise OcpipeError(self.problem)
        document = self.load(self) if self.load else Document(self.text)
        if len(document.text) > MAX_NOTE_CHARACTERS:
            raise OcpipeError(f"The note is longer than the limit of {MAX_NOTE_CHARACTERS:,} characters.")
        document.note_id = self.note_id
        document.patient_id = self.patient_id or document.patient_id
        document.date = self.date or document.date
        document.note_type = self.note_type or document.note_type
        document.columns = document.columns | self.columns
        return document
