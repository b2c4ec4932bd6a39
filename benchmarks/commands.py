"""Times every command, reader and writer, and the Python API: on a small input, a usual one, and ten times that.

python -m benchmarks.commands [GROUP]...
"""

import csv
import gzip
import json
import random
import sqlite3
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

import click

from benchmarks.measuring import OCPIPE, in_child, measure
from benchmarks.public_data import NAMES, SHARED, public_texts

HEADER = ("note_id", "patient_id", "date", "text")
NOTES_OF_A_PATIENT = 4
TABLES = ("notes.csv", "notes.csv.gz", "notes.jsonl", "notes.parquet", "notes.xlsx", "sqlite:///notes.db")
PIPE = """
import ocpipe
for document in ocpipe.load("frames.yaml").pipe(ocpipe.read_notes(["notes.csv"])):
    ocpipe.to_record(document)
"""
CALL = """
import ocpipe
pipeline = ocpipe.load("frames.yaml")
for note in ocpipe.read_notes(["notes.csv"]):
    ocpipe.to_record(pipeline(note.text))
"""


class Work(NamedTuple):
    title: str
    command: list[object]


def process(descriptor: str, source: str, to: str, output: str = "out") -> list[object]:
    return [*OCPIPE, "process", "-d", descriptor, source, "--to", to, "-o", output, "--workers=1", "--overwrite"]


def write_notes(folder: Path, count: int) -> None:
    """The same notes in every kind of table, and as text files."""
    import openpyxl
    import pyarrow.parquet
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    rows = [
        (f"n{number}", f"p{number // NOTES_OF_A_PATIENT}", f"2021-{number % 12 + 1:02}-14", text.replace("\0", ""))
        for number, text in enumerate(public_texts()[-count:])
    ]
    records = [dict(zip(HEADER, row, strict=True)) for row in rows]
    write_csv(folder / "notes.csv", [HEADER, *rows])
    (folder / "notes.csv.gz").write_bytes(gzip.compress((folder / "notes.csv").read_bytes(), 1))
    (folder / "notes.jsonl").write_text("\n".join(map(json.dumps, records)))
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records), folder / "notes.parquet")
    workbook = openpyxl.Workbook(write_only=True)
    sheet = workbook.create_sheet()
    for *identity, text in [HEADER, *rows]:
        sheet.append([*identity, ILLEGAL_CHARACTERS_RE.sub(" ", text)[:30_000].lstrip("=")])
    workbook.save(folder / "notes.xlsx")
    with closing(sqlite3.connect(folder / "notes.db")) as database, database:
        database.execute(f"CREATE TABLE note ({', '.join(HEADER)})")
        database.executemany("INSERT INTO note VALUES (?, ?, ?, ?)", rows)
    (folder / "texts").mkdir()
    for note_id, *_, text in rows:
        (folder / "texts" / f"{note_id}.txt").write_bytes(text.encode())


def write_csv(path: Path, rows: list) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)


def write_passages(folder: Path, count: int) -> None:
    with (SHARED / "frames/train.jsonl").open("rb") as lines:
        (folder / "labels.jsonl").write_bytes(b"".join(islice(lines, count)))


def write_reports(folder: Path, count: int) -> None:
    """TCGA reports of no test set, labelled as breast or not."""
    from benchmarks.tcga_labels import reports

    rows = [row for row in reports() if row["split"] != "test" and not row["published_sets"]]
    random.Random(0).shuffle(rows)
    labelled = [(row["note_id"], row["patient_id"], row["cancer_type"] == "BRCA", row["text"]) for row in rows]
    write_csv(folder / "notes.csv", [("note_id", "patient_id", "breast", "text"), *labelled[:count]])


def write_names(folder: Path, count: int) -> None:
    """Real names, made distinct by a number where there are too few."""
    with NAMES.open(encoding="utf-8", newline="") as file:
        names = [row["name"] for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)]
    rows = [(f"L{n}", f"{name} {n // len(names) or ''}") for n, name in zip(range(count), cycle(names))]
    write_csv(folder / "names.csv", [("code", "name"), *rows])


def pipelines() -> Iterator[Work]:
    yield Work("`concepts.yaml`, CSV to `jsonl`", process("concepts.yaml", "notes.csv", "jsonl"))
    yield Work("Python: `frames.yaml`, `pipe` and `to_record`", [sys.executable, "-c", PIPE])
    yield Work("Python: the same, a call for each note", [sys.executable, "-c", CALL])
    yield Work("`select --count 100`", [*OCPIPE, "select", "notes.csv", "--count=100"])


def readers() -> Iterator[Work]:
    for source in ("texts", *TABLES):
        yield Work(f"`convert.yaml`, `{source}` to `jsonl`", process("convert.yaml", source, "jsonl"))


def formats() -> Iterator[Work]:
    yield Work("`frames.yaml`, CSV to `xmi`", process("frames.yaml", "notes.csv", "xmi", "run"))
    yield Work("The same again, with nothing left to do", process("frames.yaml", "notes.csv", "xmi", "run")[:-1])
    yield Work("`summarize`, with pages", [*OCPIPE, "summarize", "run", "--workers=1"])
    yield Work("`assertion.yaml`, `xmi` to `jsonl`", process("assertion.yaml", "run/xmi", "jsonl"))
    for name in ("jsonl", "csv", "parquet", "omop", "html", "xmi", "ctakes", "brat"):
        yield Work(f"`convert.yaml`, `xmi` to `{name}`", process("convert.yaml", "run/xmi", name, f"to-{name}"))
    for name in ("ctakes", "brat"):
        yield Work(f"`convert.yaml`, `{name}` to `jsonl`", process("convert.yaml", f"to-{name}/{name}", "jsonl"))


def frames() -> Iterator[Work]:
    yield Work("`train frames --epochs 2`", [*OCPIPE, "train", "frames", "labels.jsonl", "-o", "model", "--epochs=2"])
    yield Work("`evaluate frames`", [*OCPIPE, "evaluate", "frames", "labels.jsonl"])


def classifiers() -> Iterator[Work]:
    options = ["notes.csv", "--label=breast", "--workers=1", "-o"]
    yield Work("`train classifier`", [*OCPIPE, "train", "classifier", *options, "model"])
    yield Work("`classify.yaml`", [*process("classify.yaml", "notes.csv", "jsonl"), "--set=classifier.model=model"])
    yield Work("`experiment frames.yaml`", [*OCPIPE, "experiment", "frames.yaml", *options, "study"])


def lexicons() -> Iterator[Work]:
    yield Work("`lexicon build`", [*OCPIPE, "lexicon", "build", "names.csv", "--output=lexicon"])


# The work, what writes its input, and the small and the usual size of that.
GROUPS = {
    "pipelines": (pipelines, write_notes, "notes", 10, 1000),
    "readers": (readers, write_notes, "notes", 10, 1000),
    "formats": (formats, write_notes, "notes", 10, 1000),
    "frames": (frames, write_passages, "passages", 100, 1000),
    "classifiers": (classifiers, write_reports, "reports", 80, 240),
    "lexicons": (lexicons, write_names, "names", 100, 30_000),
}


@click.command(help=__doc__)
@click.argument("groups", nargs=-1, type=click.Choice(list(GROUPS)))
def main(groups: tuple[str, ...]) -> None:
    print("| work | sizes | CPU seconds | peak MB |\n|---|---|---|---|")
    for group in groups or GROUPS:
        works, write_input, unit, small, usual = GROUPS[group]
        sizes = small, usual, 10 * usual
        with tempfile.TemporaryDirectory() as scratch:
            folders = [Path(scratch, str(size)) for size in sizes]
            for folder, size in zip(folders, sizes, strict=True):
                folder.mkdir()
                in_child(write_input, folder, size)
            stated = f"{small:,}; {usual:,}; {10 * usual:,} {unit}"
            for title, command in works():
                costs = [measure(command, folder) for folder in folders]
                seconds = "; ".join(f"{cost.cpu_seconds:.1f}" for cost in costs)
                memory = "; ".join(f"{cost.megabytes:.0f}" for cost in costs)
                print(f"| {title} | {stated} | {seconds} | {memory} |", flush=True)
                stated = ""


if __name__ == "__main__":
    main()
