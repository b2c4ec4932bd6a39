"""Prints how well the tumours' confidence tells the rows that pair off with no tumour of the abstracts.

python -m benchmarks.course --keep FOLDER && python -m benchmarks.tumours.calibration FOLDER
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

from benchmarks.course import calibration, patient_id, read_labels
from benchmarks.tumours.data import scorer, takes_one


def answers(name: str, run: Path) -> Iterator[tuple[float, bool]]:
    """Each row's confidence, and whether the row is wrong."""
    rows = scorer()["by_patient"](run / "tumors.csv")
    for labelled in read_labels(name):
        left = list(labelled["abstract"]["tumors"])
        for row in rows[patient_id(labelled)]:
            yield float(row["confidence"]), not takes_one(scorer()["topography"](row), left)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    for table in sorted(parser.parse_args().folder.glob("*/tumors.csv")):
        print(f"{table.parent.name}: {calibration(list(answers(table.parent.name, table.parent)))}")


if __name__ == "__main__":
    main()
