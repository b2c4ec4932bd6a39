"""Annotates a Spark DataFrame through Arrow."""

from __future__ import annotations

import uuid
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ocpipe.pipeline.batch import Job, Outcome, unpack
from ocpipe.pipeline.descriptor import load_descriptor
from ocpipe.pipeline.engines.cluster import processor_for
from ocpipe.pipeline.errors import OcpipeError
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
    job, run_id = Job(load_descriptor(descriptor, settings or {}), ("jsonl",)), uuid.uuid4().hex
    columns = [
        notes[name].cast("string").alias(name)
        for name in ("note_id", "text", "patient_id", "note_type")
        if name in kinds
    ]
    if "date" in kinds:
        columns.append(notes["date"].cast("date").cast("string").alias("date"))

    def annotate(tables: Iterable[Any]) -> Iterator[Any]:
        import pyarrow

        schema = pyarrow.schema([(name, pyarrow.string()) for name in _OUTPUT])
        rows = (row for table in tables for row in table.to_pylist())
        for batch in batched(Note(**row | {"text": row["text"] or ""}) for row in rows):
            with processor_for(job, run_id) as process:
                outcomes = process(batch)
            yield pyarrow.RecordBatch.from_pylist(list(map(_row, batch, outcomes)), schema)

    return notes.select(*columns).mapInArrow(annotate, ", ".join(f"{name} string" for name in _OUTPUT))


def _row(note: Note, outcome: Outcome) -> dict[str, str]:
    if outcome.failure:
        return {"note_id": note.note_id, "error": ": ".join(outcome.failure)}
    return {"note_id": note.note_id, "record": unpack(outcome.rendered["jsonl"].entry or b"").decode().rstrip("\n")}
