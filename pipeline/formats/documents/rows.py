"""Writes a row of a table as text, in one way for every format."""

from collections.abc import Sequence

_MOST_LINES_OF_A_LABEL = 3


def row_text(cells: Sequence[str]) -> str:
    """Returns the cells on one line, parted by tabs. The last cell keeps its line breaks, since it may be a list.

    Where an earlier cell has lines of its own, the table only lays out the page, and its cells follow each other.
    """
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    if len(cells) < 2:
        return "".join(cells)
    lines = [[line.strip() for line in cell.splitlines() if line.strip()] for cell in cells]
    if not all(map(_is_one_phrase, lines[:-1])):
        return "\n\n".join(filter(None, cells))
    return "\t".join([*map(" ".join, lines[:-1]), "\n".join(lines[-1])])


def _is_one_phrase(lines: list[str]) -> bool:
    has_own_fields = any(":" in line or "\t" in line or line.endswith(".") for line in lines[:-1])
    return len(lines) <= _MOST_LINES_OF_A_LABEL and not has_own_fields


def list_label(number: int, style: str) -> str:
    """Returns an item's number in the style "1", "a", "A", "i" or "I". Specimen parts are often lettered so."""
    if style in ("a", "A") and 1 <= number <= 26:
        return chr(ord(style) + number - 1)
    if style in ("i", "I") and 1 <= number < 40:
        roman = "x" * (number // 10) + ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")[number % 10]
        return roman if style == "i" else roman.upper()
    return str(number)
