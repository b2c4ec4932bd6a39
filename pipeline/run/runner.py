"""Streams notes through an engine into a run's folder, going on where an earlier run stopped."""

import dataclasses
import shlex
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, suppress
from itertools import chain, islice
from pathlib import Path

import orjson

from ocpipe.pipeline.annotator import Annotator
from ocpipe.pipeline.batch import RECORDS, Job, cause_of
from ocpipe.pipeline.engines import Engine, count_if_few
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.reader import ReadOptions
from ocpipe.pipeline.inputs import read_all_versions
from ocpipe.pipeline.note import Note
from ocpipe.pipeline.pipeline import BATCH_SIZE, batched
from ocpipe.pipeline.run.folder import check_folder, open_ledger, unwritable
from ocpipe.pipeline.run.forgotten import Forgotten
from ocpipe.pipeline.run.intake import Intake, refuse_lost_identity
from ocpipe.pipeline.run.ledger import DamagedLedger, Ledger, is_damage
from ocpipe.pipeline.run.placement import Placement
from ocpipe.pipeline.run.reading import record_format
from ocpipe.pipeline.run.report import ERRORS_FILE, REPORT_FILE, Report, was_cut_off
from ocpipe.pipeline.run.settings import Settings, changes, describe, without_release_changes
from ocpipe.pipeline.run.shared_files import Entries, write_shared_files
from ocpipe.pipeline.run.upgrade import upgrade
from ocpipe.typesystem.schema import FrameSchema

_ABSENT = "Still in the output, from an earlier run: a note that is not in this input. --overwrite removes it"
_OUTDATED = "Still as an earlier release annotated it: a note that has not been in the input since"
_TWO_SPELLINGS = "Kept apart: patients whose ids differ only in leading zeros or letter case, such as 0042 and 42"
_LOOK_ALIKES = """
SELECT coalesce(sum(spellings), 0) FROM (
    SELECT count(DISTINCT patient_id) AS spellings FROM notes WHERE done GROUP BY ltrim(lower(patient_id), '0')
) WHERE spellings > 1
"""
_LEADING_BATCHES = 16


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
    may_replace: bool = False,
    batch_size: int = BATCH_SIZE,
    on_overwrite: Callable[[], object] = lambda: None,
    on_progress: Callable[[Report], object] = lambda _: None,
) -> Report:
    """Annotates the notes into the folder. Raises OcpipeError, with the output untouched, if it cannot start.

    `on_overwrite` removes what else was made from the notes that `overwrite` is about to remove.
    """
    options = options or ReadOptions()
    if record_format(job.formats) == RECORDS or _concluding(job):
        job = dataclasses.replace(job, formats=(*job.formats, RECORDS))
    report = Report(job.descriptor.files[-1], list(map(str, sources)), describe(job, options), Counter())
    check_folder(folder, sources, job.formats, overwrite)
    count, batches = count_if_few(batched(read_all_versions(sources, options, report.notices), batch_size))
    leading = list(chain.from_iterable(islice(batches, _LEADING_BATCHES)))
    with closing(engine):
        schema = engine.start(job, count)
        with closing(open_ledger(folder, overwrite)) as ledger:
            forgotten, report.follows_a_crash = Forgotten(folder), was_cut_off(folder)
            try:
                if overwrite:
                    on_overwrite()
                else:
                    _prepare_to_resume(ledger, folder, report.settings, [] if may_replace else leading)
                this_run = _Run(job, folder, ledger, report, schema)
            except sqlite3.Error as error:
                raise DamagedLedger(folder) if is_damage(error) else error from None
            notes = chain(leading, chain.from_iterable(batches))
            try:
                this_run.begin(overwrite)
                intake = Intake(ledger, this_run.placement, forgotten, report, may_replace, on_progress)
                if options.metadata:
                    intake.failures.mark_read(str(options.metadata.resolve()))
                this_run.process(intake, notes, engine, batch_size)
            except BaseException as error:
                raise this_run.stop(error) from None
    return report


def _prepare_to_resume(ledger: Ledger, folder: Path, now: Settings, leading: list[Note]) -> None:
    if not (before := ledger.settings()):
        return
    if changed := list(changes(without_release_changes(before, now), now)):
        raise _other_settings(folder, before, now, changed)
    upgrade(ledger, folder)
    refuse_lost_identity(ledger, leading)
    if any(changes(before, now)):
        ledger.run("UPDATE notes SET fingerprint = x'' WHERE done")


def _other_settings(folder: Path, before: Settings, now: Settings, changed: list[str]) -> OcpipeError:
    listed = "".join(f"\n  - {change}" for change in changed)
    advice = "Choose another --output, or give --overwrite to start again."
    added = [name for name in now["formats"] if name not in before["formats"]]
    if len(changed) == 1 and added and "xmi" in before["formats"]:
        formats = " ".join(f"--to {name}" for name in added)
        advice += (
            f"\nOr convert what is there, without annotating again: ocpipe process "
            f"{shlex.quote(str(folder / 'xmi'))} --descriptor convert.yaml {formats} --output NEW_FOLDER"
        )
    return OcpipeError(f"{folder} holds a run with other settings:{listed}\n{advice}")


class _Run:
    def __init__(self, job: Job, folder: Path, ledger: Ledger, report: Report, schema: FrameSchema) -> None:
        self.job = job
        self.folder = folder
        self.ledger = ledger
        self.report = report
        self.schema = schema
        self.placement = Placement(folder, ledger, report.notices)

    def begin(self, overwrite: bool) -> None:
        # Without settings, the folder is new, or an overwriting run was stopped while it cleared it.
        is_fresh = overwrite or not self.ledger.settings()
        if self.ledger.version == 0:  # a report beside an empty ledger would mean that the ledger was cut short
            self.ledger.commit()
        self._write_report()
        if is_fresh:
            self.ledger.clear()
            owners = self.ledger.owners()
            for start in range(0, len(owners), 1000):
                self.placement.replace({owner: {} for owner in owners[start : start + 1000]})
            self.placement.write(ERRORS_FILE, b"")
            self.ledger.erase_free_space()
        self.ledger.set_settings(self.report.settings, self.schema.to_data())

    def process(self, intake: Intake, notes: Iterable[Note], engine: Engine, batch_size: int) -> None:
        try:
            for outcomes in engine.run(batched(intake.admit(notes), batch_size)):
                intake.store(outcomes)
            intake.failures.finish()
            self.ledger.drop_unused_links()
            self.ledger.commit()
        except BaseException:
            with suppress(OSError, sqlite3.Error):
                self.placement.write(ERRORS_FILE, intake.failures.to_jsonl())
            raise
        self.placement.write(ERRORS_FILE, intake.failures.to_jsonl())
        self.report.failed_earlier = intake.failures.count_earlier()
        self._count_what_stays()
        self._finish()
        self.report.status = "finished"
        self._write_report()

    def stop(self, error: BaseException) -> BaseException:
        """Marks the run as stopped, and returns the error to show."""
        self.report.status = "stopped"
        with suppress(OSError):
            self._write_report()
        if is_damage(error):
            return DamagedLedger(self.folder)
        if isinstance(error, OSError | sqlite3.Error):
            advice = "If the disk is full, make room, and run the same command again to go on."
            return RunStopped(f"{unwritable(self.folder, error)} {advice}")
        return RunStopped(str(error)) if isinstance(error, OcpipeError) else error

    def _count_what_stays(self) -> None:
        counts = {
            _ABSENT: self.ledger.count("done AND position <= ?", self.ledger.start),
            _OUTDATED: self.ledger.count("done AND fingerprint = x''"),
            _TWO_SPELLINGS: self.ledger.run(_LOOK_ALIKES).fetchone()[0],
        }
        self.report.notices.update({notice: count for notice, count in counts.items() if count})

    def _finish(self) -> None:
        with self.placement.shared_files() as staging:
            try:
                formats = self.report.settings["formats"]
                write_shared_files(self.ledger, formats, self.schema, staging)
                for annotator in _concluding(self.job):
                    annotator.prepare()
                    records = (orjson.loads(entry.content) for entry in Entries(self.ledger, RECORDS))
                    annotator.conclude(records, staging)
            except (OSError, sqlite3.Error):
                raise
            except Exception as error:
                raise OcpipeError(f"The notes are done, but the run could not end: {cause_of(error)}") from None

    def _write_report(self) -> None:
        self.placement.write(REPORT_FILE, self.report.to_json())


def _concluding(job: Job) -> list[Annotator]:
    return [annotator for step in job.descriptor.steps if (annotator := step.build()).concludes()]
