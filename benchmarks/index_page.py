"""Wall time of an index of 10,000 notes in Chromium.

Run from the repository's root: python -m benchmarks.index_page
"""

import tempfile
import time
from contextlib import closing
from pathlib import Path

import ocpipe
from benchmarks.public_data import public_texts
from ocpipe.pipeline.formats.pages.index import INDEX_FILE, TEXTS_FILE, write_index
from ocpipe.pipeline.formats.pages.index_entry import index_entry
from ocpipe.pipeline.formats.writer import Entry
from tests.chromium import Chromium

LISTED, DISTINCT = 10_000, 300
SEARCHES = ("lobular", '"lymph node" negative', "ER positive")


def main(folder: Path) -> None:
    documents = ocpipe.load("frames.yaml").pipe(public_texts()[:DISTINCT])
    contents = [index_entry(ocpipe.to_record(document)) for document in documents]
    write_index((Entry(str(number), contents[number % DISTINCT]) for number in range(LISTED)), folder)
    for name in (INDEX_FILE, TEXTS_FILE):
        print(f"{name}: {(folder / name).stat().st_size / 1e6:.0f} MB")
    with closing(Chromium(folder / "profile")) as browser:
        browser.open(folder / INDEX_FILE)
        print(f"open: {browser.run('performance.now()'):.0f} ms")
        for search in SEARCHES:
            start = time.perf_counter()
            browser.run(f"filters.search.value = {search!r}; form.oninput()")
            browser.until("texts === 'loaded'")
            print(f"search {search}: {1000 * (time.perf_counter() - start):.0f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
