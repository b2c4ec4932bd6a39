"""Streams notes through an engine into a run's folder, going on where an earlier run stopped."""

import dataclasses
import json
import sqlite3
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

import orjson

from ocpipe.pipeline.batch import RECORDS, WHOLE_FORMATS, Job, Outcome, cause_of, unpack
from ocpipe.pipeline.engines import Engine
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

_BATCHES_TO_COUNT = 32  # a small input then starts no more workers than it has batches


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
    if set(job.formats).isdisjoint(WHOLE_FORMATS) or any(step.build().concludes() for step in job.descriptor.steps):
        job = dataclasses.replace(job, formats=(*job.formats, RECORDS))
    report = Report(job.descriptor.files[-1], list(map(str, sources)), describe(job, options), Counter())
    _check_folder(folder, sources, job, overwrite)
    batches = batched(read_notes(sources, options, report.notices), batch_size)
    first = list(islice(batches, _BATCHES_TO_COUNT))
    with closing(engine):
        schema = engine.start(job, len(first) if len(first) < _BATCHES_TO_COUNT else 1_000_000)
        notes = chain.from_iterable(chain(first, batches))
        del first
        (folder / RUN_MARK).mkdir(parents=True, exist_ok=True)
        try:
            with closing(Ledger(folder / LEDGER_FILE)) as ledger:
                if not overwrite:
                    _check_unchanged(folder, ledger.settings(), report.settings)
                _Run(job, folder, ledger, report, on_progress).carry_out(notes, engine, schema, overwrite, batch_size)
        except (OSError, sqlite3.Error) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            advice = "If the disk is full, make room, and run the same command again to go on."
            raise RunStopped(f"{folder} cannot be written: {cause}. {advice}") from None
    return report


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
            if note.problem is None and account.repeated and not account.unchanged:
                problem = "An earlier note has the same id. Give each note its own, or name the id with --column."
                note = Note(note.note_id, origin=note.origin, problem=problem)
            if note.problem is None and account.repeated:
                self.report.notices["Skipped: an exact copy of an earlier note, with the same id"] += 1
            elif note.problem or not (account.unchanged and account.done and self.placement.is_whole(account.id)):
                self.under_way.append((note, account))
                yield note
                continue
            self.report.skipped += 1
            self.on_progress(self.report)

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
                self.report.first_failure = self.report.first_failure or ": ".join((note.note_id, *outcome.failure))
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
                for annotator in (step.build() for step in self.job.descriptor.steps):
                    if annotator.concludes():
                        annotator.prepare()
                        annotator.conclude((orjson.loads(e.content) for e in _Entries(self.ledger, RECORDS)), staging)
            except (OSError, sqlite3.Error):
                raise
            except Exception as error:
                raise RunStopped(f"The notes are done, but the run could not end: {cause_of(error)}") from None

    def _write_report(self) -> None:
        self.placement.write(REPORT_FILE, self.report.to_json())


def _files(stem: str, outcome: Outcome) -> dict[str, bytes]:
    return {
        f"{name}/{stem}{extension}": content
        for name, rendered in outcome.rendered.items()
        for extension, content in rendered.files.items()
    }


@dataclasses.dataclass
class _Entries:
    ledger: Ledger
    format_name: str

    def __iter__(self) -> Iterator[Entry]:
        return (Entry(stem, unpack(content)) for stem, content in self.ledger.entries(self.format_name))
