"""Which words a cue reaches that speaks for a whole clause: "if", "her mother", "is approved for"."""

from ocpipe.components.assertion.cues import CONDITIONAL, FAMILY_MEMBER, OTHER_PERSON, Rule
from ocpipe.components.assertion.sentence import JOINTS, Mark, Sentence, Stretch

_CLAUSE_EDGES = ("every_cue", "comma", "colon", "dash", "open")
_CLAUSE_OPENERS = ("that", "which", "who")
_SUBORDINATORS = ("after", "because", "since", "when", "while", "although", "given")
_MAX_TOPIC = 5  # words


def following_clause(sentence: Sentence, index: int, rule: Rule) -> list[Stretch]:
    """Everything after the cue, verbs and all, up to a turn such as "but" or a like cue."""
    start = sentence.marks[index].stop
    marks, end = sentence.marks_after(index)
    if rule.attribute in (FAMILY_MEMBER, OTHER_PERSON):
        end = _turn_to_patient(sentence, sentence.marks[index], marks, rule) or end
    depth = 0
    for mark in marks:
        depth += (mark.role == "open") - (mark.role == "close")
        takes_over = not depth and rule.position == "before_clause" and rule in mark.phrase.rules
        # A fact follows in "call if headaches, given the brain metastases".
        gives_reason = rule.attribute == CONDITIONAL and sentence.words[mark.first - 1 : mark.stop] == [",", "given"]
        if depth < 0 or takes_over or gives_reason or (mark.role == "every_cue" and mark.first > start):
            end = min(end, mark.first)
            break
    if rule.position == "before_examples":
        start = _examples_start(sentence, start, end)
    return [Stretch(start, end)]


def _turn_to_patient(sentence: Sentence, cue: Mark, later: list[Mark], rule: Rule) -> int | None:
    """The word at which a sentence that has spoken of someone else comes back to the patient."""
    words = sentence.words
    nobody_named = rule.position == "before_topic"  # "family history"
    is_aside = cue.first > 1 and words[cue.first - 2] in _SUBORDINATORS  # "after her sister died, she ..."
    for mark in later:
        nobody_named = nobody_named and FAMILY_MEMBER not in mark.phrase.attributes
        if mark.role == "person" or (nobody_named and mark.role == "news"):
            return mark.first
        if mark.role not in JOINTS or words[mark.stop] not in ("she", "he"):
            continue
        # After a relative, a change of tense tells: "her mother had cancer, and she has a lump".
        if nobody_named or (is_aside and mark.role == "comma") or words[mark.stop + 1] in ("has", "is", "now"):
            return mark.first
    return None


def _examples_start(sentence: Sentence, start: int, end: int) -> int:
    """At "including", or at the colon of "side effects of docetaxel: rash". A later colon is another field's."""
    for position in range(start, end):
        word = sentence.words[position]
        if word in sentence.lists["examples"] or (word == ":" and position < start + _MAX_TOPIC):
            return position
    return end


def general_clause(sentence: Sentence, index: int) -> list[Stretch]:
    """The clause around a cue such as "is approved for", unless a word in it speaks of the patient."""
    words, personal, cue = sentence.words, sentence.lists["personal"], sentence.marks[index]
    earlier, start = sentence.marks_before(index)
    for mark in reversed(earlier):
        # In "this is a sarcoma and is not curable", the first half is a statement of its own.
        joins_verbs = mark.role == "and" and mark.stop == cue.first
        if mark.role in _CLAUSE_EDGES or words[mark.first] in _CLAUSE_OPENERS or joins_verbs:
            start = mark.stop
            break
    if not personal.isdisjoint(words[start : cue.first]):
        return []
    later, limit = sentence.marks_after(index)
    end = next((mark.first for mark in later if mark.role == "every_cue"), limit)
    return [Stretch(start, next((at for at in range(cue.stop, end) if words[at] in personal), end))]
