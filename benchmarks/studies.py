"""Runs a paper's study on the TCGA breast reports, and prints its table. A stopped run goes on where it was.

python -m benchmarks.studies brca_er|breast_metastasis FOLDER [options of `ocpipe experiment`]
"""

import csv
import subprocess
import sys
from pathlib import Path

from benchmarks.tcga_labels import reports, write_notes

COHORTS = {
    "brca_er": lambda row: row["brca_er"] in ("Positive", "Negative"),
    "breast_metastasis": lambda row: not row["ajcc_pathologic_m"].startswith("M1"),
}
COLUMNS = ("brca_er", "distant_metastasis_event", "age_at_initial_pathologic_diagnosis", "race")
SHOWN = ("auc", "precision", "recall", "f1", "specificity")


def main(name: str, folder: str, *options: str) -> None:
    notes, output = Path(folder, f"{name}.csv"), Path(folder, name)
    notes.parent.mkdir(parents=True, exist_ok=True)
    write_notes(notes, (row for row in reports() if row["cancer_type"] == "BRCA" and COHORTS[name](row)), COLUMNS)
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
    main(*sys.argv[1:])
