"""The kinds of value. One declaration gives a kind its name on the pages, its unit, its organs and its column."""

import json
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple


class ValueKind(NamedTuple):
    """`name` is the `kind` of a value in a record, and `column` the column of `tumors.csv` that it fills.

    A kind without a column fills none, or several by a rule of its own. A kind with `organs` describes only tumours
    of those organs. `shows_detail` says that a value's detail is part of the result, as a stain's percentage is.
    `self_asserting` says that the wording holds its own yes or no: "ER negative" is an affirmed result.
    """

    name: str
    label: str
    unit: str = ""
    organs: tuple[str, ...] = ()
    column: str | None = None
    shows_detail: bool = False
    self_asserting: bool = False

    def features(
        self, value: str | float, detail: str | None = None, bound: str | None = None, group: str | None = None
    ) -> dict[str, Any]:
        """The features of a value of this kind: `document.add(own.VALUE, begin, end, **kind.features(4.5))`.

        `bound` is "<" or ">" where the number is only a limit, and `group` names what a count is of. A kind that is
        not built in is written into each of its values, so that a stored note can be summarized without the file or
        plug-in that declared it.
        """
        is_text = isinstance(value, str)
        return {
            "kind": self.name,
            "value": value if is_text else None,
            "number": None if is_text else float(value),
            "details": _details(self, detail, bound, group),
        }


def _test(name: str, label: str) -> ValueKind:
    return ValueKind(name, label, column=name, shows_detail=True, self_asserting=True)


def _finding(name: str, label: str) -> ValueKind:
    return ValueKind(name, label, column=name, self_asserting=True)


BUILT_IN_KINDS = {
    kind.name: kind
    for kind in (
        ValueKind("laterality", "side", column="laterality", self_asserting=True),
        ValueKind("size_mm", "size", "mm", column="size_mm"),
        ValueKind("grade", "grade", column="grade"),
        ValueKind("gleason", "Gleason", organs=("prostate",)),
        ValueKind("grade_group", "grade group", organs=("prostate",)),
        ValueKind("tnm_t", "T"),
        ValueKind("tnm_n", "N"),
        ValueKind("tnm_m", "M"),
        ValueKind("stage", "stage", column="stage"),
        _finding("nodes_positive", "nodes positive"),
        _finding("nodes_examined", "nodes examined"),
        _finding("margins", "margins"),
        _finding("lymphovascular_invasion", "lymphovascular invasion"),
        _finding("perineural_invasion", "perineural invasion"),
        _finding("extranodal_extension", "extranodal extension"),
        ValueKind("breslow_mm", "Breslow depth", "mm", column="breslow_mm"),
        _test("er", "ER"),
        _test("pr", "PR"),
        _test("her2", "HER2"),
        ValueKind("her2_fish", "HER2 FISH", shows_detail=True, self_asserting=True),
        ValueKind("ki67", "Ki-67", "%", column="ki67", self_asserting=True),
        _test("pd_l1", "PD-L1"),
        _finding("msi", "MSI"),
        _finding("mmr", "MMR"),
        ValueKind("variant", "gene", column="variants", shows_detail=True, self_asserting=True),
        ValueKind("psa", "PSA", "ng/mL", ("prostate",), "psa", self_asserting=True),
        ValueKind("ecog", "ECOG", self_asserting=True),
        ValueKind("date", "date", self_asserting=True),
    )
}


def kind_of(value: Mapping[str, Any]) -> ValueKind:
    """The kind of a value in a record. One that nobody declared is labelled by its name, and has a column of it."""
    name = value["kind"]
    if name in BUILT_IN_KINDS:
        return BUILT_IN_KINDS[name]
    if declared := value.get("declared"):
        return ValueKind(name, declared["label"], declared["unit"], tuple(declared["organs"]), declared["column"])
    return ValueKind(name, name.replace("_", " "), column=name)


def written(value: Mapping[str, Any]) -> str:
    """A value of a record with its bound and unit, such as "12 mm", "<10%" or "positive"."""
    unit = "" if isinstance(value["value"], str) else kind_of(value).unit
    return f"{value.get('bound', '')}{value['value']}{'' if unit in ('', '%') else ' '}{unit}"


@lru_cache(maxsize=1024)
def _details(kind: ValueKind, detail: str | None, bound: str | None, group: str | None) -> str | None:
    given = {"detail": detail, "bound": bound, "group": group}
    details: dict[str, object] = {key: said for key, said in given.items() if said}
    if kind.name not in BUILT_IN_KINDS:
        details["declared"] = {"label": kind.label, "unit": kind.unit, "organs": kind.organs, "column": kind.column}
    return json.dumps(details) if details else None
