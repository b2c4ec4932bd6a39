"""Longest-match look-up, after MetaMapLite (Demner-Fushman et al. 2017), but with no tagger or chunker.

Every phrase of a batch of notes is looked up at once, a word longer in each round. Python sees only the names found.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import islice
from operator import itemgetter

import numpy as np

from ocpipe.components.cui_mapper.abbreviations import apply_definitions
from ocpipe.components.cui_mapper.concept import Match
from ocpipe.components.cui_mapper.guards import guards, is_about_cancer
from ocpipe.components.cui_mapper.lexicon import LONGEST_NAME, Lexicon
from ocpipe.components.cui_mapper.shorthand import find_shorthand
from ocpipe.components.cui_mapper.words import (
    BREAK,
    DOUBTFUL,
    LINK,
    MARKS,
    SEPARATOR,
    Indexes,
    Words,
    extend_keys,
    split_words,
)
from ocpipe.pipeline.lexicon.spelling import count_capitals

# A phrase that is a name: its begin and end in the note, the number of its lexicon, its row there, and whether a
# comma or "of" stands inside it.
_Candidate = tuple[int, int, int, int, bool]


def find_matches(texts: Sequence[str], lexicons: Sequence[Lexicon]) -> list[list[Match]]:
    """The matches of each text, in order and without overlaps. Ignored words have the concept IGNORED."""
    found = [apply_definitions(text, matches) for text, matches in zip(texts, _names(texts, lexicons), strict=True)]
    shorthand = [(number, each) for number, text in enumerate(texts) for each in find_shorthand(text, found[number])]
    meant = list({each.meant for _, each in shorthand})
    meanings = dict(zip(meant, _names(meant, lexicons), strict=True)) if meant else {}
    for number, (begin, end, phrase) in shorthand:
        if [match[:2] for match in meanings[phrase]] == [(0, len(phrase))]:
            _insert(found[number], (begin, end, meanings[phrase][0][2]))
    return found


def _names(texts: Sequence[str], lexicons: Sequence[Lexicon]) -> list[list[Match]]:
    return [_choose(text, each, lexicons) for text, each in zip(texts, _candidates(texts, lexicons), strict=True)]


def _insert(matches: list[Match], new: Match) -> None:
    """In place of a match on the same words, and not at all where another overlaps it."""
    position = bisect_right(matches, new[0], key=itemgetter(1))
    if position == len(matches) or matches[position][0] >= new[1]:
        matches.insert(position, new)
    elif matches[position][:2] == new[:2]:
        matches[position] = new


def _candidates(texts: Sequence[str], lexicons: Sequence[Lexicon]) -> Iterator[list[_Candidate]]:
    """Those of each text, in the order in which they may claim their words."""
    words = split_words(SEPARATOR.join(texts))
    rounds = [
        (first, last, rows, np.full_like(rows, number))
        for number, lexicon in enumerate(lexicons)
        for first, last, rows in _look_up(words, lexicon)
    ]
    first, last, rows, sources = np.concatenate(rounds, axis=1)
    links_before = np.concatenate(([0], np.cumsum(words.gaps & LINK, dtype=np.intp)))
    linked = links_before[last] > links_before[first]
    note_begins = np.cumsum([0, *(len(text) + 1 for text in texts)])
    notes = np.searchsorted(note_begins, words.begins[first], side="right") - 1
    begins, ends = words.begins[first] - note_begins[notes], words.ends[last] - note_begins[notes]
    # The rule for overlaps: most words, then plain word order, then furthest right, then the first lexicon.
    order = np.lexsort((sources, -first, linked, first - last, notes))
    ranked = zip(*(column[order].tolist() for column in (begins, ends, sources, rows, linked)), strict=True)
    for count in np.bincount(notes, minlength=len(texts)).tolist():
        yield list(islice(ranked, count))


def _look_up(words: Words, lexicon: Lexicon) -> Iterator[tuple[Indexes, Indexes, Indexes]]:
    """The first word, last word and lexicon row of every phrase that is a name."""
    first = last = words.may_begin_name()
    keys = np.zeros(len(first), np.uint64)
    for _ in range(LONGEST_NAME):
        # A hyphen is read both ways: "intra-ductal" as two words, and in a further phrase as one.
        forks = np.flatnonzero(words.joined[last])
        keys = extend_keys(np.append(keys, keys[forks]), np.append(words.hashes[last], words.joined[last[forks]]))
        first, last = np.append(first, first[forks]), np.append(last, last[forks] + 1)

        alive = lexicon.may_begin(keys)
        first, last, keys = first[alive], last[alive], keys[alive]
        rows = lexicon.rows(keys)
        is_name = rows >= 0
        yield first[is_name], last[is_name], rows[is_name]

        # A doubtful break ends a name that is whole already: "Liver\nMetastasis: none".
        gaps = words.gaps[last]
        going_on = np.flatnonzero(gaps & np.where(is_name, BREAK | DOUBTFUL, BREAK) == 0)
        if not len(going_on):
            return
        first, last, keys = first[going_on], last[going_on] + 1, keys[going_on] + (gaps[going_on] & MARKS)


def _choose(text: str, candidates: list[_Candidate], lexicons: Sequence[Lexicon]) -> list[Match]:
    """Takes the candidates in turn, each where its words are still free and the text meets its conditions."""
    taken = bytearray(len(text))
    matches: list[Match] = []
    if_about_cancer: list[Match] = []
    for begin, end, source, row, linked in candidates:
        # Longer names come first, so one that overlaps this one covers its first or last word.
        if taken[begin] or taken[end - 1]:
            continue
        if linked and text.count(", ", begin, end) == 1 and not guards()["inverted"].allows(text, begin, end):
            continue
        for sign, capitals, guard, concepts in lexicons[source].senses(row):
            if capitals and count_capitals(text[begin:end]) < capitals:
                continue
            if sign and not _has_sign(text, end, sign):
                continue
            if guard and not guard.allows(text, begin, end):
                continue
            taken[begin:end] = b"\1" * (end - begin)
            kept = if_about_cancer if guard and guard.only_in_cancer_notes else matches
            kept.append((begin, end + 1 if sign else end, concepts))
            break
    if if_about_cancer and is_about_cancer(text, matches):
        matches += if_about_cancer
    matches.sort(key=itemgetter(0))
    return matches


def _has_sign(text: str, end: int, sign: str) -> bool:
    """The hyphen of "ER-positive" is no minus."""
    return text.startswith(sign, end) and not (sign == "-" and text[end + 1 : end + 2].isalnum())
