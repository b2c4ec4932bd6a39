"""The rules for TNM and the stage group, clinical apart from pathological."""

from collections.abc import Iterator, Mapping

from ocpipe.patients.choosing.vote import detail, vote
from ocpipe.patients.model import Cell
from ocpipe.patients.reading import Rank, Reading


def categories(by_kind: Mapping[str, list[Reading]]) -> Iterator[tuple[str, Cell | None]]:
    """pT, cT and the others. X means that the category is unknown, so it fills nothing."""
    retelling: set[int] = set()
    for letter in "TNM":
        readings = [_prefixed(each) for each in by_kind[f"tnm_{letter.lower()}"] if "X" not in str(each.value)]
        pathological = [each for each in readings if "p" in _prefix(each)]
        yield f"p{letter}", vote(pathological, _highest, _same_category)
        if others := [each for each in readings if "p" not in _prefix(each)]:
            # A formula without a prefix that opens with the pathologist's category only retells the pathology.
            known = {str(each.value) for each in pathological}
            retelling |= {r.evidence.wording for r in others if any(_same_category(str(r.value), k) for k in known)}
            clinical = [each for each in others if _prefix(each) or each.evidence.wording not in retelling]
            yield f"c{letter}", vote(clinical, _at_diagnosis, _same_category)


def stage(stages: list[Reading]) -> Cell | None:
    """The clinical stage counts only if there is no other."""
    return _stage_group([each for each in stages if detail(each) != "clinical"] or stages)


def clinical_stage(stages: list[Reading]) -> Cell | None:
    return _stage_group([each for each in stages if detail(each) == "clinical"])


def _level(category: str) -> str:
    """The category without its prefix and suffix: T1c for ypT1c(m)."""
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


def _at_diagnosis(reading: Reading) -> tuple[bool, bool]:
    return "r" not in _prefix(reading), _prefix(reading) == "c"


def _highest(reading: Reading) -> tuple[bool, str, bool]:
    level = _level(str(reading.value)).replace("is", "0").replace("Ta", "T0")
    return "r" not in _prefix(reading), level, "y" in _prefix(reading)


def _same_category(one: str, other: str) -> bool:
    return _level(one).startswith(_level(other)) or _level(other).startswith(_level(one))


def _stage_group(stages: list[Reading]) -> Cell | None:
    def merit(reading: Reading) -> tuple[bool, bool, bool]:
        # A cancer keeps its stage when it spreads later.
        progressed = "IV" in str(reading.value) and "IV" not in str(stages[0].value)
        return detail(reading) == "pathological", not progressed, bool(str(reading.value).strip("IV"))

    return vote(stages, merit, _same_stage)


def _same_stage(one: str, other: str) -> bool:
    shorter, longer = sorted((one, other), key=len)
    return longer.startswith(shorter) and not longer[len(shorter) :].startswith(("I", "V"))
