"""Finds the histology that a diagnosis names with its words in any order, or with others between them."""

import re
from collections import Counter
from difflib import get_close_matches
from functools import cache, lru_cache
from typing import NamedTuple

from ocpipe.pipeline.lexicon import built_in
from ocpipe.pipeline.lexicon.meanings import BUILT_IN, TUMOURS, Histology, Meaning
from ocpipe.pipeline.lexicon.spelling import is_acronym, normal_form

# "Non-keratinizing" is one word, and so is "grade II", whose number means nothing alone.
_WORD = re.compile(r"\b(?:non[\s.\-]{0,3}|grade[\s.:]{1,3}(?=[iv1-4]))?[^\W_]+(?:'s)?", re.IGNORECASE)
_NOT_A_LETTER = re.compile(r"[\W_]+")
# What follows these words does not change the type: a ductal carcinoma "with lobular features" stays ductal.
_ASIDE = re.compile(
    r"\b(?:with|without|showing|exhibiting|focal(?:ly)?|arising|adjacent|associated|background|no|not|versus|vs|rather"
    r"|infiltrating the|invading|involving|extending)\b(?! special type| otherwise)",
    re.IGNORECASE,
)
_FILLERS = frozenset(map(normal_form, ("of", "the", "type", "subtype", "variant", "cell", "in")))
# Other words for the same thing, among them the Latin of European laboratories.
_SAME = {
    normal_form(word): normal_form(meant)
    for meant, *words in map(
        str.split,
        (
            *("carcinoma cancer", "tumor neoplasm", "spindle spindled", "bronchioloalveolar bronchoalveolar"),
            *("tubular tubulare", "mucinous mucinosum colloid", "ductal ductale duct", "lobular lobulare"),
            *("invasive invasivum infiltrating infiltrative", "papillary papillare", "keratinizing keratodes"),
        ),
    )
    for word in words
}
_MISSPELT_HEADS = ("carcinoma", "adenocarcinoma", "melanoma", "lymphoma", "mesothelioma", "astrocytoma", "sarcoma")
_TREATMENTS = ("cancer-drug", "regimen", "drug-class", "therapy")
_LIKENESS = 0.72

_Words = frozenset[str]


class _Name(NamedTuple):
    words: _Words
    has_aside: bool
    histology: Histology


@lru_cache(maxsize=8192)
def refine(histology: Histology | None, phrase: str) -> Histology | None:
    """The most specific kind of `histology` that the phrase names, as in "carcinoma, invasive, ductal type".

    `histology` is that of the phrase's head, and None for a head such as "cancer", or one that no lexicon knows.
    Where the phrase names two kinds and no mixed type, the head stays as it is.
    """
    aside = _ASIDE.search(phrase)
    core = phrase[: aside.start()] if aside else phrase
    given = _words_of_type(histology) if histology else _respelt_heads(core)
    in_core, in_whole = given | _words(core), given | _words(phrase)
    fitting = {
        name.histology
        for word in in_whole
        for name in _names_by_word().get(word, ())
        if name.words <= (in_whole if name.has_aside else in_core) and (not histology or name.histology.is_a(histology))
    }
    narrowest = fitting.difference(*(kind.broader for kind in fitting))
    found = _shared_type(narrowest) or histology
    is_bare_cancer = histology is None and found and found.is_untyped and "cancer" in core.lower()
    return None if is_bare_cancer else found


def meaning_of_short_form(word: str) -> Meaning:
    """The cancer that an abbreviation such as "UC" stands for. Ask only where the word is known to name a cancer."""
    return BUILT_IN.of_code(_codes_by_name(TUMOURS).get(_key(word)))


def meaning_of_treatment(words: str) -> Meaning:
    """The drug, regimen or therapy of that name, such as "cis" or "TC". Ask only where it is known to be one."""
    return BUILT_IN.of_code(_codes_by_name(_TREATMENTS).get(_key(words)))


def _key(name: str) -> str:
    return _NOT_A_LETTER.sub("", name).lower()


@cache
def _codes_by_name(categories: tuple[str, ...]) -> dict[str, str]:
    """By every name whatever its guard, and by the short forms that are too ambiguous to be names."""
    concepts = [concept for code, concept in built_in.concepts().items() if code.partition(":")[0] in categories]
    names = {_key(name): concept.code for concept in concepts for name in concept.names}
    short = [(form, each.code) for each in concepts for form in each.facts.get("short_forms", "").split(",") if form]
    return names | {_key(form): code for form, code in short}


def _shared_type(kinds: set[Histology]) -> Histology | None:
    """The narrowest type that covers them all. One in situ beats those that only share its words."""
    kinds = {kind for kind in kinds if kind.in_situ} or kinds
    if not kinds:
        return None
    first = min(kinds, key=lambda kind: kind.concept)
    return next((each for each in (first, *first.broader) if all(kind.is_a(each) for kind in kinds)), None)


def _words(text: str) -> _Words:
    forms = (normal_form(_NOT_A_LETTER.sub("", word.replace("'s", ""))) for word in _WORD.findall(text))
    return frozenset(_SAME.get(form, form) for form in forms) - _FILLERS


def _respelt_heads(phrase: str) -> _Words:
    """Scanning spoils a head word past what the lexicon's spelling rules allow: "carciannaa"."""
    unknown = [word.lower() for word in _WORD.findall(phrase) if len(word) > 7 and not _words(word) <= _vocabulary()]
    return _words(" ".join(head for word in unknown for head in get_close_matches(word, _MISSPELT_HEADS, 1, _LIKENESS)))


@cache
def _vocabulary() -> _Words:
    tumours = (concept for concept in built_in.concepts().values() if concept.tui == "T191")
    return _words(" ".join(name for concept in tumours for name in concept.names))


@cache
def _words_of_type(histology: Histology) -> _Words:
    """Its name, which an abbreviation does not spell out, and "carcinoma" for an adenocarcinoma."""
    return _words(f"{histology.name} {'carcinoma' * (histology.lineage == 'carcinoma')}")


@cache
def _names_by_word() -> dict[str, list[_Name]]:
    """The names of all histologies, each under its rarest word."""
    names = [
        _Name(_words(name), bool(_ASIDE.search(name)), kind)
        for code, concept in built_in.concepts().items()
        if code.startswith(TUMOURS) and "is_a" in concept.facts and (kind := BUILT_IN.of_code(code).histology)
        for name in concept.names
        if not is_acronym(name)
    ]
    counts = Counter(word for name in names for word in name.words)
    index: dict[str, list[_Name]] = {}
    for name in names:
        index.setdefault(min(name.words, key=counts.__getitem__), []).append(name)
    return index
