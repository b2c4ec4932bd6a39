"""CPU time and size of the xmi, ctakes and brat formats, beside cassis's own XMI reader and writer.

Run from the repository's root: python -m benchmarks.formats
"""

import csv
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import cassis

import ocpipe
from ocpipe.pipeline.formats import find_writer
from ocpipe.pipeline.formats.xmi.markup import ILLEGAL
from ocpipe.pipeline.note import Note
from tests.formats import write

SHARED = Path(__file__).parents[2] / "shared"
NOTES = 150


def seconds(work: Callable[[Any], object], items: Sequence[Any]) -> float:
    """The better of two passes, after one item has paid for imports."""
    work(items[0])
    times = []
    for _ in range(2):
        start = time.process_time()
        for item in items:
            work(item)
        times.append(time.process_time() - start)
    return min(times)


def main() -> None:
    with (SHARED / "corpora/tcga/reports_lines.csv").open(encoding="utf-8", newline="") as file:
        # cassis cannot write control characters.
        texts = [ILLEGAL.sub(" ", row["text"]) for row in csv.DictReader(file) if row["split"] == "dev"][:NOTES]
    pipeline = ocpipe.load("frames.yaml")
    documents = list(pipeline.pipe(texts))
    words = sum(len(text.split()) for text in texts)
    annotations = sum(len(document.cas.select_all_fs()) for document in documents)
    print(f"{len(texts)} notes, {words} words, {annotations / words:.2f} annotations a word")
    print("format\twrite µs/word\tread µs/word\tkB/note")
    with tempfile.TemporaryDirectory() as scratch:
        for name in ("xmi", "ctakes", "brat"):
            folder = write(name, documents, Path(scratch) / name)
            writing = seconds(find_writer(name)(pipeline.schema).render, documents)
            reading = seconds(Note.open, list(ocpipe.read_notes([folder])))
            size = sum(path.stat().st_size for path in folder.iterdir()) / len(texts) / 1000
            print(f"{name}\t{writing / words * 1e6:.1f}\t{reading / words * 1e6:.1f}\t{size:.0f}")
        load = partial(cassis.load_cas_from_xmi, typesystem=documents[0].cas.typesystem)
        reading = seconds(load, sorted((Path(scratch) / "xmi").glob("*.xmi")))
    writing = seconds(lambda document: document.cas.to_xmi(), documents)
    print(f"cassis\t{writing / words * 1e6:.1f}\t{reading / words * 1e6:.1f}")

    real = SHARED / "interop/ctakes"
    paths = sorted([*real.glob("4.0/*.xmi"), *real.glob("6.0/*.xmi")])
    megabytes = sum(path.stat().st_size for path in paths) / 1e6
    load = partial(
        cassis.load_cas_from_xmi, typesystem=cassis.load_typesystem(real / "typesystem/TypeSystem-6.0.0.xml")
    )
    ours, theirs = seconds(Note.open, list(ocpipe.read_notes(paths))), seconds(load, paths)
    print(f"Reading {len(paths)} cTAKES files, MB/s: {megabytes / ours:.1f}; cassis {megabytes / theirs:.1f}")


if __name__ == "__main__":
    main()
