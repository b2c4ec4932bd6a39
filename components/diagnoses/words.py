"""The word lists of words.yaml and of a site's own files, ready to be searched for."""

import re
from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path

from ocpipe.pipeline.anchors import Anchors
from ocpipe.pipeline.rule_files import read_rules
from ocpipe.pipeline.yaml_files import read_yaml

_BUILT_IN = Path(__file__).with_name("words.yaml")
_NOT_ALPHANUMERIC = re.compile(r"[^a-z0-9*]")


class Phrases:
    """One list. Its `pattern` searches a stretch of lower-case text, and its `anchors` search a whole note."""

    def __init__(self, phrases: tuple[str, ...]) -> None:
        self.phrases = phrases
        self.pattern = re.compile("|".join(map(_expression, phrases)))
        self.search = self.pattern.search

    @cached_property
    def anchors(self) -> Anchors:
        spaced = (f" {_NOT_ALPHANUMERIC.sub(' ', phrase)} " for phrase in self.phrases)
        return Anchors(*(phrase.removeprefix(" *").removesuffix("* ") for phrase in spaced))


Words = dict[str, Phrases]

# All anchors are found in one pass over a note, so they must exist before the first note is read.
_ANCHORED = ("pathology_words", "clinic_words", "resection", "biopsy", "needle", "summaries", "site_fields", "reissued")


def read_words(paths: Sequence[Path]) -> Words:
    keys = [key for key in read_yaml(_BUILT_IN) if key != "version"]
    files = [read_rules(path, keys) for path in (_BUILT_IN, *paths)]
    words = {key: _phrases(tuple(phrase.lower() for rules in files for phrase in rules.phrases(key))) for key in keys}
    for key in _ANCHORED:
        _ = words[key].anchors
    return words


_phrases = cache(Phrases)


def _expression(phrase: str) -> str:
    """Any run of spaces, stops or hyphens may part the words of a phrase."""
    words = r"[\s.\-]+".join(map(re.escape, phrase.strip("*").split()))
    return ("" if phrase.startswith("*") else r"\b") + words + ("[a-z]*" if phrase.endswith("*") else r"\b")
