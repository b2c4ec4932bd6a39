"""The folder of a validation, which replaces only an earlier one."""

from collections.abc import Iterable
from pathlib import Path

from ocpipe.pipeline.errors import OcpipeError

VALIDATION = "validation"
PAGE, SCORES, ERRORS = FILES = ("index.html", "scores.csv", "errors.csv")
_TITLE = b"<title>Validation of a summary</title>"


def is_report(folder: Path) -> bool:
    return (folder / PAGE).is_file() and _TITLE in (folder / PAGE).read_bytes()


def check_may_write(folder: Path, inputs: Iterable[Path]) -> None:
    taken = {path.resolve() for path in inputs}
    for path in (folder / name for name in FILES):
        if path.exists() and (path.resolve() in taken or not is_report(folder)):
            raise OcpipeError(f"{path} is not from an earlier validation, and would be lost. Give another --output.")
