"""Applies the cues of one sentence to the spans in it."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from ocpipe.components.assertion.backward import is_answer, preceding_subject
from ocpipe.components.assertion.cues import CONDITIONAL, FAMILY_MEMBER, NEGATED, OTHER_PERSON, UNCERTAIN, Rule
from ocpipe.components.assertion.forward import following_clause, following_list, general_clause
from ocpipe.components.assertion.sentence import SEPARATORS, Mark, Sentence, Stretch

Span = tuple[int, int]
Verdict = dict[str, Span]  # each attribute that holds, with the cue that says so
NO_CUE = (0, 0)

_RIVALS = {FAMILY_MEMBER: OTHER_PERSON, OTHER_PERSON: FAMILY_MEMBER}
_POSITIVE = frozenset(("positive", "pos", "+"))
_MAX_CHAIN = 12
_ONLY_LOOKS_LIKE_CUE = re.compile(
    r"""(?<=\w)\?                      # the end of a question
      | (?i:no)\.[ ]?\d                # a number: "block No. 3"
      | NO,?[ ]?p?M[0OX1x]\b | (?:(?<=T\d[ ])|(?<=T\d[a-d,][ ])|(?<=T\d[a-d],[ ]))NO  # N0, misread by a scanner""",
    re.VERBOSE,
).match


class Kind(Enum):
    SITE = auto()
    PROCEDURE = auto()
    DRUG = auto()
    DISORDER = auto()
    RESULT = auto()  # a value that holds its own polarity: "ER negative"
    OTHER = auto()
    MARKED = auto()  # a span that a person or another tool marked, of no known concept


class Target(NamedTuple):
    """A span to assess, as words of its sentence."""

    first: int
    stop: int
    kind: Kind
    verdict: Verdict


def assess(sentence: Sentence, targets: Sequence[Target]) -> None:
    """Fills in the verdict of each target. They are ordered by their first word."""
    if not targets:
        return
    firsts = [target.first for target in targets]
    for index, cue in enumerate(sentence.marks):
        if not cue.phrase.rules:
            continue
        span = sentence.span_of(cue)
        for rule in _rules_in_force(sentence, index, targets, firsts):
            attribute = rule.attribute
            for target in _reached(sentence, index, rule, targets, firsts):
                verdict = target.verdict
                if attribute == UNCERTAIN and NEGATED in verdict and cue.first < target.first:
                    continue  # "no findings suspicious for malignancy"
                if cue.first < target.first or attribute not in verdict:
                    verdict.pop(_RIVALS.get(attribute, ""), None)
                    verdict[attribute] = span


def _rules_in_force(sentence: Sentence, index: int, targets: Sequence[Target], firsts: list[int]) -> list[Rule]:
    """The cue's rules, with the choice made between looking back and looking ahead."""
    cue = sentence.marks[index]
    if _ONLY_LOOKS_LIKE_CUE(sentence.text, sentence.begins[cue.first]):
        unanswered = sentence.words[cue.first] == "?" and sentence.words[cue.stop] in ("", ")")  # "(metastasis?)"
        return [Rule(UNCERTAIN, "after")] if unanswered else []
    rules = cue.phrase.rules
    if len(rules) == 1 and rules[0].position not in ("answer", "either"):
        return [rules[0]]
    answers = [Rule(attribute, "after") for attribute, position in rules if position == "answer"]
    if answers and is_answer(sentence, index):
        return answers
    return [
        Rule(rule.attribute, "before" if _looks_ahead(sentence, index, targets, firsts) else "after")
        if rule.position == "either"
        else rule
        for rule in rules
        if rule.position != "answer"
    ]


def _looks_ahead(sentence: Sentence, index: int, targets: Sequence[Target], firsts: list[int]) -> bool:
    """For a cue such as "excluded": "CT excluded a mass", but "a mass was excluded by CT"."""
    words, lists, cue = sentence.words, sentence.lists, sentence.marks[index]
    before, after = sentence.previous_word(cue.first), sentence.next_word(cue.stop)
    if before < 0 or is_answer(sentence, index):
        return before < 0
    if words[before] in lists["be"] or not words[after] or words[after].endswith("ly"):
        return False
    if any(mark.first == after and not mark.phrase.rules for mark in sentence.marks[index + 1 : index + 2]):
        return False
    if words[after] in lists["determiners"] or words[after] in ("a", "an", "any"):
        return True
    return not any(t.stop == before + 1 and t.kind is not Kind.PROCEDURE for t in _before(cue, targets, firsts))


def _reached(
    sentence: Sentence, index: int, rule: Rule, targets: Sequence[Target], firsts: list[int]
) -> Iterator[Target]:
    attribute, position = rule
    cue = sentence.marks[index]
    if attribute == NEGATED and sentence.words[cue.first] in ("no", "not", "without"):
        # A target may share words with the cue: "not [palpable]", "[no fever]". A concept's own name denies nothing.
        for target in targets[bisect_left(firsts, cue.first) : bisect_left(firsts, cue.stop)]:
            if target.first > cue.first or (target.kind is Kind.MARKED and target.stop > cue.stop):
                yield target
    if position == "after_word":
        results = list(_just_before(sentence, cue, _before(cue, targets, firsts)))
        if results and sentence.words[sentence.previous_word(cue.first)] in sentence.lists["be"]:
            # Not the carcinoma in "stains on the carcinoma are negative".
            subject = preceding_subject(sentence, index, attribute)
            results = [target for target in results if any(s.first <= target.first < s.stop for s in subject)]
        yield from results
        return
    looks_back = position in ("after", "after_treatment")
    if looks_back:
        stretches = preceding_subject(sentence, index, attribute) if firsts[0] < cue.first else []
    elif position == "anywhere":
        stretches = general_clause(sentence, index)
    elif firsts[-1] < cue.stop:
        return
    elif position in ("before_word", "prefix"):
        yield from _just_after(sentence, index, position, targets[bisect_left(firsts, cue.stop) :][:_MAX_CHAIN])
        return
    elif position in ("before_clause", "before_examples"):
        stretches = following_clause(sentence, index, rule)
    else:
        stretches = following_list(sentence, index, attribute, one_item=position == "before_item")
    for stretch in stretches:
        for target in targets[bisect_left(firsts, stretch.first) : bisect_left(firsts, stretch.stop)]:
            if (not looks_back or target.stop <= cue.first) and _is_meant(sentence, rule, stretch, target):
                yield target


def _is_meant(sentence: Sentence, rule: Rule, stretch: Stretch, target: Target) -> bool:
    """Whether a cue is about a target that it reaches, or the target only tells where or what kind."""
    if rule.position in ("before_treatment", "after_treatment"):
        return target.kind in (Kind.PROCEDURE, Kind.DRUG) and not stretch.located
    words, lists = sentence.words, sentence.lists
    if rule.attribute in (CONDITIONAL, UNCERTAIN) and _is_patients_own(sentence, stretch, target):
        return False
    if rule.attribute not in (NEGATED, UNCERTAIN):
        return True
    following = words[target.stop]
    if target.kind in (Kind.PROCEDURE, Kind.SITE):
        # The last item of "uterus without adnexa, hysterectomy:" or "no tumor, left ovary" names the specimen.
        joints = [word for word in words[stretch.first : target.first] if word in (",", "or", "nor", "and")]
        if stretch.located or (joints[-1:] == [","] and following in ("", ":", "-")):
            return False
    if target.kind is Kind.PROCEDURE:
        return True
    if following in lists["aspects"] and words[target.stop + 1] != "with" and target.kind is not Kind.DRUG:
        return False
    if target.kind is Kind.SITE:  # "no lymph nodes", but not "no breast mass" or "no axillary or cervical mass"
        ends_phrase = not following.isalpha() or following in lists["seen"] or _starts_mark(sentence, target.stop)
        return ends_phrase and following not in ("or", "and", "/")
    return True


def _is_patients_own(sentence: Sentence, stretch: Stretch, target: Target) -> bool:
    """In "if her cancer grows", or "if she needs a drug for her pain", the ailment is no hypothesis."""
    for position in range(target.first - 1, max(stretch.first, target.first - 4) - 1, -1):
        if sentence.words[position] in ("her", "his", "known"):
            return target.kind is Kind.DISORDER or sentence.words[position - 1] in ("for", "of")
        if sentence.words[position] == "the" and sentence.words[position - 1] in ("to", "from"):
            return target.kind is Kind.DISORDER
        if _starts_mark(sentence, position):
            break
    return False


def _starts_mark(sentence: Sentence, position: int) -> bool:
    marks = sentence.marks
    index = bisect_left(marks, (position,))
    return index < len(marks) and marks[index].first == position


def _before(cue: Mark, targets: Sequence[Target], firsts: list[int]) -> list[Target]:
    """The nearest targets before a cue, the nearest first."""
    stop = bisect_left(firsts, cue.first)
    nearest = [target for target in targets[max(stop - _MAX_CHAIN, 0) : stop] if target.stop <= cue.first]
    return sorted(nearest, key=lambda target: -target.stop)


def _takes_result(sentence: Sentence, target: Target) -> bool:
    """Negative nodes, margins and scans are there all the same."""
    return target.kind not in (Kind.SITE, Kind.PROCEDURE) and not any(
        word.startswith("margin") for word in sentence.words[target.first : target.stop]
    )


def _just_before(sentence: Sentence, cue: Mark, nearest: list[Target]) -> Iterator[Target]:
    """The target next to the cue, and those of its kind listed before it: "ER, PR and HER2 are negative"."""
    words, lists = sentence.words, sentence.lists
    edge, kind = cue.first, None
    for target in nearest:
        # What holds a result of its own ("ER positive") is no item of the list.
        if target.kind is Kind.RESULT or not _POSITIVE.isdisjoint(words[target.first : target.stop]):
            continue
        between = [
            word for word in words[target.stop : edge] if word not in lists["results"] and word not in lists["fillers"]
        ]
        if kind is None:
            if between[:1] == ["("] and ")" in between:
                between = between[between.index(")") :]
            adjacent = all(word in SEPARATORS or word in lists["be"] or word == ")" for word in between)
        else:
            listed = between and target.kind is kind and all(word in (",", "/", "and", "&") for word in between)
            adjacent = bool(listed) or target.stop > edge or between == ["("]
        if not adjacent or (kind is None and not _takes_result(sentence, target)):
            return
        edge, kind = min(edge, target.first), kind or target.kind
        if target.kind is not Kind.SITE:
            yield target


def _just_after(sentence: Sentence, index: int, position: str, following: Sequence[Target]) -> Iterator[Target]:
    """The target next to the cue, and those joined to it by "or": "not jaundiced or cyanosed"."""
    words, cue = sentence.words, sentence.marks[index]
    # "ER negative carcinoma": a cue that may look back does so if it follows a plain word.
    before = sentence.marks[index - 1] if index else None
    follows_plain_word = cue.first > 0 and not (before and before.stop == cue.first and before.role != "close")
    if follows_plain_word and any(rule.position == "after_word" for rule in cue.phrase.rules):
        return
    edge = sentence.next_word(cue.stop)
    for target in following:
        if target.first > edge or (position == "prefix" and target.stop > cue.stop + 1):
            continue
        if _takes_result(sentence, target):
            yield target
        if words[target.stop] in ("or", "nor") and position != "prefix":
            edge = target.stop + 1
