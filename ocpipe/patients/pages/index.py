"""The page that lists the patients, to search and filter them."""

from collections.abc import Iterable
from itertools import islice

from ocpipe.patients.model import Patient, Tumour
from ocpipe.patients.pages.patient import tumour_title
from ocpipe.pipeline.formats.pages.page import render

INDEX_FILE = "index.html"
MAX_LISTED = 50_000
_HEADLINE = {"stage": "stage {}", "pT": "{}", "pN": "{}", "pM": "{}", "er": "ER {}", "pr": "PR {}", "her2": "HER2 {}"}
_FLAGS = ("recurrence", "distant_metastasis", "progression", "notes_missing", "error")

Listing = tuple[object, ...]


def index_page(listings: Iterable[Listing]) -> str:
    remaining = iter(listings)
    rows = list(islice(remaining, MAX_LISTED))
    return str(render(__package__, "index.html", total=len(rows) + sum(1 for _ in remaining), rows=rows))


def listing(patient: Patient, stem: str) -> Listing:
    """A patient's line of the list, in the order that index.js reads."""
    tumours = [(each.value("site") or "", tumour_title(each), _headline(each)) for each in patient.tumours]
    flags = [column.replace("_", " ") for column in _FLAGS if patient.value(column)]
    flags += ["conflict"] * any(row.is_in_doubt for row in (patient, *patient.tumours))
    return stem, patient.patient_id, len(patient.notes), tumours, flags, patient.value("treatments") or ""


def _headline(tumour: Tumour) -> list[str]:
    return [wording.format(tumour.value(column)) for column, wording in _HEADLINE.items() if column in tumour.cells]
