"""Finds the names of a kind of value in a note."""

import re
from collections import defaultdict

from ocpipe.components.values.phrases import Phrases
from ocpipe.components.values.wording import Entry
from ocpipe.pipeline.anchors import Anchors
from ocpipe.pipeline.layout import Layout

# What stands before a last word that two names share: "lymphatic (small vessel) and perineural invasion".
_SHARED = r"(?:[ ]?\([^()\n]{1,30}\))?(?:(?:,[ ]and|,[ ]or|[ ]and/or|[ ]and|[ ]or|[ ]nor|,|[ ]?[/&])[ ]?"
_SHARED += r"[a-z]+(?:[ \-][a-z]+)??){0,3}?(?:[ ]?\([^()\n]{1,30}\))?[ \-]{0,2}"
_TOPIC_REACH = 3000
_CONTESTED_REACH = 200


def find_names(layout: Layout, anchors: Anchors, pattern: re.Pattern[str]) -> list[re.Match[str]]:
    """The matches of the pattern that begin at an anchor, without overlap."""
    names: list[re.Match[str]] = []
    for start in layout.starts(anchors):
        if (not names or start >= names[-1].end()) and (name := pattern.match(layout.low, start)):
            names.append(name)
    return names


class Names:
    """The names of one entry of the wording. With `shares_last_word`, "perineural or vascular invasion" has two."""

    def __init__(self, entry: Entry, shares_last_word: bool = False) -> None:
        spelt = _with_shared_last_word if shares_last_word else str
        self._pattern = re.compile(f"{spelt(entry.names)}|(?P<weak>{spelt(entry.weak_names)})")
        names = [*entry.names, *entry.weak_names]
        self._anchors = Phrases(name.rsplit(" ", 1)[0] if shares_last_word else name for name in names).anchors()
        self._not_name = re.compile(rf"(?<![a-z]){entry.not_names}") if entry.not_names else None
        self._topic = re.compile(rf"\b{entry.topics}")
        self._rival = re.compile(rf"\b{entry.rivals}")

    def find(self, layout: Layout) -> list[re.Match[str]]:
        return [
            name
            for name in find_names(layout, self._anchors, self._pattern)
            if not self._is_other_name(layout, name) and (not name["weak"] or self._is_on_topic(layout, name))
        ]

    def _is_other_name(self, layout: Layout, name: re.Match[str]) -> bool:
        near = self._not_name.finditer(layout.low, max(0, name.start() - 30), name.end() + 30) if self._not_name else ()
        return any(other.start() < name.end() and name.start() < other.end() for other in near)

    def _is_on_topic(self, layout: Layout, name: re.Match[str]) -> bool:
        """A topic must stand in the name's sentence or before it: shortly before, where a rival is spoken of too."""
        low, end = layout.low, layout.clause_end(name.end(), _CONTESTED_REACH // 2)
        floor = max(0, name.start() - _TOPIC_REACH)
        if self._rival.search(low, floor, end):
            floor = max(0, name.start() - _CONTESTED_REACH)
            floor = max([floor, *(rival.end() for rival in self._rival.finditer(low, floor, name.start()))])
        return bool(self._topic.search(low, floor, end))


def _with_shared_last_word(names: Phrases) -> str:
    last_words: defaultdict[str, list[str]] = defaultdict(list)
    for head, _, last in (name.rpartition(" ") for name in names):
        last_words[head].append(last)
    single = Phrases(last_words.pop("", ()))
    heads: defaultdict[Phrases, list[str]] = defaultdict(list)
    for head, lasts in last_words.items():
        heads[Phrases(lasts)].append(head)
    return "|".join([*(f"{Phrases(group)}{_SHARED}{lasts}" for lasts, group in heads.items()), str(single)])
