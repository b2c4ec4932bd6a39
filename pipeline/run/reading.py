"""Reads the records of a finished run back, for work across notes."""

import json
import shlex
from collections.abc import Iterator
from pathlib import Path

import orjson

from ocpipe.pipeline.batch import RECORDS, WHOLE_FORMATS, unpack
from ocpipe.pipeline.descriptor import Descriptor
from ocpipe.pipeline.engines.records import annotate
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.inputs import read_notes
from ocpipe.pipeline.record import FORMAT_VERSION, Record, to_record
from ocpipe.pipeline.run.ledger import LEDGER_FILE, read_entries
from ocpipe.pipeline.run.placement import edited_file
from ocpipe.pipeline.run.report import ERRORS_FILE, REPORT_FILE
from ocpipe.pipeline.version import check_format_version

_NO_ANNOTATOR = Descriptor(files=(), steps=())


def read_run(folder: str | Path, workers: int = 1) -> Iterator[Record]:
    """The records of a finished run, whatever its formats, or of a folder of `jsonl`, `xmi` or `ctakes` output.

    XMI, which is the slowest to read, is shared among the `workers`.
    """
    folder = Path(folder)
    if not folder.exists():
        raise OcpipeError(f"There is no folder {folder}.")
    formats = _finished_formats(folder)
    if formats is None and folder.name in WHOLE_FORMATS:
        _finished_formats(folder.parent)
    if formats and (folder / LEDGER_FILE).exists():
        _refuse_unread_corrections(folder, formats)
        if set(formats).isdisjoint(WHOLE_FORMATS):
            return (orjson.loads(unpack(entry)) for _, entry in read_entries(folder, RECORDS))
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


def _finished_formats(folder: Path) -> list[str] | None:
    """The formats of the run, or None for output that was copied without its report. Refuses an unfinished run."""
    try:
        report = json.loads((folder / REPORT_FILE).read_bytes())
        if report["status"] != "finished":
            raise OcpipeError(f"The run in {folder} has not finished. Run its command again to go on with it.")
        return list(report["settings"]["formats"])
    except (OSError, ValueError, KeyError, TypeError):
        return None


def _refuse_unread_corrections(folder: Path, formats: list[str]) -> None:
    if path := edited_file(folder, formats):
        corrected = shlex.quote(str(folder / Path(path).parts[0]))
        raise OcpipeError(
            f"{folder / path} was corrected after the run, which therefore lacks the corrections. Read them in with: "
            f"ocpipe process {corrected} --output NEW_FOLDER, and give that folder here."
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


def _xmi_records(folder: Path) -> Iterator[Record]:
    for note in read_notes([folder]):
        try:
            yield to_record(note.open())
        except OcpipeError as error:
            raise OcpipeError(note.problem or f"{note.origin}: {error}") from None
