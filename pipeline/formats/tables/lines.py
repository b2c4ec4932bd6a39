"""Streams a file that may be gzipped, as bytes or as lines of text."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, cast

from bs4.dammit import EncodingDetector

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.plain_text import refuse_binary
from ocpipe.pipeline.note import MAX_NOTE_CHARACTERS
from ocpipe.pipeline.text_files import decode

# JSON may spend six characters on one.
MAX_ROW_CHARACTERS = 6 * MAX_NOTE_CHARACTERS


@contextmanager
def open_bytes(path: Path) -> Iterator[BinaryIO]:
    try:
        with path.open("rb") as file:
            yield cast(BinaryIO, gzip.GzipFile(fileobj=file)) if file.peek(2).startswith(b"\x1f\x8b") else file
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise OcpipeError(f"{path} is a gzip file that is cut short or damaged. Copy it again.") from None
    except OSError as error:
        raise OcpipeError(f"{path} cannot be read: {error.strerror}.") from None


def read_lines(path: Path, encoding: str | None) -> Iterator[str]:
    """Lines keep their ends. Each is decoded for itself, since only the millionth may show the file's encoding."""
    with open_bytes(path) as file:
        encoding = encoding or EncodingDetector.strip_byte_order_mark(file.read(4))[1]
        file.seek(0)
        # Latin-1 only carries the bytes to `decode`.
        with io.TextIOWrapper(file, encoding or "latin-1", newline="") as text:
            try:
                line = text.readline(MAX_ROW_CHARACTERS).removeprefix("\ufeff")
                refuse_binary(line, path)
                while line:
                    if len(line) == MAX_ROW_CHARACTERS:
                        raise OcpipeError(f"{path} has a line above the limit of {MAX_ROW_CHARACTERS:,} characters.")
                    yield line if encoding or line.isascii() else decode(line.encode("latin-1"))
                    line = text.readline(MAX_ROW_CHARACTERS)
            except UnicodeError:
                fix = "Give the right --encoding, or none."
                raise OcpipeError(f"{path} is not in {encoding} throughout, and was not read whole. {fix}") from None
