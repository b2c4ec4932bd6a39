"""Abbreviations that a note defines for itself, after Schwartz and Hearst (2003).

"Partial response (PR)" decides what PR means from there on, whatever the lexicon says.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator

from ahocorasick_rs import AhoCorasick, MatchKind

from ocpipe.components.cui_mapper.concept import Concept, Match
from ocpipe.components.cui_mapper.guards import guards, word_list

_SHORT_FORM = r"(?=[\w-]{0,8}[A-Z][\w-]{0,8}[A-Z])[A-Za-z][A-Za-z0-9-]{1,9}"  # two capitals or more: IDC, mCRPC, T-ALL
_BRACKETED = re.compile(rf"\((?:(?P<short>{_SHORT_FORM})(?=[),;])|(?P<long>[A-Za-z][A-Za-z\s-]{{6,80}})\))")
_BEFORE_BRACKET = re.compile(rf"\b({_SHORT_FORM}) ?\Z")
_WORD = re.compile(r"[^\W_]+")
_REACH = 120  # characters in which to look for a long form

# Where a short form stands, and the span of the words that it may stand for.
_Candidate = tuple[int, str, int, int]


def apply_definitions(text: str, matches: list[Match]) -> list[Match]:
    """The matches, with each defined short form given its long form's concepts, or none if that has none."""
    candidates = list(_candidates(text))
    if not candidates:
        return matches
    by_begin = {match[0]: match for match in matches}
    by_end = {match[1]: match for match in matches}
    positions: dict[str, list[int]] = defaultdict(list)
    meanings: dict[tuple[str, int], tuple[Concept, ...]] = {}
    for position, short, begin, end in candidates:
        long = by_end.get(end)
        known = by_begin.get(position)
        if long and (begin < position or long[0] == begin) and _abbreviates(short, text[long[0] : end]):
            meanings[short, position] = long[2]
        elif known and (words := _spelled_out(short, text[begin:end])) and not _resembles(words, known[2]):
            meanings[short, position] = ()
        else:
            continue
        positions[short].append(position)
    if not meanings:
        return matches

    begins = list(by_begin)
    for begin, end, short in _uses(text, list(positions)):
        latest = bisect_right(positions[short], begin) - 1
        overlapping = bisect_right(begins, end - 1) - 1
        if latest < 0:
            continue
        if overlapping >= 0 and matches[overlapping][1] > begin and matches[overlapping][:2] != (begin, end):
            continue  # part of a longer name
        by_begin[begin] = (begin, end, meanings[short, positions[short][latest]])
    return sorted(match for match in by_begin.values() if match[2])


def _candidates(text: str) -> Iterator[_Candidate]:
    for bracket in _BRACKETED.finditer(text):
        opening = bracket.start()
        if bracket["short"]:
            begin = max(0, opening - _REACH)
            yield opening + 1, bracket["short"].removesuffix("s"), begin, begin + len(text[begin:opening].rstrip())
        elif short := _BEFORE_BRACKET.search(text, max(0, opening - 11), opening):
            yield short.start(), short[1].removesuffix("s"), *bracket.span("long")


def _abbreviates(short: str, long: str) -> bool:
    """Whether the long form starts with the short form's first letter and holds the others in order."""
    letters = iter(long.lower())
    return (
        len(long) > len(short) + 2
        and long[0].lower() == short[0].lower()
        and all(letter in letters for letter in short.lower().replace("-", ""))
    )


def _spelled_out(short: str, before: str) -> list[str]:
    """The last words of `before`, if their initials are the short form."""
    initials = short.lower().replace("-", "")
    words = _WORD.findall(before.lower())
    for chosen in (words, [word for word in words if word not in word_list("function_words")]):
        if "".join(word[0] for word in chosen[-len(initials) :]) == initials:
            return chosen[-len(initials) :]
    return []


def _resembles(words: list[str], concepts: tuple[Concept, ...]) -> bool:
    """Whether a long form that the lexicon lacks is just a misspelling or variant of the meaning that it has."""
    stems = {word[:4] for concept in concepts for word in _WORD.findall(concept.name.lower())}
    return 2 * sum(word[:4] in stems for word in words) > len(words)


def _uses(text: str, short_forms: list[str]) -> Iterator[tuple[int, int, str]]:
    finder = AhoCorasick(short_forms, matchkind=MatchKind.LeftmostLongest)
    for number, begin, end in finder.find_matches_as_indexes(text.encode("ascii", "replace").decode()):
        short = short_forms[number]
        end += text[end : end + 1] == "s"
        if text[begin - 1 : begin].isalnum() or text[end : end + 1].isalnum():
            continue
        is_word = short.lower() in word_list("function_words", "ordinary_words")
        if not is_word or guards()["ordinary_word"].allows(text, begin, end):
            yield begin, end, short
