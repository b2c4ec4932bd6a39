"""Scores the first row of each patient in tumors.csv against the TCGA registry.

    python -m benchmarks.registry [--split test] [--workers N]

It runs `ocpipe process` and `ocpipe summarize` on ../shared/corpora/tcga/reports.csv. The splits train and dev leave
out the patients of the published test sets.
"""

import argparse
import csv
import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.measuring import OCPIPE, measure
from benchmarks.tcga_labels import reports, write_notes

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
    "PCPG": "adrenal gland, soft tissue",
    "SARC": "soft tissue, uterus",
}


def digit(category: str) -> str:
    found = re.search(r"[TN]([0-4])", category)
    return found[1] if found else ""


def breast_er(registry: Row) -> str:
    return registry["brca_er"].lower() if registry["brca_er"] in ("Positive", "Negative") else ""


def breast_side(registry: Row) -> str:
    sides = set(re.findall("left|right", registry["brca_subsite"].lower()))
    return sides.pop() if len(sides) == 1 else ""


class Fact(NamedTuple):
    name: str
    right: Callable[[Row], str]
    ours: Callable[[Row], str]
    targets: tuple[int, int]


FACTS = (
    Fact("pT, by its digit", lambda r: digit(r["ajcc_pathologic_t"]), lambda t: digit(t["pT"]) or t["pT"], (95, 60)),
    Fact("pN, by its digit", lambda r: digit(r["ajcc_pathologic_n"]), lambda t: digit(t["pN"]), (95, 55)),
    Fact("Breast: side", breast_side, lambda t: t["laterality"], (96, 92)),
    Fact("Breast: ER", breast_er, lambda t: t["er"], (95, 45)),
    Fact(
        "Breast: positive nodes, exact",
        lambda r: r["brca_nodes_positive_he"].removesuffix(".0"),
        lambda t: t["nodes_positive"],
        (85, 75),
    ),
    Fact("Primary site", lambda r: SITES[r["cancer_type"]], lambda t: t["site"], (93, 95)),
)


def compare(fact: Fact, registry: list[Row], first_rows: dict[str, Row]) -> Iterator[tuple[str, str, str, bool]]:
    """For each patient whose fact the registry has: the id, its value, ours, and whether ours is right."""
    for patient in registry:
        if right := fact.right(patient):
            row = first_rows.get(patient["patient_id"])
            ours = fact.ours(row) if row else ""
            yield patient["patient_id"], right, ours, ours in right.split(", ")


def report(registry: list[Row], first_rows: dict[str, Row]) -> None:
    print("| fact | patients | right where filled | target | filled | target |\n|---|---|---|---|---|---|")
    for fact in FACTS:
        results = list(compare(fact, registry, first_rows))
        filled = [correct for _, _, ours, correct in results if ours]
        right, share = sum(filled) / max(len(filled), 1), len(filled) / max(len(results), 1)
        print(
            f"| {fact.name} | {len(results):,} | {right:.1%} | {fact.targets[0]}% | {share:.1%} | {fact.targets[1]}% |"
        )


def summarize(rows: list[Row], workers: str) -> list[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_notes(folder / "notes.csv", rows, ())
        for arguments in (
            ["process", "notes.csv", "-o", "run", "--to", "jsonl", "--workers", workers],
            ["summarize", "run", "--no-pages"],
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
    first_rows = {row["patient_id"]: row for row in reversed(summarize(rows, options.workers))}
    report(list({row["patient_id"]: row for row in rows}.values()), first_rows)


if __name__ == "__main__":
    main()
