"""Scores a summary against a benchmark's labels, by `ocpipe evaluate patients`."""

from pathlib import Path

from benchmarks.measuring import OCPIPE, measure
from ocpipe.pipeline.formats.tables.safe_csv import write_csv


def evaluate_patients(summary: Path, labels: list[dict], *options: str) -> str:
    """Each label has a patient_id and some of the summary's columns. Returns the command's table."""
    gold = summary.parent / f"{summary.name}-gold.csv"
    write_csv(gold, labels[0], (label.values() for label in labels))
    return measure(
        [*OCPIPE, "evaluate", "patients", summary.name, "--gold", gold.name, *options], summary.parent
    ).printed
