"""What the rulings on some of a patient's cells say of the others, as a date of recurrence says that there was one."""

from typing import NamedTuple

from ocpipe.patients.verdicts.columns import is_same
from ocpipe.patients.verdicts.settling import DETAILS, Settlement
from ocpipe.patients.verdicts.verdict import TUMOUR
from ocpipe.pipeline.partial_date import PartialDate

_NEED_A_CANCER = ("recurrence", "distant_metastasis", "progression", "never_disease_free")


class Implied(NamedTuple):
    """`cause` is the column whose verdict gives the value."""

    value: str
    cause: str


class Implications(dict[str, Implied]):
    """The patient's cells whose values follow although no verdict names them. A cell's own ruling comes first."""

    def __init__(self, settled: Settlement) -> None:
        super().__init__()
        self._settled = settled
        self._rulings = settled.rulings[None]
        self._from_details()
        self._from_tumours()
        self._between_flags()
        self._to_details()

    def _from_details(self) -> None:
        for flag, details in DETAILS.items():
            for column in details:
                if column in self._rulings and self._value(column) and flag not in self._rulings:
                    self[flag] = Implied("1", column)  # even if it is 1 already, so that no rule below can clear it

    def _from_tumours(self) -> None:
        settled = self._settled
        owners = [*range(len(settled.machine.tumours)), *(owner for owner in settled.rulings if owner is not None)]
        if settled.machine.tumours and not any(map(settled.exists, owners)):
            for flag in filter(self._value, _NEED_A_CANCER):
                self._set(flag, "0", TUMOUR)
        for owner in owners:
            for column in ("pM", "cM"):
                ruling = settled.rulings[owner].get(column)
                if ruling and "M1" in ruling.value and "M1" not in settled.machine_value(owner, column):
                    self._set("distant_metastasis", "1", column)

    def _between_flags(self) -> None:
        if self._became("recurrence", "1"):
            self._set("never_disease_free", "0", "recurrence")
        if self._became("never_disease_free", "1"):
            self._set("recurrence", "0", "never_disease_free")
        if self._became("recurrence_type", "distant"):
            self._set("distant_metastasis", "1", "recurrence_type")
        if self._became("distant_metastasis", "0") and self._value("recurrence_type") == "distant":
            self._set("recurrence_type", "", "distant_metastasis")

    def _to_details(self) -> None:
        for flag, details in DETAILS.items():
            if self._became(flag, "0") or self._became(flag, ""):
                for column in details:
                    self._set(column, "", flag)
        recurred = PartialDate.parse(self._value("recurrence_date"))
        if recurred and self._became("recurrence_date", str(recurred)):
            for column in ("last_disease_free_date", "recurrence_first_suspected"):
                if (date := PartialDate.parse(self._value(column))) and recurred.is_before(date):
                    self._set(column, "", "recurrence_date")

    def _value(self, column: str) -> str:
        given = self._rulings.get(column) or self.get(column)
        return given.value if given else self._settled.machine_value(None, column)

    def _became(self, column: str, value: str) -> bool:
        return self._value(column) == value and not is_same(column, value, self._settled.machine_value(None, column))

    def _set(self, column: str, value: str, cause: str) -> None:
        if column not in self._rulings and column not in self and self._value(column) != value:
            self[column] = Implied(value, cause)
