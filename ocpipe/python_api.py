"""The pipeline as Python callers use it: their texts in; documents, records or tables out."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any

from ocpipe.pipeline import pipeline
from ocpipe.pipeline.descriptor import load_descriptor
from ocpipe.pipeline.document import Document
from ocpipe.pipeline.errors import OcpipeError, suggest
from ocpipe.pipeline.formats.damage import damage_of
from ocpipe.pipeline.note import Note
from ocpipe.pipeline.record import Record, to_record

# A text; a note of `read_notes`; a table's row, with `text` and maybe more; or a document that has annotations.
Text = str | Note | Mapping[str, Any] | Document

_IDENTITY = ("note_id", "patient_id", "date", "note_type")
_OWN_COLUMNS = ("text", *_IDENTITY)
_ISO_DATE = re.compile(r"\d{4}(-\d\d){0,2}(?=$|[ T]\d\d:)")  # 2021, 2021-03 or 2021-03-04, maybe before a time


class Pipeline(pipeline.Pipeline):
    """Call it on a text, or give many to `pipe`, `records` or `table`. A text without an id is numbered from 1."""

    def __call__(self, text: Text) -> Document:
        return next(self.pipe([text]))

    def pipe(self, texts: Iterable[Text], batch_size: int = pipeline.BATCH_SIZE) -> Iterator[Document]:
        """Streams the annotated documents, in order."""
        return super().pipe(_notes(texts), batch_size)

    def annotate(self, documents: list[Document], on_start: Callable[[str], object] = lambda _: None) -> None:
        with _one_torch_thread():
            super().annotate(documents, on_start)

    def records(self, texts: Iterable[Text], workers: int = 1) -> Iterator[Record]:
        """Streams each note's record, in order. Each of several `workers` is a process that loads the pipeline."""
        if workers == 1:
            return map(to_record, self.pipe(texts))
        from ocpipe.pipeline.engines.records import annotate

        records = annotate(self.descriptor, map(_for_a_worker, _notes(texts)), workers)
        return ({field: value for field, value in record.items() if field != "columns"} for record in records)

    def table(self, texts: Iterable[Text], name: str, workers: int = 1) -> list[dict[str, Any]]:
        """Returns the rows of one table of the `csv` format, such as "mentions", ready for `pandas.DataFrame`."""
        from ocpipe.pipeline.formats.tables.tidy import TidyTables

        tables = TidyTables(self.schema)
        if name not in tables.columns:
            raise OcpipeError(f"There is no table '{name}'. {suggest(name, tables.columns)}")
        rows: list[dict[str, Any]] = []
        for record in self.records(texts, workers):
            cells_by_table = dict(zip(tables.columns, tables.rows(record), strict=True))
            rows += (dict(zip(tables.columns[name], cells, strict=True)) for cells in cells_by_table[name])
        return rows

    def __repr__(self) -> str:
        return f"Pipeline({', '.join(annotator.name for annotator in self.annotators)})"


def load(descriptor: str | Path, settings: Mapping[str, Any] | None = None) -> Pipeline:
    """Loads a descriptor file or a built-in one. `settings` are like `{"cui_mapper.lexicon": PATH}`."""
    if not isinstance(descriptor, str | PathLike):
        raise OcpipeError(
            f"load takes a descriptor's name or path, and was given a {type(descriptor).__name__}. "
            "Settings go second: load('frames.yaml', {'cui_mapper.lexicon': PATH})."
        )
    is_list_of_settings = isinstance(settings, list | tuple) and all(isinstance(each, str) for each in settings)
    if not (settings is None or isinstance(settings, Mapping) or is_list_of_settings):
        raise OcpipeError("The settings of load must be a mapping, such as {'cui_mapper.lexicon': PATH}.")
    return Pipeline(load_descriptor(descriptor, settings or {}))


@contextmanager
def _one_torch_thread() -> Iterator[None]:
    """Limits torch to one thread. More gain little on small networks, and wait for each other on a busy machine."""
    if (torch := sys.modules.get("torch")) is None or (threads := torch.get_num_threads()) == 1:
        yield
        return
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


def _notes(texts: Iterable[Text]) -> Iterator[Note | Document]:
    if isinstance(texts, str | Mapping):
        raise OcpipeError("This takes many texts. For one, call the pipeline itself.")
    if hasattr(texts, "columns"):  # going through a DataFrame would give the names of its columns
        raise OcpipeError('Give a DataFrame\'s rows, as `to_dict("records")` makes them, or its column of texts.')
    return (_note(text, number) for number, text in enumerate(texts, 1))


def _note(text: object, number: int) -> Note | Document:
    if isinstance(text, str):
        return Note(str(number), _undamaged(text, f"Text number {number}"))
    if isinstance(text, Note):
        return text
    if isinstance(text, Document):
        vars(text).update(_identity(vars(text), number))
        return text
    if not isinstance(text, Mapping):
        raise OcpipeError(f"Text number {number} is of type {type(text).__name__}, not a string.")
    row = {str(column).lower(): cell for column, cell in text.items()}
    if not isinstance(row.get("text"), str):
        raise OcpipeError(f"Row number {number} has no string under the key 'text'.")
    columns = {str(name): _cell(cell) or "" for name, cell in text.items() if str(name).lower() not in _OWN_COLUMNS}
    return Note(text=_undamaged(row["text"], f"Row number {number}"), columns=columns, **_identity(row, number))


def _undamaged(text: str, place: str) -> str:
    if damage := damage_of(text):
        raise OcpipeError(f"{place}: {damage}")
    return text


def _identity(given: Mapping[str, Any], number: int) -> dict[str, Any]:
    identity = {field: _cell(given.get(field)) for field in _IDENTITY}
    if identity["date"]:
        if not (date := _ISO_DATE.match(identity["date"])):
            raise OcpipeError(f"The date of text number {number} must be a datetime.date, or written YYYY-MM-DD.")
        identity["date"] = date[0]
    return identity | {"note_id": identity["note_id"] or str(number)}


def _cell(value: object) -> str | None:
    """Returns the value as text. pandas has three marks for a missing one, and turns integers beside it to floats."""
    if isinstance(value, str):
        return value or None
    if value is None or str(value) in ("nan", "NaT", "<NA>"):
        return None
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _for_a_worker(note: Note | Document) -> Note:
    if isinstance(note, Document):
        raise OcpipeError("A Document cannot be sent to workers. Give texts, rows, or the notes of read_notes.")
    return note
