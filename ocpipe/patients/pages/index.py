"""The page that lists the patients, to search and filter them."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from ocpipe.patients.columns.row import Row
from ocpipe.patients.pages.patient import patient_page, tumour_title
from ocpipe.patients.patient import Patient
from ocpipe.pipeline.formats.pages.page import render
from ocpipe.pipeline.run.stems import collision_key, distinct_stem_of, stem_of

INDEX_FILE = "index.html"
MAX_LISTED = 50_000
_HEADLINE = {"stage": "stage {}", "pT": "{}", "pN": "{}", "pM": "{}", "er": "ER {}", "pr": "PR {}", "her2": "HER2 {}"}

Listing = tuple[object, ...]


def page_stems(patient_ids: Iterable[str]) -> Iterator[str]:
    """A file name for each, distinct on any file system."""
    taken: set[str] = set()
    for patient_id in patient_ids:
        stem = stem_of(patient_id)
        if "/" in stem or collision_key(stem) in taken:
            stem = distinct_stem_of(f"{patient_id} {len(taken)}")
        taken.add(collision_key(stem))
        yield stem


def write_patient(folder: Path, stem: str, patient: Patient) -> Listing:
    (folder / f"{stem}.html").write_text(patient_page(patient, INDEX_FILE), encoding="utf-8", newline="")
    return _listing(patient, stem)


def write_index(folder: Path, listings: list[Listing], patients: int) -> None:
    page = render(__package__, "index.html", total=patients, rows=listings)
    (folder / INDEX_FILE).write_text(page, encoding="utf-8")


def _listing(patient: Patient, stem: str) -> Listing:
    """In the order that index.js reads."""
    tumours = [(row.text("site"), tumour_title(row), _headline(row)) for row in patient.tumours]
    events = {
        "recurrence": patient.recurrence,
        "distant metastasis": patient.distant_metastasis,
        "conflict": any(row.is_in_doubt for row in patient.tumours),
    }
    flags = [name for name, found in events.items() if found]
    treatments = " ".join(treatment.name for treatment in patient.treatments)
    return stem, patient.patient_id, len(patient.notes), tumours, flags, treatments


def _headline(row: Row) -> list[str]:
    return [wording.format(row.text(column)) for column, wording in _HEADLINE.items() if column in row.cells]
