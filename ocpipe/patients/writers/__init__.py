"""Writers of patients. The format NAME is the class `WRITER` of the module `NAME_writer.py` in this package."""

import importlib
import pkgutil
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from ocpipe.pipeline.errors import OcpipeError, suggest

if TYPE_CHECKING:
    from ocpipe.patients.model import Patient
    from ocpipe.pipeline.crosswalk import Crosswalk

_SUFFIX = "_writer"


class Rendered(NamedTuple):
    """What a writer makes of one patient. Paths start at the summary's folder.

    `lines` are added to files that all patients share, and `files` are the patient's own. `entry` is kept for `finish`.
    """

    lines: Mapping[str, bytes] = {}
    files: Mapping[str, bytes] = {}
    entry: bytes | None = None


class PatientWriter:
    """Turns patients into bytes. The summary puts them in place, so that a stopped one leaves nothing half-written.

    `outputs` names the files and folders that it writes.
    """

    outputs: ClassVar[tuple[str, ...]]

    def __init__(self, crosswalk: "Crosswalk") -> None:
        self.crosswalk = crosswalk

    def headers(self) -> Mapping[str, bytes]:
        """What shared files begin with. A file that is named here is written even if no patient adds to it."""
        return {}

    def render(self, patient: "Patient", stem: str) -> Rendered:
        """Runs in a worker. `stem` is a name for the patient's own files, which is distinct on any file system."""
        raise NotImplementedError

    def finish(self, entries: Iterable[bytes], folder: Path) -> None:
        """Writes what needs all patients, in the main process.

        `entries` streams them in the order of the patients' ids. It may be iterated again.
        """


def writer_names() -> list[str]:
    return sorted(m.name.removesuffix(_SUFFIX) for m in pkgutil.iter_modules(__path__) if m.name.endswith(_SUFFIX))


def find_writer(name: str) -> type[PatientWriter]:
    if name not in writer_names():
        raise OcpipeError(f"A summary has no format '{name}'. {suggest(name, writer_names())}")
    writer: type[PatientWriter] = importlib.import_module(f"{__name__}.{name}{_SUFFIX}").WRITER
    return writer
