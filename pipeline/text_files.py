"""Reads users' text files."""

import logging
import re
from pathlib import Path

from ocpipe.pipeline.errors import OcpipeError

# Latin-1 comes last for the five bytes that Windows-1252 leaves undefined.
_ENCODINGS = ("utf-8", "windows-1252", "latin-1")
_SURROGATE = re.compile("[\ud800-\udfff]")
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # it warns of replaced characters on an empty file


def decode(data: bytes, encoding: str | None = None) -> str:
    """UTF-8, UTF-16 with its byte order mark, or Windows-1252. Line ends stay as they are."""
    from bs4.dammit import UnicodeDammit

    if encoding is None:
        return UnicodeDammit(data, user_encodings=_ENCODINGS).unicode_markup or ""
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except UnicodeError:
        raise OcpipeError(f"The text is not in {encoding}. Give the right --encoding, or none.") from None


def encodable(text: str) -> str:
    """The text at the same length, with U+FFFD for each half of a surrogate pair, which UTF-8 cannot hold."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def read_text(path: Path, max_bytes: int, encoding: str | None = None) -> str:
    return decode(read_bytes(path, max_bytes), encoding)


def read_bytes(path: Path, max_bytes: int) -> bytes:
    try:
        if path.stat().st_size > max_bytes:
            raise OcpipeError(f"{path} is larger than the limit of {max_bytes / 1e6:g} MB.")
        return path.read_bytes()
    except OSError as error:
        raise OcpipeError(f"{path} cannot be read: {error.strerror}.") from None
