"""Longest-match look-up, after MetaMapLite (Demner-Fushman et al. 2017), but with no tagger or chunker.

Every phrase of a batch of notes is looked up at once, a word longer in each round. Python sees only the names found.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import itemgetter

import numpy as np

from ocpipe.components.cui_mapper.abbreviations import apply_definitions
from ocpipe.components.cui_mapper.concept import Match
from ocpipe.components.cui_mapper.guards import guards, word_list
from ocpipe.components.cui_mapper.lexicon import LONGEST_NAME, Lexicon
from ocpipe.components.cui_mapper.spelling import count_capitals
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

_SHORTEST_WITH_TOPIC = 400  # characters; a shorter text is an excerpt, whose topic cannot be told


def find_matches(texts: Sequence[str], lexicons: Sequence[Lexicon]) -> list[list[Match]]:
    """The matches of each text, in order and without overlaps."""
    words = split_words(SEPARATOR.join(texts))
    first, last, rows, sources = np.concatenate(
        [
            np.stack((*found, np.full_like(found[0], number)))
            for number, lexicon in enumerate(lexicons)
            for found in _look_up(words, lexicon)
        ],
        axis=1,
    )
    starts = np.cumsum([0, *(len(text) + 1 for text in texts)])
    notes = np.searchsorted(starts, words.begins[first], side="right") - 1
    links = np.concatenate(([0], np.cumsum(words.gaps & LINK, dtype=np.intp)))
    linked = links[last] > links[first]
    # The rule for overlaps: most words, then plain word order, then furthest right, then the first lexicon.
    order = np.lexsort((sources, -first, linked, first - last, notes))
    columns = np.stack((words.begins[first] - starts[notes], words.ends[last] - starts[notes], rows, sources, linked))
    columns = columns[:, order]
    bounds = np.searchsorted(notes[order], np.arange(len(starts))).tolist()
    return [
        apply_definitions(text, _choose(text, columns[:, low:high].tolist(), lexicons))
        for text, (low, high) in zip(texts, pairwise(bounds), strict=True)
    ]


def _look_up(words: Words, lexicon: Lexicon) -> Iterator[tuple[Indexes, Indexes, Indexes]]:
    """The first word, last word and lexicon row of every phrase that is a name."""
    first = last = words.may_begin_name()
    keys = np.zeros(len(first), np.uint64)
    for _ in range(LONGEST_NAME):
        # A hyphen is read both ways: "intra-ductal" as two words and as one.
        fork = np.flatnonzero(words.joined[last])
        keys = extend_keys(np.append(keys, keys[fork]), np.append(words.hashes[last], words.joined[last[fork]]))
        alive = lexicon.may_begin(keys)
        first, last, keys = np.append(first, first[fork])[alive], np.append(last, last[fork] + 1)[alive], keys[alive]
        rows = lexicon.rows(keys)
        is_name = rows >= 0
        yield first[is_name], last[is_name], rows[is_name]
        # A doubtful break ends a name that is whole already: "Liver\nMetastasis: none".
        gaps = words.gaps[last]
        going = np.flatnonzero(gaps & np.where(is_name, BREAK | DOUBTFUL, BREAK) == 0)
        if not len(going):
            return
        first, last, keys = first[going], last[going] + 1, keys[going] + (gaps[going] & MARKS)


def _choose(text: str, columns: list[list[int]], lexicons: Sequence[Lexicon]) -> list[Match]:
    """Takes the candidates in turn, each where its words are still free and the text meets its conditions."""
    taken = bytearray(len(text))
    matches: list[Match] = []
    if_cancer: list[Match] = []
    for begin, end, row, source, linked in zip(*columns, strict=True):
        # Longer names come first, so one that overlaps this one covers its first or last word.
        if taken[begin] or taken[end - 1]:
            continue
        if linked and text.count(", ", begin, end) == 1 and not guards()["inverted"].allows(text, begin, end):
            continue
        for sign, capitals, guard, concepts in lexicons[source].senses(row):
            if capitals and count_capitals(text[begin:end]) < capitals:
                continue
            if sign and (text[end : end + 1] != sign or (sign == "-" and text[end + 1 : end + 2].isalnum())):
                continue
            if guard is None or guard.allows(text, begin, end):
                taken[begin:end] = b"\1" * (end - begin)
                kept = if_cancer if guard and guard.only_in_cancer_notes else matches
                kept.append((begin, end + 1 if sign else end, concepts))
                break
    if if_cancer and _may_be_about_cancer(text, matches):
        matches += if_cancer
    return sorted(matches, key=itemgetter(0))


def _may_be_about_cancer(text: str, matches: list[Match]) -> bool:
    codes = tuple(word_list("cancer_codes"))
    return len(text) < _SHORTEST_WITH_TOPIC or any(concepts[0].code.startswith(codes) for _, _, concepts in matches)
