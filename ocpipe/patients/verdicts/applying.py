"""Lets verdicts win in a patient's summary, and finds those that notes which came later contradict."""

from collections.abc import Sequence

from ocpipe.patients.chart import ChartNote
from ocpipe.patients.model import Cell, Patient, Row, Tumour
from ocpipe.patients.snapshot import Snapshot, TumourName, digest_of
from ocpipe.patients.verdicts.columns import is_same, typed
from ocpipe.patients.verdicts.consequences import follow_course, follow_removals, follow_tumour
from ocpipe.patients.verdicts.implications import Implications
from ocpipe.patients.verdicts.overruling import confirm, follow, machine_cell, overrule
from ocpipe.patients.verdicts.reading import seen_snapshot
from ocpipe.patients.verdicts.settling import Owner, Ruling, settle
from ocpipe.patients.verdicts.verdict import NONE, REVIEWED, TUMOUR, Outcome, Status, Verdict
from ocpipe.pipeline.crosswalk import Crosswalk
from ocpipe.pipeline.errors import counted
from ocpipe.pipeline.partial_date import PartialDate


def apply_verdicts(patient: Patient, verdicts: Sequence[Verdict], crosswalk: Crosswalk) -> None:
    """Runs for every patient, since it also keeps the machine's values and names the tumours."""
    patient.machine = Snapshot.of(patient)
    for tumour, name in zip(patient.tumours, patient.machine.names, strict=True):
        tumour.name = name
    if verdicts:
        seen = patient.machine.to_json()
        verdicts = [each if each.seen else each._replace(seen=seen) for each in verdicts]
        _Review(patient, verdicts, crosswalk).apply()
        order = {verdict: at for at, verdict in enumerate(verdicts)}
        patient.verdicts.sort(key=lambda outcome: order[outcome.verdict])


class _Review:
    def __init__(self, patient: Patient, verdicts: Sequence[Verdict], crosswalk: Crosswalk) -> None:
        self._patient = patient
        self._crosswalk = crosswalk
        self._settled = settle(verdicts, patient.machine)
        self._tumours: dict[Owner, Tumour] = dict(enumerate(patient.tumours))
        self._digests = {note: digest_of(note) for note in patient.notes}

    def apply(self) -> None:
        patient, rulings = self._patient, self._settled.rulings
        patient.verdicts = list(self._settled.set_aside)
        for owner in [each for each in rulings if each is not None]:
            self._apply_to_tumour(owner)
        self._count_tumours()
        for column, ruling in rulings[None].items():
            if column == REVIEWED:
                self._mark_reviewed(ruling)
            else:
                self._apply_to_cell(patient, None, column)
        for column, (value, cause) in Implications(self._settled).items():
            follow(patient, column, typed(column, value), cause)
        follow_course(patient)
        self._show_disputes()

    def _show_disputes(self) -> None:
        for (owner, column), verdicts in self._settled.disputes.items():
            row = self._patient if owner is None else self._tumours.get(owner)
            if row and (cell := row.cells.get(column)):
                others = (each for each in verdicts if not is_same(column, each.value, str(cell.value)))
                cell.conflicts += [Cell(each.value or NONE, source=f"disputed by {each.reviewer}") for each in others]

    def _apply_to_tumour(self, owner: Owner) -> None:
        rulings, changed = self._settled.rulings[owner], set[str]()
        exists = self._settled.exists(owner)
        if isinstance(owner, TumourName) and exists:
            self._add_tumour(owner, rulings[TUMOUR])
            changed = {TUMOUR, "site"}
        if TUMOUR in rulings:
            self._judge_tumour(owner, rulings[TUMOUR])
        if exists:
            tumour = self._tumours[owner]
            changed |= {column for column in rulings if column != TUMOUR and self._apply_to_cell(tumour, owner, column)}
            follow_tumour(self._patient, tumour, changed, self._crosswalk)

    def _add_tumour(self, name: TumourName, ruling: Ruling) -> None:
        self._tumours[name] = tumour = Tumour(name=name)
        self._patient.tumours.append(tumour)
        overrule(tumour, "site", name.site, f"added by {ruling.reviewers}")
        if name.laterality:
            overrule(tumour, "laterality", name.laterality, f"added by {ruling.reviewers}")

    def _judge_tumour(self, owner: Owner, ruling: Ruling) -> None:
        tumour, against = self._tumours.get(owner), None
        if tumour and ruling.value:
            tumour.confidence = 1.0
        elif tumour:
            self._patient.tumours.remove(tumour)
            self._patient.removed.append(tumour)
            against = self._unseen(Cell(str(tumour.name), [each.evidence for each in tumour.diagnoses]), ruling)
        self._record(ruling, self._settled.machine_value(owner, TUMOUR), against)

    def _count_tumours(self) -> None:
        patient = self._patient
        for number, tumour in enumerate((*patient.tumours, *patient.removed), 1):
            tumour.number = number
        if patient.removed:
            follow_removals(patient)
        if patient.removed or len(patient.tumours) != len(patient.machine.tumours):
            evidence = [each.evidence for tumour in patient.removed for each in tumour.diagnoses[:1]]
            machine = Cell(len(patient.machine.tumours), evidence)
            source = f"follows from the verdict on {TUMOUR}"
            patient.cells["tumors"] = Cell(len(patient.tumours), source=source, machine=machine, verdict="follows")

    def _apply_to_cell(self, row: Row, owner: Owner, column: str) -> bool:
        """Returns whether the cell was corrected."""
        ruling, machine = self._settled.rulings[owner][column], machine_cell(row, column)
        machine_value = str(machine.value) if machine else ""
        told = (machine, *machine.conflicts) if machine else ()
        others = (self._unseen(each, ruling) for each in told if _differs(column, each, ruling.value))
        against = next(filter(None, others), None)
        is_corrected = not is_same(column, ruling.value, machine_value)
        was_given = column in row.cells and row.cells[column].source
        if is_corrected or was_given:
            overrule(row, column, typed(column, ruling.value), f"corrected by {ruling.reviewers}")
        else:
            confirm(row, column, ruling.reviewers)
        if against and column in row.cells:
            row.cells[column].conflicts.append(against)
        self._record(ruling, machine_value, against)
        return bool(is_corrected or was_given)

    def _mark_reviewed(self, ruling: Ruling) -> None:
        new_notes = len(self._new_notes(ruling))
        self._patient.cells["reviewed_by"] = Cell("; ".join(each.reviewer or "a reviewer" for each in ruling.verdicts))
        self._patient.cells["notes_since_review"] = Cell(new_notes)
        detail = f"{counted(new_notes, 'note')} came after the review." if new_notes else ""
        self._patient.verdicts += [Outcome(each, Status.CONFIRMED, detail=detail) for each in ruling.verdicts]

    def _record(self, ruling: Ruling, machine_value: str, against: Cell | None) -> None:
        for verdict in ruling.verdicts:
            if against:
                note = against.evidence[0].note
                detail = f"A note that came after the review gives {against.value}. The verdict still wins."
                outcome = Outcome(verdict, Status.CONTRADICTED, machine_value, detail, note.note_id)
            else:
                is_confirmed = is_same(verdict.column, verdict.value, machine_value)
                outcome = Outcome(verdict, Status.CONFIRMED if is_confirmed else Status.CORRECTED, machine_value)
            self._patient.verdicts.append(outcome)

    def _new_notes(self, ruling: Ruling) -> set[ChartNote]:
        """The notes that none of the ruling's reviewers had."""
        snapshots = filter(None, (seen_snapshot(each.seen) for each in ruling.verdicts))
        seen = set[str]().union(*(snapshot.digests for snapshot in snapshots))
        return {note for note, digest in self._digests.items() if digest not in seen}

    def _unseen(self, cell: Cell, ruling: Ruling) -> Cell | None:
        """The cell with only its evidence from new notes, if it has any."""
        new_notes = self._new_notes(ruling)
        evidence = [each for each in cell.evidence if each.note in new_notes]
        return Cell(cell.value, evidence) if evidence else None


def _differs(column: str, cell: Cell, value: str) -> bool:
    """A date that is only more or less exact contradicts nothing."""
    if isinstance(cell.value, PartialDate) and (date := PartialDate.parse(value)):
        return not cell.value.overlaps(date)
    return not is_same(column, str(cell.value), value)
