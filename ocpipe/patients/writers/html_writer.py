"""The pages: one for each patient, and the list of them all."""

from collections.abc import Iterable
from pathlib import Path

import orjson

from ocpipe.patients.folder import PAGES
from ocpipe.patients.model import Patient
from ocpipe.patients.pages.index import INDEX_FILE, index_page, listing
from ocpipe.patients.pages.patient import patient_page
from ocpipe.patients.writers import PatientWriter, Rendered


class HtmlWriter(PatientWriter):
    outputs = (PAGES,)

    def render(self, patient: Patient, stem: str) -> Rendered:
        page = patient_page(patient, INDEX_FILE)
        return Rendered(files={f"{PAGES}/{stem}.html": page.encode()}, entry=orjson.dumps(listing(patient, stem)))

    def finish(self, entries: Iterable[bytes], folder: Path) -> None:
        (folder / PAGES).mkdir(exist_ok=True)
        (folder / PAGES / INDEX_FILE).write_bytes(index_page(map(orjson.loads, entries)).encode())


WRITER = HtmlWriter
