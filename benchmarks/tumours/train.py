"""Rebuilds the weights that choose a diagnosis's site and tell which diagnoses are primary tumours.

    python -m benchmarks.tumours.train

It learns from the abstracts of ../shared/course/train*.jsonl, and from the TCGA registry's training patients outside
the published sets. Run it again when the event model, the lexicon or the features change.
"""

from collections.abc import Iterator

from benchmarks.tumours.data import Labelled, topographies, training_patients
from benchmarks.tumours.fitting import Example, fit, yes_or_no
from ocpipe.components.diagnoses import Amendments, Diagnoses, sites
from ocpipe.components.diagnoses.cancers import Cancer, find_cancers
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
SITE_PENALTY, PRIMARY_PENALTY = 2.0, 4.0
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
            options = chooser.features(cancer)
            right = [bool(codes & topographies(organ.site if organ else None)) for organ in options]
            weight = (1 if patient.notes else REGISTRY_WEIGHT) / len(labelled) ** 0.5
            yield Example(list(options.values()), right if any(right) else [not organ for organ in options], weight)
        document.cache.clear()


def _topography(patient: Labelled, number: int, cancer: Cancer) -> set[str]:
    if not patient.notes:
        codes = set(patient.tumours[0]["topography"])
        is_another = cancer.own_site and not codes & topographies(cancer.own_site)
        is_past = cancer.concept and cancer.concept.mention.historyOf
        return codes if cancer.modality == FACT and not (is_another or is_past) else set()
    note = patient.notes[number]
    for event in note["events"]:
        if event.get("tumor") and event["begin"] < cancer.end and cancer.begin < event["end"]:
            return set(note["abstract"]["tumors"][event["tumor"] - 1]["topography"])
    return set()


def primary_examples(patient: Labelled, notes: list[ChartNote]) -> Iterator[Example]:
    """A group of diagnoses is right if it pairs off with a tumour that no better-supported group has taken."""
    sources = amended_sources(notes)
    statements = read_statements(sources)
    groups = primaries.find_groups(statements)
    left = list(patient.tumours)
    for group, features in zip(groups, Chart(statements, sources).features(groups), strict=True):
        is_right = _takes_one(group, left)
        if patient.notes:
            yield yes_or_no(features, is_right, CHART_WEIGHT if len(notes) > 1 else 1)
            first, *further = split(group)
            if is_right:
                yield from (yes_or_no(split_features(each, first), _takes_one(each, left)) for each in further)
        elif is_right or not group.is_named:
            # A cancer that is called another organ's may be a second one, of which the registry says nothing.
            yield yes_or_no(features, is_right, REGISTRY_WEIGHT)


def _takes_one(primary: Primary, tumours: list[dict]) -> bool:
    codes = set().union(*(topographies(each.site) for each in primary.basis if each.organ == primary.organ))
    tumour = next((tumour for tumour in tumours if codes & set(tumour["topography"])), None)
    if tumour:
        tumours.remove(tumour)
    return bool(tumour)


def charts(patients: list[Labelled]) -> list[list[ChartNote]]:
    """Each patient's notes, with their diagnoses read by the present weights."""
    sites.weights.cache_clear()
    annotators = Diagnoses(), Amendments()
    for annotator in annotators:
        annotator.prepare()
    for document in (document for patient in patients for document in patient.documents):
        for annotator in annotators:
            annotator.process([document])
        document.cache.clear()
    return [chart_of(map(to_record, patient.documents)) for patient in patients]


def main() -> None:
    patients = training_patients()
    examples = [example for patient in patients for example in site_examples(patient)]
    fit(examples, SITE_PENALTY).write(sites.WEIGHTS, COMMENT)
    print(f"{len(examples):,} diagnoses of {len(patients):,} patients")
    charted = list(zip(patients, charts(patients), strict=True))
    examples = [example for patient, notes in charted for example in primary_examples(patient, notes)]
    fit(examples, PRIMARY_PENALTY).write(primaries.WEIGHTS, COMMENT)
    print(f"{len(examples):,} groups of diagnoses")


WORDS = read_words(())

if __name__ == "__main__":
    main()
