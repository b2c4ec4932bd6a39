"""The page that lists a run's notes, to search and filter them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import orjson

from ocpipe.pipeline.formats.pages import wording
from ocpipe.pipeline.formats.pages.page import render
from ocpipe.pipeline.formats.writer import Entry
from ocpipe.pipeline.record import Record

INDEX_FILE = "index.html"
TEXTS_FILE = "texts.js"  # loaded at the first search, so that the index opens at once
MAX_NOTES = 50_000
MAX_TEXT_BYTES = 200_000_000

# A row shows these only when they are sought: a note has many, and one says little without its sentence.
_MINOR_VALUES = ("date", "laterality", "size_mm", "margins", "nodes_positive", "nodes_examined")
_HEADLINE_ROLES = ("METASTASIS", "RECURRENCE", "EXTENT", "HISTOLOGY")


def index_entry(record: Record) -> bytes:
    """Two lines of JSON: the note's row, and its text."""
    row = [record["note_id"], record["patient_id"], record["date"], record["note_type"]]
    findings = [finding for finding, _ in Counter(_findings(record)).most_common()]
    return orjson.dumps([*row, findings]) + b"\n" + orjson.dumps(record["text"])


def _findings(record: Record) -> Iterator[tuple[str, str, str, str]]:
    """Each is its kind, its name, further words to find it by, and its assertion."""

    def tags(finding: Record) -> str:
        return ",".join(wording.assertion_tags(finding))

    for label in record["labels"]:
        yield "label", f"{label['name']}: {label['value']}", "", ""
    for frame in sorted(record["frames"], key=lambda frame: -len(frame["elements"])):
        yield wording.frame_kind(frame), _headline(frame), "", tags(frame)
    for value in record["values"]:
        kind, name = wording.plain_name(value["kind"]), wording.value_text(value)
        # "pT2" and "EGFR positive" speak for themselves.
        name = name if value["kind"].startswith(("tnm_", "variant")) else f"{kind} {name}"
        yield "minor-value" if value["kind"] in _MINOR_VALUES else "value", name, "", tags(value)
    for mention in record["mentions"]:
        words = f"{wording.one_line(mention['text']).lower()} {mention['cui'] or ''}"
        # The built-in lexicon's "drug:" is a drug that treats no cancer.
        kind = "concept" if (mention["code"] or "").startswith("drug:") else wording.concept_kind(mention)
        yield kind, wording.concept_name(mention), words, tags(mention)


def _headline(frame: Record) -> str:
    """Such as "invasive ductal carcinoma, left breast". Only words with a digit, such as C50, keep their capitals."""
    before = [element["text"] for element in frame["elements"] if element["role"] in _HEADLINE_ROLES]
    sites = [element["text"] for element in frame["elements"] if element["role"] == "LOCATION"]
    what = " ".join([*before[:3], frame["text"]])
    words = wording.one_line(", ".join([what, *sites[:1]]), 70).split()
    return " ".join(word if any(map(str.isdigit, word)) else word.lower() for word in words)


def write_index(entries: Iterable[Entry], folder: Path) -> None:
    """Rows refer to their findings by number, since most findings are in many notes."""
    numbers: dict[tuple[str, ...], int] = {}
    rows, with_text, stream = [], 0, iter(entries)
    with (folder / TEXTS_FILE).open("wb") as texts:
        texts.write(b"receiveTexts([\n")
        for stem, content in islice(stream, MAX_NOTES):
            row, _, text = content.partition(b"\n")
            *identity, findings = orjson.loads(row)
            rows.append([stem, *identity, [numbers.setdefault(tuple(f), len(numbers)) for f in findings]])
            if texts.tell() < MAX_TEXT_BYTES:
                texts.write(text + b",\n")
                with_text += 1
        texts.write(b"]);\n")
    run = {"total": len(rows) + sum(1 for _ in stream), "withText": with_text, "texts": TEXTS_FILE}
    page = render(__package__, "index.html", run=run, findings=list(numbers), notes=rows)
    (folder / INDEX_FILE).write_bytes(page.encode())
