"""CPU time of reading and writing XMI, beside cassis's own reader and writer.

Run from the repository's root: python -m benchmarks.formats
"""

import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import cassis

import ocpipe
from benchmarks.public_data import SHARED, public_texts
from ocpipe.pipeline.formats.xmi.markup import ILLEGAL
from ocpipe.pipeline.formats.xmi_writer import to_xmi
from ocpipe.pipeline.note import Note

NOTES = 150


def seconds(work: Callable[[Any], object], items: Sequence[Any]) -> float:
    """The best of three passes, after one item has paid for imports."""
    work(items[0])
    times = []
    for _ in range(3):
        start = time.process_time()
        for item in items:
            work(item)
        times.append(time.process_time() - start)
    return min(times)


def reading(paths: list[Path], types: cassis.TypeSystem) -> tuple[float, float]:
    ours = seconds(Note.open, list(ocpipe.read_notes(paths)))
    return ours, seconds(partial(cassis.load_cas_from_xmi, typesystem=types), paths)


def main() -> None:
    texts = [ILLEGAL.sub(" ", text) for text in public_texts()[:NOTES]]  # cassis cannot write control characters
    documents = list(ocpipe.load("frames.yaml").pipe(texts))
    million_words = sum(len(text.split()) for text in texts) / 1e6
    with tempfile.TemporaryDirectory() as scratch:
        paths = [Path(scratch) / f"{number}.xmi" for number in range(len(documents))]
        for path, document in zip(paths, documents, strict=True):
            path.write_bytes(to_xmi(document))
        read = reading(paths, documents[0].cas.typesystem)
    written = seconds(to_xmi, documents), seconds(lambda document: document.cas.to_xmi(), documents)

    real = SHARED / "interop/ctakes"
    paths = sorted([*real.glob("4.0/*.xmi"), *real.glob("6.0/*.xmi")])
    megabytes = sum(path.stat().st_size for path in paths) / 1e6
    read_real = reading(paths, cassis.load_typesystem(real / "typesystem/TypeSystem-6.0.0.xml"))

    print("work\tocpipe\tcassis")
    print("Writing, µs a word", *(f"{each / million_words:.1f}" for each in written), sep="\t")
    print("Reading, µs a word", *(f"{each / million_words:.1f}" for each in read), sep="\t")
    print(f"Reading {len(paths)} cTAKES files, MB/s", *(f"{megabytes / each:.1f}" for each in read_real), sep="\t")


if __name__ == "__main__":
    main()
