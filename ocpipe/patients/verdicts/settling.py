"""Settles all of a patient's verdicts into one ruling for each cell. Both the summary and its validation use it."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ocpipe.patients.snapshot import Snapshot, TumourName
from ocpipe.patients.verdicts.columns import is_same
from ocpipe.patients.verdicts.naming import TumourFinder
from ocpipe.patients.verdicts.verdict import NONE, PRESENT, REVIEWED, TUMOUR, WITHDRAWN, Outcome, Status, Verdict

# Whose cell it is: the index of one of the machine's tumours, the name of an added one, or None for the patient.
Owner = int | TumourName | None
# The cells that are filled only where their flag is 1.
DETAILS = {
    "recurrence": ("recurrence_date", "recurrence_type", "recurrence_first_suspected"),
    "distant_metastasis": ("distant_metastasis_date", "metastasis_sites"),
    "progression": ("progression_date",),
    "death": ("death_date",),
}


class Ruling(NamedTuple):
    """The value that a cell's reviewers agree on. `verdicts` has one for each of them, the latest last."""

    value: str
    verdicts: list[Verdict]

    @property
    def reviewers(self) -> str:
        return " and ".join(each.reviewer or "a reviewer" for each in self.verdicts)


@dataclass
class Settlement:
    """`set_aside` are the outcomes of the verdicts that change nothing, and `disputes` those of them by cell."""

    machine: Snapshot
    rulings: defaultdict[Owner, dict[str, Ruling]] = field(default_factory=lambda: defaultdict(dict))
    disputes: dict[tuple[Owner, str], list[Verdict]] = field(default_factory=dict)
    set_aside: list[Outcome] = field(default_factory=list)

    def machine_value(self, owner: Owner, column: str) -> str:
        if isinstance(owner, TumourName):
            return ""
        values = self.machine.patient if owner is None else self.machine.tumours[owner]
        return PRESENT if column == TUMOUR else values.get(column, "")

    def exists(self, owner: Owner) -> bool:
        ruling = self.rulings[owner].get(TUMOUR)
        return bool(ruling.value) if ruling else not isinstance(owner, TumourName)

    def decline(self, owner: Owner, verdicts: Sequence[Verdict], status: Status, detail: str) -> None:
        self.set_aside += [Outcome(each, status, self.machine_value(owner, each.column), detail) for each in verdicts]


def settle(verdicts: Sequence[Verdict], machine: Snapshot) -> Settlement:
    """`verdicts` are in the order in which they were given. Where reviewers differ, the machine's value stands."""
    finder = TumourFinder(machine, _standing(verdicts, lambda each: each.tumour))
    found = {name: finder.find(name) for name in {each.tumour for each in verdicts} if name}
    owners: dict[TumourName | None, Owner] = {name: fits[0] for name, fits in found.items() if len(fits) == 1}
    standing = _standing(verdicts, lambda each: owners.get(each.tumour, each.tumour))
    settlement = Settlement(machine, set_aside=_replaced(verdicts, standing))
    by_cell = defaultdict(list)
    for verdict in standing:
        if verdict.tumour is None or verdict.tumour in owners:
            by_cell[owners.get(verdict.tumour), verdict.column].append(verdict)
        else:
            detail = _why_unmatched(len(found[verdict.tumour]), machine)
            settlement.set_aside.append(Outcome(verdict, Status.UNMATCHED, detail=detail))
    for (owner, column), given in by_cell.items():
        _rule(settlement, owner, column, given)
    _decline_cells_of_missing_tumours(settlement)
    _decline_details_of_denied_flags(settlement)
    return settlement


def _standing(verdicts: Sequence[Verdict], owner: Callable[[Verdict], Hashable]) -> list[Verdict]:
    """Each reviewer's last word on each cell: the later by time, or else the one given later."""
    last: dict[Hashable, Verdict] = {}
    for verdict in verdicts:
        key = owner(verdict), verdict.column, verdict.reviewer.casefold()
        if not (key in last and verdict.time and verdict.time < last[key].time):
            last.pop(key, None)
            last[key] = verdict
    return [verdict for verdict in last.values() if verdict.value != WITHDRAWN]


def _replaced(verdicts: Sequence[Verdict], standing: Sequence[Verdict]) -> list[Outcome]:
    kept = set(standing)
    detail = "The same reviewer has since replaced or withdrawn it."
    return [
        Outcome(each, Status.REPLACED, detail="" if each.value == WITHDRAWN else detail)
        for each in verdicts
        if each not in kept
    ]


def _why_unmatched(fits: int, machine: Snapshot) -> str:
    tumours = "; ".join(map(str, machine.names)) or NONE
    if fits:
        return f"It fits {fits} tumours. Give a histology or first date in the column `which`. The tumours: {tumours}."
    return f"It fits no tumour. The patient's tumours: {tumours}."


def _rule(settlement: Settlement, owner: Owner, column: str, given: list[Verdict]) -> None:
    if column == REVIEWED or all(is_same(column, each.value, given[0].value) for each in given):
        settlement.rulings[owner][column] = Ruling(given[0].value, given)
        return
    said = ", ".join(f"{each.reviewer or 'a reviewer'} says {each.value or NONE}" for each in given)
    settlement.decline(owner, given, Status.DISPUTED, f"{said}. The machine's value stands until they agree.")
    settlement.disputes[owner, column] = given


def _decline_cells_of_missing_tumours(settlement: Settlement) -> None:
    for owner, rulings in settlement.rulings.items():
        if settlement.exists(owner):
            continue
        removers = {each.reviewer.casefold() for each in rulings[TUMOUR].verdicts} if TUMOUR in rulings else set()
        for verdict in [each for column in rulings.keys() - {TUMOUR} for each in rulings.pop(column).verdicts]:
            status = Status.REPLACED if verdict.reviewer.casefold() in removers else Status.DISPUTED
            settlement.decline(owner, [verdict], status, "Another verdict says that there is no such tumour.")


def _decline_details_of_denied_flags(settlement: Settlement) -> None:
    rulings = settlement.rulings[None]
    for flag, details in DETAILS.items():
        if flag not in rulings or rulings[flag].value == "1":
            continue
        for column in details:
            if column in rulings and rulings[column].value:
                detail = f"{rulings[flag].reviewers} says that {flag} is {rulings[flag].value or NONE}, which wins."
                settlement.decline(None, rulings.pop(column).verdicts, Status.DISPUTED, detail)
