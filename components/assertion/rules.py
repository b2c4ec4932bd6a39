"""Applies the cues of one sentence to the targets in it."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import takewhile

from ocpipe.components.assertion.adjacent import just_after, just_before, may_point_ahead
from ocpipe.components.assertion.backward import is_answer, preceding_subject
from ocpipe.components.assertion.clauses import following_clause, general_clause
from ocpipe.components.assertion.cues import CONDITIONAL, FAMILY_MEMBER, NEGATED, OTHER_PERSON, UNCERTAIN, Rule
from ocpipe.components.assertion.forward import following_list
from ocpipe.components.assertion.sentence import JOINTS, Mark, Sentence, Stretch
from ocpipe.components.assertion.targets import Kind, SentenceTargets, Target

_TREATMENTS = (Kind.PROCEDURE, Kind.DRUG)
_NO_FINDINGS = (Kind.SITE, *_TREATMENTS)
_RIVALS = {FAMILY_MEMBER: OTHER_PERSON, OTHER_PERSON: FAMILY_MEMBER}
_DEGREE = re.compile(r",? (?:M\.?D|R\.?N|NP|PA-C|D\.O|PhD)\b").match
_PRESENTED = re.compile(r"(?i)\b(?:this|(?:s?he|patient|this) is an?) \d\d[ -]?(?:years?[ -]old|y/?o) \Z").search
_SIGN_LEADS = re.compile(r"(?:[A-Za-z/ ]{1,30}: *)?\([+-]\) ?\w").match  # "GI: (+) nausea (-) vomiting"
_ONLY_LOOKS_LIKE_CUE = re.compile(
    r"""(?<=\w)\?                      # the end of a question
      | (?i:no)\.[ ]?\d                # a number: "block No. 3"
      | NO,?[ ]?p?M[0OX1x]\b | (?:(?<=T\d[ ])|(?<=T\d[a-d,][ ])|(?<=T\d[a-d],[ ]))NO  # N0, misread by a scanner""",
    re.VERBOSE,
).match


def apply_cues(sentence: Sentence, targets: SentenceTargets) -> None:
    """Fills in the verdict of each target. Of two cues for one attribute, the nearest before it is recorded."""
    for index, cue in enumerate(sentence.marks):
        if not cue.phrase.rules:
            continue
        span = sentence.span_of(cue)
        for rule in _rules_in_force(sentence, index, targets):
            attribute = rule.attribute
            reached = _reached(sentence, index, rule, targets)
            if attribute == NEGATED and sentence.words[cue.first] in ("no", "not", "without"):
                reached = [*_sharing_words(cue, targets), *reached]
            elif attribute == UNCERTAIN:
                reached = [target for target in reached if _may_be_doubted(cue, target)]
            for first, _, _, verdict in reached:
                if cue.first < first or attribute not in verdict:
                    verdict[attribute] = span
                    if attribute in _RIVALS:
                        verdict.pop(_RIVALS[attribute], None)


def _rules_in_force(sentence: Sentence, index: int, targets: SentenceTargets) -> Sequence[Rule]:
    """The cue's rules, with the choice made between looking back and looking ahead."""
    cue = sentence.marks[index]
    if _ONLY_LOOKS_LIKE_CUE(sentence.text, sentence.begins[cue.first]):
        unanswered = sentence.words[cue.first] == "?" and sentence.words[cue.stop] in ("", ")")  # "(metastasis?)"
        return [Rule(UNCERTAIN, "after")] if unanswered else []
    if not cue.phrase.attributes.isdisjoint(_RIVALS) and (_is_surname(sentence, cue) or _is_patient(sentence, cue)):
        return []
    rules, positions = cue.phrase.rules, cue.phrase.positions
    if "answer" in positions:
        if is_answer(sentence, index):
            return [Rule(attribute, "after") for attribute, position in rules if position == "answer"]
        rules = _without("answer", rules)
    if "before_word" in positions and "after_word" in positions:
        if sentence.words[cue.first] == "(" and _SIGN_LEADS(sentence.text, sentence.begins[0]):
            return _without("after_word", rules)
        if not may_point_ahead(sentence, index):
            return _without("before_word", rules)
    if "either" in positions:
        side = "before" if _looks_ahead(sentence, index, targets) else "after"
        return [Rule(rule.attribute, side) if rule.position == "either" else rule for rule in rules]
    return rules


def _is_surname(sentence: Sentence, cue: Mark) -> bool:
    """As in "Dr. Son" and "Dr. A. Cousins", and with a degree: "Ann Friend, MD"."""
    text, begins, words, titles = sentence.text, sentence.begins, sentence.words, sentence.lists["titles"]
    if not text[begins[cue.first]].isupper():
        return False
    given = cue.first - 1
    has_given_name = given > 0 and text[begins[given]].isupper() and begins[cue.first] - sentence.ends[given] <= 2
    if has_given_name and words[given - 1] in titles:
        return words[cue.stop] not in (":", "had", "has", "with")  # "per Dr. Lee Mother had lung cancer"
    return words[given] in titles or bool(_DEGREE(text, sentence.ends[cue.stop - 1]))


def _is_patient(sentence: Sentence, cue: Mark) -> bool:
    """As in "This 70-year-old grandmother"."""
    begin = sentence.begins[cue.first]
    return bool(_PRESENTED(sentence.text, begin - 40, begin))


@cache
def _without(position: str, rules: tuple[Rule, ...]) -> tuple[Rule, ...]:
    return tuple(rule for rule in rules if rule.position != position)


def _looks_ahead(sentence: Sentence, index: int, targets: SentenceTargets) -> bool:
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
    return not any(target.stop == before + 1 and target.kind is not Kind.PROCEDURE for target in targets.before(cue))


def _may_be_doubted(cue: Mark, target: Target) -> bool:
    if NEGATED in target.verdict and cue.first < target.first:
        return False  # "no findings suspicious for malignancy"
    # A lymphoma that "should be considered" is in doubt; a biopsy is only proposed.
    return not (target.kind in _TREATMENTS and CONDITIONAL in cue.phrase.attributes)


def _sharing_words(cue: Mark, targets: SentenceTargets) -> list[Target]:
    """As in "not [palpable]" and "[no fever]". A concept's own name denies nothing."""
    return [
        target
        for target in targets.starting_in(cue.first, cue.stop)
        if target.first > cue.first or (target.kind is Kind.MARKED and target.stop > cue.stop)
    ]


def _reached(sentence: Sentence, index: int, rule: Rule, targets: SentenceTargets) -> Iterable[Target]:
    attribute, position = rule
    cue = sentence.marks[index]
    limit = sentence.length + 1
    if position == "after_word":
        return just_before(sentence, index, attribute, targets)
    if position in ("after", "after_treatment"):
        stretches = preceding_subject(sentence, index, attribute) if targets.firsts[0] < cue.first else []
        limit = cue.first
    elif position == "anywhere":
        stretches = general_clause(sentence, index)
    elif targets.firsts[-1] < cue.stop:
        return ()
    elif position in ("before_word", "prefix"):
        return just_after(sentence, index, position == "prefix", targets)
    elif position in ("before_clause", "before_examples", "before_topic"):
        stretches = following_clause(sentence, index, rule)
    else:
        one_item = position == "before_item" or (attribute == NEGATED and _is_one_of_mixed(sentence, index, targets))
        stretches = following_list(sentence, index, attribute, one_item)
    return [
        target
        for stretch in stretches
        for target in targets.starting_in(stretch.first, stretch.stop)
        if target.stop <= limit and _is_meant(sentence, rule, stretch, target)
    ]


def _is_one_of_mixed(sentence: Sentence, index: int, targets: SentenceTargets) -> bool:
    """Whether "no" denies one item in a list of findings: "nausea, no vomiting, diarrhea".

    It denies them all if they are many, or joined by a word: "nausea, no fever, chills or sweats".
    """
    words, cue = sentence.words, sentence.marks[index]
    if words[cue.first] != "no" or words[cue.first - 1] != ",":
        return False
    rest = takewhile(lambda mark: NEGATED not in mark.phrase.attributes, sentence.marks_after(index)[0])
    joints = [mark.role for mark in rest if mark.role in JOINTS and words[mark.stop] != "no"]
    if joints != ["comma"]:
        return False
    return any(
        words[target.stop : target.stop + 2] == [",", "no"]
        and target.kind not in _NO_FINDINGS
        and NEGATED not in target.verdict
        for target in targets.before(cue)
    )


def _is_meant(sentence: Sentence, rule: Rule, stretch: Stretch, target: Target) -> bool:
    """Whether a cue is about a target that it reaches, or the target only tells where or what kind."""
    words, lists = sentence.words, sentence.lists
    if rule.position in ("before_treatment", "after_treatment"):
        # In "awaiting biopsy results", the biopsy was done.
        return target.kind in _TREATMENTS and not stretch.located and words[target.stop] not in lists["outcomes"]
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
    if target.kind is Kind.DRUG:  # not in "no problems with tamoxifen"
        return words[target.first - 1] != "with" or target.first == stretch.first
    if following in lists["aspects"] and words[target.stop + 1] != "with":
        return False
    if target.kind is Kind.SITE:  # "no lymph nodes", but not "no breast mass" or "no axillary or cervical mass"
        ends_phrase = not following.isalpha() or following in lists["seen"] or sentence.starts_mark(target.stop)
        return ends_phrase and following not in ("or", "and", "/")
    return True


def _is_patients_own(sentence: Sentence, stretch: Stretch, target: Target) -> bool:
    """In "if the tumor grows", or "if she needs a drug for her pain", the ailment is no hypothesis."""
    for position in range(target.first - 1, max(stretch.first, target.first - 4) - 1, -1):
        word, previous = sentence.words[position], sentence.words[position - 1]
        if word in ("her", "his", "known") or (previous, word) == ("patient", "s"):
            return target.kind is Kind.DISORDER or previous in ("for", "of")
        if word in ("the", "this") and (position == target.first - 1 or previous in ("to", "from")):
            return target.kind is Kind.DISORDER
        if sentence.starts_mark(position):
            break
    return False
