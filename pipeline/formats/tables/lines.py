"""Streams a file that may be gzipped, as bytes or as lines of text."""

import codecs
import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, cast

from ocpipe.pipeline.errors import OcpipeError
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
        if encoding is None and file.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
            encoding = "utf-16"
        file.seek(0)
        # Latin-1 only carries the bytes to `decode`.
        with io.TextIOWrapper(file, encoding or "latin-1", newline="") as text:
            try:
                line = text.readline(MAX_ROW_CHARACTERS).removeprefix("\ufeff")
                _refuse_binary(line, path)
                while line:
                    if len(line) == MAX_ROW_CHARACTERS:
                        raise OcpipeError(f"{path} has a line above the limit of {MAX_ROW_CHARACTERS:,} characters.")
                    yield line if encoding or line.isascii() else decode(line.encode("latin-1"))
                    line = text.readline(MAX_ROW_CHARACTERS)
            except UnicodeError:
                raise OcpipeError(f"{path} is not in {encoding} throughout. Give the right --encoding.") from None


def _refuse_binary(first_line: str, path: Path) -> None:
    if first_line.startswith(("PK\x03\x04", "\xd0\xcf\x11\xe0")):
        raise OcpipeError(f"{path} is a workbook or an archive under another name. Save it as CSV or .xlsx.")
    if "\x00" in first_line[:4]:
        raise OcpipeError(f"{path} is not text. If it is UTF-16 without a byte order mark, give --encoding utf-16-le.")
