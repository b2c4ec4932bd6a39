"""Which of a record's frames, mentions and values a summary may believe."""

import re

from ocpipe.pipeline.record import Record

# Cancer registries take these as a diagnosis.
_ACCEPTED_HEDGE = re.compile(r"consistent|compatible|favou?r|in keeping", re.IGNORECASE)


def is_affirmed(finding: Record) -> bool:
    if finding["negated"] or finding["conditional"] or finding["subject"] != "patient":
        return False
    if not finding["uncertain"]:
        return True
    hedges = [cue["text"] for cue in finding["cues"] if cue["attribute"] == "uncertain"]
    return bool(hedges) and all(map(_ACCEPTED_HEDGE.search, hedges))


def usable_values(record: Record) -> list[Record]:
    """A mass may be only suspicious, and its size certain."""
    return [
        value
        for value in record["values"]
        if is_affirmed(value | {"uncertain": False} if value["kind"] == "size_mm" else value)
    ]
