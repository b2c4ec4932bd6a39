"""The columns for TNM and stage, clinical apart from pathological."""

from ocpipe.patients.columns.row import ByKind, Row
from ocpipe.patients.ownership import Reading
from ocpipe.patients.sources import Rank


def fill_staging(row: Row, by_kind: ByKind) -> None:
    """X means that the category is unknown, so it fills nothing."""
    retelling: set[str] = set()
    for letter in "TNM":
        readings = [_prefixed(reading) for reading in by_kind[f"tnm_{letter.lower()}"] if "X" not in str(reading.value)]
        pathological = [reading for reading in readings if "p" in _prefix(reading)]
        row.choose(f"p{letter}", pathological, _highest, _same_category)
        # A formula without a prefix that opens with the pathologist's category only retells the pathology.
        known = {str(reading.value) for reading in pathological}
        retelling |= {r.evidence.wording for r in readings if any(_same_category(str(r.value), each) for each in known)}
        others = [reading for reading in readings if "p" not in _prefix(reading)]
        clinical = [reading for reading in others if _prefix(reading) or reading.evidence.wording not in retelling]
        row.choose(f"c{letter}", clinical, _at_diagnosis, _same_category)
    _stage_group(row, by_kind["stage"])


def _level(category: str) -> str:
    """That of ypT1c(m) is T1c."""
    return category.lstrip("ycprau").partition("(")[0]


def _prefix(reading: Reading) -> str:
    category = str(reading.value)
    return category[: category.index(_level(category))]


def _prefixed(reading: Reading) -> Reading:
    """A category that is neither c nor p is pathological in a pathologist's words. UICC takes any other as clinical."""
    prefix = _prefix(reading)
    if prefix.strip("yr") or reading.rank < Rank.GROSS:
        return reading
    return reading._replace(value=f"{prefix}p{str(reading.value).removeprefix(prefix)}")


def _at_diagnosis(reading: Reading) -> tuple[object, ...]:
    return "r" not in _prefix(reading), _prefix(reading) == "c"


def _highest(reading: Reading) -> tuple[object, ...]:
    level = _level(str(reading.value)).replace("is", "0").replace("Ta", "T0")
    return "r" not in _prefix(reading), level, "y" in _prefix(reading)


def _same_category(one: str, other: str) -> bool:
    return _level(one).startswith(_level(other)) or _level(other).startswith(_level(one))


def _stage_group(row: Row, stages: list[Reading]) -> None:
    clinical = [reading for reading in stages if reading.detail == "clinical"]
    stages = [reading for reading in stages if reading.detail != "clinical"] or clinical

    def merit(reading: Reading) -> tuple[object, ...]:
        """A cancer keeps its stage when it spreads later."""
        progressed = "IV" in str(reading.value) and "IV" not in str(stages[0].value)
        return reading.detail == "pathological", not progressed, bool(str(reading.value).strip("IV"))

    row.choose("clinical_stage", clinical, merit, _same_stage)
    row.choose("stage", stages, merit, _same_stage)


def _same_stage(one: str, other: str) -> bool:
    shorter, longer = sorted((one, other), key=len)
    return longer.startswith(shorter) and not longer[len(shorter) :].startswith(("I", "V"))
