"""Which words before it a cue reaches: the subject of "was not seen", or the question above an answer."""

import re

from ocpipe.components.assertion.sentence import JOINTS, PLACES, SEPARATORS, Mark, Sentence, Stretch

_PUNCTUATION = ("every_cue", "open", "colon", "dash")
_ONLY_AFTER_A_QUESTION = ("no", "0", "mx", "pmx", "m0", "pm0", "cm0")
# The end of "pT2 pN1 pMX" or "pT2 pN1 pM N/A" answers for that category alone.
_STAGE_CODE = re.compile(r"pm|y?[pc]?(?:t[0-4x]|n[0-3x])(?:[a-d]|mi)?|pno")


def preceding_subject(sentence: Sentence, index: int, attribute: str) -> list[Stretch]:
    """The noun phrases that the cue `sentence.marks[index]` is said of, less the places they name."""
    words, cue = sentence.words, sentence.marks[index]
    marks, start = sentence.marks_before(index)
    # "was reported in her aunt"
    end = cue.first - (words[cue.first] == "in" and words[cue.first - 1] in sentence.lists["seen"])
    while marks and marks[-1].stop > sentence.previous_word(end):
        if marks[-1].role != "verb" and words[marks[-1].first] not in SEPARATORS:
            break
        end = marks.pop().first
    link = words[end : cue.first + 1]  # "is not", ": absent"

    boundary, inside = _back_to_boundary(marks, attribute)
    if boundary:
        start = boundary.stop
        if boundary.role == "colon" and ":" in link and (label := sentence.label_start(end, start + 1)) < end:
            start = label
    joints = [mark for mark in inside if mark.first >= start and mark.role in JOINTS and words[mark.first] != "/"]
    if joints:
        singular = not sentence.lists["singular"].isdisjoint(link)
        after_clause = boundary is not None and boundary.role not in _PUNCTUATION
        start = _list_start(joints, singular, after_clause) or start
    return _without_places(sentence, [mark for mark in inside if mark.first >= start], start, end)


def _back_to_boundary(marks: list[Mark], attribute: str) -> tuple[Mark | None, list[Mark]]:
    """The last mark that no subject reaches across, and those after it that stand outside brackets."""
    inside: list[Mark] = []
    depth = 0
    for mark in reversed(marks):
        if mark.role == "close" or depth:
            depth += (mark.role == "close") - (mark.role == "open")
        elif mark.role in (*_PUNCTUATION, "list", "news", "verb") or attribute in mark.phrase.attributes:
            return mark, inside[::-1]
        else:
            inside.append(mark)
    return None, inside[::-1]


def _list_start(joints: list[Mark], singular: bool, after_clause: bool) -> int | None:
    """Where the subject starts, if not all that the commas, "and" and "or" join belongs to it."""
    roles = [joint.role for joint in joints]
    two_clauses = roles == ["comma", "and"] and joints[0].stop == joints[1].first
    if roles[-1] == "comma" or (roles[-1] == "and" and (singular or two_clauses)):
        return joints[-1].stop
    if not after_clause:
        return None
    # The first items are the object of the clause before: "CT showed a mass, and effusion or ascites was not seen".
    commas = {joint.stop for joint in joints if joint.role == "comma"}
    after_comma = [joint for joint in joints if joint.role == "and" and joint.first in commas]
    return next((joint.stop for joint in (*after_comma, *joints) if joint.role != "or"), None)


def _without_places(sentence: Sentence, marks: list[Mark], start: int, end: int) -> list[Stretch]:
    stretches = []
    # In "foci away from the tumor: absent", the subject came before the preposition.
    opened: int | None = None if sentence.words[start - 1] in ("from", "to") else start
    located = False
    for mark in marks:
        if mark.role in PLACES and opened is not None:
            stretches.append(Stretch(opened, mark.stop - 1, located))
            opened, located = None, True
        elif mark.role in JOINTS and opened is None:
            opened = mark.stop
    return stretches if opened is None else [*stretches, Stretch(opened, end, located)]


def is_answer(sentence: Sentence, index: int) -> bool:
    """Whether the cue stands alone after a question: "Necrosis: no", also where the next field follows at once."""
    words, cue = sentence.words, sentence.marks[index]
    previous, following = words[cue.first - 1], words[cue.stop]
    if words[cue.first] == "n" and previous != ":":
        return False
    if words[cue.stop - 1] == "/":  # "Metastasis: 0/12" denies it, but "Lymph nodes: 0/12" denies no nodes
        label = words[max(cue.first - 3, 0) : cue.first]
        return previous == ":" and any(word.startswith("metasta") for word in label)
    question = words[cue.first - 2] if previous in SEPARATORS or previous == "," else previous
    if _STAGE_CODE.fullmatch(question):
        return False
    if previous not in SEPARATORS and not sentence.is_set_apart(cue.first):
        # "Ascites none", "recurrence is likely, ..."; but a bare "no" or "0" may be anything.
        ends_here = not following or (following in (";", ",") and cue.stop > cue.first + 1)
        return ends_here and words[cue.first] not in _ONLY_AFTER_A_QUESTION
    if following in ("", *";,()[]-"):
        return True
    colon = next((mark for mark in sentence.marks[index + 1 : index + 5] if mark.role == "colon"), None)
    return colon is not None and sentence.label_start(colon.first, cue.stop) == cue.stop
