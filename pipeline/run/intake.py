"""Enters each note in a run's ledger: it is skipped, refused, or sent to be annotated and then stored."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from enum import IntEnum
from itertools import chain, groupby
from operator import attrgetter
from typing import NamedTuple

from ocpipe.pipeline.batch import Failure, Outcome
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.note import Note
from ocpipe.pipeline.pipeline import batched
from ocpipe.pipeline.run.failures import Failures
from ocpipe.pipeline.run.forgotten import Forgotten
from ocpipe.pipeline.run.identity import (
    Relation,
    facts_of,
    ids_restart,
    lost_field,
    refusal,
    relation,
    reuse,
    source_digest,
)
from ocpipe.pipeline.run.ledger import Facts, Ledger, StoredNote
from ocpipe.pipeline.run.placement import Placement
from ocpipe.pipeline.run.report import Report

_COPY = "Skipped: an exact copy of an earlier note, with the same id"
_DONE = "Skipped: done by an earlier run"
_OLDER = "Skipped: an earlier version of a note that the run has"
_WITHDRAWN = "Left out: a note that its sender has withdrawn or replaced"
_FORGOTTEN = "Left out: a note of a patient whom this run has forgotten"
_CHANGED = "Taken again: a note that has changed since an earlier run"
_AMENDED = "Taken again: a note that has a later version in this input"
_CONFLICT = (
    "Two different notes have this id, and no date tells which is the later. Keep one. For a table, name the column "
    "of ids with --column note_id=NAME; if its rows are the lines of notes, name the column of their numbers LINE."
)
_SAME_ROW = "id_basis = 'position' AND content = ? AND patient_id IS ? AND date IS ? AND position <= ? LIMIT 1"


class _Tally(IntEnum):
    WRITTEN = 0
    SKIPPED = 1
    FAILED = 2


class _Task(NamedTuple):
    """A note on its way through the engine. `known` are the facts of the version that it is to replace."""

    note: Note
    stored: StoredNote
    known: Facts | None
    repeated: bool = False


class Intake:
    """Decides which notes the engine must take, and stores their outcomes.

    `may_replace` lets a note take the place of an earlier command's note with its id, whatever that note is.
    """

    def __init__(
        self,
        ledger: Ledger,
        placement: Placement,
        forgotten: Forgotten,
        report: Report,
        may_replace: bool,
        on_progress: Callable[[Report], object],
    ) -> None:
        self.failures = Failures(ledger)
        self._ledger = ledger
        self._placement = placement
        self._forgotten = forgotten
        self._report = report
        self._may_replace = may_replace
        self._on_progress = on_progress
        self._under_way: deque[_Task] = deque()
        self._latest: dict[str, StoredNote] = {}  # the notes under way, as the ledger will have them
        self._tallies = bytearray()  # how the note at each position of this command is counted

    def admit(self, notes: Iterable[Note]) -> Iterator[Note]:
        """Yields the notes that the engine must take. `store` expects their outcomes in this order."""
        for source, of_source in groupby(self._ledger.with_dependents_withdrawn(notes), attrgetter("source")):
            self.failures.mark_read(source)
            first = next(batched(of_source))
            restarts = self._ids_restart(first)
            for note in chain(first, of_source):
                if task := self._task_for(note, restarts):
                    self._under_way.append(task)
                    self._latest[task.stored.note_id] = task.stored
                    yield task.note
                else:
                    self._on_progress(self._report)

    def _ids_restart(self, rows: list[Note]) -> bool:
        """Judges a table by its first rows. Of several rows with one id, one that the run has counts."""
        pairs: dict[str, tuple[Facts, Facts]] = {}
        for note in filter(_is_row_with_id, rows):
            known = self._stored(note.note_id)
            is_written = known and (known.done or note.note_id in self._latest)
            if known and is_written and (note.note_id not in pairs or note.content_digest() == known.facts.content):
                pairs[note.note_id] = facts_of(note), known.facts
        return ids_restart(pairs)

    def _task_for(self, note: Note, restarts: bool) -> _Task | None:
        facts = facts_of(note)
        if self._forgotten.bars(note.patient_id, facts.content or b""):
            self._skip(_FORGOTTEN)
            return None
        if note.problem is not None and not note.version:  # what an earlier command read of it stays
            self._refuse(note, note.problem)
            return None
        known = self._find(note, facts)
        if known is None:
            return _Task(note, self._ledger.add_note(note.note_id, facts), None)
        repeated = known.position > self._ledger.start
        if self._is_refused(note, facts, known, repeated, restarts):
            return None
        return self._task_for_version(note, facts, known, repeated)

    def _is_refused(self, note: Note, facts: Facts, known: StoredNote, repeated: bool, restarts: bool) -> bool:
        """Fails the note if it must not take the known one's place."""
        cause = None
        if note.problem and known.done and note.version == known.facts.version:  # a damaged copy
            cause = note.problem
        elif repeated or not self._may_replace:
            cause = refusal(facts, known.facts, repeated, is_opened=note.load is None and note.problem is None)
            if restarts and _is_row_with_id(note) and (cause := cause or reuse(facts, known.facts, repeated)):
                note = replace(note, id_basis="reused")  # so that no other note with this id mends the failure
        if cause:
            self._refuse(note, cause)
        return cause is not None

    def _task_for_version(self, note: Note, facts: Facts, known: StoredNote, repeated: bool) -> _Task | None:
        kind = relation(facts, known.facts, repeated)
        if kind is Relation.OLDER and (repeated or note.version or not self._may_replace):
            self._skip(_OLDER)
            return None
        if kind is Relation.SAME and note.problem is None:
            if repeated or note.withdrawn or self._is_done(known):
                self._keep(note, known, repeated)
                return None
        elif kind is Relation.CONFLICT:
            note = replace(note, problem=_CONFLICT)
            self._recount_as_failed(known.position)
        elif not note.withdrawn and (repeated or (known.done and known.facts.fingerprint)):
            self._report.notices[_AMENDED if repeated else _CHANGED] += 1
        stored = self._ledger.move_to_end(known)._replace(facts=facts)
        if kind is Relation.CONFLICT:
            self._set_tally(stored.position, _Tally.FAILED)
        return _Task(note, stored, known.facts, repeated)

    def _is_done(self, stored: StoredNote) -> bool:
        return stored.done and self._placement.is_whole(stored.id, thorough=self._report.follows_a_crash)

    def _find(self, note: Note, facts: Facts) -> StoredNote | None:
        """Finds the note in the ledger. A row without an id is known by its content, and may be given another id."""
        known = self._stored(note.note_id)
        if note.id_basis != "position" or (known and _is_same_row(facts, known.facts)):
            return known
        same_row = (facts.content, facts.patient_id, facts.date, self._ledger.start)
        if moved := next(self._ledger.notes(_SAME_ROW, *same_row), None):
            note.note_id = moved.note_id
            return moved
        if known and known.facts.content is not None:
            note.note_id = f"{note.note_id}-{facts.fingerprint.hex()[:12]}"
            return self._stored(note.note_id)
        return known

    def _stored(self, note_id: str) -> StoredNote | None:
        return self._latest.get(note_id) or next(self._ledger.notes("note_id = ?", note_id), None)

    def _keep(self, note: Note, known: StoredNote, repeated: bool) -> None:
        """Skips a note that the run has. It may have moved to another file, or been issued again."""
        facts = known.facts._replace(version=note.version or known.facts.version)
        if not repeated:
            facts = facts._replace(source=source_digest(note.source), id_basis=note.id_basis)
            self._set_tally(self._ledger.move_to_end(known).position, _Tally.SKIPPED)
            self.failures.mend(note, facts.patient_id)
        if note.note_id in self._latest:
            self._latest[note.note_id] = known._replace(facts=facts)
        elif facts != known.facts:
            self._ledger.set_facts(known.id, facts, known.done)
        self._skip(_WITHDRAWN if note.withdrawn else _COPY if repeated else _DONE)

    def _skip(self, reason: str) -> None:
        self._report.skipped += 1
        self._report.notices[reason] += 1

    def _refuse(self, note: Note, cause: str) -> None:
        self._fail(note, Failure("reader", cause), self._ledger.next_position())

    def _fail(self, note: Note, failure: Failure, position: int) -> None:
        self.failures.add(note, failure, position)
        self._report.failed += 1
        self._report.first_failure = self._report.first_failure or failure.of_note(note.note_id)

    def _set_tally(self, position: int, tally: _Tally) -> None:
        self._tallies += bytes(position - self._ledger.start - 1 - len(self._tallies)) + bytes([tally])

    def _recount_as_failed(self, position: int) -> None:
        """Counts the first of two conflicting notes as failed. It was counted as written or skipped."""
        at = position - self._ledger.start - 1
        tally = self._tallies[at] if at < len(self._tallies) else _Tally.WRITTEN
        self._report.written -= tally == _Tally.WRITTEN
        self._report.skipped -= tally == _Tally.SKIPPED
        self._report.failed += tally != _Tally.FAILED

    def store(self, outcomes: list[Outcome]) -> None:
        tasks = [self._under_way.popleft() for _ in outcomes]
        results = [
            (task, outcome) for task, outcome in zip(tasks, outcomes, strict=True) if self._may_store(task, outcome)
        ]
        for task, outcome in results:
            self._ledger.set_facts(task.stored.id, self._final_facts(task, outcome), done=False)
        self._placement.replace({task.stored.id: _files(task.stored.stem, outcome) for task, outcome in results})
        for task, outcome in results:
            entries = {name: entry for name, (_, entry) in outcome.rendered.items() if entry is not None}
            self._ledger.set_entries(task.stored.id, entries, done=outcome.failure is None)
            self._count(task, outcome)
        self._ledger.commit()
        for task in tasks:
            if (latest := self._latest.get(task.stored.note_id)) and latest.position == task.stored.position:
                del self._latest[task.stored.note_id]
        self._on_progress(self._report)

    def _final_facts(self, task: _Task, outcome: Outcome) -> Facts:
        facts = task.stored.facts
        if (latest := self._latest[task.stored.note_id]).position == task.stored.position:
            facts = latest.facts
        if outcome.failure is None:
            return facts._replace(patient_id=outcome.patient_id, date=outcome.date)
        return facts._replace(patient_id=facts.patient_id or (task.known and task.known.patient_id))

    def _may_store(self, task: _Task, outcome: Outcome) -> bool:
        """Checks the patient of a note that brings annotations, who is known only once a worker has opened it."""
        if task.note.load is None or outcome.failure:
            return True
        if self._forgotten.bars(outcome.patient_id, b""):
            if task.known is None:
                self._ledger.delete_note(task.stored.id)
            self._skip(_FORGOTTEN)
            return False
        if task.known is None or (self._may_replace and not task.repeated):
            return True
        if cause := refusal(self._final_facts(task, outcome), task.known, task.repeated, is_opened=True):
            note = replace(task.note, patient_id=outcome.patient_id)
            self._fail(note, Failure("reader", cause), task.stored.position)
        return cause is None

    def _count(self, task: _Task, outcome: Outcome) -> None:
        patient_id = self._final_facts(task, outcome).patient_id
        if task.note.version:
            self.failures.supersede(task.note.note_id, task.stored.position)
        if task.note.withdrawn:
            self._skip(_WITHDRAWN)
        elif outcome.failure:
            self._fail(replace(task.note, patient_id=patient_id), outcome.failure, task.stored.position)
        else:
            self.failures.mend(task.note, patient_id)
            self._report.written += 1
            self._report.findings.update(outcome.findings)
            self._report.notices.update(set(outcome.notices))


def refuse_lost_identity(ledger: Ledger, notes: list[Note]) -> None:
    """Refuses an input that as a whole lacks the patients or dates that its notes had, as when an option is missing."""
    plain = [note for note in notes if note.problem is None and note.load is None and not note.withdrawn]
    lacking = {"patient": not any(note.patient_id for note in plain), "date": not any(note.date for note in plain)}
    for note in plain if any(lacking.values()) else ():
        known, facts = next(ledger.notes("note_id = ?", note.note_id), None), facts_of(note)
        is_known = known and known.facts.content == facts.content
        if known and is_known and (field := lost_field(facts, known.facts)) and lacking[field]:
            raise OcpipeError(
                f"These notes are in the run with a {field}, and now have none. Give the --metadata, --column or "
                f"--patient-from-folder of the earlier command, or --replace to remove the {field}s."
            )


def _is_row_with_id(note: Note) -> bool:
    return note.id_basis == "given" and not (note.version or note.load or note.problem)


def _is_same_row(new: Facts, known: Facts) -> bool:
    """Tells whether a row is the one that stood at its position, though its columns may now be named otherwise."""
    pairs = ((new.patient_id, known.patient_id), (new.date, known.date))
    return new.content == known.content and all(None in pair or pair[0] == pair[1] for pair in pairs)


def _files(stem: str, outcome: Outcome) -> dict[str, bytes]:
    return {
        f"{name}/{stem}{extension}": content
        for name, rendered in outcome.rendered.items()
        for extension, content in rendered.files.items()
    }
