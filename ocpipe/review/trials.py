"""Sets gold passages of one kind beside the frames of a model, of a finished run, or of a second reviewer."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from operator import attrgetter, itemgetter

from ocpipe.components.frames.passage import Frame, Passage
from ocpipe.components.frames.training.schemas import outside_schema
from ocpipe.pipeline.descriptor import Descriptor
from ocpipe.pipeline.document import Document
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.note import Note
from ocpipe.pipeline.pipeline import Pipeline
from ocpipe.pipeline.schema_files import load_schema
from ocpipe.pipeline.spans import Span, merged
from ocpipe.review.descriptors import up_to, without_triggers
from ocpipe.review.labels import Labels, frames_of, frames_within
from ocpipe.review.matching import Trial
from ocpipe.typesystem.frame_kinds import FRAMES

_BEGIN = attrgetter("begin")
_UNKNOWN = "Counted as missed, since the model's schema lacks it: {}"


def model_trials(
    gold: Sequence[Labels], descriptor: Descriptor, notices: Counter[str], gold_triggers: bool = False
) -> list[Trial]:
    """Tags all the text that there is of each note, as a run would, and keeps what lies in the gold passages."""
    kind = gold[0].content.kind
    tagger = up_to(descriptor, kind.element_type)
    pipeline = Pipeline(without_triggers(tagger) if gold_triggers and kind == FRAMES else tagger)
    schema = pipeline.schema if kind == FRAMES else load_schema(kind.built_in_schema)
    labelled = (frame for passages in _by_note(gold).values() for passage in passages for frame in passage.frames)
    notices.update(_UNKNOWN.format(label) for frame in labelled for label in outside_schema(frame, schema))
    documents = pipeline.pipe(_document(labels, gold_triggers) for labels in gold)
    trials = [
        trial
        for labels, document in zip(gold, documents, strict=True)
        for trial in _trials(labels.passages, frames_of(document, kind, labels.content.begin))
    ]
    # One annotator finds events' triggers and elements, so it adds its own triggers to the given ones.
    return [Trial(t.gold, _also_in(t.said, t.gold.frames)) for t in trials] if gold_triggers else trials


def run_trials(gold: Sequence[Labels], predicted: Iterable[Labels], notices: Counter[str]) -> list[Trial]:
    """A note that the run lacks counts as one in which it found nothing."""
    passages = _by_note(gold)
    said: defaultdict[str, list[Frame]] = defaultdict(list)
    for content in (labels.content for labels in predicted if labels.content.note_id in passages):
        _check_same_text([*passages[content.note_id], content])
        said[content.note_id] += content.frames
    if not said:
        raise OcpipeError(f"The predictions have no note of the gold, such as '{next(iter(passages))}'.")
    if lacking := len(passages) - len(said):
        notices["Gold notes without predictions, whose frames count as missed"] += lacking
    return [trial for note_id in passages for trial in _trials(passages[note_id], said[note_id])]


def reviewer_trials(first: Sequence[Labels], second: Sequence[Labels], notices: Counter[str]) -> list[Trial]:
    """Only the text that both have labelled is compared."""
    ours, theirs = _by_note(first), _by_note(second)
    trials: list[Trial] = []
    for note_id in (note_id for note_id in ours if note_id in theirs):
        _check_same_text(ours[note_id] + theirs[note_id])
        said = [frame for passage in theirs[note_id] for frame in passage.frames]
        spans = merged((passage.begin, passage.end) for passage in theirs[note_id])
        common = (Labels(p, clipped) for p in ours[note_id] if (clipped := _clipped(spans, p)))
        trials += _trials((passage for labels in common for passage in labels.passages), said)
    if not trials:
        raise OcpipeError("There is no text that both reviewers have labelled. Do their notes have the same ids?")
    if apart := len(ours.keys() | theirs.keys()) - len({trial.gold.note_id for trial in trials}):
        notices["Left out: a note in which the two reviewers have no labelled text in common"] += apart
    return trials


def on_shared_triggers(trials: Iterable[Trial]) -> list[Trial]:
    """Only the frames whose trigger both sides have: the nearest to gold triggers that fixed labels allow."""
    return [
        Trial(replace(t.gold, frames=_also_in(t.gold.frames, t.said)), _also_in(t.said, t.gold.frames)) for t in trials
    ]


def in_whole_notes(gold: Sequence[Labels], notes: Iterable[Note]) -> list[Labels]:
    """Puts passages back into their notes, so that a model finds the sentences for itself."""
    passages = _by_note(gold)
    whole = []
    for note in notes:
        if own_passages := passages.pop(note.note_id, None):
            document = note.open()
            frames = tuple(frame for passage in own_passages for frame in passage.frames)
            patient_id = own_passages[0].patient_id or document.patient_id
            kind = own_passages[0].kind
            content = Passage(note.note_id, patient_id, document.text, 0, frames, "", kind, document.note_type)
            if any(document.text[p.begin : p.end] != p.text for p in own_passages):
                raise OcpipeError(f"The gold passages of '{note.note_id}' do not stand at their offsets in that note.")
            whole.append(Labels(content, [(passage.begin, passage.end) for passage in own_passages]))
    if passages:
        raise OcpipeError(f"--notes lacks {len(passages):,} of the gold's notes, such as '{next(iter(passages))}'.")
    return whole


def _document(labels: Labels, with_triggers: bool) -> Document:
    content = labels.content
    document = Document(content.text, content.note_id, note_type=content.note_type)
    if with_triggers:
        for name, begin, end in sorted({_trigger(frame) for passage in labels.passages for frame in passage.frames}):
            document.add(content.kind.frame_type, begin - content.begin, end - content.begin, frame=name)
    return document


def _trials(passages: Iterable[Passage], said: Iterable[Frame]) -> Iterator[Trial]:
    in_order = sorted(said, key=_BEGIN)
    return (Trial(passage, frames_within(in_order, passage.begin, passage.end)) for passage in passages)


def _by_note(gold: Iterable[Labels]) -> dict[str, list[Passage]]:
    passages: dict[str, list[Passage]] = {}
    for labels in gold:
        passages.setdefault(labels.content.note_id, []).extend(labels.passages)
    for of_one_note in passages.values():
        _check_same_text(of_one_note)
    return passages


def _clipped(spans: Sequence[Span], passage: Passage) -> list[Span]:
    """The parts of merged spans that lie in the passage."""
    first = bisect_right(spans, passage.begin, key=itemgetter(1))
    after = bisect_left(spans, passage.end, key=itemgetter(0))
    return [(max(begin, passage.begin), min(end, passage.end)) for begin, end in spans[first:after]]


def _check_same_text(passages: Iterable[Passage]) -> None:
    """Wherever passages of one note overlap, they must read the same."""
    first, *others = sorted(passages, key=_BEGIN)
    for passage in others:
        shared = first.text[passage.begin - first.begin : passage.end - first.begin]
        if not passage.text.startswith(shared):
            raise OcpipeError(f"The id '{passage.note_id}' stands for two different texts, so offsets cannot match.")
        first = max(first, passage, key=attrgetter("end"))


def _also_in(frames: Iterable[Frame], others: Iterable[Frame]) -> tuple[Frame, ...]:
    triggers = set(map(_trigger, others))
    return tuple(frame for frame in frames if _trigger(frame) in triggers)


def _trigger(frame: Frame) -> tuple[str, int, int]:
    return frame.frame, frame.begin, frame.end
