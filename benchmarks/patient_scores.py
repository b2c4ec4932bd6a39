"""Scores a summary against a benchmark's labels, by `ocpipe evaluate patients`."""

import csv
from collections import defaultdict
from pathlib import Path

from benchmarks.measuring import OCPIPE, measure
from ocpipe.pipeline.formats.tables.safe_csv import write_csv


def print_scores(summary: Path, labels: list[dict], measures: tuple[str, ...], *options: str) -> None:
    """Each label has a patient_id and some of the summary's columns. `measures` are those of scores.csv to print."""
    gold = summary / "gold.csv"
    write_csv(gold, labels[0], (label.values() for label in labels))
    measure([*OCPIPE, "evaluate", "patients", ".", "--gold", gold.name, *options], summary)
    cells = defaultdict(dict)
    with (summary / "validation" / "scores.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            cells[row["column"], int(row["patients"])][row["measure"]] = _with_interval(row)
    print(f"\n| column | patients | {' | '.join(measures)} |\n{'|---' * (len(measures) + 2)}|")
    for (column, patients), own in cells.items():
        print(f"| {column} | {patients:,} | {' | '.join(own.get(name, '') for name in measures)} |")


def _with_interval(row: dict) -> str:
    if not row["right"]:
        return f"{row['estimate']} days"
    return "{:.1%} ({:.1%} to {:.1%})".format(*(float(row[name]) for name in ("estimate", "low", "high")))
