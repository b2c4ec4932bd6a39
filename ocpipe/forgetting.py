"""Takes patients out of a run and its summaries, and looks for them in the files that ocpipe did not write."""

import hashlib
import json
import mmap
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from ocpipe.patients.folder import MANIFEST, check_nothing_is_lost, remove_summary
from ocpipe.patients.summary import summarize_again
from ocpipe.patients.verdicts.memory import forget_verdicts
from ocpipe.patients.verdicts.status import STATUS_FILE
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.tables.row_removal import remove_rows
from ocpipe.pipeline.inputs import RUN_MARK
from ocpipe.pipeline.run.forgetting import Removal, Selection, forget, naming
from ocpipe.pipeline.run.ledger import read_ledger
from ocpipe.pipeline.run.summaries import summary_folders
from ocpipe.validation.folder import FILES, VALIDATION, is_report
from ocpipe.validation.worklist import forget_in_worklists


@dataclass
class Result:
    """`removed` gives the reason for each summary that could not be made again.

    `remaining` are files or summaries that still name a patient, and that only their owner can deal with.
    """

    removal: Removal
    rewritten: list[Path] = field(default_factory=list)
    removed: dict[Path, str] = field(default_factory=dict)
    remaining: list[str] = field(default_factory=list)


def forget_everywhere(run: Path, selection: Selection, workers: int = 1) -> Result:
    """A summary is made again from the remaining records, so that this holds for any file that it may have."""
    before = {path: path.stat().st_mtime_ns for path in _files_outside_the_ledger(run)}
    result = Result(forget(run, selection))
    for folder in summary_folders(run):
        _forget_review(folder, selection.patients)
        tables = (folder / "patients.csv", folder / STATUS_FILE)
        if folder == run.resolve() or any(_mentions(table, naming(result.removal.patients)) for table in tables):
            try:
                _renew_summary(run, folder, selection.patients, workers, result)
            except OcpipeError as error:
                result.remaining.append(str(error))
    named = naming(selection.patients)
    for path, changed in before.items():
        is_untouched = path.exists() and path.stat().st_mtime_ns == changed
        if is_untouched and (named.search(path.relative_to(run).as_posix()) or _mentions(path, named)):
            result.remaining.append(f"{path} holds the patient's id, and ocpipe did not write it.")
    return result


def _forget_review(folder: Path, patients: Collection[str]) -> None:
    """A validation goes as a whole, since its scores may count the patients."""
    forget_verdicts(folder, patients)
    forget_in_worklists(folder, patients)
    validation = folder / VALIDATION
    if patients and is_report(validation):
        for name in FILES:
            (validation / name).unlink(missing_ok=True)


def _renew_summary(run: Path, folder: Path, patients: Collection[str], workers: int, result: Result) -> None:
    if not (folder / MANIFEST).exists():
        remove_summary(folder)  # a summary that was killed may have left its draft
        return
    with _edited_tables_aside(folder, patients):
        check_nothing_is_lost(folder)
        try:
            summarize_again(run, folder, workers)
            result.rewritten.append(folder)
        except BaseException as error:
            remove_summary(folder)
            if not isinstance(error, OcpipeError):
                raise
            result.removed[folder] = str(error)


@contextmanager
def _edited_tables_aside(folder: Path, patients: Collection[str]) -> Iterator[None]:
    """A table that a user has corrected keeps its corrections, and loses only the patients' rows."""
    try:
        written = dict(json.loads((folder / MANIFEST).read_bytes())["sha256"])
    except (ValueError, KeyError, TypeError):
        raise OcpipeError(f"{folder / MANIFEST} is damaged, so the summary there must be removed by hand.") from None
    tables = (folder / name for name in written if name.endswith(".csv") and (folder / name).is_file())
    edited = [table for table in tables if _sha256(table) != written[table.relative_to(folder).as_posix()]]
    aside = {table: table.replace(table.with_suffix(".edited.csv")) for table in edited if remove_rows(table, patients)}
    try:
        yield
    finally:
        for table, moved in aside.items():
            moved.replace(table)


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _files_outside_the_ledger(run: Path) -> list[Path]:
    if not (run / RUN_MARK).is_dir():
        return []
    known: set[str] = set()
    with suppress(OcpipeError), read_ledger(run) as ledger:  # `forget` then names the fault
        known = {path for (path,) in ledger.run("SELECT path FROM files")}
    paths = ((path, path.relative_to(run).as_posix()) for path in run.rglob("*"))
    return [path for path, name in paths if name not in known and not name.startswith(RUN_MARK) and path.is_file()]


def _mentions(path: Path, pattern: re.Pattern[str]) -> bool:
    if not path.is_file() or not path.stat().st_size:
        return False
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return re.search(pattern.pattern.encode(), content) is not None
