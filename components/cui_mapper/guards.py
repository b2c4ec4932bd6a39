"""The context that an ambiguous name needs before it counts, from guards.yaml."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from string import Template
from typing import Any

import yaml

_REACH = 70  # characters on each side


@cache
def _rules() -> dict[str, Any]:
    text = Path(__file__).with_name("guards.yaml").read_text(encoding="utf-8")
    rules: dict[str, Any] = yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    return rules


def _compile(alternatives: list[str], prefix: str = "", suffix: str = "") -> re.Pattern[str] | None:
    if not alternatives:
        return None
    terms = {name: f"(?:{'|'.join(words.split())})" for name, words in _rules()["terms"].items()}
    pattern = Template("|".join(alternatives)).safe_substitute(terms).replace(" ", r"\s+")
    return re.compile(f"{prefix}(?:{pattern}){suffix}", re.IGNORECASE)


class _Context:
    """Patterns for the text just `before` a name, just `after` it or `near` it. Any one of them is enough."""

    def __init__(self, patterns: dict[str, list[str]]) -> None:
        self._before = _compile(patterns.get("before", []), r"(?<![a-z])", r"\s*\Z")
        self._after = _compile(patterns.get("after", []), r"\s*", r"(?:(?![a-z])|(?<![a-z]))")
        self._near = _compile(patterns.get("near", []), r"\b")

    def surrounds(self, text: str, begin: int, end: int) -> bool:
        right = end + _REACH  # `re` takes a start below 0 as 0
        return bool(
            (self._after and self._after.match(text, end, right))
            or (self._before and self._before.search(text, begin - _REACH // 2, begin))
            or (self._near and (self._near.search(text, end, right) or self._near.search(text, begin - _REACH, begin)))
        )


@dataclass
class Guard:
    rule: dict[str, Any]

    @cached_property
    def _contexts(self) -> tuple[_Context | None, _Context | None, _Context | None]:
        always, never, needs = (
            _Context(self.rule[key]) if key in self.rule else None for key in ("always", "never", "needs")
        )
        return always, never, needs

    def allows(self, text: str, begin: int, end: int) -> bool:
        always, never, needs = self._contexts
        if (not needs or needs.surrounds(text, begin, end)) and not (never and never.surrounds(text, begin, end)):
            return True
        return bool(always and always.surrounds(text, begin, end))

    @cached_property
    def only_in_cancer_notes(self) -> bool:
        return bool(self.rule.get("only_in_cancer_notes"))


@cache
def guards() -> dict[str, Guard]:
    return {name: Guard(rule) for name, rule in _rules()["guards"].items()}


@cache
def guard_of_name() -> dict[str, str]:
    """The guard of each ambiguous name of the built-in lexicon, by the name with its first letter in either case."""
    return {
        spelling: key
        for key, guard in guards().items()
        for name in filter(None, guard.rule.get("names", "").split(", "))
        for spelling in (name, name[0].upper() + name[1:])
    }


def guard_in_any_lexicon(name: str, names: Sequence[str]) -> str:
    """The guard of a name in a user's lexicon, where `names` are all those of its concept; "" if it needs none."""
    if not name.isupper():
        return ""
    if (meaning := _rules()["meanings"].get(name)) and any(meaning["word"] in other.lower() for other in names):
        return str(meaning["guard"])
    return "ordinary_word" if name.lower() in word_list("function_words", "ordinary_words") else ""


@cache
def word_list(*lists: str) -> frozenset[str]:
    return frozenset(word for name in lists for word in _rules()[name].split())
