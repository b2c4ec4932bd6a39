"""The context that an ambiguous name needs before it counts, from guards.yaml."""

import re
from collections.abc import Iterable
from functools import cache, cached_property
from pathlib import Path
from string import Template
from typing import Any

import yaml

from ocpipe.components.cui_mapper.concept import IGNORED, Entry, Match

_NEAR = 70  # characters on each side
_JUST_BEFORE = 35  # characters
_SHORTEST_WITH_TOPIC = 400  # characters; a shorter text is an excerpt, whose topic cannot be told
_NEOPLASM = "T191"


@cache
def _rules() -> dict[str, Any]:
    text = Path(__file__).with_name("guards.yaml").read_text(encoding="utf-8")
    rules: dict[str, Any] = yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    return rules


@cache
def _terms() -> dict[str, str]:
    return {name: f"(?:{'|'.join(words.split())})" for name, words in _rules()["terms"].items()}


def _compile(alternatives: list[str] | None, prefix: str, suffix: str = "") -> re.Pattern[str] | None:
    if not alternatives:
        return None
    pattern = Template("|".join(alternatives)).safe_substitute(_terms()).replace(" ", r"\s+")
    return re.compile(f"{prefix}(?:{pattern}){suffix}", re.IGNORECASE)


class _Context:
    """Patterns for the text just `before` a name, just `after` it or `near` it. Any one of them is enough."""

    def __init__(self, patterns: dict[str, list[str]]) -> None:
        not_amid_letters = r"(?:(?![a-z])|(?<![a-z]))"
        self._before = _compile(patterns.get("before"), r"(?<![a-z])", r"\s*\Z")
        self._after = _compile(patterns.get("after"), r"\s*", not_amid_letters)
        self._near = _compile(patterns.get("near"), r"\b")

    def surrounds(self, text: str, begin: int, end: int) -> bool:
        if self._after and self._after.match(text, end, end + _NEAR):
            return True
        if self._before and self._before.search(text, begin - _JUST_BEFORE, begin):  # `re` takes a start below 0 as 0
            return True
        near = self._near
        return bool(near and (near.search(text, end, end + _NEAR) or near.search(text, begin - _NEAR, begin)))


class Guard:
    """One rule of guards.yaml. Its patterns are compiled when it is first asked."""

    def __init__(self, rule: dict[str, Any]) -> None:
        self._rule = rule
        self.names: list[str] = rule["names"].split(", ") if "names" in rule else []
        self.only_in_cancer_notes: bool = rule.get("only_in_cancer_notes", False)

    @cached_property
    def _contexts(self) -> list[_Context | None]:
        return [_Context(self._rule[key]) if key in self._rule else None for key in ("needs", "never", "always")]

    def allows(self, text: str, begin: int, end: int) -> bool:
        needs, never, always = self._contexts
        if (not needs or needs.surrounds(text, begin, end)) and not (never and never.surrounds(text, begin, end)):
            return True
        return bool(always and always.surrounds(text, begin, end))


@cache
def guards() -> dict[str, Guard]:
    return {name: Guard(rule) for name, rule in _rules()["guards"].items()}


def guard_for(name: str, entry: Entry) -> str:
    """The key of the guard that one of an entry's names needs, or "" for none."""
    if entry.built_in and name in _guard_of_built_in_name():
        return _guard_of_built_in_name()[name]
    if not name.isupper() or entry.concept is IGNORED:
        return ""
    meaning: dict[str, str] | None = _rules()["meanings"].get(name)
    if meaning and any(meaning["word"] in other.lower() for other in entry.names):
        return meaning["guard"]
    return "ordinary_word" if is_ordinary_word(name) else ""


@cache
def _guard_of_built_in_name() -> dict[str, str]:
    """By the name with its first letter in either case."""
    return {
        spelling: key
        for key, guard in guards().items()
        for name in guard.names
        for spelling in (name, name[0].upper() + name[1:])
    }


def is_about_cancer(text: str, matches: Iterable[Match]) -> bool:
    """Whether a note may be, as `only_in_cancer_notes` asks."""
    codes = tuple(word_list("cancer_codes"))
    return len(text) < _SHORTEST_WITH_TOPIC or any(
        _NEOPLASM in concept.tuis or concept.code.startswith(codes) for _, _, (concept, *_) in matches
    )


@cache
def initials() -> dict[str, list[str]]:
    """The names that each run of letters, such as "n/v/d", stands for."""
    return {"/".join(name[0] for name in names): names for names in map(str.split, _rules()["initials"])}


def is_ordinary_word(acronym: str) -> bool:
    return acronym.lower() in word_list("function_words", "ordinary_words")


@cache
def word_list(*lists: str) -> frozenset[str]:
    return frozenset(word for name in lists for word in _rules()[name].split())
