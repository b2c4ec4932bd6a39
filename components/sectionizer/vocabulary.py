"""What the words of a label say about it: a section's title, a field's name, or neither."""

import re
from collections.abc import Iterable
from enum import Enum, auto
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ocpipe.pipeline.rule_files import Rules, read_rules

UNSEEN = "other"  # the name of a section whose heading says nothing known

_BUILT_IN = Path(__file__).with_name("headings.yaml")
_WORD = re.compile(r"[^\W\d_]+")
_ASIDE = re.compile(r"\([^()]*\)$")  # "FINAL DIAGNOSIS (continued)"
_IGNORED = frozenset(("the", "and", "s", "es"))  # the last two are left of "SPECIMEN(S)" and "DIAGNOSIS(ES)"
_PREPOSITIONS = frozenset(("of", "for", "on", "at"))
_PROSE_WORDS = frozenset(("we", "he", "she", "it", "is", "are", "was", "were", "has", "will", "as", "see", "following"))
_MAX_WORDS = 8
Words = tuple[str, ...]


class Kind(Enum):
    TITLE = auto()
    WEAK = auto()
    ENDING = auto()
    FIELD = auto()
    UNSEEN = auto()


class Label(NamedTuple):
    kind: Kind
    name: str
    word_count: int
    has_field_word: bool = False


def words_of(phrase: str) -> Words:
    return tuple(_singular(word) for word in _WORD.findall(phrase.lower()) if word not in _IGNORED)


def _singular(word: str) -> str:
    if word.endswith("ses") and word != "masses":
        return word[:-2] + "is"
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-1] if len(word) > 4 and word[-1] == "s" and word[-2] not in "sui" else word


class Vocabulary:
    """The built-in headings and those of further files. A later file overrides an earlier one, phrase by phrase."""

    def __init__(self, files: Iterable[Path]) -> None:
        self.fields: dict[str, str] = {}
        self._titles: dict[Words, tuple[Kind, str]] = {}
        self._endings: dict[Words, str] = {}
        self._field_words: set[str] = set()
        for path in (_BUILT_IN, *files):
            self._read(path)
        # Lets most short sentences be passed over without a look-up.
        self.title_starts = frozenset(words[0][:3] for words in self._titles)
        self.label = lru_cache(maxsize=20_000)(self._label)

    def _read(self, path: Path) -> None:
        rules = read_rules(path, ("sections", "field_words"))
        self._field_words.update(word for phrase in _phrases(rules, "field_words") for word in phrase)
        sections = rules.under("sections")
        for name in sections.names():
            section = sections.under(name, ("titles", "weak", "endings", "fields"))
            self._titles |= dict.fromkeys(_phrases(section, "titles"), (Kind.TITLE, name))
            self._titles |= dict.fromkeys(_phrases(section, "weak"), (Kind.WEAK, name))
            self._endings |= dict.fromkeys(_phrases(section, "endings"), name)
            if fields := section.get("fields"):
                if fields not in ("many", "form"):
                    raise section.error("fields", "'fields' must be 'many' or 'form'.")
                self.fields[name] = fields

    def _label(self, text: str) -> Label | None:
        words = words_of(text)
        if not 0 < len(words) <= _MAX_WORDS:
            return None
        if text.endswith("#") or text.count(")") > text.count("(") or words[0] in ("date", "time"):
            return Label(Kind.FIELD, UNSEEN, len(words), has_field_word=True)
        if known := self._titles.get(words) or self._titles.get(words_of(_ASIDE.sub("", text))):
            return Label(*known, len(words))
        # "History of radiation:" asks a question; it opens no history.
        if not _PROSE_WORDS.isdisjoint(words) or words[:2] in (("history", "of"), ("hx", "of")):
            return None
        is_field = any(word in self._field_words or word.endswith("ectomy") for word in words)
        for length in range(len(words), 0, -1):
            leads = length < len(words) and words[length] in _PREPOSITIONS
            if name := self._endings.get(words[-length:]) or (leads and self._endings.get(words[:length])):
                return Label(Kind.ENDING, name, len(words), is_field)
        return Label(Kind.FIELD if is_field else Kind.UNSEEN, UNSEEN, len(words), is_field)


def _phrases(rules: Rules, key: str) -> list[Words]:
    return [words for phrase in rules.phrases(key) if (words := words_of(phrase))]
