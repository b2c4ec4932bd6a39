"""A document as a spaCy `Doc`."""

from functools import cache
from itertools import pairwise

import spacy
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import filter_spans

from ocpipe.pipeline.annotated_text import AnnotatedText
from ocpipe.pipeline.record import Record, to_record
from ocpipe.pipeline.text_files import encodable
from ocpipe.typesystem.frame_kinds import EVENTS, FRAME_KINDS, FRAMES

# The key of each group in a record and in `doc.spans`, with the field that labels its spans.
_LABELS = {"sections": "name", "sentences": "", "mentions": "type", "values": "kind"}
_LABELS |= {kind.name: kind.label for kind in FRAME_KINDS}
_ELEMENT_GROUPS = {FRAMES: "elements", EVENTS: "event_elements"}
_IDENTITY = ("note_id", "patient_id", "date", "note_type")


def to_spacy(document: AnnotatedText, nlp: Language | None = None) -> Doc:
    """Returns the note in the tokens of `nlp` (by default spaCy's English), split where an annotation needs it.

    `doc.spans` holds sections, sentences, mentions, frames, events, their elements and values, and `doc.ents` the
    longest mentions.
    `span._.ocpipe` is a span's entry in the document's record, with `negated`, `subject` and the rest.
    """
    if not Span.has_extension("ocpipe"):
        Span.set_extension("ocpipe", getter=_entry_of)
    record = to_record(document)
    groups = {key: [(entry, entry.get(label) or "") for entry in record[key]] for key, label in _LABELS.items()}
    for kind, key in _ELEMENT_GROUPS.items():
        groups[key] = [(element, element["role"]) for frame in record[kind.name] for element in frame["elements"]]
    edges = {entry[edge] for group in groups.values() for entry, _ in group for edge in ("begin", "end")}
    starts = {sentence[edge] for sentence in record["sentences"] for edge in ("begin", "end")}
    doc, token_at = _tokenized(encodable(document.text), nlp or _english(), edges, starts)

    entries: dict[str, Record] = {}
    for key, group in groups.items():
        spans = []
        for number, (entry, label) in enumerate(group):
            first, stop = token_at[entry["begin"]], token_at[entry["end"]]
            concept = entry.get("cui") or entry.get("code") or ""
            spans.append(Span(doc, first, stop, label=label, kb_id=concept, span_id=f"{key}/{number}"))
            entries[f"{key}/{number}"] = entry
        doc.spans[key] = spans
    doc.set_ents(filter_spans(span for span in doc.spans["mentions"] if len(span)))
    doc.user_data |= {key: record[key] for key in (*_IDENTITY, "labels")} | {"ocpipe": entries}
    return doc


def _tokenized(text: str, nlp: Language, edges: set[int], sentence_edges: set[int]) -> tuple[Doc, dict[int, int]]:
    """Returns a Doc whose tokens part at every edge, and for each edge the number of tokens before it."""
    tokens = nlp.tokenizer(text)
    cuts = sorted({0, len(text), *edges, *(t.idx for t in tokens), *(t.idx + len(t) for t in tokens)})
    words: list[str] = []
    spaces: list[bool] = []
    starts: list[bool | int | None] = []
    token_at = {0: 0}
    at_sentence_edge = True
    for begin, end in pairwise(cuts):
        piece = text[begin:end]
        at_sentence_edge |= begin in sentence_edges
        if piece == " " and words and not spaces[-1]:
            spaces[-1] = True
        else:
            words.append(piece)
            spaces.append(False)
            # White space belongs to the sentence before it, as in spaCy's own pipelines.
            starts.append(len(words) == 1 or (at_sentence_edge and not piece.isspace()))
            at_sentence_edge &= piece.isspace()
        token_at[end] = len(words)
    return Doc(nlp.vocab, words, spaces, sent_starts=starts if sentence_edges else None), token_at


def _entry_of(span: Span) -> Record | None:
    entry: Record | None = span.doc.user_data.get("ocpipe", {}).get(span.id_)
    return entry


@cache
def _english() -> Language:
    return spacy.blank("en")
