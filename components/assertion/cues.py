"""The cues of assertion, read from pipeline/cues.yaml and users' files into a tree of words."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from ocpipe.pipeline.denials import BUILT_IN_CUES
from ocpipe.pipeline.rule_files import Rules, read_rules
from ocpipe.pipeline.schema_files import BUILT_IN_SCHEMAS, load_schema
from ocpipe.typesystem.sections import SECTIONS

NEGATED, UNCERTAIN, HISTORICAL, CONDITIONAL = "negated", "uncertain", "historical", "conditional"
FAMILY_MEMBER, OTHER_PERSON = "family_member", "other_person"
ATTRIBUTES = (NEGATED, UNCERTAIN, HISTORICAL, CONDITIONAL, FAMILY_MEMBER, OTHER_PERSON)
POSITIONS = (
    *("before", "before_clause", "before_examples", "before_item", "before_topic", "before_treatment"),
    *("before_word", "prefix", "after", "after_treatment", "after_word", "either", "answer", "anywhere"),
)

# A word, or a mark that matters. A dash counts unless it joins two words: "rule-out" is "rule out".
_LETTER = r"[0-9a-z\xdf-\u1fff]"  # in lower case; quicker than \w
TOKEN = re.compile(rf"({_LETTER}++(?:\.\d+)?|[,;:()\[\]?=/+&%]|[-–—](?:(?!{_LETTER})|(?<!{_LETTER}.)))")

_KEYS = (*ATTRIBUTES, "lists", "ignore", "ends", "through", "words", "sections", "elements", "own")
_ENDS = ("every_cue", "person", "list", "news", "unchanged")
_WORD_LISTS = (
    *("fillers", "be", "singular", "verbs", "seen", "results", "examples", "places"),
    *("determiners", "openers", "affirming", "closers", "aspects", "personal"),
    *("novel", "evidence", "outcomes", "titles"),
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
    `is_sites` marks a phrase of a site's own file.
    """

    role: str = ""
    rules: tuple[Rule, ...] = ()
    attributes: frozenset[str] = frozenset()
    positions: frozenset[str] = frozenset()
    is_sites: bool = False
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
        self.site_sections: dict[str, str] = {}
        self.site_phrases: set[tuple[str, ...]] = set()
        self.roles: dict[str, str] = {}
        self.affirming_elements: set[str] = set()
        self._phrases: dict[tuple[str, ...], Phrase] = {}
        self._lists: dict[str, list[str]] = {}
        for role, words in _GRAMMAR.items():
            for word in words.split():
                self._phrase((word,)).role = role
        self._in_site_file = False
        self._read(BUILT_IN_CUES)
        self._in_site_file = True
        for path in files:
            self._read(path)

    def cue_phrases(self) -> list[tuple[str, ...]]:
        return [words for words, phrase in self._phrases.items() if phrase.rules]

    def _read(self, path: Path) -> None:
        rules = read_rules(path, _KEYS)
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
        self._read_sections_and_roles(rules)

    def _read_sections_and_roles(self, rules: Rules) -> None:
        own = set(map(section_key, rules.phrases("own")))
        sections, elements = rules.under("sections", ATTRIBUTES), rules.under("elements", (*ATTRIBUTES, "affirming"))
        for attribute in ATTRIBUTES:
            names, roles = sections.phrases(attribute), elements.phrases(attribute)
            if self._in_site_file:
                _check_names(sections, attribute, "section", SECTIONS, own)
                _check_names(elements, attribute, "role", _built_in_roles(), own)
                self.site_sections |= dict.fromkeys(map(section_key, names), attribute)
            self.sections |= dict.fromkeys(map(section_key, names), attribute)
            self.roles |= dict.fromkeys([*roles, *map(str.upper, roles)], attribute)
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
        phrases = [self._phrase(words) for words in found if words]
        if self._in_site_file:
            self.site_phrases.update(filter(None, found))
            for phrase in phrases:
                phrase.is_sites = True
        return phrases

    def _phrase(self, words: tuple[str, ...]) -> Phrase:
        if (phrase := self._phrases.get(words)) is None:
            siblings = self._phrase(words[:-1]).next if len(words) > 1 else self.tree
            phrase = self._phrases[words] = siblings[words[-1]] = Phrase()
        return phrase

    def _expanded(self, rules: Rules, key: str) -> list[str]:
        phrases = rules.spellings(key, self._lists)
        if starred := next((phrase for phrase in phrases if "*" in phrase), None):
            raise rules.error(key, f"'{starred}': phrases are no regular expressions. Write choices as {{a|b}}.")
        return phrases


def _check_names(rules: Rules, key: str, what: str, known: Collection[str], own: Collection[str]) -> None:
    """A name that is not built in may be the site's own. If it is nearly a built-in one, it is taken for a slip."""
    for name in rules.phrases(key):
        if section_key(name) not in {*known, *own} and (meant := get_close_matches(section_key(name), known, 1, 0.8)):
            spelt = meant[0].upper() if what == "role" else meant[0]
            advice = f"Did you mean '{spelt}'? If it is a {what} of your own, list it under `own` too."
            raise rules.error(key, f"there is no {what} '{name}'. {advice}")


@cache
def _built_in_roles() -> frozenset[str]:
    return frozenset(role.lower() for name in BUILT_IN_SCHEMAS for role in load_schema(name).roles)


@lru_cache(maxsize=1000)
def section_key(name: str | None) -> str:
    """Ours and cTAKES's names compare equal: family_history, "Family History"."""
    return "_".join((name or "").lower().split())
