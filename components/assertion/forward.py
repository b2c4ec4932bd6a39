"""Which words after it a cue reaches: a list of noun phrases, or the rest of the clause."""

from itertools import takewhile

from ocpipe.components.assertion.cues import CONDITIONAL, FAMILY_MEMBER, OTHER_PERSON, UNCERTAIN, Rule
from ocpipe.components.assertion.sentence import JOINTS, MAX_MARKS, PLACES, Mark, Sentence, Stretch

_CLAUSE_EDGES = ("every_cue", "comma", "colon", "dash", "open")
_MAX_TOPIC = 5  # words


def following_list(sentence: Sentence, index: int, attribute: str, one_item: bool = False) -> list[Stretch]:
    """The noun phrases after the cue `sentence.marks[index]`, less the places they name, up to the next clause."""
    words, cue = sentence.words, sentence.marks[index]
    marks, limit = _marks_after(sentence, index)
    marks, asides = _without_asides(marks)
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
        stretches = [
            part
            for s in stretches
            for part in (s._replace(stop=min(s.stop, first)), s._replace(first=max(s.first, stop)))
            if part.first < part.stop
        ]
    return stretches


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
        elif first == start and role in ("colon", "dash", "verb", "list"):
            start = stop  # "Denies: ...", "no positive nodes"
        elif role == "colon":
            return joint.first if joint and joint.role == "comma" else sentence.label_start(first, start + 1)
        elif role in ("every_cue", "list", "dash", "close"):
            # "0/12 nodes with tumor", "rule out melanoma with metastasis"
            doubts_whole = attribute == UNCERTAIN and not one_item and words[stop] not in sentence.lists["determiners"]
            passes = words[first] == "with" and (doubts_whole or _counts_none(sentence, sentence.marks[index]))
            if not (passes or (role == "list" and _list_goes_on(marks, first))):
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


def _marks_after(sentence: Sentence, index: int) -> tuple[list[Mark], int]:
    """The phrases that a cue may reach past, and the word at which it stops if none of them stops it."""
    beyond = index + MAX_MARKS
    limit = sentence.marks[beyond].first if beyond < len(sentence.marks) else sentence.length
    return sentence.marks[index + 1 : beyond], limit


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


def following_clause(sentence: Sentence, index: int, rule: Rule) -> list[Stretch]:
    """Everything after the cue, verbs and all, up to a turn such as "but" or a like cue."""
    start = sentence.marks[index].stop
    marks, end = _marks_after(sentence, index)
    of_person = rule.attribute in (FAMILY_MEMBER, OTHER_PERSON)
    depth = 0
    for mark in marks:
        depth += (mark.role == "open") - (mark.role == "close")
        turns = (mark.role == "every_cue" and mark.first > start) or (of_person and _turns_to_patient(sentence, mark))
        turns = turns or (rule.attribute == CONDITIONAL and _gives_reason(sentence, mark))
        if depth < 0 or turns or (not depth and rule.position == "before_clause" and rule in mark.phrase.rules):
            end = mark.first
            break
    if rule.position == "before_examples":
        words, examples = sentence.words, sentence.lists["examples"]
        colon = start + _MAX_TOPIC  # "side effects of docetaxel: rash"; a later colon is another field's
        start = next(
            (at for at in range(start, end) if words[at] in examples or (words[at] == ":" and at < colon)), end
        )
    return [Stretch(start, end)]


def _gives_reason(sentence: Sentence, mark: Mark) -> bool:
    """A fact follows in "call if headaches, given the brain metastases"."""
    return sentence.words[mark.first - 1 : mark.first + 1] == [",", "given"]


def general_clause(sentence: Sentence, index: int) -> list[Stretch]:
    """The clause around a cue such as "is approved for", unless a word in it speaks of the patient."""
    words, cue = sentence.words, sentence.marks[index]
    earlier = sentence.marks[max(index - MAX_MARKS, 0) : index]
    edges = (m.stop for m in reversed(earlier) if m.role in _CLAUSE_EDGES or words[m.first] in ("that", "which", "who"))
    start = next(edges, earlier[0].first if index > MAX_MARKS else 0)
    later, limit = _marks_after(sentence, index)
    end = next((mark.first for mark in later if mark.role == "every_cue"), limit)
    end = next((at for at in range(cue.stop, end) if words[at] in sentence.lists["personal"]), end)
    return [Stretch(start, end)] if sentence.lists["personal"].isdisjoint(words[start : cue.first]) else []


def _turns_to_patient(sentence: Sentence, mark: Mark) -> bool:
    """Also in "her mother had cancer, and she has a lump", where the tense changes."""
    pronoun, verb, *_ = *sentence.words[mark.stop : mark.stop + 2], ""
    return mark.role == "person" or (mark.role in JOINTS and pronoun in ("she", "he") and verb in ("has", "is", "now"))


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
    hedges = rest and rest[0].first == start and UNCERTAIN in rest[0].phrase.attributes
    looks_new = hedges or word in lists["openers"] or word in lists["affirming"] or (word == "and" and not has_comma)
    looks_new = looks_new or (word == "new" and not has_comma and not any(mark.role in JOINTS for mark in rest))
    looks_finished = not has_comma and not lists["closers"].isdisjoint(words[item + 1 : joint.first])
    if not (looks_new or looks_finished):
        return False
    beyond = next((mark for mark in rest if mark.role not in ("comma", "through", "of")), None)
    return not (beyond and beyond.role == "or" and words[beyond.first] != "/")
