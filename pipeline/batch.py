"""The batch function that every engine runs: notes in; for each, its rendered output or its failure."""

import traceback
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import orjson
import zstandard

from ocpipe.pipeline.descriptor import Descriptor
from ocpipe.pipeline.document import Document
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats import find_writer
from ocpipe.pipeline.formats.writer import Rendered, WriteOptions
from ocpipe.pipeline.note import WITHDRAWN, Note
from ocpipe.pipeline.pipeline import TIMEOUT_SECONDS, Pipeline
from ocpipe.pipeline.record import to_record
from ocpipe.typesystem import own

RECORDS = "records"  # stands beside the formats, for work across notes
WHOLE_FORMATS = ("jsonl", "xmi", "ctakes")  # those from which a record can be read back
_SLOWEST_CHARACTERS_A_SECOND = 20_000


@dataclass(frozen=True)
class Job:
    descriptor: Descriptor
    formats: tuple[str, ...]
    timeout: float = TIMEOUT_SECONDS
    write_options: WriteOptions = field(default_factory=WriteOptions)

    def time_limit(self, notes: list[Note]) -> float:
        return self.timeout + max(note.size for note in notes) / _SLOWEST_CHARACTERS_A_SECOND


class Failure(NamedTuple):
    """`annotator` may also be `reader`, or a format's writer."""

    annotator: str
    cause: str

    def of_note(self, note_id: str) -> str:
        return f"Note {note_id} failed in {self.annotator}: {self.cause}"


@dataclass
class Outcome:
    """The entries in `rendered` are compressed: see `unpack`."""

    rendered: dict[str, Rendered] = field(default_factory=dict)
    findings: dict[str, int] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)
    failure: Failure | None = None
    patient_id: str | None = None
    date: str | None = None


def pack(entry: bytes) -> bytes:
    return zstandard.compress(entry, level=1)


def unpack(entry: bytes) -> bytes:
    return zstandard.decompress(entry)


class BatchProcessor:
    """Holds a job's loaded pipeline. `on_stage` gets the name of each reader, annotator and writer before it runs."""

    def __init__(self, job: Job, on_stage: Callable[[str], None] = lambda _: None) -> None:
        try:
            self.pipeline = Pipeline(job.descriptor)
        except OcpipeError:
            raise
        except Exception as error:  # no note has been seen yet, so the message is safe to show
            raise OcpipeError(f"The pipeline could not be loaded: {cause_of(error)}: {error}") from None
        self.schema = self.pipeline.schema
        self._renderers = {
            name: _render_record if name == RECORDS else find_writer(name)(self.schema, job.write_options).render
            for name in job.formats
        }
        self._compress = zstandard.ZstdCompressor(level=1).compress
        self._on_stage = on_stage
        self._stage = ""

    def __call__(self, notes: list[Note]) -> list[Outcome]:
        if any(note.withdrawn for note in notes):  # these have no text, and would only make the batch fail
            outcomes = iter(self([note for note in notes if not note.withdrawn]))
            return [Outcome(failure=Failure("reader", WITHDRAWN)) if n.withdrawn else next(outcomes) for n in notes]
        try:
            return self._process(notes) if notes else []
        except Exception as error:
            if len(notes) == 1:
                return [Outcome(failure=Failure(self._stage, cause_of(error)))]
        # Halving finds the note at fault while most others still share a batch.
        return self(notes[: len(notes) // 2]) + self(notes[len(notes) // 2 :])

    def _process(self, notes: list[Note]) -> list[Outcome]:
        self._enter("reader")
        documents = [note.open() for note in notes]
        self.pipeline.annotate(documents, self._enter)
        outcomes = [
            Outcome(findings=_count_findings(each), notices=each.notices, patient_id=each.patient_id, date=each.date)
            for each in documents
        ]
        for name, render in self._renderers.items():
            self._enter(f"{name} writer")
            for document, outcome in zip(documents, outcomes, strict=True):
                files, entry = render(document)
                outcome.rendered[name] = Rendered(dict(files), None if entry is None else self._compress(entry))
        return outcomes

    def _enter(self, stage: str) -> None:
        self._stage = stage
        self._on_stage(stage)


def cause_of(error: Exception) -> str:
    """Describes an error. Another library's message may quote the note, so only its type and place are told."""
    if isinstance(error, OcpipeError):
        return str(error)
    *callers, raiser = traceback.extract_tb(error.__traceback__)
    cause = f"{type(error).__name__} in {_place(raiser)}"
    # The first call that left this package is the annotator's own line, which its author needs.
    caller = next((call for call in callers if not call.filename.startswith(str(Path(__file__).parent))), None)
    return f"{cause}, called from {_place(caller)}" if caller else cause


def _place(call: traceback.FrameSummary) -> str:
    return f"{call.name} ({Path(call.filename).name}:{call.lineno})"


def _render_record(document: Document) -> Rendered:
    return Rendered(entry=orjson.dumps(to_record(document) | {"columns": document.columns}))


def _count_findings(document: Document) -> dict[str, int]:
    return {
        "frames": len(document.select(own.FRAME)),
        "events": len(document.select(own.EVENT)),
        "mentions": len(document.mentions()),
        "values": len(document.select(own.VALUE)),
        "labels": len(document.select(own.LABEL)),
    }
