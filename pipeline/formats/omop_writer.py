"""Writes rows for the NOTE_NLP table of OMOP CDM 5.4: one for each mention, frame, event and value."""

import re
from collections.abc import Iterable, Iterator
from datetime import date
from functools import cached_property
from itertools import count
from pathlib import Path

import orjson

from ocpipe.pipeline.crosswalk import Crosswalk, read_crosswalks
from ocpipe.pipeline.document import Document
from ocpipe.pipeline.formats.tables.note_nlp import rows_of
from ocpipe.pipeline.formats.tables.safe_csv import csv_line
from ocpipe.pipeline.formats.tables.tidy import FORMAT_VERSION
from ocpipe.pipeline.formats.writer import Entry, RecordWriter, Rendered
from ocpipe.pipeline.record import Record
from ocpipe.pipeline.version import __version__

_HEADER = (
    "note_nlp_id,note_id,section_concept_id,snippet,offset,lexical_variant,note_nlp_concept_id,"
    "note_nlp_source_concept_id,nlp_system,nlp_date,nlp_datetime,term_exists,term_temporal,term_modifiers\n"
)
_IDS_FILE = "note_ids.csv"
_INTEGER = re.compile("0|-?[1-9][0-9]{0,18}")
_STAND_INS = f"OMOP needs integer note ids: others got negative ones, listed in omop/{_IDS_FILE}"


class OmopWriter(RecordWriter):
    """A row's id and the day of processing are left to `finish`, so each row travels as the parts around them."""

    @cached_property
    def _crosswalk(self) -> Crosswalk:
        return read_crosswalks(self.options.crosswalks)

    def render(self, document: Document) -> Rendered:
        if not _is_integer(document.note_id):
            document.notices.append(_STAND_INS)
        return super().render(document)

    def render_record(self, record: Record) -> Rendered:
        return Rendered(entry=orjson.dumps([record["note_id"], rows_of(record, self._crosswalk)]))

    def finish(self, entries: Iterable[Entry], folder: Path) -> None:
        system = f"ocpipe {__version__} (format {FORMAT_VERSION}),{date.today()},"
        row_ids, stand_ins = count(1), _stand_ins(entries)
        with (
            (folder / "note_nlp.csv").open("w", encoding="utf-8", newline="") as table,
            (folder / _IDS_FILE).open("w", encoding="utf-8", newline="") as ids,
        ):
            table.write(_HEADER)
            header_size = ids.write(csv_line(("note_id", "note_source_value")))
            for entry in entries:
                note_id, rows = orjson.loads(entry.content)
                if not _is_integer(note_id):
                    source_id, note_id = note_id, next(stand_ins)
                    ids.write(csv_line((note_id, source_id)))
                table.write("".join(f"{next(row_ids)},{note_id},{term},{system},{status}\n" for term, status in rows))
        if (folder / _IDS_FILE).stat().st_size == header_size:
            (folder / _IDS_FILE).unlink()


def _is_integer(note_id: str) -> bool:
    """Tells whether a warehouse can have the id as it is written. BigQuery's and Snowflake's ids have 64 bits."""
    return bool(_INTEGER.fullmatch(note_id)) and -(2**63) <= int(note_id) < 2**63


def _stand_ins(entries: Iterable[Entry]) -> Iterator[int]:
    """Yields the negative numbers that no note of the run has. The entries are read only if one is needed."""
    taken = {orjson.loads(entry.content)[0] for entry in entries if entry.content.startswith(b'["-')}
    yield from (number for number in count(-1, -1) if str(number) not in taken)


WRITER = OmopWriter
