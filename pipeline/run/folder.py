"""Checks a run's folder, and opens its ledger."""

import json
import shutil
import sqlite3
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.folders import make_private_folder
from ocpipe.pipeline.formats import find_writer, format_names
from ocpipe.pipeline.inputs import RUN_MARK, is_database
from ocpipe.pipeline.run.ledger import LEDGER_FILE, DamagedLedger, Ledger
from ocpipe.pipeline.run.report import REPORT_FILE


def check_folder(folder: Path, sources: Sequence[str | Path], formats: Sequence[str], overwrite: bool) -> None:
    """Refuses a folder in which the run would replace its own input, or files that no run wrote."""
    is_run = (folder / RUN_MARK).exists()
    # Overwriting may remove the files of any format.
    written = [(folder / name).resolve() for name in (format_names() if is_run else formats)]
    for source in (Path(source).resolve() for source in sources if not is_database(source)):
        if source == folder.resolve() or any(source.is_relative_to(target) for target in written):
            raise OcpipeError(f"The input {source} lies where the output would go. Choose another --output.")
    if not is_run and not overwrite:
        for target in (*written, folder / REPORT_FILE):
            if target.is_file() or (target.is_dir() and any(target.iterdir())):
                raise OcpipeError(f"{target} is there, but from no known run. Give another --output, or --overwrite.")


def open_ledger(folder: Path, overwrite: bool = False) -> Ledger:
    """Opens or creates the ledger. With `overwrite`, a damaged one is replaced."""
    try:
        had_run = (folder / RUN_MARK).exists() and (folder / REPORT_FILE).exists()
        make_private_folder(folder)
        make_private_folder(folder / RUN_MARK)
        with suppress(DamagedLedger):
            ledger = Ledger(folder)
            is_lost = had_run and ledger.version == 0
            if not is_lost and (not overwrite or ledger.is_sound()):
                return ledger
            ledger.close()
        if not overwrite:
            raise DamagedLedger(folder)
        _remove_without_ledger(folder)
        return Ledger(folder)
    except (OSError, sqlite3.Error) as error:
        advice = "Check its permissions and free space, or choose another --output."
        raise OcpipeError(f"{unwritable(folder, error)} {advice}") from None


def unwritable(folder: Path, error: OSError | sqlite3.Error) -> str:
    return f"{folder} cannot be written: {error.strerror if isinstance(error, OSError) else error}."


def _remove_without_ledger(folder: Path) -> None:
    """Removes the damaged ledger, and each format's whole folder unless people may have worked there."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        for name in json.loads((folder / REPORT_FILE).read_bytes())["settings"]["formats"]:
            if not find_writer(name).edited_by_people:
                shutil.rmtree(folder / name, ignore_errors=True)
    for suffix in ("", "-wal", "-shm", "-journal"):
        (folder / f"{LEDGER_FILE}{suffix}").unlink(missing_ok=True)
