"""The TCGA reports, each with its patient's registry facts, for the classifier benchmarks."""

import csv
from collections.abc import Iterable
from pathlib import Path

from benchmarks.public_data import SHARED

TCGA = SHARED / "corpora/tcga"


def reports() -> list[dict[str, str]]:
    csv.field_size_limit(1 << 30)
    with (TCGA / "patients.csv").open(encoding="utf-8", newline="") as file:
        patients = {row["patient_id"]: row for row in csv.DictReader(file)}
    with (TCGA / "reports.csv").open(encoding="utf-8", newline="") as file:
        return [patients[row["patient_id"]] | row for row in csv.DictReader(file)]


def write_notes(path: Path, rows: Iterable[dict[str, str]], columns: Iterable[str]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, ["note_id", "patient_id", *columns, "text"], extrasaction="ignore")
        writer.writeheader()
        writer.writerows(rows)
