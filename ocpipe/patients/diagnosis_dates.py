"""Dates of diagnosis from a registry's table, which win over what the notes say."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ocpipe.patients.model import Cell, Tumour
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.tables.columns import Columns, Row
from ocpipe.pipeline.formats.tables.dates import DateColumn
from ocpipe.pipeline.formats.tables.rows import read_rows
from ocpipe.pipeline.partial_date import PartialDate

_COLUMNS = Columns(
    {
        "patient_id": ("patient_id", "person_id", "mrn", "patient"),
        "date": ("diagnosis_date", "date_of_diagnosis", "dx_date", "first_date", "date"),
        "site": ("site", "primary_site", "icdo_topography"),
        "laterality": ("laterality", "side"),
    },
    required=("patient_id", "date"),
)
# Registries code the side as NAACCR item 410 does.
_SIDES = {"right": "right", "r": "right", "1": "right", "left": "left", "l": "left", "2": "left"}


class RegistryDate(NamedTuple):
    """`site` is an organ or an ICD-O topography, in lower case. `place` is the table's name and line."""

    date: PartialDate
    site: str
    side: str | None
    place: str

    def fits(self, tumour: Tumour) -> bool:
        sites = ("", tumour.value("site"), str(tumour.value("icdo_topography") or "")[:3].lower())
        is_other_side = self.side and tumour.value("laterality") in {"left", "right"} - {self.side}
        return (self.site in sites or self.site[:3] == sites[-1]) and not is_other_side


def read_diagnosis_dates(path: Path | None, date_order: str | None) -> dict[str, list[RegistryDate]]:
    """By patient. A row without a date is passed over, and one with a bad date stops the summary."""
    if path is None:
        return {}
    dates = DateColumn(date_order, lambda: ((row.place, row.fields["date"]) for row in _dated_rows(path)))
    by_patient = defaultdict(list)
    for row in _dated_rows(path):
        site, side = (row.fields.get(name, "").lower() for name in ("site", "laterality"))
        place = row.place.replace(str(path), path.name)
        by_patient[row.fields["patient_id"]].append(RegistryDate(_date_of(row, dates), site, _SIDES.get(side), place))
    return dict(by_patient)


def apply_diagnosis_dates(tumours: list[Tumour], dates: Sequence[RegistryDate]) -> None:
    """Pairs each date with the tumour that fits it and is nearest in time."""
    pairs = [(date, tumour) for date in dates for tumour in tumours if date.fits(tumour)]
    pairs.sort(key=lambda pair: (not pair[0].site, _days_apart(*pair)))
    unused, undated = set(dates), set(tumours)
    for date, tumour in pairs:
        if date in unused and tumour in undated:
            unused.remove(date)
            undated.remove(tumour)
            for column, value in (("first_date", date.date), ("first_date_basis", "registry")):
                tumour.cells[column] = Cell(value, source=date.place, machine=tumour.cells.get(column))


def _days_apart(given: RegistryDate, tumour: Tumour) -> float:
    own = tumour.value("first_date")
    return abs(own.days_until(given.date)) if isinstance(own, PartialDate) else float("inf")


def _dated_rows(path: Path) -> Iterator[Row]:
    for row in read_rows(path, _COLUMNS):
        if row.problem:
            raise OcpipeError(row.problem)
        if row.fields["date"]:
            yield row


def _date_of(row: Row, dates: DateColumn) -> PartialDate:
    try:
        date = PartialDate.parse(dates.parse(row.fields["date"]))
    except ValueError:
        date = None
    except OcpipeError as error:
        cause = str(error).partition("Give --date-order")[0]
        raise OcpipeError(f"{cause}Set date_order to dmy or mdy under 'summary' in the descriptor.") from None
    if date is None:
        raise OcpipeError(f"{row.place}: the date of diagnosis is no real date. Mend it, or leave the cell empty.")
    return date
