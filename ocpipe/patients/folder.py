"""Replaces an earlier summary, and nothing that a user wrote or corrected."""

import hashlib
import json
import shutil
from pathlib import Path

from ocpipe.patients.tables import HEADERS
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.version import check_format_version

FORMAT_VERSION = 1
PAGES = "summary"
_MANIFEST = ".summary.json"
_PAGE_MARK = b'<meta name="generator" content="ocpipe'
_PAGE_HEAD = 1000


def check_nothing_is_lost(folder: Path) -> None:
    """Users are likely to have a patients.csv of their own, or to have corrected ours."""
    written = _written_digests(folder)
    for name in HEADERS:
        if (folder / name).is_file() and _digest(folder / name) != written.get(name):
            cause = "was changed after it was written" if name in written else "is not from an earlier summary"
            raise OcpipeError(f"{folder / name} {cause}, and would be lost. Move it, or give another --output.")
    for path in (folder / PAGES, *(folder / PAGES).rglob("*")):
        if path.is_file() and not path.name.startswith(".") and not _is_our_page(path):
            raise OcpipeError(
                f"{path} is not from an earlier summary, and would be lost. Move it, or give another --output."
            )


def move_in(draft: Path, folder: Path) -> None:
    """Earlier pages go even if there are no new ones, since they would contradict the tables."""
    manifest = {"format_version": FORMAT_VERSION, "sha256": {name: _digest(draft / name) for name in HEADERS}}
    (draft / _MANIFEST).write_text(json.dumps(manifest, indent=2), encoding="utf-8")
    if (folder / PAGES).exists():
        shutil.rmtree(folder / PAGES)
    for name in (*HEADERS, _MANIFEST, PAGES):
        if (draft / name).exists():
            (draft / name).replace(folder / name)


def _written_digests(folder: Path) -> dict[str, str]:
    try:
        manifest = json.loads((folder / _MANIFEST).read_bytes())
    except (FileNotFoundError, ValueError):
        return {}
    check_format_version(manifest["format_version"], FORMAT_VERSION, f"The summary in {folder}")
    return dict(manifest["sha256"])


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _is_our_page(path: Path) -> bool:
    with path.open("rb") as file:
        return _PAGE_MARK in file.read(_PAGE_HEAD)
