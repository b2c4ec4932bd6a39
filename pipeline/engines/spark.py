"""Annotates a Spark DataFrame through Arrow."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from functools import partial
from itertools import tee
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ocpipe.pipeline.batch import Job, Outcome, unpack
from ocpipe.pipeline.descriptor import load_descriptor
from ocpipe.pipeline.engines import count_if_few
from ocpipe.pipeline.engines.local import LocalEngine
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.damage import damage_of
from ocpipe.pipeline.note import Note
from ocpipe.pipeline.pipeline import batched

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

_OUTPUT = ("note_id", "record", "error")


def annotate_dataframe(
    notes: DataFrame, descriptor: str | Path, settings: Mapping[str, Any] | None = None
) -> DataFrame:
    """Takes `note_id` and `text`, and optionally `patient_id`, `date` and `note_type`.

    Gives `note_id` with either `record`, the note's line of the `jsonl` format, or `error`.
    """
    kinds = {name.lower(): kind for name, kind in notes.dtypes}
    if missing := sorted({"note_id", "text"} - kinds.keys()):
        raise OcpipeError(f"The DataFrame has no column {' or '.join(missing)}. Rename yours with withColumnRenamed.")
    if not kinds.get("date", "date").startswith(("date", "timestamp")):
        raise OcpipeError("The column date must be a date or a timestamp. Parse it with to_date.")
    job = Job(load_descriptor(descriptor, settings or {}), ("jsonl",))
    columns = [
        notes[name].cast("string").alias(name)
        for name in ("note_id", "text", "patient_id", "note_type")
        if name in kinds
    ]
    if "date" in kinds:
        columns.append(notes["date"].cast("date").cast("string").alias("date"))
    output = ", ".join(f"{name} string" for name in _OUTPUT)
    return notes.select(*columns).mapInArrow(partial(_annotate_partition, job), output)


def _annotate_partition(job: Job, tables: Iterable[Any]) -> Iterator[Any]:
    """Works in a process of its own, so that a note that crashes or hangs Python fails alone, and not Spark's task."""
    import pyarrow

    rows = (row for table in tables for row in table.to_pylist())
    count, batches = count_if_few(batched(map(_note, rows)))
    if count == 0:
        return
    schema = pyarrow.schema([(name, pyarrow.string()) for name in _OUTPUT])
    batches, sent = tee(batches)
    with closing(LocalEngine(1)) as engine:
        engine.start(job, count)
        for outcomes, notes in zip(engine.run(sent), batches, strict=True):
            yield pyarrow.RecordBatch.from_pylist(list(map(_row, notes, outcomes)), schema)


def _note(row: dict[str, Any]) -> Note:
    text = row.pop("text") or ""
    return Note(**row, text=text, problem=damage_of(text))


def _row(note: Note, outcome: Outcome) -> dict[str, str]:
    if outcome.failure:
        return {"note_id": note.note_id, "error": ": ".join(outcome.failure)}
    return {"note_id": note.note_id, "record": unpack(outcome.rendered["jsonl"].entry or b"").decode().rstrip("\n")}
