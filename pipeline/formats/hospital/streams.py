"""Opens a file of many messages or resources, which may be gzipped, for reading as a stream."""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.tables.lines import open_bytes

_MARKS = {codecs.BOM_UTF8: "utf-8-sig", codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}
BYTES = "latin-1"


@contextmanager
def open_text(path: Path, encoding: str | None, otherwise: str = BYTES) -> Iterator[io.TextIOWrapper]:
    """A byte order mark wins over `encoding`. BYTES only carries the bytes, for each message to be decoded alone."""
    with open_bytes(path) as file:
        start = file.read(3)
        file.seek(0)
        marked = next((name for mark, name in _MARKS.items() if start.startswith(mark)), None)
        name = marked or (codecs.lookup(encoding).name if encoding else otherwise)
        try:
            with io.TextIOWrapper(file, name, newline="") as text:
                yield text
        except UnicodeError:
            raise OcpipeError(f"{path} is not in {name} throughout. Give the right --encoding.") from None
