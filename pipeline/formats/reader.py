"""The contract of a reader. Each is the class `READER` of a module `NAME_reader.py` in this package."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar, Literal

from ocpipe.pipeline.note import Note


@dataclass(frozen=True)
class ReadOptions:
    """`columns` maps text, note_id, patient_id, date or note_type to the name of a table's column."""

    columns: Mapping[str, str] = field(default_factory=dict)
    metadata: Path | None = None
    patient_from_folder: bool = False
    patient_from_ctakes: bool = False
    encoding: str | None = None
    date_order: Literal["dmy", "mdy"] | None = None
    typesystem: Path | None = None
    query: str | None = None

    def __post_init__(self) -> None:
        for name in ("metadata", "typesystem"):
            if isinstance(path := getattr(self, name), str):  # as Python callers give it
                object.__setattr__(self, name, Path(path))


class Reader:
    """Runs in the main process for every file of the input, so it imports and parses no more than it must.

    Readers are asked by rising `rank`. What they count in `notices` is told to the user, and never quotes a note.
    """

    rank: ClassVar[int]

    def __init__(self, options: ReadOptions, notices: Counter[str]) -> None:
        self.options = options
        self.notices = notices

    def claims(self, path: Path) -> bool:
        """Tells whether the file is this reader's. That includes side files, for which `read` yields nothing."""
        raise NotImplementedError

    def read(self, path: Path, path_id: str) -> Iterator[Note]:
        """Yields the file's notes. `path_id` is its path below the input folder, less the extension.

        Raises OcpipeError where the rest of the file cannot be read; one bad row is a note with a `problem`.
        """
        raise NotImplementedError
