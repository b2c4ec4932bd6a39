"""Runs the papers' studies on public notes, and prints their tables. A stopped run goes on where it was.

python -m benchmarks.studies STUDY|all FOLDER [options of `ocpipe experiment`]

STUDY is brca_er, breast_metastasis, case_treatment_change, case_recurrence or case_default.
"""

import csv
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.case_labels import case_reports
from benchmarks.tcga_labels import reports, write_notes


def breast_reports() -> Iterator[dict[str, str]]:
    return (row for row in reports() if row["cancer_type"] == "BRCA")


COHORTS = {
    "brca_er": lambda: (row for row in breast_reports() if row["brca_er"] in ("Positive", "Negative")),
    "breast_metastasis": lambda: (row for row in breast_reports() if not row["ajcc_pathologic_m"].startswith("M1")),
    "case_treatment_change": case_reports,
    "case_recurrence": case_reports,
    "case_default": case_reports,
}
TCGA_COLUMNS = ("brca_er", "distant_metastasis_event", "age_at_initial_pathologic_diagnosis", "race")
CASE_COLUMNS = ("split", "treatment_change", "recurrence")
SHOWN = ("auc", "precision", "recall", "f1", "specificity")


def run_study(name: str, folder: Path, options: list[str]) -> None:
    notes, output = folder / f"{name}.csv", folder / name
    folder.mkdir(parents=True, exist_ok=True)
    write_notes(notes, COHORTS[name](), CASE_COLUMNS if COHORTS[name] is case_reports else TCGA_COLUMNS)
    study = Path(__file__).parent / "studies" / f"{name}.yaml"
    subprocess.run([sys.executable, "-m", "ocpipe", "experiment", study, notes, "-o", output, *options], check=True)
    print(f"\n| labels | model | {' | '.join(SHOWN)} | CPU s |\n{'|---' * (len(SHOWN) + 3)}|")
    with (output / "results.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            if row["part"] == "test":
                cells = [
                    "{:.2f} ({:.2f}–{:.2f})".format(*(float(row[m + end]) for end in ("", "_low", "_high")))
                    for m in SHOWN
                ]
                print(f"| {row['labels']} | {row['model']} | {' | '.join(cells)} | {float(row['cpu_seconds']):.1f} |")


if __name__ == "__main__":
    for chosen in COHORTS if sys.argv[1] == "all" else [sys.argv[1]]:
        run_study(chosen, Path(sys.argv[2]), sys.argv[3:])
