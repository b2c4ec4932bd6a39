"""What the event tagger is told besides a sentence's words: concepts, assertion cues, the section and the note."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from ocpipe.components.frames.batches import Hints
from ocpipe.components.frames.task import Task
from ocpipe.components.frames.vectors import normal_form, normal_words
from ocpipe.pipeline.document import Annotation, Document
from ocpipe.pipeline.lexicon import Meanings
from ocpipe.pipeline.tokens import tokens_of
from ocpipe.typesystem import ctakes, own

# A token's hint is the class of its concept, above these bits. Stored models depend on both sets of numbers.
_NEGATED, _UNCERTAIN, _CONDITIONAL, _OTHER_PERSON, _CUE, _GOES_ON = (1 << bit for bit in range(6))
ASSERTIONS = 6
CANCER_DRUG, OTHER_DRUG, UNKNOWN_DRUG, _DATE, _OTHER = range(1, 6)
_CATEGORIES = ("regimen", "drug-class", "cancer", "neoplasm", "metastasis", "site", "surgery", "therapy", "procedure")
_CLASSES = {"cancer-drug": CANCER_DRUG, "drug": OTHER_DRUG} | {name: n for n, name in enumerate(_CATEGORIES, 6)}
CONCEPT_CLASSES = 16

_NAMES_A_TRIGGER = np.isin(range(CONCEPT_CLASSES), [CANCER_DRUG, UNKNOWN_DRUG, _CLASSES["regimen"], _CLASSES["cancer"]])
_CUE_BITS = {"negated": _NEGATED, "uncertain": _UNCERTAIN, "conditional": _CONDITIONAL, "subject": _OTHER_PERSON}
_CLASS_BY_TYPE = {ctakes.MEDICATION_MENTION: UNKNOWN_DRUG, ctakes.ANATOMICAL_SITE_MENTION: _CLASSES["site"]}
_NEAR = 40  # tokens before a line
_TITLE = 8  # tokens that stand for the note's type where it has none


def note_hint_size(task: Task, vector_size: int) -> int:
    return 3 * len(task.schema.frames) + vector_size


def token_hints(document: Document) -> NDArray[np.int64]:
    """Returns a hint for each token, from the note's mentions, dates and assertion cues."""
    marks = [(v.begin, v.end, _DATE << ASSERTIONS) for v in document.select(own.VALUE) if v.kind == "date"]
    marks += [
        (c.begin, c.end, _CUE | _CUE_BITS[c.attribute]) for c in document.select(own.CUE) if c.attribute in _CUE_BITS
    ]
    marks += [
        (mention.begin, mention.end, _class_of(mention, meaning.category) << ASSERTIONS | _assertion_of(mention))
        for mention, meaning in Meanings.of_document(document).of_annotations(document.mentions())
    ]
    tokens = tokens_of(document)
    hints = np.zeros(len(tokens), np.int64)
    if marks:
        begins, ends, values = np.array(marks).T
        firsts = tokens.ends.searchsorted(begins, "right")
        lengths = np.maximum(tokens.begins.searchsorted(ends) - firsts, 0)
        steps = np.arange(lengths.sum()) - (lengths.cumsum() - lengths).repeat(lengths)
        hints[firsts.repeat(lengths) + steps] = values.repeat(lengths) | _GOES_ON * (steps > 0)
    return hints


def named_triggers(hints: NDArray[np.int64]) -> NDArray[np.intp]:
    """Returns the positions of the cancers, and of the drugs that may be given against one. No gate need know them."""
    return np.flatnonzero(_NAMES_A_TRIGGER[hints >> ASSERTIONS])


def _class_of(mention: Annotation, category: str) -> int:
    return _CLASSES.get(category, _OTHER) if category else _CLASS_BY_TYPE.get(mention.type.name, _OTHER)


def _assertion_of(mention: Annotation) -> int:
    return int(
        _NEGATED * (mention.polarity == ctakes.NEGATED)
        + _UNCERTAIN * (mention.uncertainty == 1)
        + _CONDITIONAL * bool(mention.conditional)
        + _OTHER_PERSON * (mention.subject not in (None, ctakes.PATIENT))
    )


class LineHints:
    """Gives the lines of a note their hints. The note's type is known by the mean of its words' vectors."""

    def __init__(self, task: Task, vocabulary: Mapping[str, int], vectors: NDArray[np.float16]) -> None:
        self._sections = {name: number for number, name in enumerate(task.sections, 1)}
        self._one_hot = np.eye(len(task.schema.frames) + 1, dtype=np.float32)[:, 1:]
        self._vocabulary = vocabulary
        self._vectors = vectors

    def of(
        self, document: Document, spans: Sequence[range], of_tokens: NDArray[np.int64], typical: NDArray[np.int64]
    ) -> list[Hints]:
        """`typical` numbers, for each token, the event that its word mostly evokes."""
        starts, stops = np.array([(span.start, span.stop) for span in spans]).T
        places = typical.nonzero()[0]
        counts = self._one_hot[np.concatenate([[0], typical[places]])].cumsum(0)
        far, before, through = counts[places.searchsorted([starts - _NEAR, starts, stops])]
        around = np.log1p(np.hstack([before - far, before, counts[-1] - through]))
        notes = np.hstack([around, self._title(document)[None].repeat(len(spans), 0)])
        sections = document.sections()
        begins = [section.begin for section in sections]
        numbers = [0, *(self._sections.get(section.id, 0) for section in sections)]
        lasts = tokens_of(document).begins[stops - 1].tolist()  # a line may open with its section's heading
        return [
            Hints(of_tokens[span.start : span.stop], numbers[bisect_right(begins, last)], note)
            for span, last, note in zip(spans, lasts, notes, strict=True)
        ]

    def _title(self, document: Document) -> NDArray[np.float32]:
        if document.note_type:
            words = normal_words(document.note_type)
        else:
            tokens = tokens_of(document)
            spans = zip(tokens.begins[:_TITLE].tolist(), tokens.ends[:_TITLE].tolist(), strict=True)
            words = [normal_form(document.text[begin:end]) for begin, end in spans]
        rows = [self._vocabulary.get(word, 0) for word in words if word.isalpha()]
        return np.asarray(self._vectors[rows or [0]].mean(0, np.float32))
