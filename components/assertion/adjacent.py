"""Which targets a cue reaches by standing next to them: "HER2 negative", "not jaundiced", "non-tender"."""

from collections.abc import Iterator

from ocpipe.components.assertion.backward import preceding_subject
from ocpipe.components.assertion.sentence import SEPARATORS, Mark, Sentence
from ocpipe.components.assertion.targets import Kind, SentenceTargets, Target

_POSITIVE = frozenset(("positive", "pos", "+"))
_LIST_WORDS = frozenset((",", "/", "and", "&"))


def may_point_ahead(sentence: Sentence, index: int) -> bool:
    """For a cue that may point either way. After a plain word it only points back: "ER negative carcinoma"."""
    cue, before = sentence.marks[index], sentence.marks[index - 1]
    return cue.first == 0 or (index > 0 and before.stop == cue.first and before.role != "close")


def just_before(sentence: Sentence, index: int, attribute: str, targets: SentenceTargets) -> list[Target]:
    """The target before the cue, and those of its kind listed before it: "ER, PR and HER2 are negative"."""
    cue = sentence.marks[index]
    found = list(_chain_before(sentence, cue, targets.before(cue)))
    if found and sentence.words[sentence.previous_word(cue.first)] in sentence.lists["be"]:
        # Not the carcinoma in "stains on the carcinoma are negative".
        subject = preceding_subject(sentence, index, attribute)
        return [target for target in found if any(part.first <= target.first < part.stop for part in subject)]
    return found


def _chain_before(sentence: Sentence, cue: Mark, nearest: list[Target]) -> Iterator[Target]:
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
            linked = _links_result(sentence, between) and _takes_result(sentence, target)
        else:
            listed = bool(between) and target.kind is kind and _LIST_WORDS.issuperset(between)
            linked = listed or target.stop > edge or between == ["("]
        if not linked:
            return
        edge, kind = min(edge, target.first), kind or target.kind
        if target.kind is not Kind.SITE:
            yield target


def _links_result(sentence: Sentence, between: list[str]) -> bool:
    """Whether these words may stand between a term and its result: "HER2 (HercepTest): negative"."""
    if between[:1] == ["("] and ")" in between:
        between = between[between.index(")") :]
    return all(word in SEPARATORS or word in sentence.lists["be"] or word == ")" for word in between)


def just_after(sentence: Sentence, index: int, is_prefix: bool, targets: SentenceTargets) -> Iterator[Target]:
    """The target after the cue, and those joined to it by "or": "not jaundiced or cyanosed"."""
    cue = sentence.marks[index]
    edge = sentence.next_word(cue.stop)
    for target in targets.after(cue):
        if target.first > edge or (is_prefix and target.stop > cue.stop + 1):
            continue
        if _takes_result(sentence, target):
            yield target
        if sentence.words[target.stop] in ("or", "nor") and not is_prefix:
            edge = target.stop + 1


def _takes_result(sentence: Sentence, target: Target) -> bool:
    """Negative nodes, margins and scans are there all the same."""
    return target.kind not in (Kind.SITE, Kind.PROCEDURE) and not any(
        word.startswith("margin") for word in sentence.words[target.first : target.stop]
    )
