"""Streams notes through an engine into a run's folder, going on where an earlier run stopped."""

import dataclasses
import json
import shlex
import sqlite3
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from itertools import chain
from pathlib import Path
from typing import TextIO

import orjson

from ocpipe.pipeline.annotator import Annotator
from ocpipe.pipeline.batch import RECORDS, WHOLE_FORMATS, Job, Outcome, cause_of, unpack
from ocpipe.pipeline.engines import Engine, count_if_few
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats import find_writer, format_names
from ocpipe.pipeline.formats.reader import ReadOptions
from ocpipe.pipeline.formats.writer import Entry
from ocpipe.pipeline.inputs import RUN_MARK, is_database, read_notes
from ocpipe.pipeline.note import Note
from ocpipe.pipeline.pipeline import BATCH_SIZE, batched
from ocpipe.pipeline.run.ledger import LEDGER_FILE, Account, Ledger
from ocpipe.pipeline.run.placement import Placement
from ocpipe.pipeline.run.report import ERRORS_FILE, REPORT_FILE, Report
from ocpipe.pipeline.run.settings import Settings, changes, describe
from ocpipe.typesystem.schema import FrameSchema

_COPY = "Skipped: an exact copy of an earlier note, with the same id"
_DONE = "Skipped: done by an earlier run"
_CHANGED = "Taken again: a note that has changed since an earlier run"
_ABSENT = "Still in the output, from an earlier run: a note that is not in this input. --overwrite removes it"
_SAME_ID = (
    "An earlier note has the same id. For a table, name the column of ids with --column note_id=NAME; "
    "if its rows are the lines of notes, sort it by id and line. "
    "For files, give as INPUT the one folder that holds them all."
)


class RunStopped(OcpipeError):
    """The run began, and the same command will go on with it."""


def run(
    job: Job,
    sources: Sequence[str | Path],
    folder: Path,
    engine: Engine,
    options: ReadOptions | None = None,
    *,
    overwrite: bool = False,
    batch_size: int = BATCH_SIZE,
    on_progress: Callable[[Report], object] = lambda _: None,
) -> Report:
    """Raises OcpipeError, with the output untouched, where the run cannot start."""
    options = options or ReadOptions()
    # Tables and pages cannot be read back whole, so for `ocpipe summarize` the books then keep the records.
    if set(job.formats).isdisjoint(WHOLE_FORMATS) or _concluding(job):
        job = dataclasses.replace(job, formats=(*job.formats, RECORDS))
    report = Report(job.descriptor.files[-1], list(map(str, sources)), describe(job, options), Counter())
    _check_folder(folder, sources, job, overwrite)
    count, batches = count_if_few(batched(read_notes(sources, options, report.notices), batch_size))
    with closing(engine):
        schema = engine.start(job, count)
        with closing(_open_ledger(folder)) as ledger:
            if not overwrite:
                _check_unchanged(folder, ledger.settings(), report.settings)
            try:
                this_run = _Run(job, folder, ledger, report, on_progress)
                this_run.carry_out(chain.from_iterable(batches), engine, schema, overwrite, batch_size)
            except OcpipeError as error:
                raise RunStopped(str(error)) from None
            except (OSError, sqlite3.Error) as error:
                advice = "If the disk is full, make room, and run the same command again to go on."
                raise RunStopped(f"{_unwritable(folder, error)} {advice}") from None
    return report


def _open_ledger(folder: Path) -> Ledger:
    try:
        (folder / RUN_MARK).mkdir(parents=True, exist_ok=True)
        return Ledger(folder / LEDGER_FILE)
    except (OSError, sqlite3.Error) as error:
        advice = "Check its permissions and free space, or choose another --output."
        raise OcpipeError(f"{_unwritable(folder, error)} {advice}") from None


def _unwritable(folder: Path, error: OSError | sqlite3.Error) -> str:
    return f"{folder} cannot be written: {error.strerror if isinstance(error, OSError) else error}."


def _check_folder(folder: Path, sources: Sequence[str | Path], job: Job, overwrite: bool) -> None:
    is_run = (folder / RUN_MARK).exists()
    # Overwriting may remove the files of any format.
    written = [(folder / name).resolve() for name in (format_names() if is_run else job.formats)]
    for source in (Path(source).resolve() for source in sources if not is_database(source)):
        if source == folder.resolve() or any(source.is_relative_to(target) for target in written):
            raise OcpipeError(f"The input {source} lies where the output would go. Choose another --output.")
    if not is_run and not overwrite:
        for target in (*written, folder / REPORT_FILE):
            if target.is_file() or (target.is_dir() and any(target.iterdir())):
                raise OcpipeError(f"{target} is there, but from no known run. Give another --output, or --overwrite.")


def _check_unchanged(folder: Path, before: Settings | None, now: Settings) -> None:
    if before and (changed := list(changes(before, now))):
        listed = "".join(f"\n  - {change}" for change in changed)
        advice = "Choose another --output, or give --overwrite to start again."
        added = [name for name in now["formats"] if name not in before["formats"]]
        if len(changed) == 1 and added and "xmi" in before["formats"]:
            formats = " ".join(f"--to {name}" for name in added)
            advice += (
                f"\nOr convert what is there, without annotating again: ocpipe process "
                f"{shlex.quote(str(folder / 'xmi'))} --descriptor convert.yaml {formats} --output NEW_FOLDER"
            )
        raise OcpipeError(f"{folder} holds a run with other settings:{listed}\n{advice}")


class _Run:
    def __init__(
        self, job: Job, folder: Path, ledger: Ledger, report: Report, on_progress: Callable[[Report], object]
    ) -> None:
        self.job = job
        self.folder = folder
        self.ledger = ledger
        self.report = report
        self.on_progress = on_progress
        self.placement = Placement(folder, ledger, report.notices)
        self.under_way: deque[tuple[Note, Account]] = deque()

    def carry_out(
        self, notes: Iterable[Note], engine: Engine, schema: FrameSchema, overwrite: bool, batch_size: int
    ) -> None:
        self._write_report()
        try:
            # Without settings, the folder is new, or an overwriting run was stopped while it cleared it.
            if overwrite or not self.ledger.settings():
                self._clear()
            self.ledger.begin(self.report.settings)
            with (self.folder / ERRORS_FILE).open("w", encoding="utf-8") as errors:
                for outcomes in engine.run(batched(self._to_do(notes), batch_size)):
                    self._store([(*self.under_way.popleft(), outcome) for outcome in outcomes], errors)
            if absent := self.ledger.count_absent():
                self.report.notices[_ABSENT] = absent
            self._finish(schema)
        except BaseException:
            self.report.status = "stopped"
            with suppress(OSError):
                self._write_report()
            raise
        self.report.status = "finished"
        self._write_report()

    def _clear(self) -> None:
        self.ledger.forget_notes()
        owners = self.ledger.owners()
        for start in range(0, len(owners), 1000):
            self.placement.replace({owner: {} for owner in owners[start : start + 1000]})

    def _to_do(self, notes: Iterable[Note]) -> Iterator[Note]:
        for note in notes:
            account = self.ledger.admit(note.note_id, note.fingerprint())
            if reason := self._reason_to_skip(note, account):
                self.report.skipped += 1
                self.report.notices[reason] += 1
                self.on_progress(self.report)
                continue
            if account.repeated:
                note = Note(note.note_id, origin=note.origin, problem=note.problem or _SAME_ID)
            elif account.done and not account.unchanged and note.problem is None:
                self.report.notices[_CHANGED] += 1
            self.under_way.append((note, account))
            yield note

    def _reason_to_skip(self, note: Note, account: Account) -> str | None:
        if note.problem is not None or not account.unchanged:
            return None
        if account.repeated:
            return _COPY
        return _DONE if account.done and self.placement.is_whole(account.id) else None

    def _store(self, results: list[tuple[Note, Account, Outcome]], errors: TextIO) -> None:
        own = [(account, outcome) for _, account, outcome in results if not account.repeated]
        self.placement.replace({account.id: _files(account.stem, outcome) for account, outcome in own})
        for account, outcome in own:
            entries = {name: entry for name, (_, entry) in outcome.rendered.items() if entry is not None}
            self.ledger.settle(account.id, entries, done=outcome.failure is None)
        self.ledger.commit()
        for note, _, outcome in results:
            if outcome.failure:
                self.report.failed += 1
                self.report.first_failure = self.report.first_failure or outcome.failure.of_note(note.note_id)
                line = {"note_id": note.note_id, **outcome.failure._asdict(), "origin": note.origin}
                print(json.dumps(line), file=errors, flush=True)
            else:
                self.report.written += 1
                self.report.findings.update(outcome.findings)
                self.report.notices.update(set(outcome.notices))
        self.on_progress(self.report)

    def _finish(self, schema: FrameSchema) -> None:
        with self.placement.shared_files() as staging:
            try:
                for name in self.report.settings["formats"]:
                    (staging / name).mkdir()
                    find_writer(name)(schema).finish(_Entries(self.ledger, name), staging / name)
                for annotator in _concluding(self.job):
                    annotator.prepare()
                    records = (orjson.loads(entry.content) for entry in _Entries(self.ledger, RECORDS))
                    annotator.conclude(records, staging)
            except (OSError, sqlite3.Error):
                raise
            except Exception as error:
                raise OcpipeError(f"The notes are done, but the run could not end: {cause_of(error)}") from None

    def _write_report(self) -> None:
        self.placement.write(REPORT_FILE, self.report.to_json())


def _concluding(job: Job) -> list[Annotator]:
    return [annotator for step in job.descriptor.steps if (annotator := step.build()).concludes()]


def _files(stem: str, outcome: Outcome) -> dict[str, bytes]:
    return {
        f"{name}/{stem}{extension}": content
        for name, rendered in outcome.rendered.items()
        for extension, content in rendered.files.items()
    }


@dataclasses.dataclass
class _Entries:
    """A format's entries, which a writer may go through more than once."""

    ledger: Ledger
    format_name: str

    def __iter__(self) -> Iterator[Entry]:
        return (Entry(stem, unpack(content)) for stem, content in self.ledger.entries(self.format_name))
