"""Lists where said frames differ from the gold, and names the kind of each difference."""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from ocpipe.components.frames.passage import Frame, Passage
from ocpipe.review.matching import Mark, Marks, Trial, align, marks_of, take_overlapping

_CONTEXT = 100  # characters on either side


class Mistake(NamedTuple):
    """One line of the list. The trigger of an element is the gold one, where there is one."""

    note_id: str
    of: str
    kind: str
    frame: str
    trigger: str
    trigger_begin: int
    gold_label: str | None
    gold_text: str | None
    gold_begin: int | None
    gold_end: int | None
    said_label: str | None
    said_text: str | None
    said_begin: int | None
    said_end: int | None
    context: str


class _Difference(NamedTuple):
    kind: str
    gold: Mark | None
    said: Mark | None


def list_mistakes(trials: Iterable[Trial]) -> list[Mistake]:
    """Everything that is not an exact match, in the order of the text."""
    return list(dict.fromkeys(mistake for trial in trials for mistake in _in_trial(trial)))


def _in_trial(trial: Trial) -> Iterator[Mistake]:
    gold, said = marks_of(trial.gold.frames), marks_of(trial.said)
    on_any_gold, on_any_said = _elements(gold), _elements(said)
    gold_modalities, said_modalities = _modalities(trial.gold.frames), _modalities(trial.said)
    triggers = [_Difference("", mark, mark) for mark in gold if mark in said] + _differences(gold, said)
    for trigger in sorted(triggers, key=_place):
        gold_elements = gold[trigger.gold] if trigger.gold else set()
        said_elements = said[trigger.said] if trigger.said else set()
        if trigger.kind:
            yield _describe(trial.gold, "trigger", trigger, _place(trigger))
            pairs = align(gold_elements, said_elements, overlapping=False)
            elements = [_Difference("wrong trigger", *pair) for pair in pairs]
        else:
            elements = [
                element._replace(kind="wrong frame") if _is_misplaced(element, on_any_gold, on_any_said) else element
                for element in _differences(gold_elements, said_elements)
            ]
        for element in sorted(elements, key=_place):
            yield _describe(trial.gold, "element", element, _place(trigger))
        if trigger.gold and trigger.said:
            wanted, given = gold_modalities[trigger.gold], said_modalities[trigger.said]
            if wanted and given and wanted != given:
                marks = trigger.gold._replace(label=wanted), trigger.said._replace(label=given)
                yield _describe(trial.gold, "trigger", _Difference("wrong modality", *marks), trigger.gold)


def _modalities(frames: Iterable[Frame]) -> dict[Mark, str | None]:
    return {Mark(frame.begin, frame.end, frame.frame): frame.modality for frame in frames}


def _differences(gold: Collection[Mark], said: Collection[Mark]) -> list[_Difference]:
    pairs = align(gold, said, overlapping=True)
    found = [_Difference("wrong span", g, s) for g, s in pairs if g and s and g != s]
    missed, spurious = {g for g, s in pairs if g and not s}, {s for g, s in pairs if s and not g}
    for gold_mark, said_mark in take_overlapping(missed, spurious):
        found.append(_Difference("wrong label", gold_mark, said_mark))
        missed.remove(gold_mark)
        spurious.remove(said_mark)
    found += [_Difference("missed", mark, None) for mark in missed]
    return found + [_Difference("spurious", None, mark) for mark in spurious]


def _is_misplaced(element: _Difference, on_any_gold: set[Mark], on_any_said: set[Mark]) -> bool:
    """The words have that role on the other side too, but for another trigger."""
    if element.kind == "missed":
        return element.gold in on_any_said
    return element.kind == "spurious" and element.said in on_any_gold


def _elements(marks: Marks) -> set[Mark]:
    return set().union(*marks.values())


def _place(difference: _Difference) -> Mark:
    mark = difference.gold or difference.said
    assert mark is not None
    return mark


def _describe(passage: Passage, of: str, difference: _Difference, trigger: Mark) -> Mistake:
    def text(begin: int, end: int) -> str:
        return " ".join(passage.text[max(begin - passage.begin, 0) : end - passage.begin].split())

    def cells(mark: Mark | None) -> tuple[str | None, str | None, int | None, int | None]:
        return (mark.label, text(mark.begin, mark.end), mark.begin, mark.end) if mark else (None, None, None, None)

    place = _place(difference)
    return Mistake(
        passage.note_id,
        of,
        difference.kind,
        trigger.label,
        text(trigger.begin, trigger.end),
        trigger.begin,
        *cells(difference.gold),
        *cells(difference.said),
        text(place.begin - _CONTEXT, place.end + _CONTEXT),
    )
