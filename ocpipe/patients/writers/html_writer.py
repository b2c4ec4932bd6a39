"""The pages: one for each patient, the cohort's front page, and the files that they share."""

from collections.abc import Iterable
from pathlib import Path

from ocpipe.patients.folder import PAGES
from ocpipe.patients.model import Patient
from ocpipe.patients.pages.cohort import Cohort, listing
from ocpipe.patients.pages.patient import patient_page
from ocpipe.patients.pages.shell import shared_files
from ocpipe.patients.writers import PatientWriter, Rendered

INDEX_FILE = "index.html"


class HtmlWriter(PatientWriter):
    outputs = (PAGES,)

    def render(self, patient: Patient, stem: str) -> Rendered:
        return Rendered(files={f"{PAGES}/{stem}.html": patient_page(patient)}, entry=listing(patient, stem))

    def finish(self, entries: Iterable[bytes], folder: Path) -> None:
        cohort = Cohort(entries)
        (folder / PAGES).mkdir(exist_ok=True)
        (folder / PAGES / INDEX_FILE).write_bytes(cohort.page())
        for name, content in shared_files(cohort.sites).items():
            (folder / PAGES / name).write_bytes(content.encode())


WRITER = HtmlWriter
