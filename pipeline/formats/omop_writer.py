"""Writes rows for the NOTE_NLP table of OMOP CDM 5.4: one for each mention, frame and value."""

import re
from collections.abc import Iterable, Iterator
from datetime import date
from itertools import count
from pathlib import Path

import orjson

from ocpipe.pipeline.document import Document
from ocpipe.pipeline.formats.tables.context import Context
from ocpipe.pipeline.formats.tables.safe_csv import csv_line
from ocpipe.pipeline.formats.tables.tidy import FORMAT_VERSION
from ocpipe.pipeline.formats.writer import Entry, Rendered, Writer
from ocpipe.pipeline.record import Record, to_record
from ocpipe.pipeline.version import __version__

_HEADER = (
    "note_nlp_id,note_id,section_concept_id,snippet,offset,lexical_variant,note_nlp_concept_id,"
    "note_nlp_source_concept_id,nlp_system,nlp_date,nlp_datetime,term_exists,term_temporal,term_modifiers\n"
)
_IDS_FILE = "note_ids.csv"
_MAX_TEXT, _MAX_MODIFIERS, _MAX_INTEGER = 250, 2000, 2**31 - 1
_NO_CONCEPT = 0  # OMOP's "No matching concept": its vocabularies are not ours to ship
_INTEGER = re.compile("0|[1-9][0-9]{0,9}")
_FORMULA_SIGNS = "-=+@ \t\r\n"
_OF_EVERY_ROW = ("negated", "uncertain", "historical", "conditional", "subject", "end")

_Pairs = list[tuple[str, object]]


class OmopWriter(Writer):
    """A row's id and the day of processing are left to `finish`, so each row travels as the parts around them."""

    def render(self, document: Document) -> Rendered:
        record = to_record(document)
        if not _fits(document.note_id):
            document.notices.append(
                f"OMOP needs integer note ids: others got negative ones, listed in omop/{_IDS_FILE}"
            )
        context = Context(record)
        rows = [_row(record["text"], context, *finding) for finding in _findings(record)]
        return Rendered(entry=orjson.dumps([document.note_id, rows]))

    def finish(self, entries: Iterable[Entry], folder: Path) -> None:
        system = f"ocpipe {__version__} (format {FORMAT_VERSION}),{date.today()},"
        # A negative id can never attach a row to somebody else's note.
        row_ids, stand_ins = count(1), count(-1, -1)
        with (
            (folder / "note_nlp.csv").open("w", encoding="utf-8", newline="") as table,
            (folder / _IDS_FILE).open("w", encoding="utf-8", newline="") as ids,
        ):
            table.write(_HEADER)
            ids.write(csv_line(("note_id", "note_source_value")))
            for entry in entries:
                note_id, rows = orjson.loads(entry.content)
                if not _fits(note_id):
                    source_id, note_id = note_id, next(stand_ins)
                    ids.write(csv_line((note_id, source_id)))
                table.write("".join(f"{next(row_ids)},{note_id},{term},{system},{status}\n" for term, status in rows))
        if next(stand_ins) == -1:
            (folder / _IDS_FILE).unlink()


def _fits(note_id: str) -> bool:
    return bool(_INTEGER.fullmatch(note_id)) and int(note_id) <= _MAX_INTEGER


def _findings(record: Record) -> Iterator[tuple[Record, _Pairs, _Pairs]]:
    """Each with the modifiers that say what it is, and with its details, which come last and may be cut."""
    for mention in record["mentions"]:
        yield mention, [("row", "mention"), ("cui", mention["cui"])], _pairs(mention, ("tui", "code", "name"))
    for frame in record["frames"]:
        elements: _Pairs = [(element["role"], element["text"]) for element in frame["elements"]]
        yield frame, [("row", "frame"), ("frame", frame["frame"])], elements
    for value in record["values"]:
        yield value, [("row", "value"), ("kind", value["kind"])], _pairs(value, ("value", "detail", "part"))


def _pairs(finding: Record, names: Iterable[str]) -> _Pairs:
    return [(name, finding.get(name)) for name in names]


def _row(text: str, context: Context, finding: Record, what: _Pairs, details: _Pairs) -> tuple[str, str]:
    """The cells from section_concept_id to note_nlp_source_concept_id, and those from term_exists on."""
    snippet, variant = _quoted(_snippet(text, context, finding)), _quoted(finding["text"][:_MAX_TEXT])
    doubted = finding["negated"] or finding["uncertain"] or finding["conditional"] or finding["subject"] != "patient"
    modifiers = _modifiers([*what, *_pairs(finding, _OF_EVERY_ROW), ("section", context.section(finding)), *details])
    return (
        f"{_NO_CONCEPT},{snippet},{finding['begin']},{variant},{_NO_CONCEPT},{_NO_CONCEPT}",
        f"{'N' if doubted else 'Y'},{'past' if finding['historical'] else 'present'},{_quoted(modifiers)}",
    )


def _snippet(text: str, context: Context, finding: Record) -> str:
    """The sentence, or as much of it around the finding as fits. It does not begin like a formula."""
    first, last = context.sentence_span(finding)
    room = max(_MAX_TEXT - (finding["end"] - finding["begin"]), 0)
    begin = max(first, min(finding["begin"] - room // 2, last - _MAX_TEXT))
    before = text[begin : finding["begin"]].lstrip(_FORMULA_SIGNS)
    return (before + text[finding["begin"] : last])[:_MAX_TEXT]


def _modifiers(pairs: _Pairs) -> str:
    """Such as "row=mention;negated=true". Pairs that do not fit are left out whole."""
    parts, length = [], -1
    for name, value in pairs:
        if value is not None:
            words = str(value).lower() if isinstance(value, bool) else " ".join(str(value)[:_MAX_TEXT].split())
            part = f"{name}={words}".replace(";", ",")
            if length + 1 + len(part) <= _MAX_MODIFIERS:
                parts.append(part)
                length += 1 + len(part)
    return ";".join(parts)


def _quoted(text: str) -> str:
    # PostgreSQL stores no NUL, and psql ends a \copy at a line that reads \.
    return '"' + text.replace("\0", " ").replace("\n\\.", " \\.").replace('"', '""') + '"'


WRITER = OmopWriter
