"""A tumour as a primary cancer condition, with an observation for each cell of its row."""

import re
from typing import NamedTuple

from ocpipe.patients.mcode.resources import LOINC, MCODE, NCIT, SNOMED, Json, Resources, concept, reference, remarks
from ocpipe.patients.model import Cell, Tumour
from ocpipe.pipeline import crosswalk
from ocpipe.pipeline.crosswalk import Crosswalk
from ocpipe.typesystem.value_kinds import BUILT_IN_KINDS, ValueKind, kind_of

# Unlike "problem-list-item", this claims no place on a problem list, and needs no clinical status, which is unknown.
HEALTH_CONCERN = concept(None, {"http://hl7.org/fhir/us/core/CodeSystem/condition-category": "health-concern"})
_LABORATORY = concept(None, {"http://terminology.hl7.org/CodeSystem/observation-category": "laboratory"})
_ICDO = "http://terminology.hl7.org/CodeSystem/icd-o-3"
_ICD10 = "http://hl7.org/fhir/sid/icd-10-cm"
_UCUM = "http://unitsofmeasure.org"
_UCUM_UNITS = ("mm", "cm", "%", "ng/mL")
_NUMBER = re.compile(r"(?P<comparator>[<>]=?)?(?P<value>\d+(?:\.\d+)?)")
_T, _N, _M = "tnm-primary-tumor-category", "tnm-regional-nodes-category", "tnm-distant-metastases-category"
_STAGE, _MARKER, _GRADE, _SIZE = "cancer-stage", "tumor-marker-test", "histologic-grade", "tumor-size"
_OF_THE_CONDITION = re.compile(r"site|laterality|histology|first_date.*|.*_code|icdo_.*")


class _Question(NamedTuple):
    profile: str | None
    code: Json


# Each code is one that mCODE's data dictionary gives the profile.
_QUESTIONS = {
    "pT": _Question(_T, concept("pT", {LOINC: "21899-0"})),
    "pN": _Question(_N, concept("pN", {LOINC: "21900-6"})),
    "pM": _Question(_M, concept("pM", {LOINC: "21901-4"})),
    "cT": _Question(_T, concept("cT", {LOINC: "21905-5"})),
    "cN": _Question(_N, concept("cN", {LOINC: "21906-3"})),
    "cM": _Question(_M, concept("cM", {LOINC: "21907-1"})),
    # A note's stage may be FIGO's or Ann Arbor's, so it is not given as a TNM stage group.
    "stage": _Question(_STAGE, concept("stage", {NCIT: "C16899"})),
    "clinical_stage": _Question(_STAGE, concept("clinical stage", {NCIT: "C16899"})),
    "grade": _Question(_GRADE, concept("grade", {NCIT: "C18000"})),
    "size_mm": _Question(_SIZE, concept("tumor size", {LOINC: "21889-1"})),
    "er": _Question(_MARKER, concept("ER", {LOINC: "16112-5"})),
    "pr": _Question(_MARKER, concept("PR", {LOINC: "16113-3"})),
    "her2": _Question(_MARKER, concept("HER2", {LOINC: "48676-1"})),
    "psa": _Question(_MARKER, concept("PSA", {LOINC: "2857-1"})),
    **{name: _Question(_MARKER, concept(BUILT_IN_KINDS[name].label)) for name in ("ki67", "pd_l1", "msi", "mmr")},
}
_LONGEST_DIMENSION = concept("longest dimension", {LOINC: "33728-7"})


def add_tumour(tumour: Tumour, resources: Resources, maps: Crosswalk) -> Json:
    """Returns a reference to the tumour's condition."""
    condition = _add_condition(tumour, resources, maps)
    kinds = [*BUILT_IN_KINDS.values(), *(kind_of(reading.finding) for reading in tumour.readings)]
    kinds_by_column = {kind.column or kind.name: kind for kind in kinds}
    stages = []
    for column, whole in tumour.cells.items():
        if _OF_THE_CONDITION.fullmatch(column):
            continue
        kind = kinds_by_column.get(column) or ValueKind(column, column.replace("_", " "))
        question = _QUESTIONS.get(column) or _Question(None, concept(kind.label))
        for cell in whole.items or [whole]:
            about = (condition["id"], column, cell.value if whole.items else "")
            result = _result(question.profile, cell, kind.unit)
            profile = None if question.profile == _SIZE and "component" not in result else question.profile
            observation = resources.add(
                "Observation",
                about,
                profile,
                status="final",
                code=question.code,
                subject=resources.subject,
                note=_doubts(cell),
                derivedFrom=resources.notes(cell.evidence),
                **result,
                **_link(profile, reference(condition)),
            )
            if question.profile == _STAGE:
                stages.append({"summary": concept(cell.value), "assessment": [reference(observation)]})
    if stages:
        condition["stage"] = stages
    return reference(condition)


def _add_condition(tumour: Tumour, resources: Resources, maps: Crosswalk) -> Json:
    site, side, histology = (tumour.value(column) for column in ("site", "laterality", "histology"))
    site_code, histology_code = (str(tumour.value(column) or "") for column in ("site_code", "histology_code"))
    # mCODE's extension for the side takes only SNOMED CT, which may not be shipped.
    place = " ".join(str(word) for word in (side, site) if word) if site else None
    morphology = concept(histology, {NCIT: histology_code, _ICDO: tumour.value("icdo_morphology")})
    disorder_codes = {
        NCIT: histology_code,
        SNOMED: maps.find(crosswalk.SNOMED, histology_code),
        _ICD10: maps.find(crosswalk.ICD10, histology_code),
    }
    site_codes = {
        NCIT: site_code,
        _ICDO: tumour.value("icdo_topography"),
        SNOMED: maps.find(crosswalk.SNOMED, site_code),
    }
    named = [tumour.cells[column] for column in ("site", "laterality", "histology") if column in tumour.cells]
    notes = resources.notes(evidence for cell in named for evidence in cell.evidence)
    return resources.add(
        "Condition",
        ("primary", site, side),
        "primary-cancer-condition",
        extension=morphology and [{"url": f"{MCODE}histology-morphology-behavior", "valueCodeableConcept": morphology}],
        category=[HEALTH_CONCERN],
        code=concept(", ".join(str(word) for word in (histology or "cancer", place) if word), disorder_codes),
        bodySite=place and [concept(place, site_codes)],
        subject=resources.subject,
        evidence=notes and [{"detail": notes}],
        note=[remark for cell in named for remark in _doubts(cell)] + _reviewed(tumour),
        **_onset(tumour),
    )


def _reviewed(tumour: Tumour) -> list[Json]:
    """The verdicts on cells that have no observation to hold them."""
    cells = {column: cell for column in ("first_date",) if (cell := tumour.cells.get(column))} | tumour.emptied
    return remarks(*(cell.origin and f"{column}: {cell.origin}." for column, cell in cells.items()))


def _onset(tumour: Tumour) -> Json:
    date = tumour.value("first_date")
    if date is None:
        return {}
    is_bound = tumour.value("first_date_basis") == "no later than"
    return {"onsetPeriod": {"end": str(date)}} if is_bound else {"onsetDateTime": str(date)}


def _result(profile: str | None, cell: Cell, unit: str) -> Json:
    if profile in (_T, _N, _M):
        return {"valueCodeableConcept": concept(cell.value), "method": concept("TNM, edition not known")}
    category = {"category": [_LABORATORY]} if profile in (_MARKER, _GRADE) else {}
    if unit and (number := _NUMBER.fullmatch(str(cell.value).removesuffix(unit).strip())):
        quantity = {name: said for name, said in number.groupdict().items() if said}
        quantity |= {"value": float(number["value"]), "unit": unit}
        quantity |= {"system": _UCUM, "code": unit} if unit in _UCUM_UNITS else {}
        if profile == _SIZE:
            return {"component": [{"code": _LONGEST_DIMENSION, "valueQuantity": quantity}]}
        return category | {"valueQuantity": quantity}
    if profile is None and not isinstance(cell.value, str):
        return {"valueInteger": cell.value} if isinstance(cell.value, int) else {"valueString": str(cell.value)}
    return category | ({"valueString": str(cell.value)} if unit else {"valueCodeableConcept": concept(cell.value)})


def _link(profile: str | None, condition: Json) -> Json:
    if profile in (_MARKER, _GRADE, _SIZE):
        return {"extension": [{"url": f"{MCODE}related-condition", "valueReference": condition}]}
    return {"focus": [condition]}


def _doubts(cell: Cell) -> list[Json]:
    others = ", ".join(str(other.value) for other in cell.conflicts if not other.source)
    return remarks(
        others and f"The notes give {cell.value}, but also {others}.",
        "The note does not say which tumour this belongs to." if cell.guessed else None,
        *(f"It is {other.source}, who gives {other.value}." for other in cell.conflicts if other.source),
        cell.origin and f"{cell.value}: {cell.origin}.",
    )
