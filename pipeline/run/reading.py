"""Reads the records of a finished run back, for work across notes."""

import json
import shlex
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import orjson

from ocpipe.pipeline.batch import RECORDS, WHOLE_FORMATS, pack, unpack
from ocpipe.pipeline.descriptor import Descriptor
from ocpipe.pipeline.engines.records import annotate
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.inputs import read_notes
from ocpipe.pipeline.record import FORMAT_VERSION, Record, to_record
from ocpipe.pipeline.run.ledger import LEDGER_FILE, SHARED, LedgerReader, read_ledger
from ocpipe.pipeline.run.placement import digest_of, edited_file
from ocpipe.pipeline.run.report import ERRORS_FILE, REPORT_FILE
from ocpipe.pipeline.version import check_format_version

_NO_ANNOTATOR = Descriptor(files=(), steps=())
_JSONL_FILE = "jsonl/notes.jsonl"
# CROSS JOIN makes SQLite walk the notes in order, in place of sorting all the entries.
_RECORDS = """
SELECT id, note_id, patient_id, stem, entries.content FROM notes CROSS JOIN entries ON note = id
WHERE format = ? AND done ORDER BY position
"""


class PackedRecord(NamedTuple):
    """`content` is the record as compressed JSON, which `batch.unpack` opens."""

    note_id: str
    patient_id: str | None
    content: bytes


def record_format(formats: Collection[str]) -> str:
    """Returns the format under which the ledger of a run with these formats keeps each note's record."""
    return "jsonl" if "jsonl" in formats else RECORDS


def read_run(folder: str | Path, workers: int = 1) -> Iterator[Record]:
    """Yields the records of a finished run in any formats, or of a folder of `jsonl`, `xmi` or `ctakes` output."""
    records = (orjson.loads(unpack(packed.content)) for packed in read_packed(Path(folder), workers))
    return ({field: value for field, value in record.items() if field != "columns"} for record in records)


def read_packed(folder: Path, workers: int = 1) -> Iterator[PackedRecord]:
    """Yields the records as the ledger has them. Files that were changed since, or have no ledger, are read instead.

    XMI, which is the slowest to read, is then shared among the `workers`.
    """
    if not folder.exists():
        raise OcpipeError(f"There is no folder {folder}.")
    formats = _finished_formats(folder)
    if formats is None and folder.name in WHOLE_FORMATS:
        _finished_formats(folder.parent)
    if formats and (folder / LEDGER_FILE).exists():
        with read_ledger(folder) as ledger:
            _refuse_unread_corrections(ledger, folder, formats)
            is_old = ledger.version == 1
            if not is_old and not _has_edited_jsonl(ledger, folder):
                return _ledger_records(folder, formats)
        if is_old and set(formats).isdisjoint(WHOLE_FORMATS):
            return _packed(_old_ledger_records(folder))
    return _packed(_file_records(folder, formats, workers))


def missing_notes(folder: Path) -> Counter[str | None]:
    """Counts each patient's notes that have failed, or have lost their file since. None is an unknown patient."""
    if folder.name in WHOLE_FORMATS and (folder.parent / LEDGER_FILE).exists():
        folder = folder.parent
    errors = (folder / ERRORS_FILE).read_bytes().splitlines() if (folder / ERRORS_FILE).is_file() else []
    try:
        missing = Counter(json.loads(line).get("patient_id") for line in errors if line.strip())
    except (ValueError, AttributeError):
        raise OcpipeError(f"{folder / ERRORS_FILE} is damaged. Run the last ocpipe process command again.") from None
    if (name := _xmi_format(_finished_formats(folder) or ())) and (folder / LEDGER_FILE).exists():
        with read_ledger(folder) as ledger:
            notes = ledger.run(f"SELECT stem, {'NULL' if ledger.version == 1 else 'patient_id'} FROM notes WHERE done")
            missing.update(patient for stem, patient in notes if not (folder / name / f"{stem}.xmi").exists())
    return missing


def xmi_record(path: Path) -> Record:
    return next(_xmi_records(path))


def _finished_formats(folder: Path) -> list[str] | None:
    """Returns the run's formats, or None for output that was copied without its report. Refuses an unfinished run."""
    try:
        report = json.loads((folder / REPORT_FILE).read_bytes())
        if report["status"] != "finished":
            raise OcpipeError(f"The run in {folder} has not finished. Run its command again to go on with it.")
        return list(report["settings"]["formats"])
    except (OSError, ValueError, KeyError, TypeError):
        return None


def _xmi_format(formats: Collection[str]) -> str | None:
    """Returns the format whose files are the run's records, where those are XMI."""
    whole = next((name for name in WHOLE_FORMATS if name in formats), None)
    return None if whole == "jsonl" else whole


def _refuse_unread_corrections(ledger: LedgerReader, folder: Path, formats: list[str]) -> None:
    if path := edited_file(ledger, folder, formats):
        corrected = shlex.quote(str(folder / Path(path).parts[0]))
        raise OcpipeError(
            f"{folder / path} was corrected after the run, which therefore lacks the corrections. Read them in with: "
            f"ocpipe process {corrected} --output NEW_FOLDER, and give that folder here."
        )


def _has_edited_jsonl(ledger: LedgerReader, folder: Path) -> bool:
    written = {digest for path, digest in ledger.files(SHARED) if path == _JSONL_FILE}
    return bool(written) and (folder / _JSONL_FILE).exists() and digest_of(folder / _JSONL_FILE) not in written


def _ledger_records(folder: Path, formats: list[str]) -> Iterator[PackedRecord]:
    name = _xmi_format(formats)
    with read_ledger(folder) as ledger:
        for number, note_id, patient_id, stem, content in ledger.run(_RECORDS, record_format(formats)):
            path = f"{name}/{stem}.xmi"
            try:
                is_as_written = name is None or (path, digest_of((folder / path).read_bytes())) in ledger.files(number)
            except FileNotFoundError:
                continue  # `missing_notes` counts it
            if is_as_written:
                yield PackedRecord(note_id, patient_id, content)
            else:
                yield from _packed([xmi_record(folder / path) | {"note_id": note_id}])


def _old_ledger_records(folder: Path) -> Iterator[Record]:
    with read_ledger(folder) as ledger:
        yield from (orjson.loads(unpack(entry)) for _, entry in ledger.entries(RECORDS))


def _packed(records: Iterable[Record]) -> Iterator[PackedRecord]:
    return (PackedRecord(each["note_id"], each["patient_id"], pack(orjson.dumps(each))) for each in records)


def _file_records(folder: Path, formats: list[str] | None, workers: int) -> Iterator[Record]:
    # A folder of another format is left over from before, or is the user's.
    places = [folder / name for name in WHOLE_FORMATS if name in (formats or WHOLE_FORMATS)]
    for place in [*places, folder] if formats is None else places:
        if files := sorted(path for path in place.glob("*.jsonl") if path.name != ERRORS_FILE):
            return (record for path in files for record in _jsonl_records(path))
        if next(place.rglob("*.xmi"), None):
            return _xmi_records(place) if workers == 1 else annotate(_NO_ANNOTATOR, read_notes([place]), workers)
    raise OcpipeError(
        f"{folder} is not the output of a run, or has lost its jsonl and xmi. "
        "Run ocpipe process on the notes first, and give its --output folder."
    )


def _jsonl_records(path: Path) -> Iterator[Record]:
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


def _xmi_records(source: Path) -> Iterator[Record]:
    for note in read_notes([source]):
        try:
            yield to_record(note.open())
        except OcpipeError as error:
            raise OcpipeError(note.problem or f"{note.origin}: {error}") from None
