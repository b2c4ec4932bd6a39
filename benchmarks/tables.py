"""CPU time of the table readers and of the table and page writers; wall time of the index in Chromium.

Run from the repository's root: python -m benchmarks.tables
"""

import csv
import gzip
import json
import sqlite3
import tempfile
import time
from contextlib import closing
from pathlib import Path

import openpyxl
import pyarrow.parquet
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

import ocpipe
from ocpipe.pipeline.formats import find_writer
from ocpipe.pipeline.formats.pages.index import index_entry, write_index
from ocpipe.pipeline.formats.writer import Entry
from ocpipe.pipeline.note import Note
from ocpipe.typesystem.schema import FrameSchema
from tests.chromium import Chromium

REPORTS = Path(__file__).parents[2] / "shared/corpora/tcga/reports_lines.csv"
HEADER = ("note_id", "patient_id", "date", "text")


def write_inputs(notes: list[Note], folder: Path) -> dict[str, str]:
    rows = [(note.note_id, note.patient_id, "2021-03-14", note.text) for note in notes]
    records = [dict(zip(HEADER, row, strict=True)) for row in rows]
    with (folder / "n.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([HEADER, *rows])
    (folder / "n.csv.gz").write_bytes(gzip.compress((folder / "n.csv").read_bytes(), 1))
    (folder / "n.jsonl").write_text("\n".join(map(json.dumps, records)))
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records), folder / "n.parquet")
    workbook = openpyxl.Workbook(write_only=True)
    sheet = workbook.create_sheet()
    for *identity, text in [HEADER, *rows]:
        sheet.append([*identity, ILLEGAL_CHARACTERS_RE.sub(" ", text)[:30_000]])
    workbook.save(folder / "n.xlsx")
    sources = {path.name.removeprefix("n."): str(path) for path in sorted(folder.iterdir())}
    with closing(sqlite3.connect(folder / "n.db")) as database, database:
        database.execute(f"CREATE TABLE note ({', '.join(HEADER)})")
        database.executemany("INSERT INTO note VALUES (?, ?, ?, ?)", rows)
    return sources | {"sqlite": f"sqlite:///{folder}/n.db"}


def time_readers(notes: list[Note], folder: Path) -> None:
    for name, source in write_inputs(notes, folder).items():
        next(ocpipe.read_notes([source]))  # imports
        start = time.process_time()
        characters = sum(len(note.text) for note in ocpipe.read_notes([source]))
        print(f"read {name:8} {characters / 1e6 / (time.process_time() - start):6.0f} million characters/s")


def time_writers(documents: list[ocpipe.Document], schema: FrameSchema, folder: Path) -> None:
    for name in ("jsonl", "csv", "parquet", "omop", "html"):
        writer = find_writer(name)(schema)
        writer.finish([Entry("first", writer.render(documents[0]).entry or b"")], folder)  # imports
        start = time.process_time()
        entries = [Entry(document.note_id, writer.render(document).entry or b"") for document in documents]
        rendered = time.process_time()
        writer.finish(entries, folder)
        worker, main = (1000 * spent / len(documents) for spent in (rendered - start, time.process_time() - rendered))
        print(f"write {name:7} {worker:6.2f} ms a note in a worker, {main:.2f} in the main process")


def time_index(documents: list[ocpipe.Document], folder: Path) -> None:
    contents = [index_entry(ocpipe.to_record(document)) for document in documents]
    write_index((Entry(str(number), contents[number % len(contents)]) for number in range(10_000)), folder)
    print(
        "index of 10,000:",
        *(f"{name} {(folder / name).stat().st_size / 1e6:.0f} MB" for name in ("index.html", "texts.js")),
    )
    with closing(Chromium(folder / "profile")) as browser:
        browser.open(folder / "index.html")
        print(f"open {browser.run('performance.now()'):.0f} ms")
        for search in ("lobular", '"lymph node" negative', "ER positive"):
            start = time.perf_counter()
            browser.run(f"filters.search.value = {search!r}; form.oninput()")
            browser.until("texts === 'loaded'")
            print(f"search {search}: {1000 * (time.perf_counter() - start):.0f} ms")


if __name__ == "__main__":
    training = [note for note in ocpipe.read_notes([REPORTS]) if note.columns["split"] == "train"]
    print(f"{len(training)} notes of {sum(len(note.text) for note in training) // len(training)} characters")
    with tempfile.TemporaryDirectory() as scratch:
        time_readers(training, Path(scratch))
        pipeline = ocpipe.load("frames.yaml")
        annotated = list(pipeline.pipe(training[::12]))
        time_writers(annotated, pipeline.schema, Path(scratch))
        time_index(annotated, Path(scratch))
