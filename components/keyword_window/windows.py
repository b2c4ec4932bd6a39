"""Finds the windows of words around keywords."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

WORD = re.compile(r"\S+")


class Window(NamedTuple):
    begin: int
    end: int
    keyword: str


def windows(text: str, keywords: Iterable[tuple[int, int]], size: int, around_all: bool) -> list[Window]:
    """Returns the windows, merged where they overlap. What does not fit on one side is added on the other."""
    if not (spans := list(islice(keywords, None if around_all else 1))):
        return []
    words = [word.span() for word in WORD.finditer(text)]
    begins = [begin for begin, _ in words]
    found: list[Window] = []
    for keyword_begin, keyword_end in spans:
        first = max(min(bisect_right(begins, keyword_begin) - 1 - (size - 1) // 2, len(words) - size), 0)
        begin, end = begins[first], max(words[min(first + size, len(words)) - 1][1], keyword_end)
        if found and begin < found[-1].end:
            found[-1] = found[-1]._replace(end=end)
        else:
            found.append(Window(begin, end, text[keyword_begin:keyword_end]))
    return found
