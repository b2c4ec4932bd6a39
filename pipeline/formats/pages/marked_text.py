"""Marks findings in a note's text. They overlap freely, so the text is cut wherever one begins or ends.

This is the only HTML that no template writes: a stray space in it would shift the offsets that links count.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache
from html import escape
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from markupsafe import Markup

# Each is replaced by one character, so that offsets still count in the page.
_LINE_BREAK = re.compile("\r(?!\n)|[\x0b\x0c\x85\u2028\u2029]")
_UNSHOWABLE = re.compile("[\x00-\x08\r\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
_escaped = lru_cache(maxsize=4096)(escape)  # titles repeat


class Mark(NamedTuple):
    """Where marks of one `layer` overlap, the innermost shows."""

    begin: int
    end: int
    layer: str
    classes: str
    title: str = ""
    tags: tuple[str, ...] = ()


def mark_text(
    text: str, marks: Iterable[Mark], cuts: Iterable[int], anchors: Mapping[int, Iterable[str]]
) -> Iterator[tuple[int, str]]:
    """Yields pieces of HTML with their offsets. One starts at each of `cuts`; `anchors` are element ids by offset."""
    text = _UNSHOWABLE.sub(" ", _LINE_BREAK.sub("\n", text))
    starting, tags_at = _by_edge(marks)
    open_marks: defaultdict[str, list[Mark]] = defaultdict(list)
    for begin, end in pairwise(sorted({0, len(text), *cuts, *anchors, *starting, *tags_at})):
        for mark in starting.get(begin, ()):
            open_marks[mark.layer].append(mark)
        classes, titles = [], []
        for stack in open_marks.values():
            while stack and stack[-1].end <= begin:
                stack.pop()
            if stack:
                classes.append(stack[-1].classes)
                titles.append(stack[-1].title)
        html = escape(text[begin:end], quote=False)
        if classes:
            title = _escaped("\n".join(titles))
            html = f'<span class="{" ".join(classes)}" title="{title}">{html}</span>'
        if begin in anchors:
            html = "".join(f'<a id="{escape(name)}"></a>' for name in anchors[begin]) + html
        if tags := tags_at.get(end):
            html = f"{html}{tag_marks(tags)}"
        yield begin, html


def _by_edge(marks: Iterable[Mark]) -> tuple[dict[int, list[Mark]], dict[int, tuple[str, ...]]]:
    """Returns the marks that begin at each offset, the longest first, and the tags of those that end at each."""
    starting = defaultdict(list)
    tags_at: dict[int, tuple[str, ...]] = {}
    for mark in sorted(marks, key=attrgetter("end"), reverse=True):
        starting[mark.begin].append(mark)
        tags = tags_at.setdefault(mark.end, ())
        if mark.tags:
            tags_at[mark.end] = tuple(dict.fromkeys(tags + mark.tags))
    return starting, tags_at


@cache
def tag_marks(tags: tuple[str, ...]) -> Markup:
    """Returns empty elements whose words the stylesheet draws, so that they are neither copied nor counted."""
    return Markup("".join(f'<i class="tag" data-tag="{escape(tag)}"></i>' for tag in tags))
