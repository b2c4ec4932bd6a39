"""The phrases that deny what follows them, from the built-in cues of assertion, for parsers that read a yes or a no."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from ocpipe.pipeline.rule_files import Rules
from ocpipe.pipeline.spans import Span
from ocpipe.pipeline.yaml_files import read_yaml

BUILT_IN_CUES = Path(__file__).with_name("cues.yaml")

_WORD = re.compile(r"-ve\b|\w+(?:['/]\w+)*|[^ \-]")
_LONGEST_PHRASE = 8  # words


def find_denials(low: str, begin: int, end: int) -> Iterator[Span]:
    """The denials in a stretch of lower-case text. The longest phrase wins, so "no special type" is none."""
    phrases, openers = _phrases()
    if openers.isdisjoint(words := _WORD.findall(low, begin, end)):
        return
    spans, done = [word.span() for word in _WORD.finditer(low, begin, end)], 0
    for first, word in enumerate(words):
        if first < done or word not in openers:
            continue
        for stop in range(min(len(words), first + _LONGEST_PHRASE), first, -1):
            if (denies := phrases.get(" ".join(words[first:stop]))) is not None:
                done = stop
                if denies:
                    yield spans[first][0], spans[stop - 1][1]
                break


@cache
def _phrases() -> tuple[dict[str, bool], frozenset[str]]:
    """Whether each phrase denies, and the words with which a denial begins."""
    rules, lists = Rules(read_yaml(BUILT_IN_CUES), BUILT_IN_CUES, 1, None), dict[str, list[str]]()
    for name in rules.under("lists").names():
        lists[name] = rules.under("lists").spellings(name, lists)
    denials = [" ".join(phrase.split()) for phrase in rules.under("negated").spellings("before", lists)]
    ignored = [" ".join(phrase.split()) for phrase in rules.spellings("ignore", lists)]
    openers = frozenset(phrase.partition(" ")[0] for phrase in denials)
    return dict.fromkeys(denials, True) | dict.fromkeys(ignored, False), openers
