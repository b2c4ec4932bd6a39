"""Rebuilds the weights that choose a diagnosis's site, and tell which sizes, grades and diagnoses are a primary's.

    python -m benchmarks.tumours.train

It learns from the abstracts of ../shared/course/train*.jsonl, and from the TCGA registry's training patients outside
the published sets. Run it again when the event model, the lexicon or the features change.
"""

import random
from collections.abc import Iterator
from dataclasses import replace

from benchmarks.tumours.data import Labelled, takes_one, topographies, training_patients
from benchmarks.tumours.fitting import Example, fit, yes_or_no
from ocpipe.components.diagnoses import Amendments, Diagnoses, Specimens, measures, sites
from ocpipe.components.diagnoses.cancer import Cancer
from ocpipe.components.diagnoses.finder import find_cancers
from ocpipe.components.diagnoses.findings import Findings
from ocpipe.components.diagnoses.words import read_words
from ocpipe.patients.chart import ChartNote, chart_of
from ocpipe.patients.tumours import primaries
from ocpipe.patients.tumours.amendments import amended_sources
from ocpipe.patients.tumours.features import Chart, split_features
from ocpipe.patients.tumours.primary import Primary
from ocpipe.patients.tumours.second_primaries import split
from ocpipe.patients.tumours.statements import read_statements
from ocpipe.pipeline.record import to_record
from ocpipe.typesystem.frame_kinds import FACT

COMMENT = "Written by python -m benchmarks.tumours.train"
FOLDS = 4
WORDS = read_words(())
SITE_PENALTY, MEASURE_PENALTY, PRIMARY_PENALTY = 2.0, 6.0, 4.0
# The registry names one tumour for a whole report, so its labels are less sure than an abstract's.
REGISTRY_WEIGHT = 0.4
# Charts are what users bring, and few of the training patients have one.
CHART_WEIGHT = 3.0


def site_examples(patient: Labelled) -> Iterator[Example]:
    """An example for each diagnosis whose tumour is known. Where the note lacks its organ, no site is right."""
    for number, document in enumerate(patient.documents):
        note = Findings(document, WORDS)
        cancers = find_cancers(note)
        chooser = sites.SiteChooser(note, cancers)
        labelled = [(cancer, codes) for cancer in cancers if (codes := _topography(patient, number, cancer))]
        for cancer, codes in labelled:
            options = chooser.options(cancer)
            right = [bool(codes & topographies(organ.site if organ else None)) for organ in options]
            weight = (1 if patient.notes else REGISTRY_WEIGHT) / len(labelled) ** 0.5
            if any(right := right if any(right) else [not organ for organ in options]):
                yield Example(list(options.values()), right, weight)
        document.cache.clear()


def _topography(patient: Labelled, number: int, cancer: Cancer) -> set[str]:
    if not patient.notes:
        codes = set(patient.tumours[0]["topography"])
        is_another = cancer.own_site and not codes & topographies(cancer.own_site)
        return codes if cancer.modality == FACT and not (is_another or cancer.is_historical) else set()
    note = patient.notes[number]
    for event in note["events"]:
        if event.get("tumor") and event["begin"] < cancer.end and cancer.begin < event["end"]:
            return set(note["abstract"]["tumors"][event["tumor"] - 1]["topography"])
    return set()


def measure_examples(patient: Labelled) -> Iterator[Example]:
    """A size or a grade is right if the abstract gives it to any of the patient's tumours."""
    right = {("size_mm", float(size)) for tumour in patient.tumours for size in tumour.get("size", ())}
    right |= {("grade", grade) for tumour in patient.tumours for grade in tumour.get("grade", ())}
    for document in patient.documents if patient.notes else ():
        for value, features in measures.measure_features(Findings(document, WORDS)):
            yield yes_or_no(features, (value.kind, value.value or value.number) in right)
        document.cache.clear()


def excerpts(patient: Labelled, notes: list[ChartNote]) -> Iterator[tuple[Labelled, list[ChartNote]]]:
    """Short charts of one to three notes from a long one, with those of its tumours that these notes tell of."""
    chance = random.Random(patient.patient_id)
    labels = {document.note_id: note for document, note in zip(patient.documents, patient.notes, strict=False)}
    for _ in range(len(notes) if len(notes) > 1 else 0):
        records = [note.record for note in chance.sample(notes, min(len(notes), chance.randint(1, 3)))]
        abstracts = [labels[record["note_id"]]["abstract"] for record in records]
        told = {code for abstract in abstracts for tumour in abstract["tumors"] for code in tumour["topography"]}
        tumours = [tumour for tumour in patient.tumours if told & set(tumour["topography"])]
        if patient.tumours or not told:
            yield replace(patient, tumours=tumours), chart_of(records)


def primary_examples(patient: Labelled, notes: list[ChartNote]) -> Iterator[Example]:
    """A group of diagnoses is right if it pairs off with a tumour that no better-supported group has taken."""
    sources = amended_sources(notes)
    statements = read_statements(sources)
    groups = primaries.find_groups(statements)
    left = list(patient.tumours)
    for group, features in zip(groups, Chart(statements, sources).features(groups), strict=True):
        is_right = takes_one(_codes(group), left)
        if patient.notes:
            yield yes_or_no(features, is_right, CHART_WEIGHT if len(notes) > 3 else 1)
            first, *further = split(group)
            if is_right:
                yield from (yes_or_no(split_features(each, first), takes_one(_codes(each), left)) for each in further)
        elif is_right or not group.is_named:
            # A cancer that is called another organ's may be a second one, of which the registry says nothing.
            yield yes_or_no(features, is_right, REGISTRY_WEIGHT)


def _codes(primary: Primary) -> set[str]:
    return set().union(*(topographies(each.site) for each in primary.basis if each.organ == primary.organ))


def annotate_again(patients: list[Labelled]) -> None:
    """Reads the patients' diagnoses by the present weights."""
    for model in (sites, measures):
        model.weights.cache_clear()
    annotators = Specimens(), Diagnoses(), Amendments()
    for annotator in annotators:
        annotator.prepare()
    for document in (document for patient in patients for document in patient.documents):
        for annotator in annotators:
            annotator.process([document])
        document.cache.clear()


def train(patients: list[Labelled]) -> None:
    """Each model learns from what the ones before it find.

    For that, a patient's sites are chosen by weights that have not seen the patient, so that the later models learn
    how far a site can be trusted in new notes.
    """
    folds = [patients[fold::FOLDS] for fold in range(FOLDS)]
    by_fold = [[example for patient in fold for example in site_examples(patient)] for fold in folds]
    for fold, own in zip(folds, by_fold, strict=True):
        fit([each for other in by_fold if other is not own for each in other], SITE_PENALTY).write(
            sites.WEIGHTS, COMMENT
        )
        annotate_again(fold)
    examples = [example for own in by_fold for example in own]
    fit(examples, SITE_PENALTY).write(sites.WEIGHTS, COMMENT)
    print(f"Sites: {len(examples):,} diagnoses of {len(patients):,} patients")
    examples = [example for patient in patients for example in measure_examples(patient)]
    fit(examples, MEASURE_PENALTY).write(measures.WEIGHTS, COMMENT)
    print(f"Measures: {len(examples):,} sizes and grades")
    charts = [(patient, chart_of(map(to_record, patient.documents))) for patient in patients]
    charts += [excerpt for chart in charts for excerpt in excerpts(*chart)]
    examples = [example for chart in charts for example in primary_examples(*chart)]
    fit(examples, PRIMARY_PENALTY).write(primaries.WEIGHTS, COMMENT)
    print(f"Primaries: {len(examples):,} groups of diagnoses")


if __name__ == "__main__":
    train(training_patients())
