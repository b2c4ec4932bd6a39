"""Cells of labels, structured data and ids, as people type them."""

import re
import unicodedata

MISSING = frozenset({"", "?", ".", "na", "n/a", "nan", "nat", "null", "<na>", "\\n", "[not available]"})
SPREADSHEET_ERRORS = frozenset({"#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?"})
YES, NO = "1", "0"
YES_AND_NO = ((YES, NO), ("yes", "no"), ("true", "false"), ("y", "n"), ("positive", "negative"), ("pos", "neg"))

_MEANINGS = {yes: YES for yes, _ in YES_AND_NO} | {no: NO for _, no in YES_AND_NO}
_WHOLE_NUMBER = re.compile(r"(-?\d+)\.0+")


def spelling(cell: object) -> str:
    """The cell without stray spaces, "1" for the "1.0" that data frames write, and "" for a missing one."""
    text = "" if cell is None else " ".join(str(cell).split())
    if text.lower() in MISSING or text.lower() in SPREADSHEET_ERRORS:
        return ""
    return whole[1] if (whole := _WHOLE_NUMBER.fullmatch(text)) else text


def meaning(cell: object) -> str:
    """The form in which two cells are compared: one for "Yes", "TRUE" and "1", and one for their opposites."""
    text = unicodedata.normalize("NFKC", spelling(cell)).lower()
    text = text.rstrip(".") or text
    return _MEANINGS.get(text, text)


def loose_id(name: str) -> str:
    """The same for an id and what is made of it by a spreadsheet (007, 7), a typist (P1, p1) or a list of files."""
    return spelling(name).lower().removesuffix(".txt").lstrip("0") or name[:1]
