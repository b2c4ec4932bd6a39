"""Takes patients, notes or failures out of a run's files and ledger, without annotating anything again."""

import json
import re
import shutil
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.brat.side_file import EXTENSION, SideFile
from ocpipe.pipeline.formats.tables.row_removal import remove_rows
from ocpipe.pipeline.run.failures import Failures, KnownFailure
from ocpipe.pipeline.run.folder import open_ledger
from ocpipe.pipeline.run.forgotten import FORGOTTEN_FILE, Forgotten, loose_id
from ocpipe.pipeline.run.ledger import LEDGER_FILE, SHARED, Ledger, StoredNote
from ocpipe.pipeline.run.placement import Placement
from ocpipe.pipeline.run.report import ERRORS_FILE, REPORT_FILE
from ocpipe.pipeline.run.shared_files import write_shared_files
from ocpipe.pipeline.run.upgrade import upgrade
from ocpipe.typesystem.schema import FrameSchema


@dataclass(frozen=True)
class Selection:
    """The ids of what is to go. Only patients are kept out of later runs."""

    patients: Collection[str] = ()
    notes: Collection[str] = ()
    failures: Collection[str] = ()


@dataclass
class Removal:
    """The counts of what was removed, and the `patients` whom that concerns.

    `look_alikes` are the remaining patients whose ids differ from a forgotten one only in spelling.
    """

    notes: int = 0
    failures: int = 0
    look_alikes: list[str] = field(default_factory=list)
    patients: set[str] = field(default_factory=set)


def forget(folder: Path, selection: Selection) -> Removal:
    """Removes the selection, and is safe to repeat. An unknown id raises OcpipeError, with nothing changed."""
    with closing(_open(folder)) as ledger:
        upgrade(ledger, folder)
        return _Forgetting(folder, ledger, selection).remove()


def readmit(folder: Path, patients: Iterable[str]) -> None:
    """Lets later runs take the notes of forgotten patients again."""
    with closing(_open(folder)) as ledger:
        forgotten = Forgotten(folder)
        for patient_id in patients:
            if patient_id not in forgotten:
                raise OcpipeError(f"{folder} has not forgotten a patient '{patient_id}'.")
            forgotten.remove(patient_id)
        Placement(folder, ledger, Counter()).write(FORGOTTEN_FILE, forgotten.to_json())


def naming(ids: Iterable[str]) -> re.Pattern[str]:
    """Returns a pattern that finds any of the ids, unless it is part of a longer word or number."""
    return re.compile(f"(?<![^\\W_])(?:{'|'.join(map(re.escape, ids)) or '(?!)'})(?![^\\W_])")


def _open(folder: Path) -> Ledger:
    if not (folder / LEDGER_FILE).is_file() or not (folder / REPORT_FILE).is_file():
        raise OcpipeError(f"{folder} is not the folder of a run. Give the --output of ocpipe process.")
    return open_ledger(folder)


class _Forgetting:
    def __init__(self, folder: Path, ledger: Ledger, selection: Selection) -> None:
        self._folder = folder
        self._ledger = ledger
        self._selection = selection
        self._patients = set(selection.patients)
        self._forgotten = Forgotten(folder)
        self._failures = Failures(ledger)
        self._placement = Placement(folder, ledger, Counter())

    def remove(self) -> Removal:
        notes, reviews = self._selected_notes(), list(self._reviews_outside_the_ledger())
        note_ids = {*self._selection.notes, *(stored.note_id for stored in notes)}
        failures = [failure for failure in self._failures if self._is_selected(failure, note_ids)]
        self._refuse_unknown_ids(notes, failures, reviews)
        patients = self._patients.union(stored.facts.patient_id or stored.note_id for stored in notes)
        concerned = patients.union(failure.patient_id for failure in failures if failure.patient_id)
        removal = Removal(sum(stored.done for stored in notes), len(failures), self._look_alikes(), concerned)
        self._exclude_patients(notes, failures, removal.look_alikes)
        for stored in notes:
            self._placement.remove(stored.id)
            self._ledger.delete_note(stored.id)
        for path, _ in reviews:
            for suffix in (".txt", ".ann", EXTENSION):
                self._placement.remove_file(path.with_suffix(suffix).relative_to(self._folder).as_posix())
        self._failures.remove(failures)
        self._placement.write(ERRORS_FILE, self._failures.to_jsonl())
        self._rewrite_report()
        self._rewrite_shared_files(patients)
        self._ledger.drop_unused_links()
        self._ledger.erase_free_space()
        return removal

    def _selected_notes(self) -> list[StoredNote]:
        """Returns the selected notes. As in a summary, a note without a patient is a patient with the note's id."""
        condition = (
            "coalesce(patient_id, note_id) IN (SELECT value FROM json_each(?)) "
            "OR note_id IN (SELECT value FROM json_each(?))"
        )
        ids = (json.dumps(list(each)) for each in (self._patients, self._selection.notes))
        return list(self._ledger.notes(condition, *ids))

    def _reviews_outside_the_ledger(self) -> Iterator[tuple[Path, SideFile]]:
        """Finds the corrected brat files that outlasted --overwrite, or an earlier version of their note."""
        for path in (self._folder / "brat").rglob(f"*{EXTENSION}"):
            with suppress(OcpipeError):
                side = SideFile.from_bytes(path.read_bytes())
                if side.patient_id in self._patients or side.note_id in self._selection.notes:
                    yield path, side

    def _is_selected(self, failure: KnownFailure, note_ids: Collection[str]) -> bool:
        if failure.patient_id in self._patients or failure.note_id in self._selection.failures:
            return True
        if failure.patient_id is not None:
            return failure.note_id in self._selection.notes
        is_theirs = failure.id_basis != "position" and failure.note_id in note_ids
        return is_theirs or not self._patients.isdisjoint(failure.note_id.split("/")[:-1])

    def _refuse_unknown_ids(
        self, notes: list[StoredNote], failures: list[KnownFailure], reviews: list[tuple[Path, SideFile]]
    ) -> None:
        found = [(stored.note_id, stored.facts.patient_id or stored.note_id) for stored in notes]
        found += [(failure.note_id, failure.patient_id or "") for failure in failures]
        found += [(side.note_id, side.patient_id or "") for _, side in reviews]
        patients = {patient_id for _, patient_id in found}.union(filter(self._forgotten.__contains__, self._patients))
        unknown = {
            "patient": self._patients - patients,
            "note": set(self._selection.notes) - {note_id for note_id, _ in found},
            "failure of a note": set(self._selection.failures) - {failure.note_id for failure in failures},
        }
        for kind, ids in unknown.items():
            if ids:
                alike = f" Did you mean '{alikes[0]}'?" if (alikes := self._look_alikes()) else ""
                raise OcpipeError(f"{self._folder} has no {kind} '{min(ids)}', so nothing was removed.{alike}")

    def _look_alikes(self) -> list[str]:
        loose = set(map(loose_id, self._patients))
        others = self._ledger.run("SELECT DISTINCT patient_id FROM notes WHERE patient_id IS NOT NULL")
        return sorted(other for (other,) in others if loose_id(other) in loose and other not in self._patients)

    def _exclude_patients(self, notes: list[StoredNote], failures: list[KnownFailure], look_alikes: list[str]) -> None:
        contents = [(stored.facts.patient_id or stored.note_id, stored.facts.content) for stored in notes]
        contents += [(failure.patient_id or "", failure.content) for failure in failures]
        for patient_id in self._patients:
            own = (content for owner, content in contents if owner == patient_id and content)
            self._forgotten.add(patient_id, own, any_spelling=loose_id(patient_id) not in map(loose_id, look_alikes))
        if self._patients:
            self._placement.write(FORGOTTEN_FILE, self._forgotten.to_json())

    def _rewrite_report(self) -> None:
        """Blanks the patients' ids in the input paths of run.json."""
        with suppress(ValueError, KeyError, TypeError):
            report = json.loads((self._folder / REPORT_FILE).read_bytes())
            report["inputs"] = [naming(self._patients).sub("…", source) for source in report["inputs"]]
            self._placement.write(REPORT_FILE, json.dumps(report, indent=2).encode() + b"\n")

    def _rewrite_shared_files(self, patients: set[str]) -> None:
        if not (settings := self._ledger.settings()):
            return
        with self._placement.shared_files() as staging:
            schema = FrameSchema.from_data(self._ledger.schema())
            write_shared_files(self._ledger, settings["formats"], schema, staging)
            # What an annotator concluded cannot be made again without it. Its tables lose rows, and other files go.
            for path in {path for path, _ in self._ledger.files(SHARED) if "/" not in path and path.endswith(".csv")}:
                if (self._folder / path).is_file():
                    shutil.copy(self._folder / path, staging / path)
                    remove_rows(staging / path, patients)
