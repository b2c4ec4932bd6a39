"""Reads the wording of values: the built-in file, and a site's own files, which add to it and declare new kinds."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ocpipe.components.values.phrases import Phrases, with_slips
from ocpipe.pipeline.errors import suggest
from ocpipe.pipeline.lexicon.anatomy import organs
from ocpipe.pipeline.rule_files import Rules, read_rules
from ocpipe.typesystem.value_kinds import BUILT_IN_KINDS, ValueKind

NUMBER, CHOICE, FINDING = TYPES = ("number", "choice", "finding")

_BUILT_IN = Path(__file__).with_name("wording.yaml")
_LISTS = ("names", "weak_names", "not_names", "topics", "rivals")
_KEYS = (*_LISTS, "answers", "most")
_KEYS_OF_NEW_KIND = (*_KEYS, "type", "organs", "column")
_TYPES_OF_BUILT_IN = {
    **dict.fromkeys(("breslow_mm", "psa", "ecog"), NUMBER),
    **dict.fromkeys(("lymphovascular_invasion", "perineural_invasion", "extranodal_extension"), FINDING),
}
_LABEL_AND_UNIT = re.compile(r"(?P<label>.*?)\s*(?:\((?P<unit>[^()]+)\))?")
_COLUMN = re.compile(r"[A-Za-z][A-Za-z0-9_]*")


@dataclass
class Entry:
    """The wording of one kind of value. A kind with a `type` needs no parser of its own.

    A weak name counts only where one of the `topics` is spoken of, and none of the `rivals` since.
    """

    kind: ValueKind
    type: str | None = None
    names: Phrases = field(default_factory=Phrases)
    weak_names: Phrases = field(default_factory=Phrases)
    not_names: Phrases = field(default_factory=Phrases)
    topics: Phrases = field(default_factory=Phrases)
    rivals: Phrases = field(default_factory=Phrases)
    answers: dict[str, Phrases] = field(default_factory=dict)
    most: float | None = None


class Wording:
    """`entries` are by the name of their kind, and `words` are the lists that parsers share."""

    def __init__(self, paths: Sequence[Path] = ()) -> None:
        self.entries: dict[str, Entry] = {}
        self.words: dict[str, Phrases] = {}
        built_in = read_rules(_BUILT_IN, ("values", "words"))
        self._built_in_values = built_in.under("values")
        self._add(built_in)
        for path in paths:
            self._add(read_rules(path, ("values", "words")))

    def names(self, kind: str) -> Phrases:
        return self.entries[kind].names

    def _add(self, rules: Rules) -> None:
        words = rules.under("words", list(self.words) or None)
        for name in words.names():
            self.words[name] = Phrases([*self.words.get(name, ()), *_phrases(words, name)])
        values = rules.under("values")
        for key in values.names():
            if key in BUILT_IN_KINDS:
                self._extend_built_in(values, key)
            else:
                self._declare(values, key)

    def _extend_built_in(self, values: Rules, name: str) -> None:
        """A parser reads only those keys and answers that the built-in file has for its kind."""
        if name not in self._built_in_values.names():
            raise values.error(name, f"'{name}' is read from its notation, and has no wording to add to.")
        entry = self.entries.setdefault(name, Entry(BUILT_IN_KINDS[name], _TYPES_OF_BUILT_IN.get(name)))
        built_in = self._built_in_values.under(name)
        rules = values.under(name, (*_LISTS, "most") if entry.type else built_in.names())
        rules.under("answers", built_in.under("answers").names())
        _extend(entry, rules)

    def _declare(self, values: Rules, title: str) -> None:
        rules = values.under(title, _KEYS_OF_NEW_KIND)
        kind = _new_kind(values, title, rules)
        if kind.name in BUILT_IN_KINDS or kind.column in {other.column for other in BUILT_IN_KINDS.values()}:
            raise values.error(title, f"'{kind.column}' is built in. Add to it under its own name, or rename this.")
        given = rules.get("type") or (CHOICE if rules.get("answers") else NUMBER if kind.unit else None)
        if given not in TYPES or (given == CHOICE) != bool(rules.get("answers")):
            raise values.error(
                title,
                f"'{title}' needs a unit in brackets, `answers`, `type: number` or `type: finding`.",
            )
        entry = self.entries.setdefault(kind.name, Entry(kind._replace(self_asserting=given == FINDING), given))
        entry.names = Phrases([*entry.names, *_checked(values, title, [kind.label.lower()])])
        _extend(entry, rules)


def _new_kind(values: Rules, title: str, rules: Rules) -> ValueKind:
    """The kind titled "Depth of invasion (mm)" has the name and the column depth_of_invasion_mm."""
    parts = _LABEL_AND_UNIT.fullmatch(title.strip())
    unaccented = unicodedata.normalize("NFKD", title.replace("µ", "u").casefold()).encode("ascii", "ignore").decode()
    name = str(rules.get("column") or "_".join(re.findall("[a-z0-9]+", unaccented.replace("%", " percent"))))
    if not parts or not parts["label"] or not _COLUMN.fullmatch(name):
        raise values.error(title, "a field needs a name, and a `column` of letters, digits and _ after a letter.")
    return ValueKind(name, parts["label"], (parts["unit"] or "").strip(), _organs(rules), name)


def _organs(rules: Rules) -> tuple[str, ...]:
    named = tuple(organ.lower() for organ in rules.phrases("organs"))
    for organ in named:
        if organ not in organs():
            raise rules.error("organs", f"there is no organ '{organ}'. {suggest(organ, organs())}")
    return named


def _extend(entry: Entry, rules: Rules) -> None:
    for key in _LISTS:
        setattr(entry, key, Phrases([*getattr(entry, key), *_phrases(rules, key)]))
    for answer, phrases in _answers(rules, is_own=entry.type == CHOICE).items():
        entry.answers[answer] = Phrases([*entry.answers.get(answer, ()), *phrases])
    if (most := rules.get("most")) is not None:
        if not isinstance(most, int | float):
            raise rules.error("most", "'most' must be a number: the largest value that is possible.")
        entry.most = most


def _answers(rules: Rules, is_own: bool) -> dict[str, list[str]]:
    """Answers are a list, or each has its wordings. An answer of a site's own field is also a wording of itself."""
    if not isinstance(rules.get("answers"), dict):
        return {answer: _checked(rules, "answers", [answer.lower()]) for answer in rules.phrases("answers")}
    answers = rules.under("answers")
    return {name: [name.lower()] * is_own + _phrases(answers, name) for name in answers.names()}


def _phrases(rules: Rules, key: str) -> list[str]:
    return _checked(rules, key, [slip for phrase in rules.spellings(key) for slip in with_slips(phrase)])


def _checked(rules: Rules, key: str, phrases: list[str]) -> list[str]:
    """Phrases are matched against a layout, which has "?" for each character outside ASCII."""
    plain = [unicodedata.normalize("NFC", phrase).encode("ascii", "replace").decode() for phrase in phrases]
    for phrase in plain:
        if sum(map(str.isalnum, phrase)) <= phrase.count("?"):
            raise rules.error(key, "a phrase must have a letter or a digit, and be mostly in the Latin alphabet.")
    return plain
