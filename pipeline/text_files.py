"""Reads users' text files. The encoding is never guessed, since a wrong guess can hide a negation."""

import codecs
import re
from pathlib import Path

from ocpipe.pipeline.errors import OcpipeError

# The mark of UTF-32 begins like that of UTF-16, so it comes first.
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_SURROGATE = re.compile("[\ud800-\udfff]")


def stated_encoding(start: bytes, given: str | None) -> str:
    """Returns the encoding that a byte order mark states, or else the one that the user gave, or else UTF-8."""
    return next((name for mark, name in _BYTE_ORDER_MARKS.items() if start.startswith(mark)), given or "utf-8")


def decode(data: bytes, encoding: str | None = None) -> str:
    """Returns the text with its line ends as they are. Raises OcpipeError if it is not in its stated encoding."""
    try:
        return data.decode(stated_encoding(data, encoding))
    except UnicodeError:
        raise OcpipeError(wrong_encoding(stated_encoding(data, encoding))) from None


def wrong_encoding(encoding: str) -> str:
    """Returns the cause and the fix for bytes that cannot be decoded."""
    return (
        f"The text is not in {encoding}, or is damaged. Save it as UTF-8, or name its encoding, such as "
        "--encoding windows-1252 for what Excel and older Windows programs save."
    )


def is_encodable(text: str) -> bool:
    """Tells whether the text is free of lone surrogates, which stand for undecodable bytes or half a character."""
    try:
        return text.isascii() or bool(text.encode())
    except UnicodeEncodeError:
        return False


def encodable(text: str) -> str:
    """Returns the text at the same length, with U+FFFD for each lone surrogate, which UTF-8 cannot hold."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def read_text(path: Path, max_bytes: int, encoding: str | None = None) -> str:
    data = read_bytes(path, max_bytes)
    try:
        return decode(data, encoding)
    except OcpipeError as error:
        raise OcpipeError(f"{path}: {error}") from None


def read_bytes(path: Path, max_bytes: int) -> bytes:
    try:
        if path.stat().st_size > max_bytes:
            raise OcpipeError(f"{path} is larger than the limit of {max_bytes / 1e6:g} MB.")
        return path.read_bytes()
    except OSError as error:
        raise OcpipeError(f"{path} cannot be read: {error.strerror}.") from None
