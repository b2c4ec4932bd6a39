"""Normalises the cells of labels, structured data and ids, which people type in many ways."""

import re
import unicodedata

MISSING = frozenset({"", "?", ".", "na", "n/a", "nan", "nat", "null", "<na>", "\\n", "[not available]"})
SPREADSHEET_ERRORS = frozenset({"#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?"})
YES, NO = "1", "0"
YES_AND_NO = ((YES, NO), ("yes", "no"), ("true", "false"), ("y", "n"), ("positive", "negative"), ("pos", "neg"))

_YES_OR_NO = {yes: YES for yes, _ in YES_AND_NO} | {no: NO for _, no in YES_AND_NO}
_WHOLE_NUMBER = re.compile(r"(-?\d+)\.0+")


def clean_cell(cell: object) -> str:
    """Strips stray spaces, turns a data frame's "1.0" into "1", and returns "" for a missing cell."""
    text = "" if cell is None else " ".join(str(cell).split())
    if text.lower() in MISSING or text.lower() in SPREADSHEET_ERRORS:
        return ""
    return whole[1] if (whole := _WHOLE_NUMBER.fullmatch(text)) else text


def cell_key(cell: object) -> str:
    """Returns the form in which cells are compared, so that "Yes", "TRUE" and "1" are equal."""
    text = unicodedata.normalize("NFKC", clean_cell(cell)).lower()
    text = text.rstrip(".") or text
    return _YES_OR_NO.get(text, text)


def loose_id(name: str) -> str:
    """Returns a form of an id that ignores letter case, leading zeros and a file's .txt."""
    return clean_cell(name).lower().removesuffix(".txt").lstrip("0") or name[:1]
