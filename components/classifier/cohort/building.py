"""The labelled examples of a study, with a count of everything that was left out."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from ocpipe.components.classifier.arrays import Integers
from ocpipe.components.classifier.cohort.cells import YES, cell_key, clean_cell, loose_id
from ocpipe.components.classifier.cohort.classes import class_numbers, name_classes
from ocpipe.components.classifier.cohort.corpus import Corpus
from ocpipe.components.classifier.cohort.examples import Example, StudyNote
from ocpipe.components.classifier.cohort.timeline import PatientDates, patient_cells
from ocpipe.components.classifier.study.settings import Study
from ocpipe.pipeline.errors import OcpipeError, suggest

NO_LABEL = "Notes left out: no label"
NO_PATIENT_IDS = "No note has a patient id, so each note is taken as its own patient"
NO_PATIENT_ID = "Notes left out: no patient id, while other notes have one"
UNDATED_EVENT = "Patients left out: no cut-off date, so their notes may tell of the outcome"

# The examples, and for "true", "weak" or both the cell of each example's label.
_Labelled = tuple[list[Example], dict[str, list[str]]]


@dataclass
class Cohort:
    """`labels` has a class number for each example, under "true", "weak" or both. Of two classes, 1 is the positive."""

    examples: list[Example]
    classes: list[str]
    labels: dict[str, Integers]
    train_on: str
    notices: Counter[str]
    warnings: list[str] = field(default_factory=list)
    # Whether the notes came with annotations, as XMI and brat files do.
    annotated_input: bool = False

    def __post_init__(self) -> None:
        # "007" and "7" may be one patient, so no split parts them.
        names = [loose_id(example.notes[0].patient) for example in self.examples]
        self.patients: Integers = np.unique(names, return_inverse=True)[1]
        self.corpus = Corpus(self.examples)

    @property
    def targets(self) -> Integers:
        return self.labels[self.train_on]

    @property
    def notes(self) -> list[StudyNote]:
        return [note for example in self.examples for note in example.notes]

    def patients_by_class(self, rows: Integers, kind: str) -> dict[str, int]:
        """Counts the patients of those rows in each class, by the "true" or the "weak" labels."""
        labels, patients = self.labels[kind][rows], self.patients[rows]
        return {name: len(np.unique(patients[labels == number])) for number, name in enumerate(self.classes)}


def build_cohort(notes: list[StudyNote], study: Study, notices: Counter[str], date_order: str | None = None) -> Cohort:
    """Labels the notes or their patients. The notes need their findings only if the study has weak labels."""
    if identified := [note for note in notes if note.patient_id]:
        notices[NO_PATIENT_ID] += len(notes) - len(identified)
    else:
        notices[NO_PATIENT_IDS] += len(notes)
    notes = sorted(identified or notes, key=lambda note: note.note_id)
    if study.unit == "patient":
        examples, cells = _label_patients(notes, study, notices, date_order)
    else:
        examples, cells = _label_notes(notes, study, notices)
    true_cells = cells.get("true", [])
    mostly_true = 2 * sum(map(bool, true_cells)) >= max(len(examples), 1)
    train_on = study.train_on or ("weak" if study.weak_label and not mostly_true else "true")
    # The true labels name the classes if they have them all.
    classes = name_classes(max(true_cells, cells[train_on], key=_class_count), study)
    if len(classes) < 2:
        raise OcpipeError(_explain_too_few(classes, study, notices))
    numbers = {kind: class_numbers(cells[kind], classes, kind) for kind in cells}
    return Cohort(examples, classes, numbers, train_on, notices)


def _class_count(cells: list[str]) -> int:
    return len({cell_key(cell) for cell in set(cells) if cell})


def _explain_too_few(classes: list[str], study: Study, notices: Counter[str]) -> str:
    found = f"every label is '{classes[0][:60]}'" if classes else "no labelled note is left"
    blanks = " An empty cell is no label: if it means no, write 0 there." if notices[NO_LABEL] and study.label else ""
    counts = [f"{notice} ({count:,})" for notice, count in (+notices).items()]
    return "\n".join([f"A classifier needs two classes or more, and {found}.{blanks}", *counts])


def _label_notes(notes: list[StudyNote], study: Study, notices: Counter[str]) -> _Labelled:
    cells = {}
    if study.label:
        cells["true"] = [note.cells.get(study.label, "") for note in notes]
    if study.weak_label:
        cells["weak"] = [clean_cell(note.findings.labels.get(study.weak_label)) for note in notes]
        if not any(cells["weak"]):
            nearest = suggest(study.weak_label, {name for note in notes for name in note.findings.labels})
            raise OcpipeError(f"The pipeline gave no note a label '{study.weak_label}'. {nearest}")
    rows = [row for row in range(len(notes)) if any(column[row] for column in cells.values())]
    notices[NO_LABEL] += len(notes) - len(rows)
    examples = [Example(notes[row].note_id, [notes[row]]) for row in rows]
    return examples, {kind: [column[row] for row in rows] for kind, column in cells.items()}


def _label_patients(notes: list[StudyNote], study: Study, notices: Counter[str], date_order: str | None) -> _Labelled:
    assert study.label
    cells = patient_cells(notes, [study.label, *study.timeline.columns])
    labels, dates = cells[study.label], PatientDates(study.timeline, cells, date_order)
    event_classes = _event_classes(labels, dates, study) if study.timeline.cutoff and labels else set()
    by_patient: defaultdict[str, list[StudyNote]] = defaultdict(list)
    for note in notes:
        by_patient[note.patient_key].append(note)
    examples, kept_labels = [], []
    for patient_key, own_notes in sorted(by_patient.items()):
        if patient_key not in labels:
            notices[NO_LABEL] += len(own_notes)
        elif cell_key(labels[patient_key]) in event_classes and not dates.cutoff(patient_key):
            notices[UNDATED_EVENT] += 1
        else:
            cut = dates.cut(own_notes, outcome_needed=True)
            notices.update({f"Notes left out: {reason}": count for reason, count in cut.notes_left_out.items()})
            if cut.patient_left_out:
                notices[f"Patients left out: {cut.patient_left_out}"] += 1
            else:
                examples.append(Example(own_notes[0].patient, cut.notes))
                kept_labels.append(labels[patient_key])
    return examples, {"true": kept_labels}


def _event_classes(labels: Mapping[str, str], dates: PatientDates, study: Study) -> set[str]:
    """Returns the classes that need a cut-off date: the positive one, and those in which such dates are common."""
    dated: defaultdict[str, list[bool]] = defaultdict(list)
    for patient_key, label in labels.items():
        dated[cell_key(label)].append(bool(dates.cutoff(patient_key)))
    shares = {label: sum(have) / len(have) for label, have in dated.items()}
    if not any(shares.values()):
        column = study.timeline.cutoff
        raise OcpipeError(f"No labelled patient has a date in the column '{column}', so no record can be cut.")
    common = min(max(shares.values()), 0.5)
    return {cell_key(study.positive or YES)} | {label for label, share in shares.items() if share >= common}
