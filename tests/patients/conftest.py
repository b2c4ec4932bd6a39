import pytest

import ocpipe
from ocpipe.patients.tables import TABLES
from ocpipe.pipeline.document import Document
from ocpipe.pipeline.record import to_record


@pytest.fixture(scope="session")
def annotate():
    """Takes a patient's notes, each a text or a date and a text, and gives their records."""
    pipeline = ocpipe.load("frames.yaml")

    def run(*notes, patient_id="p"):
        dated = [note if isinstance(note, tuple) else (None, note) for note in notes]
        documents = [
            Document(text, f"{patient_id}-{number}", patient_id=patient_id, date=date)
            for number, (date, text) in enumerate(dated)
        ]
        return [to_record(document) for document in pipeline.pipe(documents)]

    return run


@pytest.fixture(scope="session")
def summarize(annotate):
    """Takes the same, and gives the rows of each table."""

    def run(*notes):
        summary = ocpipe.summarize(annotate(*notes))
        assert summary[0].value("error") is None
        return {f"{name}.csv": summary.table(name) for name in TABLES}

    return run
