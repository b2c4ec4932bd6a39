"""Sets each of a patient's known values beside the machine's, and says whether they agree."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from ocpipe.patients.snapshot import Snapshot, Values
from ocpipe.patients.verdicts import columns
from ocpipe.patients.verdicts.verdict import PRESENT, TUMOUR
from ocpipe.pipeline.partial_date import PartialDate
from ocpipe.validation.gold import GoldPatient, GoldTumour
from ocpipe.validation.gold_table import EITHER

_STAGE_GROUP = re.compile(r"[0IV]*")


class Comparison(NamedTuple):
    """One cell. `tumour` is empty for a patient's. `days` is how far the machine's date is off, where both have one."""

    patient_id: str
    tumour: str
    column: str
    machine: str
    gold: str
    agrees: bool
    days: int | None = None


def compare(patient_id: str, gold: GoldPatient, machine: Snapshot, days: int) -> Iterator[Comparison]:
    """Dates agree within `days`."""

    def cells(tumour: str, known: Values, own: Values) -> Iterator[Comparison]:
        for column, value in known.items():
            ours = own.get(column, "")
            off = _days_off(ours, value) if column in columns.DATES else None
            agrees = _agrees(column, ours, value) if off is None else off <= days
            yield Comparison(patient_id, tumour, column, ours, value, agrees, off)

    yield from cells("", gold.cells, machine.patient)
    names, pairs = machine.names, _pair(gold, machine)
    for at, tumour in enumerate(gold.tumours):
        own = pairs.get(at)
        if own is None and tumour.cells.get(TUMOUR) == "":
            continue
        values = {} if own is None else {**machine.tumours[own], TUMOUR: PRESENT}
        yield from cells(str(tumour.name if own is None else names[own]), tumour.cells, values)
    for own in sorted(set(range(len(names))) - set(pairs.values())) if gold.is_complete else ():
        yield Comparison(patient_id, str(names[own]), TUMOUR, PRESENT, "", False)


def _pair(gold: GoldPatient, machine: Snapshot) -> dict[int, int]:
    """Gives each of the reference's tumours one of the machine's: by name, then by site, and the rest in order.

    So a wrong site or side is an error of that cell. The other values never decide, since that would flatter them.
    """
    names, has_several = machine.names, len(gold.tumours) > 1
    rules: Sequence[Callable[[GoldTumour, int], bool]] = (
        lambda tumour, at: tumour.seen_as == names[at],
        lambda tumour, at: (
            _is_there(tumour, machine.tumours[at]) and tumour.name.laterality in ("", names[at].laterality)
        ),
        lambda tumour, at: _is_real(tumour) and _is_there(tumour, machine.tumours[at]),
        lambda tumour, at: (
            has_several and not tumour.name.site and "" != tumour.name.laterality == names[at].laterality
        ),
        lambda tumour, _: _is_real(tumour) and (gold.is_complete or not tumour.name.site),
    )
    pairs: dict[int, int] = {}
    for fits in rules:
        for own, tumour in enumerate(gold.tumours):
            free = (at for at in range(len(names)) if at not in pairs.values() and fits(tumour, at))
            if own not in pairs and (found := next(free, None)) is not None:
                pairs[own] = found
    return pairs


def _is_real(tumour: GoldTumour) -> bool:
    return tumour.cells.get(TUMOUR) != ""


def _is_there(tumour: GoldTumour, own: Values) -> bool:
    """Whether the machine's tumour is in the organ that the reference names."""
    if code := tumour.cells.get("icdo_topography"):
        return code[:3] == own.get("icdo_topography", "")[:3]
    return own.get("site") in tumour.name.site.split(EITHER)


def _days_off(machine: str, gold: str) -> int | None:
    """A date within a less exact reference is right. One that is itself less exact is taken at its middle."""
    own = PartialDate.parse(machine)
    dates = list(filter(None, map(PartialDate.parse, gold.split(EITHER))))
    if not (own and dates):
        return None
    return min(
        max(0, own.gap_until(date), date.gap_until(own))
        if own.precision > date.precision
        else abs(own.days_until(date))
        for date in dates
    )


def _agrees(column: str, machine: str, gold: str) -> bool:
    """The machine may be more exact than the reference, as T2a is than T2, and may not be less."""
    if column in columns.FLAGS:
        return (machine == "1") == (gold == "1")
    if not (machine and gold):
        return machine == gold
    with suppress(ValueError):
        machine = columns.spelt(column, machine)
    return any(columns.is_same(column, machine, each) or _refines(column, machine, each) for each in gold.split(EITHER))


def _refines(column: str, machine: str, gold: str) -> bool:
    if column in columns.CATEGORIES:
        return machine.lstrip("ycprau").startswith(gold.lstrip("ycprau").partition("(")[0])
    if column in columns.STAGES:
        return machine.startswith(gold) and not _STAGE_GROUP.fullmatch(machine[len(gold) :][:1])
    if column in columns.CODES:
        return column.startswith("icdo") and machine.replace(".", "").startswith(gold.replace(".", ""))
    if column in columns.LISTS:
        return set(columns.items_of(machine.lower())) == set(columns.items_of(gold.lower()))
    if column == "histology":
        own, other = columns.histology_named(machine), columns.histology_named(gold)
        return bool(own and other and own.is_a(other) and own.in_situ == other.in_situ)
    return False
