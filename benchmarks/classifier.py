"""The default classifier on the two published TCGA test sets, beside TF-IDF with a linear SVM.

python -m benchmarks.classifier FOLDER [WORKERS]

Each task is trained on the patients outside its set, and scored once. FOLDER keeps the pipeline's findings.
"""

import re
import sys
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from benchmarks.tcga_labels import reports, write_notes
from ocpipe import ReadOptions
from ocpipe.components.classifier.cohort.building import build_cohort
from ocpipe.components.classifier.model import Trainer
from ocpipe.components.classifier.reading import read_cohort
from ocpipe.components.classifier.study.loading import load_study
from ocpipe.experiment.intervals import Bootstrap
from ocpipe.experiment.measures import Predictions

# The registry's column, the part of its cell that is the class, the published set, and the measure.
TASKS = {
    "T": ("ajcc_pathologic_t", r"T[1-4]", "aicampus_test", "f1"),
    "N": ("ajcc_pathologic_n", r"N[0-3]", "aicampus_test", "f1"),
    "M": ("ajcc_pathologic_m", r"M[01]", "aicampus_test", "f1"),
    "stage": ("ajcc_pathologic_tumor_stage", r"Stage (IV|I{1,3})", "pathrep_test", "accuracy"),
    "type": ("cancer_type", r".+", "pathrep_test", "accuracy"),
}


def score(rows: np.ndarray, truth: np.ndarray, decided: np.ndarray, measure: str) -> str:
    # A spare class makes F1 the mean over the classes also where there are two, as in the published figures.
    probabilities = np.zeros((len(rows), truth.max() + 2))
    test = Predictions(rows, truth[rows], probabilities, decided[rows])
    return "{:.3f} ({:.3f}–{:.3f})".format(*Bootstrap.of([test], np.arange(len(truth)), 1000, 0).estimates()[measure])


def main(folder: Path, workers: int) -> None:
    rows = {row["note_id"]: row for row in reports()}
    folder.mkdir(parents=True, exist_ok=True)
    write_notes(path := folder / "reports.csv", rows.values(), ["cancer_type"])
    # Every report has a cancer type, so this one run of the pipeline serves all the tasks.
    descriptor, study = load_study("frames.yaml", flags={"label": "cancer_type"})
    notes = read_cohort([str(path)], descriptor, study, ReadOptions(), None, workers, folder / "records.sqlite").notes
    print("| task | train | test | ours | SVM | `test` split | ours | SVM | mean score − accuracy | CPU s |")
    print("|---" * 10 + "|")
    for task, (column, pattern, published_set, measure) in TASKS.items():
        matches = ((note, re.match(pattern, rows[note.note_id][column])) for note in notes)
        labelled = [replace(note, cells={task: match[0]}) for note, match in matches if match]
        cohort = build_cohort(labelled, replace(study, label=task), Counter())
        facts, truth = [rows[example.name] for example in cohort.examples], cohort.targets
        in_set = np.array([published_set in row["published_sets"] for row in facts])
        train, test = np.flatnonzero(~in_set), np.flatnonzero(in_set)
        started, trainer = time.process_time(), Trainer(cohort, study, train, study.seed)
        model, _ = trainer.train(study.models["Default"])
        seconds = time.process_time() - started
        probabilities = model.probabilities(trainer.inputs(study.models["Default"]))
        ours, texts = model.decision.classes(probabilities), np.array([row["text"] for row in facts], object)
        svm = make_pipeline(
            TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True), LinearSVC(class_weight="balanced")
        )
        theirs = svm.fit(texts[train], truth[train]).predict(texts)
        cells = [f"{task}, {measure}", len(train)]
        for part in (test, np.array([row for row in test if facts[row]["split"] == "test"])):
            cells += [len(part), score(part, truth, ours, measure), score(part, truth, theirs, measure)]
        gap = probabilities[test, ours[test]].mean() - (ours == truth)[test].mean()
        print("", *cells, f"{gap:+.3f}", f"{seconds:.0f}", "", sep=" | ", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 1)
