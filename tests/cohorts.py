"""Small cohorts for the tests of classifiers and studies."""

import csv
from pathlib import Path

from click.testing import CliRunner

from ocpipe.cli import main
from ocpipe.components.classifier.cohort.examples import StudyNote
from ocpipe.components.classifier.study.loading import load_study

NOTES = Path(__file__).parent.parent / "corpora/cohort/notes.csv"


def note(note_id, text="", patient=None, date=None, **cells):
    return StudyNote(note_id, patient, date, text, cells)


def study(*settings, name="convert.yaml", only=(), **flags):
    return load_study(name, [f"study.{setting}" for setting in settings], {"label": "label"} | flags, only)[1]


def run(*arguments):
    """The command line in this process, which saves loading scikit-learn and torch each time."""
    return CliRunner().invoke(main, [*map(str, arguments), "--workers", "1"], catch_exceptions=False)


def read_csv(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def write_csv(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return path
