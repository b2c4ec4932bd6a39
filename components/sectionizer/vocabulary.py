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
    return tuple(filter(None, map(_singular, _WORD.findall(phrase))))


@lru_cache(maxsize=50_000)
def _singular(written: str) -> str:
    """In lower case; empty for a word that does not matter."""
    word = written.lower()
    if word in _IGNORED:
        return ""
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
        # These let most labels be passed over with one look-up.
        self.first_words = frozenset(words[0] for words in self._titles)
        self.last_words = frozenset(words[-1] for words in self._titles)
        self._ending_words = frozenset(word for words in self._endings for word in (words[0], words[-1]))
        self.title_starts = frozenset(word[:4] for word in self.first_words)

    def _read(self, path: Path) -> None:
        rules = read_rules(path, ("sections", "field_words"))
        self._field_words.update(word for phrase in _phrases(rules, "field_words") for word in phrase)
        sections = rules.under("sections")
        for written in sections.names():
            section = sections.under(written, ("titles", "weak", "endings", "fields"))
            name = "_".join(written.lower().split())  # "Family History" is the built-in section, and no second one
            self._titles |= dict.fromkeys(_phrases(section, "titles"), (Kind.TITLE, name))
            self._titles |= dict.fromkeys(_phrases(section, "weak"), (Kind.WEAK, name))
            self._endings |= dict.fromkeys(_phrases(section, "endings"), name)
            if fields := section.get("fields"):
                if fields not in ("many", "form"):
                    raise section.error("fields", "'fields' must be 'many' or 'form'.")
                self.fields[name] = fields

    def title(self, text: str) -> Label | None:
        """The meaning of a label that is a known title, and of no other."""
        return self._title(text, words_of(text))

    def _title(self, text: str, words: Words) -> Label | None:
        known = self._titles.get(words)
        if text.endswith((")", "#")):  # "FINAL DIAGNOSIS (continued)", but not "Specimen #"
            known = (known or self._titles.get(words_of(text.rpartition("(")[0]))) if "(" in text else None
        return Label(*known, len(words)) if known else None

    def label(self, text: str, words: Words) -> Label | None:
        """The meaning of any label, given with its words; None if it reads as prose."""
        if not 0 < len(words) <= _MAX_WORDS:
            return None
        if title := self._title(text, words):
            return title
        if words[0] in ("date", "time"):
            return Label(Kind.FIELD, UNSEEN, len(words), has_field_word=True)
        # "History of radiation:" asks a question; it opens no history.
        if not _PROSE_WORDS.isdisjoint(words) or words[:2] in (("history", "of"), ("hx", "of")):
            return None
        is_field = not self._field_words.isdisjoint(words) or "ectomy" in text.lower()
        has_ending = words[0] in self._ending_words or words[-1] in self._ending_words
        for length in range(len(words) if has_ending else 0, 0, -1):
            leads = length < len(words) and words[length] in _PREPOSITIONS
            if name := self._endings.get(words[-length:]) or (leads and self._endings.get(words[:length])):
                return Label(Kind.ENDING, name, len(words), is_field)
        return Label(Kind.FIELD if is_field else Kind.UNSEEN, UNSEEN, len(words), is_field)


def _phrases(rules: Rules, key: str) -> list[Words]:
    return [words for phrase in rules.phrases(key) if (words := words_of(phrase))]
