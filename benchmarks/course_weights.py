"""Learns the weights of the course, in ocpipe/patients/course/decisions, from the training abstracts.

    python -m benchmarks.course_weights [--workers N]

The event model has seen these notes, and is surer and more often right on them than on new text. So each patient is
also shown with some events dropped or changed, at about the rates of the model's errors on new text.
"""

import argparse
import gc
import random
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

import ocpipe
from benchmarks.course import CHANGES, flags_of, notes_of, patient_id, read_labels
from ocpipe.patients.course import trace_course
from ocpipe.patients.course.decisions import BIAS, FOLDER, Decisions
from ocpipe.patients.model import Patient
from ocpipe.pipeline.partial_date import PartialDate
from ocpipe.pipeline.weights import Weights
from ocpipe.typesystem.frame_kinds import DENIED, FACT, SUSPECTED, UNREAL

# A decision's features depend on those of the stages before it.
STAGES = (
    ("given", "together", "metastasis"),
    ("course", "onset", "late"),
    ("end", "recurrence"),
    ("onset", "change", "progression"),
)
ENDS = {**CHANGES, "done": "completed", "other": "other", None: "untold"}
CHART_WEIGHT = 3  # Charts are few, and are what users have.
FOLDS = 3
# The inverse of the L2 penalty, as cross-validation on the training patients chose it.
SOFTNESS = {"given": 1.0, "together": 0.5, "course": 0.5, "end": 0.15}
USUAL_SOFTNESS = 0.25
FEWEST_PATIENTS = 3
SMALLEST_WEIGHT = 0.02
DROPPED_EVENTS, CHANGED_EVENTS, LESS_SURE_EVENTS, DROPPED_ELEMENTS = 0.04, 0.04, 0.2, 0.1


class Example(NamedTuple):
    patient_id: str
    features: frozenset[str]
    label: bool
    weight: float


class Recorder(Decisions):
    """Decides by the weights learned so far, and keeps each decision's features with the abstract's answer."""

    def __init__(self, learned: dict[str, Weights], wanted: Iterable[str]) -> None:
        super().__init__(defaultdict(lambda: Weights({}), learned))
        self.examples: defaultdict[str, list[Example]] = defaultdict(list)
        self._wanted = set(wanted)

    def record(self, patient: Patient, abstract: dict, weight: float) -> None:
        self._patient_id, self._abstract, self._weight = patient.patient_id, abstract, weight
        trace_course(replace(patient, cells={}, not_counted=[], therapies=[], timeline=[]), self)

    def chance(self, decision: str, features: Iterable[str], about: object = None) -> float:
        features = frozenset(features)
        if (
            decision.partition("_")[0] in self._wanted
            and (label := answer(decision, about, self._abstract)) is not None
        ):
            self.examples[decision].append(Example(self._patient_id, features, label, self._weight))
        return super().chance(decision, features)


def answer(decision: str, about, abstract: dict) -> bool | None:
    """None where the abstract does not tell."""
    courses = [frozenset(therapy["drugs"]) for therapy in abstract["therapies"]]
    match decision.split("_"):
        case ["given"]:
            return any(about in drugs for drugs in courses)
        case ["together"]:
            return any(about <= drugs for drugs in courses) if about <= frozenset().union(*courses) else None
        case ["course"]:
            return about in courses
        case ["end", reason]:
            own = frozenset(about.drugs)
            same = [therapy for therapy, drugs in zip(abstract["therapies"], courses, strict=True) if drugs == own]
            ends = {ENDS[therapy.get("end")] for therapy in same}
            return reason in ends if len(ends) == 1 else None
        case ["change"]:
            return flags_of(abstract)["treatment_change"]
        case ["onset"]:
            kind, date = about
            return abstract[kind] and is_same_month(date, PartialDate.parse(abstract[kind].get("date")))
        case ["late"]:
            return bool(abstract["recurrence"])
    return flags_of(abstract)["distant_metastasis" if decision == "metastasis" else decision]


def is_same_month(said: PartialDate, right: PartialDate | None) -> bool:
    """Within a month, that is. A year alone does not answer for a month."""
    if right is None or (said.precision == 1 and right.precision > 1):
        return False
    return said.overlaps(right) or (right.precision > 1 and max(said.gap_until(right), right.gap_until(said)) <= 31)


def fit(examples: list[Example], decision: str) -> Weights:
    patients = Counter(feature for feature, _ in {(f, each.patient_id) for each in examples for f in each.features})
    vectorizer = DictVectorizer()
    rows = vectorizer.fit_transform(
        {f: 1 for f in each.features if patients[f] >= FEWEST_PATIENTS} for each in examples
    )
    model = LogisticRegression(C=SOFTNESS.get(decision.partition("_")[0], USUAL_SOFTNESS), max_iter=1000)
    model.fit(rows, [each.label for each in examples], [each.weight for each in examples])
    weights = {BIAS: model.intercept_[0], **dict(zip(vectorizer.feature_names_, model.coef_[0], strict=True))}
    return Weights({feature: weight for feature, weight in weights.items() if abs(weight) >= SMALLEST_WEIGHT})


def with_errors(record: dict, chance: random.Random) -> dict:
    """A dropped event keeps its place in the list, to which others refer, under a type that nothing reads."""
    events = []
    for event in record["events"]:
        event = event | {"elements": [each for each in event["elements"] if chance.random() > DROPPED_ELEMENTS]}
        if chance.random() < DROPPED_EVENTS:
            event["type"] = "dropped"
        elif chance.random() < CHANGED_EVENTS:
            event["modality"] = chance.choice((UNREAL, SUSPECTED, DENIED)) if event["modality"] == FACT else FACT
            event["confidence"] = chance.uniform(0.4, 1)
        elif chance.random() < LESS_SURE_EVENTS:
            event["confidence"] = min(event["confidence"], chance.uniform(0.45, 1))
        events.append(event)
    return record | {"events": events}


def fold_of(patient: str) -> int:
    return zlib.crc32(patient.encode()) % FOLDS


def learn(stage: Iterable[str], patients: list[Patient], labels: dict[str, dict], learned: list[dict]) -> dict:
    """Adds a stage's weights to `learned`, which holds those learned without each fold, and then those from all.

    A patient is decided by weights that have not seen them, or the next stage would trust this one too far.
    """
    recorders = [Recorder(without_fold, stage) for without_fold in learned[:FOLDS]]
    for patient in patients:
        labelled = labels[patient.patient_id]
        weight = (CHART_WEIGHT if "notes" in labelled else 1) * len(labels) / len(patients)
        recorders[fold_of(patient.patient_id)].record(patient, labelled["abstract"], weight)
    examples = {decision: [each.examples[decision] for each in recorders] for decision in list(recorders[0].examples)}
    for decision, by_fold in examples.items():
        for fold, weights in enumerate(learned):
            weights[decision] = fit(
                [each for other, own in enumerate(by_fold) if other != fold for each in own], decision
            )
    return examples


def training_labels() -> dict[str, dict]:
    """The notes of the charts stand in train.jsonl too, where each has an abstract of its own."""
    narratives = [labelled for labelled in read_labels("train") if labelled["source"] != "written"]
    return {patient_id(labelled): labelled for labelled in narratives + read_labels("train-charts")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--workers", type=int, default=1)
    labels, chance = training_labels(), random.Random(0)
    notes = (note for labelled in labels.values() for note in notes_of(labelled))
    records = list(ocpipe.load("frames.yaml").records(notes, parser.parse_args().workers))
    gc.freeze()  # The collector would walk all these records in every stage.
    patients = ocpipe.summarize(records) + ocpipe.summarize(with_errors(record, chance) for record in records)
    gc.freeze()
    learned: list[dict[str, Weights]] = [{} for _ in range(FOLDS + 1)]
    for stage in STAGES:
        learn(stage, patients, labels, learned)
    save(learned[-1])


def save(learned: dict[str, Weights]) -> None:
    for decision, weights in learned.items():
        weights.write(FOLDER / f"{decision}.txt", "Learned by `python -m benchmarks.course_weights`.")


if __name__ == "__main__":
    main()
