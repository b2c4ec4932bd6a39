"""Scores the first row of each patient in tumors.csv against the TCGA registry.

    python -m benchmarks.registry [--split test] [--workers N]

It runs `ocpipe process` and `ocpipe summarize`, with NCI's crosswalks, on ../shared/corpora/tcga/reports.csv, and
prints the table of score.py in that folder. A second table, from `ocpipe evaluate patients`, has the breast facts
and the site, against patients.csv. The splits train and dev leave out the patients of the published test sets.
"""

import argparse
import csv
import re
import runpy
import sys
import tempfile
from pathlib import Path

from benchmarks.measuring import OCPIPE, measure
from benchmarks.patient_scores import print_scores
from benchmarks.public_data import SHARED
from benchmarks.tcga_labels import TCGA, reports, write_notes

Row = dict[str, str]

# The sites at which each TCGA study enrolled its patients.
SITES = {
    **dict.fromkeys(("LUAD", "LUSC"), "lung"),
    **dict.fromkeys(("KIRC", "KIRP", "KICH"), "kidney"),
    **dict.fromkeys(("COAD", "READ"), "colon, rectum"),
    **dict.fromkeys(("GBM", "LGG"), "brain"),
    **dict.fromkeys(("UCEC", "UCS"), "uterus"),
    "BRCA": "breast",
    "THCA": "thyroid",
    "PRAD": "prostate",
    "STAD": "stomach",
    "LIHC": "liver",
    "BLCA": "bladder",
    "CESC": "cervix",
    "PAAD": "pancreas",
    "ESCA": "esophagus",
    "OV": "ovary",
    "ACC": "adrenal gland",
    "UVM": "eye",
    "MESO": "pleura",
    "TGCT": "testis",
    "SKCM": "skin",
    "THYM": "thymus",
    "DLBC": "lymph node",
    "HNSC": "oral cavity, oropharynx, pharynx, larynx, head and neck",
    "CHOL": "bile duct, liver",
    "PCPG": "adrenal gland, soft tissue, retroperitoneum",
    "SARC": "soft tissue, retroperitoneum, uterus",
}


def breast_er(registry: Row) -> str:
    return registry["brca_er"].lower() if registry["brca_er"] in ("Positive", "Negative") else ""


def breast_side(registry: Row) -> str:
    sides = set(re.findall("left|right", registry["brca_subsite"].lower()))
    return sides.pop() if len(sides) == 1 else ""


def labels(patient: Row) -> Row:
    """What patients.csv says, in the columns of tumors.csv."""
    return {
        "patient_id": patient["patient_id"],
        "site": SITES[patient["cancer_type"]].replace(", ", " or "),
        "laterality": breast_side(patient),
        "er": breast_er(patient),
        "nodes_positive": patient["brca_nodes_positive_he"],
    }


def print_table(facts: dict[str, list[tuple[str, bool]]]) -> None:
    """Each fact has, for each patient for whom the registry gives it, our value and whether that is right."""
    print("\n| fact | patients | right where filled | filled |\n|---|---|---|---|")
    for name, results in facts.items():
        filled = [is_right for ours, is_right in results if ours]
        right, share = sum(filled) / max(len(filled), 1), len(filled) / max(len(results), 1)
        print(f"| {name} | {len(results):,} | {right:.1%} | {share:.1%} |")


def against_registry(first_rows: dict[str, Row], patients: set[str]) -> dict[str, list[tuple[str, bool]]]:
    """By the facts and comparisons of score.py, which itself cannot leave out the published sets."""
    scorer = runpy.run_path(str(TCGA / "score.py"))
    registry = [row for row in scorer["rows"](TCGA / "registry.csv") if row["patient_id"] in patients]
    facts = {}
    for name, (column, right, agree) in scorer["FACTS"].items():
        pairs = [(first_rows.get(row["patient_id"], {}).get(column, ""), right(row)) for row in registry if right(row)]
        facts[name] = [(ours, bool(ours) and agree(ours, theirs)) for ours, theirs in pairs]
    return facts


def summarize(rows: list[Row], folder: Path, workers: str) -> list[Row]:
    crosswalks = [f"--crosswalk={path}" for path in sorted((SHARED / "terminology/ncit-icdo").glob("*.csv"))]
    write_notes(folder / "notes.csv", rows, ())
    for arguments in (
        ["process", "notes.csv", "-o", "run", "--to", "jsonl", "--workers", workers],
        ["summarize", "run", "--no-pages", "--workers", workers, *crosswalks],
    ):
        print(measure([*OCPIPE, *arguments], folder).printed, file=sys.stderr)
    with (folder / "run" / "tumors.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=("train", "dev", "test"), default="test")
    parser.add_argument("--workers", default="1")
    options = parser.parse_args()
    rows = [row for row in reports() if row["split"] == options.split]
    rows = [row for row in rows if options.split == "test" or not row["published_sets"]]
    patients = {row["patient_id"]: row for row in rows}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        first_rows = {row["patient_id"]: row for row in reversed(summarize(rows, folder, options.workers))}
        print_table(against_registry(first_rows, set(patients)))
        columns = ("right_where_filled", "filled")
        print_scores(folder / "run", list(map(labels, patients.values())), columns, "--first-tumor")


if __name__ == "__main__":
    main()
