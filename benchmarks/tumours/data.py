"""The training patients whose tumours are known: those of the abstracts, and those of the TCGA registry."""

import csv
import runpy
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache

import ocpipe
from benchmarks.course import COURSE, notes_of, read_labels
from benchmarks.public_data import SHARED
from benchmarks.tcga_labels import TCGA, reports
from ocpipe.pipeline.crosswalk import ICDO_TOPOGRAPHY, read_crosswalks
from ocpipe.pipeline.document import Document
from ocpipe.pipeline.lexicon import Site


@dataclass
class Labelled:
    """A patient. `notes` hold each document's labelled events and its own abstract; a registry's patient has none."""

    patient_id: str
    tumours: list[dict]
    documents: list[Document]
    notes: list[dict] = field(default_factory=list)


def training_patients() -> list[Labelled]:
    """With their documents annotated by frames.yaml."""
    patients = list(_abstracted())
    known = {patient.patient_id[:12] for patient in patients}
    patients += [patient for patient in _registered() if patient.patient_id not in known]
    for _ in ocpipe.load("frames.yaml").pipe(document for patient in patients for document in patient.documents):
        pass
    return patients


def topographies(site: Site | None) -> set[str]:
    """The ICD-O-3 topographies, to three characters, that a row with this site may stand for."""
    if site is None:
        return {"C80"}
    coded = _crosswalk().find(ICDO_TOPOGRAPHY, *site.codes)[:3]
    # The scorer also takes the peritoneum's code for soft tissue.
    named = ["C47", "C49"] if site.organ.name == "soft tissue" else scorer()["TOPOGRAPHY"].get(site.organ.name, [])
    return {coded, *named} - {""}


def takes_one(codes: set[str], tumours: list[dict]) -> bool:
    """Removes the first of the tumours that has one of these topographies, and says whether there was one."""
    tumour = next((tumour for tumour in tumours if codes & set(tumour["topography"])), None)
    if tumour:
        tumours.remove(tumour)
    return bool(tumour)


@cache
def scorer() -> dict:
    return runpy.run_path(str(COURSE / "score.py"))


@cache
def _crosswalk():
    return read_crosswalks(sorted((SHARED / "terminology" / "ncit-icdo").glob("*.csv")))


def _abstracted() -> Iterator[Labelled]:
    notes = {note["note_id"]: note for note in read_labels("train")}
    for labelled in read_labels("train-charts"):
        documents = [Document(**note) for note in notes_of(labelled)]
        own = [notes[f"written-{document.note_id}"] for document in documents]
        yield Labelled(labelled["patient_id"], labelled["abstract"]["tumors"], documents, own)
    for note_id, note in notes.items():
        if note["source"] != "written":
            yield Labelled(note_id, note["abstract"]["tumors"], [Document(note["text"], note_id)], [note])


def _registered() -> Iterator[Labelled]:
    """Melanomas are left out: the registry codes the place of the specimen, which is mostly a metastasis."""
    with (TCGA / "registry.csv").open(encoding="utf-8", newline="") as file:
        registry = {row["patient_id"]: row for row in csv.DictReader(file)}
    for report in reports():
        facts = registry.get(report["patient_id"])
        is_training = report["split"] == "train" and not report["published_sets"]
        if is_training and facts and facts["icdo3_site"] and report["cancer_type"] != "SKCM":
            tumour = {"topography": [facts["icdo3_site"][:3]], "side": [facts["laterality"]]}
            yield Labelled(report["patient_id"], [tumour], [Document(report["text"], report["note_id"])])
