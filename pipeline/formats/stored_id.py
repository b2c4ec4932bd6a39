"""The id of a note whose file ocpipe wrote."""

from pathlib import Path

from ocpipe.pipeline.run.stems import distinct_stem_of, stem_of


def choose_id(stored: object, path: Path, path_id: str) -> str:
    """Returns the `stored` id if the file is still named after it. A file that was renamed goes by its new name."""
    name = path.stem.replace("%", "=")  # release 0.1.0 escaped with %
    if isinstance(stored, str) and name in (stem_of(stored).rpartition("/")[2], distinct_stem_of(stored)):
        return stored
    return path_id
