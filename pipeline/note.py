"""A note as a reader hands it over: cheap to make, to compare and to send to a worker."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ocpipe.pipeline.document import Document
from ocpipe.pipeline.errors import OcpipeError

MAX_NOTE_CHARACTERS = 20_000_000
WITHDRAWN = "The note has been withdrawn."
PLACEHOLDER_DATE = "Notes whose date is a placeholder, such as 9999-12-31 or 1900-01-01, were taken to have no date"

# An id is given by the input, or is the path of the note's file, or a position in a table. A given id is "reused"
# once it turns out to stand for several notes.
IdBasis = Literal["given", "path", "position", "reused"]


class Link(NamedTuple):
    """Names a report, with the time at which a note came to depend on it or revoked it, as a string that sorts."""

    name: str
    time: str


def is_placeholder(date: str | None) -> bool:
    """Tells whether an ISO date is one that systems store for "unknown" or "never". MIMIC's years reach 2210."""
    return date is not None and (not "1901" <= date < "2300" or date in ("1904-01-01", "1960-01-01", "1970-01-01"))


@dataclass(slots=True)
class Note:
    """A note's identity and text. `origin` is such as a file and line, and `problem` says why it is unreadable.

    A format that brings annotations leaves them unparsed in `payload`. Its `load`, a picklable function, makes the
    document in the worker; the identity given here then wins over what the payload says.

    `day_first` is the order of day and month in its source, where that is known. `version` says when this version
    of the note was issued, as a string that sorts. A `withdrawn` version has no text, and says that the note with
    this id no longer counts. `source` is the file's absolute path, or the database; readers need not set it.

    An addendum `depends_on` its report, and a correction or cancellation `revokes` it: see `dependent_notes`.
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
    source: str = ""
    id_basis: IdBasis = "given"
    depends_on: tuple[Link, ...] = ()
    revokes: tuple[Link, ...] = ()

    @property
    def size(self) -> int:
        return len(self.text) + len(self.payload)

    def fingerprint(self) -> bytes:
        """Returns a hash of all that an annotator or a writer can see."""
        identity = (self.patient_id, self.date, self.note_type, self.columns, len(self.payload))
        return self._digest(repr(identity) + ("dmy" if self.day_first else ""))

    def content_digest(self) -> bytes:
        """Returns a hash of the text and the payload alone."""
        return self._digest("")

    def _digest(self, start: str) -> bytes:
        digest = hashlib.sha256(start.encode())
        digest.update(self.payload)
        digest.update(self.text.encode(errors="surrogatepass"))
        return digest.digest()[:16]

    def open(self) -> Document:
        if self.problem is not None or self.withdrawn:
            raise OcpipeError(self.problem or WITHDRAWN)
        document = self.load(self) if self.load else Document(self.text)
        if len(document.text) > MAX_NOTE_CHARACTERS:
            raise OcpipeError(f"The note is longer than the limit of {MAX_NOTE_CHARACTERS:,} characters.")
        document.note_id = self.note_id
        document.patient_id = self.patient_id or document.patient_id
        document.date = self.date or document.date
        if is_placeholder(document.date):
            document.date = None
            document.notices.append(PLACEHOLDER_DATE)
        document.day_first = document.day_first if self.day_first is None else self.day_first
        document.note_type = self.note_type or document.note_type
        document.columns = document.columns | self.columns
        return document
