"""The reference that a summary is scored against, from reviewers' verdicts."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ocpipe.patients.snapshot import Snapshot, TumourName
from ocpipe.patients.verdicts.columns import CODES, PATIENT_COLUMNS, TUMOUR_COLUMNS
from ocpipe.patients.verdicts.implications import Implications
from ocpipe.patients.verdicts.reading import seen_snapshot
from ocpipe.patients.verdicts.settling import Owner, Settlement, settle
from ocpipe.patients.verdicts.verdict import REVIEWED, TUMOUR, Status, Verdict

# A mark of review does not confirm these: the codes follow from other cells, and the treatments are free text.
_ONLY_BY_NAME = {*CODES, "treatments"}


@dataclass
class GoldTumour:
    """`cells` are the known values; an empty one is rightly empty, and `tumor` is empty for a false tumour.

    `seen_as` is the name that the machine gave it when it was reviewed.
    """

    name: TumourName
    cells: dict[str, str]
    seen_as: TumourName | None = None


@dataclass
class GoldPatient:
    """With `is_complete`, the patient has no other tumours than these. `notices` count what was left out.

    `machine` has the values to score, where they are not the summary's present ones.
    """

    cells: dict[str, str] = field(default_factory=dict)
    tumours: list[GoldTumour] = field(default_factory=list)
    is_complete: bool = False
    machine: Snapshot | None = None
    notices: Counter[str] = field(default_factory=Counter)


@dataclass
class Gold:
    """`reviewers` is None for a table. `notices` tell what the user should know of the reference."""

    patients: dict[str, GoldPatient]
    reviewers: set[str] | None = None
    notices: list[str] = field(default_factory=list)


def gold_of_verdicts(verdicts: Mapping[str, Sequence[Verdict]], machine: Mapping[str, Snapshot]) -> Gold:
    gold = Gold({}, {each.reviewer.casefold() for given in verdicts.values() for each in given})
    unusable = 0
    for patient_id, given in verdicts.items():
        patient = _of_patient(given, machine[patient_id]) if patient_id in machine else GoldPatient()
        if patient.cells or patient.tumours or patient_id not in machine:
            gold.patients[patient_id] = patient
        else:
            unusable += 1
    gold.notices += [f"Patients left out, since none of their verdicts can be used: {unusable:,}."] if unusable else []
    return gold


def _of_patient(verdicts: Sequence[Verdict], machine: Snapshot) -> GoldPatient:
    """A mark of review confirms the values that the reviewer saw, and not those of a later release.

    Where notes have come since, the patient is taken as they were then: a recurrence in a note that only the machine
    has read is no false positive.
    """
    settled = settle(verdicts, machine)
    mark = settled.rulings[None].get(REVIEWED)
    seen = seen_snapshot((mark.verdicts if mark else verdicts)[-1].seen) or machine
    has_new_notes = not machine.digests <= seen.digests
    if has_new_notes:
        verdicts = [each for each in verdicts if (seen_snapshot(each.seen) or seen).digests <= seen.digests]
    if mark or has_new_notes:
        settled = settle(verdicts, seen)
    patient = _gold_patient(settled)
    patient.machine = seen if has_new_notes else None
    patient.notices = _notices(settled, has_new_notes)
    return patient


def _notices(settled: Settlement, has_new_notes: bool) -> Counter[str]:
    statuses = Counter(outcome.status for outcome in settled.set_aside)
    return Counter(
        {
            "Verdicts left out, since they are in dispute": statuses[Status.DISPUTED],
            "Verdicts left out, since they fit no tumour": statuses[Status.UNMATCHED],
            "Patients with notes that came after their review, who were scored as they were then": has_new_notes,
            "Patients not marked as reviewed, of whom only the cells with a verdict count": (
                REVIEWED not in settled.rulings[None]
            ),
        }
    )


def _gold_patient(settled: Settlement) -> GoldPatient:
    is_reviewed = REVIEWED in settled.rulings[None]
    implied = {column: each.value for column, each in Implications(settled).items()}
    patient = GoldPatient(_cells(settled, None, is_reviewed, implied), is_complete=is_reviewed)
    named: dict[Owner, TumourName] = dict(enumerate(settled.machine.names))
    named |= {owner: owner for owner in settled.rulings if isinstance(owner, TumourName) and settled.exists(owner)}
    for owner, name in named.items():
        if not settled.exists(owner):
            patient.tumours.append(GoldTumour(name, {TUMOUR: ""}, name))
        elif is_reviewed or settled.rulings[owner]:
            cells = _cells(settled, owner, is_reviewed and not isinstance(owner, TumourName), {})
            corrected = TumourName(cells.get("site", name.site), cells.get("laterality", name.laterality))
            patient.tumours.append(GoldTumour(corrected, cells, name))
    return patient


def _cells(settled: Settlement, owner: Owner, is_reviewed: bool, implied: Mapping[str, str]) -> dict[str, str]:
    """A cell in dispute is not known. Nor are those of an added tumour that its reviewer left empty."""
    columns = PATIENT_COLUMNS if owner is None else (TUMOUR, *TUMOUR_COLUMNS)
    left_alone = [column for column in columns if is_reviewed and column not in _ONLY_BY_NAME]
    cells = {column: settled.machine_value(owner, column) for column in left_alone} | dict(implied)
    cells |= {column: ruling.value for column, ruling in settled.rulings[owner].items() if column != REVIEWED}
    if (owner, TUMOUR) in settled.disputes:
        return {}
    return {column: value for column, value in cells.items() if (owner, column) not in settled.disputes}
