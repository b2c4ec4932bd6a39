"""Keeps what follows from a corrected cell consistent: codes, flags and their dates, the timeline and the therapies."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace

from ocpipe.patients.choosing.codes import code_cells
from ocpipe.patients.course.end_reasons import CHANGES
from ocpipe.patients.model import Cell, Patient, Row, TimelineEntry, Tumour, When
from ocpipe.patients.verdicts.columns import histology_named, items_of, site_named
from ocpipe.patients.verdicts.overruling import follow
from ocpipe.patients.verdicts.settling import DETAILS
from ocpipe.patients.verdicts.verdict import TUMOUR
from ocpipe.pipeline.crosswalk import Crosswalk
from ocpipe.pipeline.partial_date import PartialDate


def follow_tumour(patient: Patient, tumour: Tumour, changed: Collection[str], crosswalk: Crosswalk) -> None:
    """`changed` are the tumour's corrected columns."""
    if "site" in changed:
        site = site_named(str(tumour.value("site") or ""))
        tumour.organ = site.organ if site else None
        if tumour.organ and not tumour.organ.sides:
            follow(tumour, "laterality", None, "site")
        _recode(tumour, ("site_code", "icdo_topography"), "site", crosswalk)
    if "histology" in changed or TUMOUR in changed:
        _recode(tumour, ("histology_code", "icdo_morphology"), "histology", crosswalk)
    if "first_date" in changed:
        follow(tumour, "first_date_basis", "reviewer" if "first_date" in tumour.cells else None, "first_date")
    if named := [column for column in ("site", "laterality", "histology", "first_date") if column in changed]:
        entry = _entry(patient, "diagnosis", tumour, _source(tumour, named))
        entry.detail = tumour.description
        if "first_date" in changed:
            _redate(patient, entry, tumour.cells.get("first_date"))


def follow_removals(patient: Patient) -> None:
    """A false tumour's treatments and events still took place. They pass to the only other tumour, or to none."""
    heir = _only(patient)
    patient.timeline = [e for e in patient.timeline if not (e.type == "diagnosis" and e.tumour in patient.removed)]
    for entry in patient.timeline:
        entry.tumour = heir if entry.tumour in patient.removed else entry.tumour
    lines: Counter[Tumour | None] = Counter()
    for therapy in patient.therapies:
        therapy.tumour = heir if therapy.tumour in patient.removed else therapy.tumour
        lines[therapy.tumour] += 1
        therapy.line = lines[therapy.tumour]


def follow_course(patient: Patient) -> None:
    """Runs once the verdicts, and all that they imply, are in the patient's cells."""
    for flag, details in DETAILS.items():
        if changed := [column for column in (flag, *details) if _is_changed(patient, column)]:
            _follow_flag(patient, flag, changed)
    if _is_changed(patient, "recurrence") and patient.value("recurrence"):
        follow(patient, "too_little_follow_up", 0, "recurrence")
    if _is_changed(patient, "treatment_change") and not patient.value("treatment_change"):
        for therapy in patient.therapies:
            if therapy.end_reason in CHANGES:
                therapy.end_reason, therapy.end_evidence = None, []


def _is_changed(row: Row, column: str) -> bool:
    cell = row.cell(column)
    return bool(cell and cell.is_overruled)


def _source(row: Row, columns: Collection[str]) -> str:
    return "; ".join(f"{column}: {cell.origin}" for column in columns if (cell := row.cell(column)))


def _recode(tumour: Tumour, columns: Collection[str], cause: str, crosswalk: Crosswalk) -> None:
    """The old subsite was of another organ, so the codes are worked out from the cells alone."""
    histology = histology_named(str(tumour.value("histology") or ""))
    is_unknown_type = "histology" in tumour.cells and not histology
    bare = replace(tumour, diagnoses=[], readings=[])
    codes = dict(code_cells(bare, histology and histology.in_organ(tumour.organ), None, crosswalk))
    for column in columns:
        cell = None if cause == "histology" and is_unknown_type else codes.get(column)
        follow(tumour, column, cell.value if cell else None, cause)


def _follow_flag(patient: Patient, flag: str, changed: Collection[str]) -> None:
    """A flag that is not 1 has no entries in the timeline. Otherwise the first of them shows the flag's details."""
    date_column, entry_type = DETAILS[flag][0], flag.removeprefix("distant_")
    if date_column in changed:
        follow(patient, f"{date_column}_is_bound", 0 if date_column in patient.cells else None, date_column)
    if not patient.value(flag):
        patient.timeline = [entry for entry in patient.timeline if entry.type != entry_type]
        return
    source = _source(patient, changed)
    if "metastasis_sites" in changed:
        _list_metastases(patient, source)
    entry = _entry(patient, entry_type, None, source)
    if "recurrence_type" in changed:
        entry.detail = str(patient.value("recurrence_type") or "") or None
    if date_column in changed:
        _redate(patient, entry, patient.cells.get(date_column))
        _drop_earlier_dates(patient, entry)


def _list_metastases(patient: Patient, source: str) -> None:
    """Gives the timeline one entry for each site in the cell, or one without a site."""
    sites = items_of(str(patient.value("metastasis_sites") or ""))
    old = [entry for entry in patient.timeline if entry.type == "metastasis"]
    patient.timeline = [entry for entry in patient.timeline if entry not in old or entry.detail in sites]
    known = {entry.detail for entry in old if entry.detail in sites}
    for site in [each for each in sites if each not in known] if sites else [""]:
        entry = TimelineEntry("metastasis", site or None, None, [], old[0].tumour if old else _only(patient))
        entry.source = source
        patient.timeline.append(entry)
    if not known:
        first = next(entry for entry in patient.timeline if entry.type == "metastasis")
        is_bound = bool(patient.value("distant_metastasis_date_is_bound"))
        _redate(patient, first, patient.cells.get("distant_metastasis_date"), is_bound)


def _only(patient: Patient) -> Tumour | None:
    return patient.tumours[0] if len(patient.tumours) == 1 else None


def _entry(patient: Patient, entry_type: str, tumour: Tumour | None, source: str) -> TimelineEntry:
    """Returns the first entry of the type, and of the tumour if one is given. It is made if there is none."""
    entry = next((e for e in patient.timeline if e.type == entry_type and tumour in (None, e.tumour)), None)
    if entry is None:
        owner = None if entry_type == "death" else tumour or _only(patient)
        patient.timeline.append(entry := TimelineEntry(entry_type, None, None, [], owner))
    entry.source = source
    return entry


def _redate(patient: Patient, entry: TimelineEntry, cell: Cell | None, is_bound: bool = False) -> None:
    """Gives the entry the cell's date, and moves it before the first entry that is later."""
    date = cell.value if cell and isinstance(cell.value, PartialDate) else None
    entry.when, entry.conflicts = When(date, None, is_bound) if date else None, []
    if date:
        patient.timeline.remove(entry)
        later = (at for at, other in enumerate(patient.timeline) if other.when and date.is_before(other.when.date))
        patient.timeline.insert(next(later, len(patient.timeline)), entry)


def _drop_earlier_dates(patient: Patient, first: TimelineEntry) -> None:
    """The reviewer dated the first of its kind, so no other entry of that kind can be earlier."""
    for entry in list(patient.timeline):
        if entry.type == first.type and entry.when and first.when and entry.when.date.is_before(first.when.date):
            entry.source = first.source
            _redate(patient, entry, first.when.cell)
