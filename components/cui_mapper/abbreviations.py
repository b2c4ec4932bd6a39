"""Abbreviations that a note defines for itself, after Schwartz and Hearst (2003).

"Partial response (PR)" decides what PR means from there on, whatever the lexicon says.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import chain
from operator import itemgetter
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick, MatchKind

from ocpipe.components.cui_mapper.concept import IGNORED, Concept, Match
from ocpipe.components.cui_mapper.guards import guards, is_ordinary_word, word_list

_LONGEST_SHORT_FORM = 10
_TWO_CAPITALS = r"(?=[\w-]{0,8}[A-Z][\w-]{0,8}[A-Z])"
_SHORT_FORM = rf"{_TWO_CAPITALS}[A-Za-z][A-Za-z0-9-]{{1,{_LONGEST_SHORT_FORM - 1}}}"  # IDC, mCRPC, T-ALL
_SHORT_INSIDE = rf""" ?(?:hereafter,? |or )?["“']?(?P<short>{_SHORT_FORM})["”']? ?[]),;]"""  # (MCC), ("MCC"), [MCC]
_LONG_INSIDE = r"(?P<long>[A-Za-z][A-Za-z\s-]{6,80})[])]"  # MCC (Merkel cell carcinoma)
_INSIDE = f"(?:{_SHORT_INSIDE}|{_LONG_INSIDE})"
_BRACKETED = (re.compile(rf"\({_INSIDE}"), re.compile(rf"\[{_INSIDE}"))  # a fixed first character is found far quicker
_BEFORE_BRACKET = re.compile(rf"\b(?<!\d[ -])({_SHORT_FORM}) ?\Z")  # not a unit, as in "2 MM (micrometastasis)"
_WORD = re.compile(r"[^\W_]+")
_BEGIN, _END = itemgetter(0), itemgetter(1)
_REACH = 120  # characters in which to look for a long form


class _Pair(NamedTuple):
    """A short form and where it stands, with the span that ends in what may be its long form."""

    short: str
    position: int
    begin: int
    end: int


class _Definition(NamedTuple):
    position: int
    concepts: tuple[Concept, ...]


def apply_definitions(text: str, matches: list[Match]) -> list[Match]:
    """The matches, with each defined short form given its long form's concepts, or none if that has none."""
    definitions: dict[str, list[_Definition]] = defaultdict(list)
    for pair in _pairs(text):
        if (concepts := _meaning(text, matches, pair)) is not None:
            definitions[pair.short].append(_Definition(pair.position, concepts))
    if not definitions:
        return matches

    by_begin = {match[0]: match for match in matches}
    for begin, end, short in _uses(text, list(definitions)):
        latest = bisect_right(definitions[short], begin, key=lambda definition: definition.position) - 1
        if latest >= 0 and not _in_longer_name(matches, begin, end) and by_begin.get(begin) != (begin, end, (IGNORED,)):
            by_begin[begin] = (begin, end, definitions[short][latest].concepts)
    return sorted((begin, end, concepts) for begin, end, concepts in by_begin.values() if concepts)


def _pairs(text: str) -> Iterator[_Pair]:
    for bracket in sorted(chain(*(pattern.finditer(text) for pattern in _BRACKETED)), key=re.Match.start):
        opening = bracket.start()
        if bracket["short"]:
            begin = max(0, opening - _REACH)
            end = begin + len(text[begin:opening].rstrip())
            yield _Pair(bracket["short"].removesuffix("s"), bracket.start("short"), begin, end)
        elif short := _BEFORE_BRACKET.search(text, opening - _LONGEST_SHORT_FORM - 1, opening):
            yield _Pair(short[1].removesuffix("s"), short.start(), *bracket.span("long"))


def _meaning(text: str, matches: list[Match], pair: _Pair) -> tuple[Concept, ...] | None:
    """No concepts if the short form is defined as something that the lexicon lacks. None if it is not defined."""
    letters, span = pair.short.lower().replace("-", ""), text[pair.begin : pair.end]
    known = _match_at(matches, _BEGIN, pair.position)
    if long := _match_at(matches, _END, pair.end):
        begin, end, concepts = long
        # A long form in brackets must fill them.
        if pair.begin < pair.position or begin == pair.begin:
            name = text[begin:end]
            if _abbreviates(pair.short, name) or (not known and _ends_long_form(letters, span, name)):
                return concepts
    if known and (words := _spelled_out(letters, span)) and not _resembles(words, known[2]):
        return ()
    return None


def _match_at(matches: list[Match], edge: Callable[[Match], int], offset: int) -> Match | None:
    index = bisect_right(matches, offset, key=edge) - 1
    return matches[index] if index >= 0 and edge(matches[index]) == offset else None


def _in_longer_name(matches: list[Match], begin: int, end: int) -> bool:
    index = bisect_right(matches, end - 1, key=_BEGIN) - 1
    return index >= 0 and _END(matches[index]) > begin and matches[index][:2] != (begin, end)


def _abbreviates(short: str, long: str) -> bool:
    """Whether the long form starts with the short form's first letter and holds the others in order."""
    unread = iter(long.lower())
    return (
        len(long) > len(short) + 2
        and long[0].lower() == short[0].lower()
        and all(letter in unread for letter in short.lower().replace("-", ""))
    )


def _initials(words: list[str]) -> str:
    return "".join(word[0] for word in words)


def _spelled_out(letters: str, span: str) -> list[str]:
    """The last words of the span, with or without the small ones, if the letters are their initials."""
    words = _WORD.findall(span.lower())
    for chosen in (words, [word for word in words if word not in word_list("function_words")]):
        if _initials(last := chosen[-len(letters) :]) == letters:
            return last
    return []


def _ends_long_form(letters: str, span: str, name: str) -> bool:
    """Whether a name is most of a long form that the lexicon lacks: "breast cancer" in "early breast cancer (EBC)"."""
    if 2 * len(_WORD.findall(name)) <= len(letters):
        return False
    words = _WORD.findall(span.lower())[-len(letters) :]
    may_deny = "non" in words or not word_list("function_words").isdisjoint(words)
    return not may_deny and _initials(words) == letters


def _resembles(words: list[str], concepts: tuple[Concept, ...]) -> bool:
    """Whether a long form that the lexicon lacks is just a misspelling or variant of the meaning that it has."""
    stems = {word[:4] for concept in concepts for word in _WORD.findall(concept.name.lower())}
    return 2 * sum(word[:4] in stems for word in words) > len(words)


def _uses(text: str, short_forms: list[str]) -> Iterator[tuple[int, int, str]]:
    finder = AhoCorasick(short_forms, matchkind=MatchKind.LeftmostLongest)
    # The finder refuses half a surrogate pair, and short forms are ASCII anyway.
    for number, begin, end in finder.find_matches_as_indexes(text.encode("ascii", "replace").decode()):
        short = short_forms[number]
        end += text.startswith("s", end)
        if text[begin - 1 : begin].isalnum() or text[end : end + 1].isalnum():
            continue
        if not is_ordinary_word(short) or guards()["ordinary_word"].allows(text, begin, end):
            yield begin, end, short
