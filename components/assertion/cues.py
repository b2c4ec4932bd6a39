"""The cues of assertion, read from cues.yaml and users' files into a tree of words."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import product
from math import prod
from pathlib import Path
from typing import NamedTuple

from ocpipe.pipeline.errors import suggest
from ocpipe.pipeline.rule_files import Rules, read_rules

NEGATED, UNCERTAIN, HISTORICAL, CONDITIONAL = "negated", "uncertain", "historical", "conditional"
FAMILY_MEMBER, OTHER_PERSON = "family_member", "other_person"
ATTRIBUTES = (NEGATED, UNCERTAIN, HISTORICAL, CONDITIONAL, FAMILY_MEMBER, OTHER_PERSON)
POSITIONS = (
    *("before", "before_clause", "before_examples", "before_item", "before_topic", "before_treatment"),
    *("before_word", "prefix", "after", "after_treatment", "after_word", "either", "answer", "anywhere"),
)
MAX_PHRASES = 200_000  # with every alternative counted
MAX_PHRASE_LENGTH = 400

# A word, or a mark that matters. A dash counts unless it joins two words: "rule-out" is "rule out".
_LETTER = r"[0-9a-z\xdf-\u1fff]"  # in lower case; quicker than \w
TOKEN = re.compile(rf"({_LETTER}++(?:\.\d+)?|[,;:()\[\]?=/+&%]|[-–—](?:(?!{_LETTER})|(?<!{_LETTER}.)))")

_BUILT_IN = Path(__file__).with_name("cues.yaml")
_CHOICE = re.compile(r"(\{[^{}]*\}|\$\w+)")  # "{a|b}" or "$name"
_PATTERN_SYNTAX = re.compile(r"[*|\\^]")
_ENDS = ("every_cue", "person", "list", "news", "unchanged")
_WORD_LISTS = (
    *("fillers", "be", "singular", "verbs", "seen", "results", "examples", "places"),
    *("determiners", "openers", "affirming", "closers", "aspects", "personal"),
    *("novel", "evidence", "outcomes"),
)
_GRAMMAR = {
    "comma": ",",
    "and": "and &",
    "or": "or nor /",
    "of": "of",
    "colon": ": =",
    "dash": "- – —",
    "open": "( [",
    "close": ") ]",
}


class Rule(NamedTuple):
    attribute: str
    position: str


@dataclass(slots=True)
class Phrase:
    """A node of the tree. `role` says what the words so far do to the reach of other cues.

    It is a key of `_GRAMMAR`, one of `_ENDS`, "verb", "place", "through", "ignore" or "cue"; "" if they are no phrase.
    """

    role: str = ""
    rules: tuple[Rule, ...] = ()
    attributes: frozenset[str] = frozenset()
    positions: frozenset[str] = frozenset()
    next: dict[str, "Phrase"] = field(default_factory=dict)

    def set_rules(self, rules: tuple[Rule, ...]) -> None:
        self.rules = rules
        self.attributes, self.positions = _summary(rules)


@cache
def _summary(rules: tuple[Rule, ...]) -> tuple[frozenset[str], frozenset[str]]:
    return frozenset(rule.attribute for rule in rules), frozenset(rule.position for rule in rules)


class Cues:
    """The built-in cues and those of further files. A later file overrides an earlier one, phrase by phrase."""

    def __init__(self, files: Iterable[Path]) -> None:
        self.tree: dict[str, Phrase] = {}
        self.words: dict[str, set[str]] = {name: set() for name in _WORD_LISTS}
        self.sections: dict[str, str] = {}
        self.roles: dict[str, str] = {}
        self.affirming_elements: set[str] = set()
        self._phrases: dict[tuple[str, ...], Phrase] = {}
        self._lists: dict[str, list[str]] = {}
        self._count = 0
        for role, words in _GRAMMAR.items():
            for word in words.split():
                self._phrase((word,)).role = role
        for path in (_BUILT_IN, *files):
            self._read(path)

    def cue_phrases(self) -> list[tuple[str, ...]]:
        return [words for words, phrase in self._phrases.items() if phrase.rules]

    def _read(self, path: Path) -> None:
        rules = read_rules(path, (*ATTRIBUTES, "lists", "ignore", "ends", "through", "words", "sections", "elements"))
        lists = rules.under("lists")
        for name in lists.names():
            self._lists[name] = [*self._lists.get(name, ()), *self._expanded(lists, name)]
        words = rules.under("words", _WORD_LISTS)
        for name in words.names():
            self.words[name].update(self._expanded(words, name))
        ends = rules.under("ends", _ENDS)
        for source, key, role in (
            *((words, "be", "verb"), (words, "verbs", "verb"), (words, "places", "place")),
            *((ends, name, name) for name in _ENDS),
            *((rules, "through", "through"), (rules, "ignore", "ignore")),
        ):
            for phrase in self._phrases_of(source, key):
                phrase.role = role
                if role == "ignore":
                    phrase.set_rules(())
        self._read_cues(rules)
        sections, elements = rules.under("sections", ATTRIBUTES), rules.under("elements", (*ATTRIBUTES, "affirming"))
        for attribute in ATTRIBUTES:
            self.sections |= dict.fromkeys(map(section_key, sections.phrases(attribute)), attribute)
            self.roles |= dict.fromkeys(elements.phrases(attribute), attribute)
        self.affirming_elements.update(self._expanded(elements, "affirming"))

    def _read_cues(self, rules: Rules) -> None:
        in_this_file: set[int] = set()
        for attribute in ATTRIBUTES:
            positions = rules.under(attribute, POSITIONS)
            for position in positions.names():
                rule = Rule(attribute, position)
                for phrase in self._phrases_of(positions, position):
                    phrase.set_rules((*phrase.rules, rule) if id(phrase) in in_this_file else (rule,))
                    in_this_file.add(id(phrase))
                    if phrase.role in ("", "ignore"):
                        phrase.role = "cue"

    def _phrases_of(self, rules: Rules, key: str) -> list[Phrase]:
        found = dict.fromkeys(tuple(TOKEN.findall(text)) for text in self._expanded(rules, key))
        return [self._phrase(words) for words in found if words]

    def _phrase(self, words: tuple[str, ...]) -> Phrase:
        if (phrase := self._phrases.get(words)) is None:
            siblings = self._phrase(words[:-1]).next if len(words) > 1 else self.tree
            phrase = self._phrases[words] = siblings[words[-1]] = Phrase()
        return phrase

    def _expanded(self, rules: Rules, key: str) -> list[str]:
        """The phrases under a key, with each choice made in every way."""
        return [text.strip() for phrase in rules.phrases(key) for text in self._spellings(phrase.lower(), rules, key)]

    def _spellings(self, phrase: str, rules: Rules, key: str) -> list[str]:
        parts: list[list[str]] = []
        for part in _CHOICE.split(phrase):
            if part.startswith("$"):
                if (name := part[1:]) not in self._lists:
                    raise rules.error(key, f"there is no list '{name}'. {suggest(name, self._lists)}")
                parts.append(self._lists[name])
            elif part.startswith("{") and part.endswith("}"):
                parts.append([text for one in part[1:-1].split("|") for text in self._spellings(one, rules, key)])
            elif "{" in part or "}" in part:
                raise rules.error(key, "a brace is not closed. Inside braces, part choices by '|', not by commas.")
            elif _PATTERN_SYNTAX.search(part):
                raise rules.error(key, f"'{phrase}': phrases are no regular expressions. Write choices as {{a|b}}.")
            else:
                parts.append([part])
        self._count += prod(map(len, parts))
        if self._count > MAX_PHRASES or sum(max(map(len, part), default=0) for part in parts) > MAX_PHRASE_LENGTH:
            limits = f"{MAX_PHRASES:,} phrases, or of {MAX_PHRASE_LENGTH} characters in one"
            raise rules.error(key, f"over the limit of {limits}.")
        return list(map("".join, product(*parts)))


@lru_cache(maxsize=1000)
def section_key(name: str | None) -> str:
    """Ours and cTAKES's names compare equal: family_history, "Family History"."""
    return "_".join((name or "").lower().split())
