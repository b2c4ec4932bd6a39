"""The --output of a command that writes one table."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import click

from ocpipe.pipeline.errors import OcpipeError

table_option = partial(click.option, "--output", "-o", type=click.Path(dir_okay=False, path_type=Path))


def check_may_replace(path: Path, columns: Sequence[str]) -> None:
    """Only the command's own earlier table is replaced. One with further columns may hold a reviewer's work."""
    if path.is_file() and path.stat().st_size:
        with path.open("rb") as file:
            if file.readline().strip() != ",".join(columns).encode():
                raise OcpipeError(f"{path} is not as this command wrote it, and would be lost. Give another --output.")
