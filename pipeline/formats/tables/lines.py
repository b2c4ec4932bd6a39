"""Streams a file that may be gzipped, as bytes or as lines of text."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, cast

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.plain_text import refuse_binary
from ocpipe.pipeline.note import MAX_NOTE_CHARACTERS
from ocpipe.pipeline.text_files import stated_encoding, wrong_encoding

# JSON may spend six characters on one.
MAX_ROW_CHARACTERS = 6 * MAX_NOTE_CHARACTERS
START_BYTES = 1 << 15


@contextmanager
def open_bytes(path: Path) -> Iterator[BinaryIO]:
    try:
        with path.open("rb") as file:
            yield cast(BinaryIO, gzip.GzipFile(fileobj=file)) if file.peek(2).startswith(b"\x1f\x8b") else file
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise OcpipeError(f"{path} is a gzip file that is cut short or damaged. Copy it again.") from None
    except OSError as error:
        raise OcpipeError(f"{path} cannot be read: {error.strerror}.") from None


def start_of_text(start: bytes, encoding: str | None) -> str:
    """Returns a file's first bytes as text that is good enough to tell its kind, and for nothing else."""
    return start.decode(stated_encoding(start, encoding or "latin-1"), "replace")


def read_lines(path: Path, encoding: str | None, errors: str = "strict") -> Iterator[str]:
    """Yields the lines with their ends. `errors` is as for `open`."""
    with open_bytes(path) as file:
        start = file.read(START_BYTES)
        refuse_binary(start_of_text(start, encoding), path)
        encoding = stated_encoding(start, encoding)
        file.seek(0)
        with io.TextIOWrapper(file, encoding, errors, newline="") as text:
            try:
                while line := text.readline(MAX_ROW_CHARACTERS):
                    if len(line) == MAX_ROW_CHARACTERS:
                        raise OcpipeError(f"{path} has a line above the limit of {MAX_ROW_CHARACTERS:,} characters.")
                    yield line
            except UnicodeError:
                raise OcpipeError(f"{path} was not read whole. {wrong_encoding(encoding)}") from None
