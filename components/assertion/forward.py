"""Which words after it a cue reaches: a list of noun phrases."""

from itertools import takewhile

from ocpipe.components.assertion.cues import CONDITIONAL, NEGATED, UNCERTAIN, Rule
from ocpipe.components.assertion.sentence import JOINTS, PLACES, Mark, Sentence, Stretch

_DENIES_LIST = Rule(NEGATED, "before")


def following_list(sentence: Sentence, index: int, attribute: str, one_item: bool = False) -> list[Stretch]:
    """The noun phrases after the cue `sentence.marks[index]`, less the places they name, up to the next clause."""
    words, cue = sentence.words, sentence.marks[index]
    marks, limit = sentence.marks_after(index)
    marks, asides = _without_asides(marks) if "(" in words or "[" in words else (marks, [])
    end = _list_end(sentence, index, marks, attribute, one_item) or limit
    stretches: list[Stretch] = []
    opened: int | None = cue.stop  # None while a place is being named
    located = _counts_none(sentence, cue)
    resumes_at: tuple[str, ...] = ()
    for first, stop, role, _ in marks:
        if first >= end:
            break
        starts_item = first == cue.stop or words[first - 1] == "or"  # "syncope or near syncope"
        if role == "list" and opened is not None and not starts_item and _list_goes_on(marks, first):
            stretches.append(Stretch(opened, first, located))
            opened, resumes_at = None, ("comma",)
        elif role == "unchanged" or (role in PLACES and not starts_item):
            definite = words[stop] in sentence.lists["determiners"]
            if opened is not None:
                stretches.append(Stretch(opened, stop - 1, located))
                opened = stop if role == "of" and not definite else None
            located = True
            resumes_at = ("comma", "or") if role != "unchanged" else () if definite else ("comma",)
        elif opened is None and (role in resumes_at or role == "verb" or (role == "through" and words[first] == "to")):
            opened = stop  # "no mass in the liver or ascites", "no opacity in the lung to suggest pneumonia"
    if opened is not None:
        stretches.append(Stretch(opened, end, located))
    for first, stop in asides:
        stretches = [part for stretch in stretches for part in _outside(stretch, first, stop)]
    return stretches


def _outside(stretch: Stretch, first: int, stop: int) -> list[Stretch]:
    parts = stretch._replace(stop=min(stretch.stop, first)), stretch._replace(first=max(stretch.first, stop))
    return [part for part in parts if part.first < part.stop]


def _list_end(sentence: Sentence, index: int, marks: list[Mark], attribute: str, one_item: bool) -> int | None:
    """The word before which the list after a cue ends, if one of `marks` ends it."""
    words, seen_words = sentence.words, sentence.lists["seen"]
    start = sentence.marks[index].stop
    joint: Mark | None = None
    after_verb = False
    for position, mark in enumerate(marks):
        first, stop, role, phrase = mark
        if role in JOINTS:
            if role != "or" and (after_verb or one_item or _starts_anew(sentence, start, marks, position)):
                return first
            if words[first] != "/":
                joint = mark
        elif first == start and role in ("colon", "dash", "verb", "list", "through"):
            start = stop  # "Denies: ...", "no positive nodes"
        elif role == "colon":
            return joint.first if joint and joint.role == "comma" else sentence.label_start(first, start + 1)
        elif role in ("every_cue", "list", "dash", "close"):
            # "0/12 nodes with tumor", "rule out melanoma with metastasis"
            doubts_whole = attribute == UNCERTAIN and not one_item and words[stop] not in sentence.lists["determiners"]
            passes = words[first] == "with" and (doubts_whole or _counts_none(sentence, sentence.marks[index]))
            if not (passes or (role == "list" and _list_goes_on(marks, first))):
                return first
        elif role == "news" and not (after_verb or (first == start and attribute == NEGATED)):
            return first
        elif role == "verb" or attribute in phrase.attributes:
            is_subject = role == "verb" and _starts_clause(sentence, index)
            seen = words[first] in seen_words or words[sentence.next_word(stop)] in seen_words
            if joint and joint.role != "or" and not (is_subject and seen):
                return joint.first  # "no fever, cough is worse": the last item belongs to this verb
            if not is_subject:
                return first
            after_verb, joint = True, None  # "none of the nodes contains tumor"
    return None


def _list_goes_on(marks: list[Mark], first: int) -> bool:
    """Whether further items follow the phrase at this word: "denies pain with exertion, cough or fever"."""
    roles = [mark.role for mark in marks if mark.first > first and mark.role not in ("through", "of", "place")]
    commas = len(list(takewhile("comma".__eq__, roles)))
    return commas > 0 and roles[commas : commas + 1] == ["or"]


def _counts_none(sentence: Sentence, cue: Mark) -> bool:
    """Whether the cue is like "none of" or "0/": it denies what the things counted have, and not the things."""
    return sentence.words[cue.first] in ("none", "zero", "0") and sentence.words[cue.stop - 1] in ("of", "/")


def _without_asides(marks: list[Mark]) -> tuple[list[Mark], list[tuple[int, int]]]:
    """The marks outside brackets, and the bracketed words that make a statement of their own and not a mere gloss."""
    outside, asides = [], []
    depth = opening = 0
    is_statement = False
    for mark in marks:
        if mark.role == "open":
            opening, is_statement = (opening, is_statement) if depth else (mark.first, False)
            depth += 1
        elif not depth:
            outside.append(mark)
        elif mark.role == "close":
            depth -= 1
            if is_statement and not depth:
                asides.append((opening, mark.stop))
        else:
            is_statement |= mark.role in ("verb", "list", "every_cue", "colon", "place")
    return outside, asides


def _starts_clause(sentence: Sentence, index: int) -> bool:
    """Whether the cue opens its clause, so that what follows is a subject: "No mass or effusion is seen"."""
    cue, before = sentence.marks[index], sentence.marks[index - 1]
    if sentence.words[cue.first] not in ("no", "none", "neither", "nobody", "zero", "0"):
        return False
    is_object = before.role == "verb" or sentence.words[before.first] == "with"
    return not (index and is_object and before.stop > sentence.previous_word(cue.first))


def _starts_anew(sentence: Sentence, item: int, marks: list[Mark], position: int) -> bool:
    """Whether what follows the comma or "and" at `marks[position]` is a new statement.

    Otherwise it is a further item of the list that starts at the word `item`.
    """
    words, lists = sentence.words, sentence.lists
    joint, rest = marks[position], marks[position + 1 :]
    has_comma = any(mark.role == "comma" for mark in marks[:position])
    start = sentence.next_word(joint.stop)
    word = words[start]
    if word in lists["verbs"] or word in lists["be"] or word == "with":
        return True
    if not (_looks_new(sentence, start, rest, has_comma) or _looks_finished(sentence, item, joint, has_comma)):
        return False
    beyond = next((mark for mark in rest if mark.role not in ("comma", "through", "of")), None)
    return not (beyond and beyond.role == "or" and words[beyond.first] != "/")


def _looks_new(sentence: Sentence, start: int, rest: list[Mark], has_comma: bool) -> bool:
    """Whether the item at the word `start` has a cue of its own, or a first word that no item of a list would."""
    word, lists = sentence.words[start], sentence.lists
    if rest and rest[0].first == start:
        phrase = rest[0].phrase
        if UNCERTAIN in phrase.attributes or CONDITIONAL in phrase.attributes or _DENIES_LIST in phrase.rules:
            return True
    if word in lists["openers"] or word in lists["affirming"]:
        return True
    if has_comma:
        return False
    return word == "and" or (word in lists["novel"] and not any(mark.role in JOINTS for mark in rest))


def _looks_finished(sentence: Sentence, item: int, joint: Mark, has_comma: bool) -> bool:
    """As in "no carcinoma identified, granulomas"."""
    return not has_comma and not sentence.lists["closers"].isdisjoint(sentence.words[item + 1 : joint.first])
