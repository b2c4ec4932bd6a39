"""The page that lists a run's notes, to search and filter them."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path

import orjson

from ocpipe.pipeline.formats.pages.page import render
from ocpipe.pipeline.formats.writer import Entry

INDEX_FILE = "index.html"
TEXTS_FILE = "texts.js"  # loaded at the first search, so that the index opens at once
MAX_NOTES = 50_000
MAX_TEXT_BYTES = 200_000_000


def write_index(entries: Iterable[Entry], folder: Path) -> None:
    """Writes the page from what `index_entry` made. Rows refer to findings by number, since most are in many notes."""
    numbers: dict[tuple[str, ...], int] = {}
    rows, with_text, stream = [], 0, iter(entries)
    with (folder / TEXTS_FILE).open("wb") as texts:
        texts.write(b"receiveTexts([\n")
        for stem, content in islice(stream, MAX_NOTES):
            row, text, places = content.split(b"\n")
            *facts, findings = orjson.loads(row)
            rows.append([stem, *facts, [numbers.setdefault(tuple(each), len(numbers)) for each in findings]])
            has_room = texts.tell() < MAX_TEXT_BYTES
            with_text += has_room
            # The places stay a string, which the page parses only for the rows that it shows.
            texts.write(b'[%s,"%s"],\n' % (text if has_room else b'""', places))
        texts.write(b"]);\n")
    run = {"total": len(rows) + sum(1 for _ in stream), "withText": with_text, "texts": TEXTS_FILE}
    page = render(__package__, "index.html", run=run, findings=list(numbers), notes=rows)
    (folder / INDEX_FILE).write_bytes(page.encode())
