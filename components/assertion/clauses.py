"""Which words a cue reaches that speaks for a whole clause: "if", "her mother", "is approved for"."""

from ocpipe.components.assertion.cues import CONDITIONAL, FAMILY_MEMBER, OTHER_PERSON, Rule
from ocpipe.components.assertion.sentence import JOINTS, Mark, Sentence, Stretch

_CLAUSE_EDGES = ("every_cue", "comma", "colon", "dash", "open")
_MAX_TOPIC = 5  # words


def following_clause(sentence: Sentence, index: int, rule: Rule) -> list[Stretch]:
    """Everything after the cue, verbs and all, up to a turn such as "but" or a like cue."""
    start = sentence.marks[index].stop
    marks, end = sentence.marks_after(index)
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
    earlier, earliest = sentence.marks_before(index)
    edges = (m.stop for m in reversed(earlier) if m.role in _CLAUSE_EDGES or words[m.first] in ("that", "which", "who"))
    start = next(edges, earliest)
    later, limit = sentence.marks_after(index)
    end = next((mark.first for mark in later if mark.role == "every_cue"), limit)
    end = next((at for at in range(cue.stop, end) if words[at] in sentence.lists["personal"]), end)
    return [Stretch(start, end)] if sentence.lists["personal"].isdisjoint(words[start : cue.first]) else []


def _turns_to_patient(sentence: Sentence, mark: Mark) -> bool:
    """Also in "her mother had cancer, and she has a lump", where the tense changes."""
    pronoun, verb, *_ = *sentence.words[mark.stop : mark.stop + 2], ""
    return mark.role == "person" or (mark.role in JOINTS and pronoun in ("she", "he") and verb in ("has", "is", "now"))
