"""Recognises text that an export has damaged, or has replaced by something else."""

import base64
import binascii
import re

_CONTINUATION = "[\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]"  # the later bytes of a UTF-8 character, in Windows-1252
_GARBLED = re.compile(
    "|".join(
        (
            f"[ÂÃÎÏ]{_CONTINUATION}|[âï]{_CONTINUATION}{{2}}|â€",  # UTF-8 read as Windows-1252: doesnâ€™t
            "‚[Äâ][ôòúùìî¢•§]|ΓÇ|[√├][óù]",  # UTF-8 read as Mac Roman or code page 437: doesn‚Äôt
            "[\x91-\x97]",  # the quotes and dashes of Windows-1252 read as Latin-1
            "n¿t\\b|[a-z][ÕÆ][a-z]",  # an apostrophe that Oracle, Mac Roman or code page 850 lost: doesn¿t
            "[^\\s\ufffd][ \t]?\ufffd|\ufffd[a-z]",  # a lost character, unless it is a bullet that begins a line
        )
    )
)
# Each pattern above needs one of these, and seeking them is many times quicker.
_SIGNS = "ÂÃÎÏâï‚Γ√├\x91\x92\x93\x94\x95\x96\x97¿ÕÆ\ufffd"
# An apostrophe or a dash that a conversion to ASCII has lost or spelt out, by a sign that is quick to seek.
_GARBLED_ASCII = {
    "?": re.compile(r"[nN]\?{1,3}[tT]\b"),  # doesn?t
    "\\": re.compile(r"\\u201[349]|\\xe2\\x80|n\\x92t"),  # as JSON and Python escape them
    "=": re.compile(r"=E2=80=|n=92t"),  # quoted-printable
}
# What database clients and spreadsheets show in place of a long text: (CLOB), <LOB>, System.Byte[], #NAME?
_STAND_IN = re.compile(
    r"[(<\[]?(?:HUGE|N)?[BC]?LOB[)>\]]?|(?:oracle|java|com)\.[\w.$]+@\w+|System\.Byte\[\]|<Binary data>|#{4,}",
    re.IGNORECASE,
)
_SPREADSHEET_ERROR = re.compile(r"#(?:REF!|VALUE!|NAME\?|NUM!|NULL!|DIV/0!|SPILL!|CALC!)|Err:\d{3}", re.IGNORECASE)
_BASE64 = re.compile(r"[A-Za-z0-9+/]{11}[A-Za-z0-9+/\r\n]*+={0,2}\s*")
_LONGEST_STAND_IN = 100


def is_spreadsheet_error(cell: str) -> bool:
    return _SPREADSHEET_ERROR.fullmatch(cell) is not None


def damage_of(text: str) -> str | None:
    """Returns the cause and the fix if the text would be misread, without quoting it."""
    if garbled := _first_garbled(text):
        return (
            f"the text is garbled near character {garbled.start() + 1:,}, as when it was once read in the wrong "
            "encoding. Check --encoding, or export the note again as UTF-8."
        )
    if len(text) < _LONGEST_STAND_IN and (_STAND_IN.fullmatch(text.strip()) or is_spreadsheet_error(text.strip())):
        return "the export holds a placeholder or a spreadsheet's error in place of the text. Export the text itself."
    if _is_base64(text):
        return "the text is in base64. Decode it in the export."
    return None


def _first_garbled(text: str) -> re.Match[str] | None:
    if not text.isascii() and any(map(text.__contains__, _SIGNS)) and (found := _GARBLED.search(text)):
        return found
    return next(filter(None, (pattern.search(text) for sign, pattern in _GARBLED_ASCII.items() if sign in text)), None)


def _is_base64(text: str) -> bool:
    """Tells whether the text is encoded. Plain words are valid base64 too, but are short and decode to no text."""
    if not _BASE64.fullmatch(text) or text.islower() or text.isupper():
        return False
    try:
        content = base64.b64decode(text)
    except binascii.Error:
        return False
    return len(text.split(maxsplit=1)[0]) >= 60 or (content.isascii() and b" " in content)
