"""The page that lists the patients, to search and filter them."""

from pathlib import Path

from ocpipe.patients.columns.row import Row
from ocpipe.patients.pages.patient import patient_page, tumour_title
from ocpipe.patients.patient import Patient
from ocpipe.pipeline.formats.pages.page import render
from ocpipe.pipeline.run.stems import collision_key, distinct_stem_of, stem_of

INDEX_FILE = "index.html"
MAX_LISTED = 50_000
_HEADLINE = {"stage": "stage {}", "pT": "{}", "pN": "{}", "pM": "{}", "er": "ER {}", "pr": "PR {}", "her2": "HER2 {}"}


class PatientIndex:
    """Writes each patient's page as it comes, and the list at the end."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._rows: list[tuple[object, ...]] = []
        self._taken: set[str] = set()
        folder.mkdir()

    def add(self, patient: Patient) -> None:
        stem = stem_of(patient.patient_id)
        if "/" in stem or collision_key(stem) in self._taken:
            stem = distinct_stem_of(f"{patient.patient_id} {len(self._taken)}")
        self._taken.add(collision_key(stem))
        (self._folder / f"{stem}.html").write_text(patient_page(patient, INDEX_FILE), encoding="utf-8", newline="")
        if len(self._rows) < MAX_LISTED:
            self._rows.append(_row(patient, stem))

    def write(self) -> None:
        page = render(__package__, "index.html", total=len(self._taken), rows=self._rows)
        (self._folder / INDEX_FILE).write_text(page, encoding="utf-8")


def _row(patient: Patient, stem: str) -> tuple[object, ...]:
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
