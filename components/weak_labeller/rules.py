"""Reads a file of labelling rules and applies it. The format is described in `treatment_change.yaml`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ocpipe.pipeline import rule_files
from ocpipe.pipeline.errors import suggest
from ocpipe.pipeline.yaml_files import LinedList

CONDITIONS = ("sentence_has", "unless", "note_has")
# A sign at a word's end is part of it, as in "er+" and "er-". All other punctuation only parts words.
TYPED_WORD = re.compile(r"[\w*]+(?:\+|-(?![\w*]))?")
WORD = re.compile(r"\*?\w+\*?[-+]?")
GAP_MARK = "..."
# The bounds keep matching linear in the length of a note.
BETWEEN_WORDS = r"\W{1,9}"
GAP = rf"(?:{BETWEEN_WORDS}\w{{1,30}}){{0,4}}?"
WILDCARD = r"\w{0,30}"


@dataclass(frozen=True)
class Rule:
    label: str
    sentence_has: list[re.Pattern[str]]
    unless: list[re.Pattern[str]]
    note_has: list[re.Pattern[str]]

    def holds(self, sentences: Sequence[str]) -> bool:
        candidates = iter(sentences)
        for pattern in self.sentence_has:
            candidates = filter(pattern.search, candidates)
        in_a_sentence = any(not self._excuses(sentence) for sentence in candidates)
        return in_a_sentence and all(any(map(pattern.search, sentences)) for pattern in self.note_has)

    def _excuses(self, sentence: str) -> bool:
        return any(pattern.search(sentence) for pattern in self.unless)


@dataclass(frozen=True)
class Rules:
    name: str
    rules: list[Rule]
    otherwise: str | None

    def label(self, sentences: Sequence[str]) -> str | None:
        lowered = [sentence.lower() for sentence in sentences]
        return next((rule.label for rule in self.rules if rule.holds(lowered)), self.otherwise)


def read_rules(path: Path) -> Rules:
    content = rule_files.read_rules(path, ("name", "otherwise", "phrases", "rules"))
    name, listed, otherwise = map(content.get, ("name", "rules", "otherwise"))
    if name is None or not listed or not isinstance(listed, LinedList):
        raise content.error("rules", "the file needs a 'name' for its label, and a list of 'rules'.")
    phrases = content.under("phrases")
    patterns = {key: _pattern(phrases, key) for key in phrases.names()}
    items = zip(listed, listed.lines, strict=True)
    rules = [_rule(rule_files.Rules(item, path, line, ("label", *CONDITIONS)), patterns) for item, line in items]
    return Rules(str(name), rules, None if otherwise is None else str(otherwise))


def _rule(rule: rule_files.Rules, patterns: dict[str, re.Pattern[str]]) -> Rule:
    if rule.get("label") is None or not rule.phrases("sentence_has"):
        raise rule.error(next(iter(rule.names()), ""), "a rule needs a 'label' and 'sentence_has'.")
    for key in CONDITIONS:
        if unknown := [name for name in rule.phrases(key) if name not in patterns]:
            raise rule.error(key, f"there are no phrases called '{unknown[0]}'. {suggest(unknown[0], patterns)}")
    return Rule(str(rule.get("label")), *([patterns[name] for name in rule.phrases(key)] for key in CONDITIONS))


def _pattern(phrases: rule_files.Rules, name: str) -> re.Pattern[str]:
    """Compiles a list of phrases. `switch* ... to` finds "switched her therapy to"."""
    alternatives = []
    for phrase in phrases.phrases(name) or [""]:
        parts = [TYPED_WORD.findall(part) for part in phrase.lower().split(GAP_MARK)]
        if not all(parts) or len(parts) > 3 or not all(WORD.fullmatch(word) for words in parts for word in words):
            raise phrases.error(
                name, f"a phrase is words, with * at a word's start or end, and at most two '{GAP_MARK}'."
            )
        runs = (BETWEEN_WORDS.join(re.escape(word).replace(r"\*", WILDCARD) for word in words) for words in parts)
        alternatives.append((GAP + BETWEEN_WORDS).join(runs))
    return re.compile(rf"\b(?:{'|'.join(alternatives)})(?!\w)")
