"""The labelled examples of a study, with a count of everything that was left out."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ocpipe.components.classifier.cells import NO, YES, category, check_columns, named_cells, spelling
from ocpipe.components.classifier.example import Example
from ocpipe.components.classifier.inputs import Integers
from ocpipe.components.classifier.patients import Patient, gather
from ocpipe.components.classifier.study import Study
from ocpipe.pipeline.errors import OcpipeError, suggest
from ocpipe.pipeline.record import Record

UNLABELLED = -1
MOST_CLASSES = 500
NO_LABEL = "Notes left out: no label"
NO_CONCEPTS = "The pipeline found no concept in any note, so the features that read concepts are empty"
NO_PATIENT_IDS = "No note has a patient id, so each note is taken as its own patient"
NO_PATIENT_ID = "Notes left out: no patient id, while other notes have one"
UNDATED_EVENT = "Patients left out: no cut-off date, so their notes may tell of the outcome"
COLUMN_ADVICE = (
    "Name columns with --label, --structured or --set study.timeline.NAME=COLUMN, and a second table with --table. "
    "To do without one, set it to null, as in --set study.structured=null."
)


@dataclass
class Cohort:
    """`labels` has a class number for each example, under "true", "weak" or both. Of two classes, 1 is the positive."""

    examples: list[Example]
    classes: list[str]
    labels: dict[str, Integers]
    train_on: str

    def __post_init__(self) -> None:
        self.patients: Integers = np.unique([example.patient for example in self.examples], return_inverse=True)[1]

    @property
    def targets(self) -> Integers:
        return self.labels[self.train_on]


def build_cohort(records: list[Record], study: Study, notices: Counter[str], date_order: str | None = None) -> Cohort:
    check_columns(records, study.columns, COLUMN_ADVICE)
    if repeated := [name for name, count in Counter(record["note_id"] for record in records).items() if count > 1]:
        raise OcpipeError(f"More than one note has the id '{repeated[0]}'. Give each note an id of its own.")
    _check_findings(records, study, notices)
    if identified := [record for record in records if record["patient_id"]]:
        notices[NO_PATIENT_ID] += len(records) - len(identified)
    else:
        notices[NO_PATIENT_IDS] += len(records)
    records = sorted(identified or records, key=lambda record: record["note_id"])
    if study.unit == "patient":
        labelled = _patient_examples(gather(records, study.timeline, date_order), study, notices)
    else:
        labelled = _note_examples(records, study, notices)
    cells = {kind: [labels[kind] for _, labels in labelled] for kind in study.label_kinds}
    mostly_true = 2 * sum(map(bool, cells.get("true", []))) >= max(len(labelled), 1)
    train_on = study.train_on or ("weak" if study.weak_label and not mostly_true else "true")
    classes = _classes(cells[train_on], cells.get("true", []), study, notices)
    numbers = {kind: _class_numbers(cells[kind], classes, kind) for kind in cells}
    return Cohort([example for example, _ in labelled], classes, numbers, train_on)


def _check_findings(records: list[Record], study: Study, notices: Counter[str]) -> None:
    if any(getattr(feature, "window", False) for feature in study.features) and not all(r["windows"] for r in records):
        raise OcpipeError("A feature reads the keyword window, so the pipeline needs the annotator keyword_window.")
    reads_concepts = any(getattr(feature, "terms", "").endswith("concepts") for feature in study.features)
    if reads_concepts and not any(record["mentions"] for record in records):
        notices[NO_CONCEPTS] += len(records)


def _note_examples(records: list[Record], study: Study, notices: Counter[str]) -> list[tuple[Example, dict[str, str]]]:
    labelled = []
    for record in records:
        labels = {
            "true": "".join(named_cells(record, filter(None, [study.label])).values()),
            "weak": next(
                (spelling(label["value"]) for label in record["labels"] if label["name"] == study.weak_label), ""
            ),
        }
        if any(labels.values()):
            labelled.append(
                (
                    Example(
                        record["note_id"],
                        record["patient_id"] or record["note_id"],
                        [record],
                        named_cells(record, study.structured),
                    ),
                    labels,
                )
            )
    notices[NO_LABEL] += len(records) - len(labelled)
    if study.weak_label and not any(labels["weak"] for _, labels in labelled):
        names = {label["name"] for record in records for label in record["labels"]}
        raise OcpipeError(f"The pipeline gave no note a label '{study.weak_label}'. {suggest(study.weak_label, names)}")
    return labelled


def _patient_examples(
    patients: list[Patient], study: Study, notices: Counter[str]
) -> list[tuple[Example, dict[str, str]]]:
    labels = {patient.name: patient.fact(study.label or "") for patient in patients}
    events = _event_classes(patients, labels, study)
    labelled = []
    for patient in patients:
        if not labels[patient.name]:
            notices[NO_LABEL] += len(patient.notes)
        elif study.timeline.cutoff not in patient.dates and _meaning(labels[patient.name]) in events:
            notices[UNDATED_EVENT] += 1
        else:
            patient.cut(study.timeline, outcome_needed=True)
            notices.update(patient.notes_left_out)
            if patient.left_out:
                notices[patient.left_out] += 1
            else:
                labelled.append((patient.example(study.structured), {"true": labels[patient.name]}))
    return labelled


def _event_classes(patients: list[Patient], labels: dict[str, str], study: Study) -> set[str]:
    """The classes whose patients need a cut-off date: the positive one, and those in which such dates are common."""
    if not (column := study.timeline.cutoff):
        return set()
    dated: defaultdict[str, list[bool]] = defaultdict(list)
    for patient in patients:
        if labels[patient.name]:
            dated[_meaning(labels[patient.name])].append(column in patient.dates)
    shares = {label: sum(have) / len(have) for label, have in dated.items()}
    if not any(shares.values()):
        raise OcpipeError(f"No labelled patient has a date in the column '{column}', so no record can be cut.")
    common = min(max(shares.values()), 0.5)
    return {_meaning(study.positive or "1")} | {label for label, share in shares.items() if share >= common}


def _classes(targets: Sequence[str], true_cells: Sequence[str], study: Study, notices: Counter[str]) -> list[str]:
    """Each class under its commonest spelling. The true labels name the classes if they have them all."""
    if len(set(map(_meaning, filter(None, true_cells)))) >= len(set(map(_meaning, filter(None, targets)))):
        targets = true_cells
    sizes = Counter(map(_meaning, filter(None, targets)))
    spellings = {_meaning(cell): cell for cell, _ in reversed(Counter(filter(None, targets)).most_common())}
    if len(sizes) < 2:
        left_out = "".join(f"\n{notice} ({count:,})" for notice, count in (+notices).items())
        raise OcpipeError(
            f"A classifier needs two classes or more, and the labels that are left have {len(sizes)}.{left_out}"
        )
    if len(sizes) > min(MOST_CLASSES, max(sizes.total() / 2, 2)):
        raise OcpipeError(
            f"The labels take {len(sizes):,} values in {sizes.total():,} examples. "
            f"Is '{study.label}' a column of classes?"
        )
    classes = sorted(sizes)
    if study.positive and (len(classes) > 2 or _meaning(study.positive) not in sizes):
        raise OcpipeError(
            f"'positive' must name one of two classes, and the classes are: {', '.join(spellings.values())}."
        )
    if len(classes) == 2:
        positive = _meaning(study.positive or "1")
        classes.sort(key=lambda name: (name == positive, name != "0", -sizes[name]))
    return [spellings[name] for name in classes]


def _meaning(cell: str) -> str:
    """One form for "Yes", "TRUE" and "1", and one for their opposites."""
    return "1" if category(cell) in YES else "0" if category(cell) in NO else category(cell)


def _class_numbers(cells: Sequence[str], classes: Sequence[str], kind: str) -> Integers:
    numbers = {_meaning(name): number for number, name in enumerate(classes)} | {"": UNLABELLED}
    if any(_meaning(cell) not in numbers for cell in cells):
        raise OcpipeError(
            f"Weak and true labels must name the same classes, but some {kind} ones are none of: {', '.join(classes)}. "
            "To do without weak labels, add --set study.weak_label=null."
        )
    return np.array([numbers[_meaning(cell)] for cell in cells])
