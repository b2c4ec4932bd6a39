"""The front page's data: every cell of tumors.csv and patients.csv, for the whole cohort."""

import re
from collections.abc import Iterable, Mapping, Sequence

import orjson

from ocpipe.patients.model import Patient
from ocpipe.patients.pages.columns import ADDED_TO_PATIENTS, ADDED_TO_TUMOURS
from ocpipe.patients.pages.follow_up import follow_up
from ocpipe.patients.pages.shell import page
from ocpipe.patients.tables import TABLES, TableRow, patient_row, tumour_rows

_STAGE_GROUP = re.compile("IV|I{1,3}|0")
# A row joins the two tables, so a column that both have gets another name in the patient's part.
_RENAMED = {name: f"patient_{name}" for name in TABLES["patients"] if name in TABLES["tumors"] and name != "patient_id"}


def listing(patient: Patient, stem: str) -> bytes:
    """What the front page needs of a patient, for `Cohort`."""
    days, left_out = follow_up(patient)
    own = patient_row(patient) | {
        "drugs": "; ".join(dict.fromkeys(drug for therapy in patient.therapies for drug in therapy.drugs)),
        "days_followed": days,
        "left_out_of_curve": left_out,
        "verdicts_to_check": sum(outcome.status.needs_attention for outcome in patient.verdicts) or None,
    }
    tumours = [row | {"patient_id": None, "stage_group": _stage_group(row)} for row in tumour_rows(patient)]
    return orjson.dumps((stem, _as_text(own), [_as_text(row) for row in tumours]))


def _stage_group(tumour: TableRow) -> str | None:
    """The stated stage without its letters: II for IIB."""
    group = _STAGE_GROUP.match(str(tumour.get("stage", "")))
    return group[0] if group else None


def _as_text(row: TableRow) -> dict[str, str]:
    return {column: str(value) for column, value in row.items() if value is not None and value != ""}


class _CodedTable:
    """A table by column. A column has each distinct value once, and for each row the place of its value."""

    def __init__(self, columns: Sequence[str]) -> None:
        self.size = 0
        self._columns: dict[str, tuple[dict[str, int], list[int]]] = {name: ({"": 0}, []) for name in columns}

    def add(self, row: Mapping[str, str]) -> None:
        for name, value in row.items():
            values, codes = self._columns.get(name) or self._columns.setdefault(name, ({"": 0}, []))
            if len(codes) < self.size:
                codes += [0] * (self.size - len(codes))
            codes.append(values.setdefault(value, len(values)))
        self.size += 1

    def values(self, name: str) -> list[str]:
        return list(self._columns[name][0])

    def data(self) -> dict[str, object]:
        return {
            name: {"values": list(values), "codes": codes + [0] * (self.size - len(codes))}
            for name, (values, codes) in self._columns.items()
        }


class Cohort:
    """All patients, however many: a count or a curve of only the first would mislead.

    A patient without a tumour has one empty row among the tumours, so that every patient has a row to filter.
    """

    def __init__(self, listings: Iterable[bytes]) -> None:
        self._stems: list[str] = []
        self._owners: list[int] = []
        self._patients = _CodedTable((*TABLES["patients"], *ADDED_TO_PATIENTS))
        self._tumours = _CodedTable([name for name in (*TABLES["tumors"], *ADDED_TO_TUMOURS) if name != "patient_id"])
        for stem, own, tumours in map(orjson.loads, listings):
            for tumour in tumours or [{}]:
                self._tumours.add(tumour)
                self._owners.append(len(self._stems))
            self._patients.add(own)
            self._stems.append(stem)

    @property
    def sites(self) -> list[str]:
        return self._tumours.values("site")

    def page(self) -> bytes:
        patients = {_RENAMED.get(name, name): column for name, column in self._patients.data().items()}
        data = {"stems": self._stems, "owners": self._owners, "patients": patients, "tumours": self._tumours.data()}
        return page("cohort", "Patients", data)
