"""Which words of a sentence a cue reaches. After ConText (Harkema et al. 2009), with a little grammar added."""

from typing import NamedTuple

from ocpipe.components.assertion.cues import UNCERTAIN
from ocpipe.components.assertion.sentence import Mark, Sentence

MAX_MARKS = 60  # a cue reaches past no more phrases than this, which keeps the work linear
_JOINTS = ("comma", "and", "or")
SEPARATORS = frozenset(":=-–—?([")


class Stretch(NamedTuple):
    """Words that a cue reaches. Where `located`, a place was named before them: "no mass in the liver or spleen"."""

    first: int
    stop: int
    located: bool = False


def following_list(sentence: Sentence, index: int, attribute: str, one_item: bool = False) -> list[Stretch]:
    """The noun phrases after the cue `sentence.marks[index]`, less the places they name, up to the next clause."""
    words, lists = sentence.words, sentence.lists
    start = sentence.marks[index].stop
    marks = sentence.marks[index + 1 : index + MAX_MARKS]
    stretches: list[Stretch] = []
    opened: int | None = start  # None while a place is being named
    joint: Mark | None = None
    located = after_verb = has_comma = False
    resumes_at: tuple[str, ...] = ()
    depth = 0
    end = sentence.length if len(marks) < MAX_MARKS - 1 else marks[-1].first
    for position, mark in enumerate(marks):
        first, stop, role, phrase = mark
        if role == "open" or (depth and role != "close"):
            depth += role == "open"
            continue
        if role == "close" and depth:
            depth -= 1
        elif role in _JOINTS:
            if (role != "or" and (after_verb or one_item)) or _starts_anew(sentence, marks, position, has_comma):
                end = first
                break
            has_comma |= role == "comma"
            if not (joint and joint.role == "or" and joint.stop == first) and words[first] != "/":
                joint = mark
            if opened is None and role in resumes_at:
                opened = stop
        elif role in ("place", "of", "unchanged"):
            if first == start and role != "unchanged":
                continue
            definite = words[stop] in lists["determiners"]
            if opened is not None:
                stretches.append(Stretch(opened, stop - 1, located))
                opened = stop if role == "of" and not definite else None
            located = True
            resumes_at = ("comma", "or") if role != "unchanged" else () if definite else ("comma",)
        elif role in ("colon", "dash"):
            if first == start:
                start = stop
                continue
            end = first
            if role == "colon":
                end = joint.first if joint and joint.role == "comma" else sentence.label_start(first, start + 1)
            break
        elif role == "verb" or attribute in phrase.attributes:
            if first == start and role == "verb":
                continue
            is_subject = role == "verb" and _starts_clause(sentence, index)
            seen = words[first] in lists["seen"] or words[sentence.next_word(stop)] in lists["seen"]
            if joint and joint.role != "or" and not (is_subject and seen):
                end = joint.first  # the last item is the subject of this verb
                break
            if not is_subject:
                end = first
                break
            # "None of the nodes contains tumor"
            after_verb, joint = True, None
            if opened is None and not seen:
                opened = stop
        elif role in ("every_cue", "list", "close") and not (first == start and role == "list"):
            end = first
            break
    if opened is not None:
        stretches.append(Stretch(opened, end, located))
    return [Stretch(first, min(stop, end), located) for first, stop, located in stretches]


def following_clause(sentence: Sentence, index: int) -> list[Stretch]:
    """Everything after the cue, verbs and all, up to a turn such as "but" or the next field."""
    start = sentence.marks[index].stop
    marks = sentence.marks[index + 1 : index + MAX_MARKS]
    end = sentence.length if len(marks) < MAX_MARKS - 1 else marks[-1].first
    depth = 0
    for mark in marks:
        depth += (mark.role == "open") - (mark.role == "close")
        if depth < 0 or (mark.role == "every_cue" and mark.first > start):
            return [Stretch(start, mark.first)]
    return [Stretch(start, end)]


def preceding_subject(sentence: Sentence, index: int, attribute: str) -> list[Stretch]:
    """The noun phrases that the cue `sentence.marks[index]` is said of, less the places they name."""
    words, lists = sentence.words, sentence.lists
    cue = sentence.marks[index]
    marks = sentence.marks[max(index - MAX_MARKS, 0) : index]
    end = cue.first
    singular = words[end] in lists["singular"]
    while marks and marks[-1].first <= sentence.previous_word(end) < marks[-1].stop:
        if marks[-1].role != "verb" and words[marks[-1].first] not in SEPARATORS:
            break
        end = marks.pop().first
        singular |= words[end] in lists["singular"]
    is_field = ":" in words[end : cue.first]

    start = marks[0].first if index > MAX_MARKS and marks else 0
    inside: list[Mark] = []
    after_clause = False
    depth = 0
    for mark in reversed(marks):
        role = mark.role
        if role == "close" or (depth and role != "open"):
            depth += role == "close"
        elif role == "open" and depth:
            depth -= 1
        elif role in ("every_cue", "list", "open", "colon", "dash", "verb") or attribute in mark.phrase.attributes:
            start = mark.stop
            after_clause = role not in ("open", "colon", "dash", "every_cue")
            if role == "colon" and is_field and (label := sentence.label_start(end, start + 1)) < end:
                start = label
            break
        else:
            inside.append(mark)
    inside = [mark for mark in reversed(inside) if mark.first >= start]

    joints = [mark for mark in inside if mark.role in _JOINTS and words[mark.first] != "/"]
    roles = [joint.role for joint in joints]
    two_clauses = roles == ["comma", "and"] and joints[0].stop == joints[1].first
    if joints and (roles[-1] == "comma" or (roles[-1] == "and" and (singular or two_clauses))):
        start = joints[-1].stop
    elif joints and after_clause:
        # "CT showed a mass, and effusion or ascites was not seen"
        serial = [mark for mark in joints if mark.role == "and" and words[mark.first - 1] == ","]
        start = next((mark.stop for mark in (*serial, *joints) if mark.role != "or"), start)

    stretches = []
    opened: int | None = start
    located = False
    for mark in inside:
        if mark.first < start:
            continue
        if mark.role in ("place", "of", "unchanged") and opened is not None:
            stretches.append(Stretch(opened, mark.stop - 1, located))
            opened, located = None, True
        elif mark.role in _JOINTS and opened is None:
            opened = mark.stop
    return stretches if opened is None else [*stretches, Stretch(opened, end, located)]


def is_answer(sentence: Sentence, index: int) -> bool:
    """Whether the cue stands alone after a question: "Necrosis: no", also where the next field follows at once."""
    cue = sentence.marks[index]
    following = sentence.words[cue.stop]
    if not following or following in ";)]":
        return True
    if sentence.words[cue.first - 1] not in SEPARATORS:
        return False
    if following in ",(-":
        return True
    colon = next((mark for mark in sentence.marks[index + 1 : index + 5] if mark.role == "colon"), None)
    return colon is not None and sentence.label_start(colon.first, cue.stop) == cue.stop


def _starts_clause(sentence: Sentence, index: int) -> bool:
    """Whether the cue opens its clause, so that what follows is a subject: "No mass or effusion is seen"."""
    cue, before = sentence.marks[index], sentence.marks[index - 1]
    if sentence.words[cue.first] not in ("no", "none", "neither"):
        return False
    is_object = before.role == "verb" or sentence.words[before.first] == "with"
    return not (index and is_object and before.stop > sentence.previous_word(cue.first))


def _starts_anew(sentence: Sentence, marks: list[Mark], position: int, has_comma: bool) -> bool:
    """Whether what follows the comma or "and" at `marks[position]` is a new statement, and no further item."""
    joint, lists = marks[position], sentence.lists
    if joint.role == "or":
        return False
    word = sentence.words[sentence.next_word(joint.stop)]
    if word in lists["verbs"] or word in lists["be"]:
        return True
    hedge = any(
        m.first == sentence.next_word(joint.stop) and UNCERTAIN in m.phrase.attributes
        for m in marks[position + 1 : position + 2]
    )
    if hedge or word in lists["openers"] or word in lists["affirming"] or (word == "and" and not has_comma):
        for mark in marks[position + 1 :]:
            if mark.role not in ("comma", "through", "of"):
                return not (mark.role == "or" and sentence.words[mark.first] != "/")
        return True
    return False
