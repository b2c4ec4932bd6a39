"""Records for work across notes: from a finished run, or straight from the workers."""

import json
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

import orjson

from ocpipe.pipeline.batch import RECORDS, WHOLE_FORMATS, BatchProcessor, Job, Outcome, unpack
from ocpipe.pipeline.descriptor import Descriptor
from ocpipe.pipeline.engines.local import LocalEngine
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.inputs import read_notes
from ocpipe.pipeline.note import Note
from ocpipe.pipeline.pipeline import batched
from ocpipe.pipeline.record import FORMAT_VERSION, Record, to_record
from ocpipe.pipeline.run.ledger import LEDGER_FILE, Ledger
from ocpipe.pipeline.run.report import ERRORS_FILE, REPORT_FILE
from ocpipe.pipeline.version import check_format_version


def annotate(descriptor: Descriptor, notes: Iterable[Note], workers: int = 1) -> Iterator[Record]:
    """Each note's record with its `columns`, in order. A note that fails raises OcpipeError."""
    job = Job(descriptor, (RECORDS,))
    under_way: deque[Note] = deque()

    def batches() -> Iterator[list[Note]]:
        for batch in batched(notes):
            under_way.extend(batch)
            yield batch

    def records(outcomes_by_batch: Iterable[list[Outcome]]) -> Iterator[Record]:
        for outcomes in outcomes_by_batch:
            for outcome in outcomes:
                note = under_way.popleft()
                if outcome.failure:
                    raise OcpipeError(f"Note {note.note_id} failed in {': '.join(outcome.failure)}")
                yield orjson.loads(unpack(outcome.rendered[RECORDS].entry or b""))

    if workers == 1:
        yield from records(map(BatchProcessor(job), batches()))
        return
    with closing(LocalEngine(workers)) as engine:
        engine.start(job, workers)
        yield from records(engine.run(batches()))


def read_run(folder: Path) -> Iterator[Record]:
    """The records of a finished run, whatever its formats, or of a folder of `jsonl`, `xmi` or `ctakes` output."""
    if not folder.is_dir():
        raise OcpipeError(f"There is no folder {folder}.")
    _check_finished(folder if (folder / REPORT_FILE).exists() else folder.parent)
    places = [folder / name for name in WHOLE_FORMATS if (folder / name).is_dir()]
    if not places and (folder / LEDGER_FILE).exists() and next(_kept_records(folder), None):
        return _kept_records(folder)
    for place in places or [folder]:
        if files := sorted(path for path in place.glob("*.jsonl") if path.name != ERRORS_FILE):
            return (record for path in files for record in _read_records(path))
        if next(place.rglob("*.xmi"), None):
            return (to_record(note.open()) for note in read_notes([place]))
    raise OcpipeError(f"{folder} holds no jsonl or xmi output. Run ocpipe process with --to jsonl or --to xmi.")


def _kept_records(folder: Path) -> Iterator[Record]:
    with closing(Ledger(folder / LEDGER_FILE)) as ledger:
        for _, entry in ledger.entries(RECORDS):
            yield orjson.loads(unpack(entry))


def _check_finished(folder: Path) -> None:
    try:
        status = json.loads((folder / REPORT_FILE).read_bytes())["status"]
    except (OSError, ValueError, KeyError):
        return  # output may be copied without its report
    if status != "finished":
        raise OcpipeError(f"The run in {folder} has not finished. Run its command again to go on with it.")


def _read_records(path: Path) -> Iterator[Record]:
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            if line.isspace():
                continue
            try:
                record = orjson.loads(line)
                version = record["format_version"]
            except (ValueError, KeyError, TypeError):
                raise OcpipeError(f"{path}:{number} is not a record that ocpipe wrote.") from None
            check_format_version(version, FORMAT_VERSION, path)
            yield record
