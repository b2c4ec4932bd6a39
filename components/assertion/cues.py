"""The cues of assertion, read from cues.yaml and users' files into a tree of words."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ocpipe.pipeline.errors import suggest
from ocpipe.pipeline.rule_files import Rules, read_rules

NEGATED, UNCERTAIN, HISTORICAL, CONDITIONAL = "negated", "uncertain", "historical", "conditional"
FAMILY_MEMBER, OTHER_PERSON = "family_member", "other_person"
ATTRIBUTES = (NEGATED, UNCERTAIN, HISTORICAL, CONDITIONAL, FAMILY_MEMBER, OTHER_PERSON)
POSITIONS = (
    *("before", "before_clause", "before_examples", "before_item", "before_treatment", "before_word", "prefix"),
    *("after", "after_treatment", "after_word", "either", "answer", "anywhere"),
)
MAX_PHRASES = 200_000  # with every alternative counted

# A word, or a mark that matters. A dash counts unless it joins two words: "rule-out" is "rule out".
_LETTER = r"[0-9a-z\xdf-\u1fff]"  # in lower case; quicker than \w
TOKEN = re.compile(rf"({_LETTER}++(?:\.\d+)?|[,;:()\[\]?=/+&%]|[-–—](?:(?!{_LETTER})|(?<!{_LETTER}.)))")

_BUILT_IN = Path(__file__).with_name("cues.yaml")
_CHOICE = re.compile(r"\{([^{}]*)\}|\$(\w+)")
_ENDS = ("every_cue", "person", "list", "unchanged")
_WORD_LISTS = (
    *("fillers", "be", "singular", "verbs", "seen", "results", "examples", "places"),
    *("determiners", "openers", "affirming", "closers", "aspects", "personal"),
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
    """A node of the tree. `role` says what the words so far do to the reach of other cues; "" if they are no phrase."""

    role: str = ""
    rules: tuple[Rule, ...] = ()
    attributes: frozenset[str] = frozenset()
    next: dict[str, "Phrase"] = field(default_factory=dict)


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
                    phrase.rules, phrase.attributes = (), frozenset()
        self._read_cues(rules)
        sections, elements = rules.under("sections", ATTRIBUTES), rules.under("elements", (*ATTRIBUTES, "affirming"))
        for attribute in ATTRIBUTES:
            self.sections |= dict.fromkeys(map(section_key, sections.phrases(attribute)), attribute)
            self.roles |= dict.fromkeys(elements.phrases(attribute), attribute)
        self.affirming_elements.update(self._expanded(elements, "affirming"))

    def _read_cues(self, rules: Rules) -> None:
        given: dict[int, tuple[Rule, ...]] = {}
        for attribute in ATTRIBUTES:
            positions = rules.under(attribute, POSITIONS)
            for position in positions.names():
                for phrase in self._phrases_of(positions, position):
                    phrase.rules = given[id(phrase)] = (*given.get(id(phrase), ()), Rule(attribute, position))
                    phrase.attributes = frozenset(rule.attribute for rule in phrase.rules)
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

    def _expanded(self, rules: Rules, key: str) -> Iterator[str]:
        pending = [phrase.lower() for phrase in rules.phrases(key)]
        while pending:
            self._count += 1
            text = pending.pop()
            if self._count > MAX_PHRASES or len(text) > 400:
                raise rules.error(key, f"over the limit of {MAX_PHRASES:,} phrases, or of 400 characters in one.")
            if (choice := _CHOICE.search(text)) is None:
                if "{" in text or "}" in text:
                    raise rules.error(key, "a brace is not closed. Inside braces, part choices by '|', not by commas.")
                yield text.strip()
            elif choice[2] and choice[2] not in self._lists:
                raise rules.error(key, f"there is no list '{choice[2]}'. {suggest(choice[2], self._lists)}")
            else:
                before, after = text[: choice.start()], text[choice.end() :]
                options = self._lists[choice[2]] if choice[2] else choice[1].split("|")
                pending += [before + option + after for option in options]


@lru_cache(maxsize=1000)
def section_key(name: str | None) -> str:
    """Ours and cTAKES's names compare equal: family_history, "Family History"."""
    return "_".join((name or "").lower().split())
