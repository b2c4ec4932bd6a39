"""Seeded patients without notes, and their tables and pages, so that a test does not hang on how a note is read."""

import datetime
import random

from ocpipe.patients.model import Cell, Patient, Therapy, Tumour
from ocpipe.patients.writers import find_writer
from ocpipe.pipeline.crosswalk import Crosswalk
from ocpipe.pipeline.partial_date import PartialDate

RESULTS = ("positive", "negative", "equivocal", None)
TUMOUR_VALUES = {
    "site": ("breast", "breast", "lung", "colon", "bile duct", "liver", None),
    "laterality": ("left", "right", None),
    "histology": ("small cell carcinoma", "non-small cell carcinoma", "invasive ductal carcinoma", None),
    "stage": ("0", "I", "IA2", "II", "IIA", "IIB", "IIIB", "IV", "IVB", None),
    "pT": ("pT1", "pT1c", "ypT2", "pT2", "pTis", None),
    "cT": ("cT2a", "T3", None, None),
    "grade": ("1", "2", "high", None),
    "size_mm": (2, 9.5, 20, 100, None),
    "ki67": ("<10", 10, 35, ">90", None),
    "nodes_positive": (0, 3, None),
    "margins": ("positive", "negative", None),
    "variants": ("KRAS G12D positive; BRAF negative", "KRAS negative; BRAF V600E positive", None),
    "first_date_basis": ("stated", "report", "report", "no later than"),
    **dict.fromkeys(("er", "pr", "her2"), RESULTS),
}


def cells(**values):
    """A text that is an ISO date becomes a date."""
    typed = {
        name: PartialDate.parse(value) or value if isinstance(value, str) else value for name, value in values.items()
    }
    return {name: Cell(value) for name, value in typed.items() if value is not None}


def patient_with(*tumours, patient_id="p", **values):
    rows = [Tumour(cells(**tumour), number=number) for number, tumour in enumerate(tumours, 1)]
    return Patient(cells(tumors=len(rows), **values), patient_id=patient_id, notes=[], tumours=rows)


def random_patient(patient_id):
    chance = random.Random(patient_id)
    diagnosed = datetime.date(2012, 1, 1) + datetime.timedelta(chance.randrange(3000))
    recurred, seen = (str(diagnosed + datetime.timedelta(30 * chance.randrange(1, 90))) for _ in range(2))
    tumours = [
        {name: chance.choice(values) for name, values in TUMOUR_VALUES.items()}
        | {"first_date": str(diagnosed)[: chance.choice((4, 7, 10, 10, 10, 10))]}
        for _ in range(chance.choice((0, 1, 1, 1, 1, 2)))
    ]
    spread = chance.choice(("liver", "bone; lung", None, None))
    patient = patient_with(
        *tumours,
        patient_id=patient_id,
        notes=chance.randrange(1, 120),
        last_note_date=seen,
        recurrence=int(recurred <= seen),
        recurrence_date=recurred if recurred <= seen else None,
        recurrence_type=chance.choice(("local", "distant")) if recurred <= seen else None,
        distant_metastasis=int(bool(spread)),
        metastasis_sites=spread,
        treatments=f"left lung resection ({diagnosed}); {chance.choice(('FOLFOX', 'tamoxifen'))} ({recurred})",
    )
    if "FOLFOX" in patient.value("treatments"):
        patient.therapies = [Therapy({"oxaliplatin": [], "fluorouracil": []}, [])]
    return patient


def write(patients, folder, formats=("csv", "html")):
    """Returns the front page. A patient's page is named by their place in the list."""
    for writer in (find_writer(name)(Crosswalk()) for name in formats):
        rendered = [writer.render(patient, str(number)) for number, patient in enumerate(patients)]
        files = {
            name: header + b"".join(each.lines[name] for each in rendered) for name, header in writer.headers().items()
        }
        for name, content in (files | {name: page for each in rendered for name, page in each.files.items()}).items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_bytes(content)
        writer.finish([each.entry for each in rendered], folder)
    return folder / "summary" / "index.html"
