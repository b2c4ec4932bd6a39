"""The summary as mCODE in FHIR's bulk format: a file of NDJSON for each type of resource."""

from collections import defaultdict

import orjson

from ocpipe.patients.mcode.course import Course
from ocpipe.patients.mcode.resources import Resources
from ocpipe.patients.mcode.tumours import add_tumour
from ocpipe.patients.model import Patient
from ocpipe.patients.writers import PatientWriter, Rendered
from ocpipe.pipeline.errors import counted


class FhirWriter(PatientWriter):
    outputs = ("fhir",)

    def render(self, patient: Patient, stem: str) -> Rendered:
        resources = Resources(patient)
        conditions = {tumour: add_tumour(tumour, resources, self.crosswalk) for tumour in patient.tumours}
        Course(resources, conditions, self.crosswalk).add(patient)
        _report_gaps(patient, resources)
        lines: defaultdict[str, list[bytes]] = defaultdict(list)
        for resource in resources.all:
            lines[f"fhir/{resource['resourceType']}.ndjson"].append(orjson.dumps(resource) + b"\n")
        return Rendered({name: b"".join(parts) for name, parts in lines.items()})


def _report_gaps(patient: Patient, resources: Resources) -> None:
    """Without this, a patient whose notes failed would look like one who has no cancer."""
    missing, subject = int(str(patient.value("notes_missing") or 0)), resources.subject["reference"]
    if error := patient.value("error"):
        issue = {"severity": "error", "code": "exception", "diagnostics": f"{subject} was not summarized: {error}"}
    elif missing:
        issue = {
            "severity": "warning",
            "code": "incomplete",
            "diagnostics": f"{subject} lacks {counted(missing, 'note')}.",
        }
    else:
        return
    resources.add("OperationOutcome", (), None, issue=[issue])


WRITER = FhirWriter
