"""Which of a record's frames, mentions and values a summary may believe."""

import re

from ocpipe.pipeline.record import Record
from ocpipe.typesystem import own

# Cancer registries take these as a diagnosis, unless "not" or "less" goes with them.
_ACCEPTED_HEDGE = re.compile(r"(?<!not\s)(?<!less\s)(?:consistent|compatible|favou?r|in keeping)", re.IGNORECASE)


def is_affirmed(finding: Record) -> bool:
    if finding["negated"] or finding["conditional"] or finding["subject"] != "patient":
        return False
    if not finding["uncertain"]:
        return True
    hedges = [cue["text"] for cue in finding["cues"] if cue["attribute"] == "uncertain"]
    return bool(hedges) and all(map(_ACCEPTED_HEDGE.search, hedges))


def is_reviewed(record: Record, finding: Record) -> bool:
    """Whether a person is known to have checked the text there."""
    return any(
        span["basis"] != own.ASSUMED and span["begin"] <= finding["begin"] < span["end"] for span in record["reviewed"]
    )


def usable_values(record: Record) -> list[Record]:
    """A mass may be only suspicious, and its size certain."""
    return [
        value
        for value in record["values"]
        if is_affirmed(value | {"uncertain": False} if value["kind"] == "size_mm" else value)
        and not _was_struck_out(record, value)
    ]


def _was_struck_out(record: Record, value: Record) -> bool:
    """Values are found anew in reviewed text, where a frame has only the size and grade that the reviewer left it."""
    if value["kind"] not in ("size_mm", "grade") or value["frame"] is None or not is_reviewed(record, value):
        return False
    elements = record["frames"][value["frame"]]["elements"]
    return not any(element["begin"] < value["end"] and value["begin"] < element["end"] for element in elements)
