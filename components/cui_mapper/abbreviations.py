"""Abbreviations that a note defines for itself, after Schwartz and Hearst (2003).

"Partial response (PR)" decides what PR means from there on, whatever the lexicon says.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import chain
from operator import itemgetter

from ahocorasick_rs import AhoCorasick, MatchKind

from ocpipe.components.cui_mapper.concept import Concept, Match
from ocpipe.components.cui_mapper.guards import guards, word_list

_SHORT_FORM = r"(?=[\w-]{0,8}[A-Z][\w-]{0,8}[A-Z])[A-Za-z][A-Za-z0-9-]{1,9}"  # two capitals or more: IDC, mCRPC, T-ALL
_SHORT_INSIDE = rf""" ?(?:hereafter,? |or )?["“']?(?P<short>{_SHORT_FORM})["”']? ?[]),;]"""  # (MCC), ("MCC"), [MCC]
_LONG_INSIDE = r"(?P<long>[A-Za-z][A-Za-z\s-]{6,80})[])]"  # MCC (Merkel cell carcinoma)
_INSIDE = f"(?:{_SHORT_INSIDE}|{_LONG_INSIDE})"
_BRACKETED = (re.compile(rf"\({_INSIDE}"), re.compile(rf"\[{_INSIDE}"))  # a fixed first character is found far quicker
_BEFORE_BRACKET = re.compile(rf"\b(?<!\d[ -])({_SHORT_FORM}) ?\Z")  # not a unit, as in "2 MM (micrometastasis)"
_WORD = re.compile(r"[^\W_]+")
_BEGIN, _END = itemgetter(0), itemgetter(1)
_REACH = 120  # characters in which to look for a long form

# Where a short form stands, and the span of the words that it may stand for.
_Candidate = tuple[int, str, int, int]


def apply_definitions(text: str, matches: list[Match]) -> list[Match]:
    """The matches, with each defined short form given its long form's concepts, or none if that has none."""
    candidates = list(_candidates(text))
    if not candidates:
        return matches
    positions: dict[str, list[int]] = defaultdict(list)
    meanings: dict[tuple[str, int], tuple[Concept, ...]] = {}
    for position, short, begin, end in candidates:
        long = _match_at(matches, _END, end)
        known = _match_at(matches, _BEGIN, position)
        name = text[long[0] : end] if long and (begin < position or long[0] == begin) else ""
        if long and (_abbreviates(short, name) or (not known and _ends_long_form(short, text[begin:end], name))):
            meanings[short, position] = long[2]
        elif known and (words := _spelled_out(short, text[begin:end])) and not _resembles(words, known[2]):
            meanings[short, position] = ()
        else:
            continue
        positions[short].append(position)
    if not meanings:
        return matches

    by_begin = {match[0]: match for match in matches}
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


def _match_at(matches: list[Match], edge: Callable[[Match], int], offset: int) -> Match | None:
    index = bisect_right(matches, offset, key=edge) - 1
    return matches[index] if index >= 0 and edge(matches[index]) == offset else None


def _candidates(text: str) -> Iterator[_Candidate]:
    for bracket in sorted(chain(*(pattern.finditer(text) for pattern in _BRACKETED)), key=re.Match.start):
        opening = bracket.start()
        if bracket["short"]:
            begin = max(0, opening - _REACH)
            end = begin + len(text[begin:opening].rstrip())
            yield bracket.start("short"), bracket["short"].removesuffix("s"), begin, end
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


def _ends_long_form(short: str, before: str, name: str) -> bool:
    """Whether a name is most of a long form that the lexicon lacks: "breast cancer" in "early breast cancer (EBC)"."""
    initials = short.lower().replace("-", "")
    if 2 * len(_WORD.findall(name)) <= len(initials):
        return False
    words = _WORD.findall(before.lower())[-len(initials) :]
    denies = "non" in words or not word_list("function_words").isdisjoint(words)
    return not denies and "".join(word[0] for word in words) == initials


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
