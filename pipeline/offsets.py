"""Converts between Python's offsets (code points) and UIMA's (UTF-16 code units)."""

import re
from bisect import bisect_left
from functools import cached_property

_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")


class Utf16Offsets:
    """Stands in for cassis's converter, which builds two dictionaries with an entry for every character."""

    def __init__(self, text: str = "") -> None:
        self._text = text

    @cached_property
    def wide(self) -> list[int]:
        """Returns the offsets of the characters that take two units. Without any, both kinds of offset are equal."""
        return [] if self._text.isascii() else [match.start() for match in _TWO_UNITS.finditer(self._text)]

    @cached_property
    def _wide_in_units(self) -> list[int]:
        return [offset + before for before, offset in enumerate(self.wide)]

    def python_to_external(self, offset: int) -> int:
        return offset + bisect_left(self.wide, offset)

    def external_to_python(self, offset: int) -> int:
        return offset - bisect_left(self._wide_in_units, offset)

    def create_offset_mapping(self, text: str | None) -> None:
        vars(self).clear()
        self._text = text or ""
