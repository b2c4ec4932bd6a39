"""Shows a note: its text with the findings marked, and in the margin what each passage says."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from markupsafe import Markup

from ocpipe.pipeline.formats.pages import wording
from ocpipe.pipeline.formats.pages.cards import Card, cards_of, offsets
from ocpipe.pipeline.formats.pages.descriptions import Fact
from ocpipe.pipeline.formats.pages.marked_text import mark_text, tag_marks
from ocpipe.pipeline.formats.pages.marks import marks_of
from ocpipe.pipeline.formats.pages.page import render
from ocpipe.pipeline.record import Record
from ocpipe.pipeline.spans import Span

_LINE_LEAD = 40  # a list's number or a field's name before a sentence stays on its line


class _Passage(NamedTuple):
    start: int
    text: Markup
    cards: list[Card]


class _Concept(NamedTuple):
    kind: str
    name: str
    cui: str
    mentions: int
    spans: str
    tags: Markup


def note_page(record: Record, index: str) -> str:
    """Returns a whole page, with a link to the address `index`."""
    return str(render(__package__, "note_page.html", title=record["note_id"], index=index, note=render_note(record)))


def note_fragment(record: Record) -> str:
    """Returns the note with its style, for a notebook."""
    return str(render(__package__, "notebook.html", note=render_note(record)))


def anchor(begin: int, end: int, prefix: str = "") -> str:
    """Returns what follows # in a link that scrolls to these characters and lights them up."""
    return f"{prefix}at-{begin}-{end}"


def render_note(record: Record, *, evidence: Iterable[Span] = (), prefix: str = "") -> Markup:
    """Returns the note's element. The spans in `evidence` get ids, and `prefix` keeps several notes' ids apart."""
    anchors = defaultdict(list)
    for begin, end in sorted(set(evidence)):
        anchors[begin].append(anchor(begin, end, prefix))
    passages = list(_passages(record, anchors))
    return render(
        __package__,
        "note.html",
        title=record["note_id"],
        prefix=prefix,
        facts=_facts(record),
        passages=passages,
        has_events=bool(record.get("events") or record.get("diagnoses")),
        has_margin=any(passage.cards for passage in passages),
        concepts=list(_concepts(record)),
    )


def _facts(record: Record) -> list[Fact]:
    facts = [("Patient", record["patient_id"]), ("Date", record["date"]), ("Type", record["note_type"])]
    facts.append(("Read as", record.get("note_kind")))
    for label in record["labels"]:
        score = "" if label["score"] is None else f" (score {label['score']:.2f})"
        facts.append((label["name"], f"{label['value']}{score}"))
    return [(name, value) for name, value in facts if value]


def _passages(record: Record, anchors: dict[int, list[str]]) -> Iterator[_Passage]:
    """Cuts the note at each heading, and at each sentence that has something for the margin."""
    cards = _cards_by_passage(record)
    starts = sorted({0, *cards, *(_line_start(record["text"], at) for at, _ in _headings(record))})
    pieces = mark_text(record["text"], marks_of(record), starts, anchors)
    for start, group in groupby(pieces, key=lambda piece: starts[bisect_right(starts, piece[0]) - 1]):
        yield _Passage(start, Markup("".join(html for _, html in group)), cards.get(start, []))


def _cards_by_passage(record: Record) -> dict[int, list[Card]]:
    units = sorted([*_headings(record), *((sentence["begin"], sentence["end"]) for sentence in record["sentences"])])
    begins = [begin for begin, _ in units]
    cards = defaultdict(list)
    for card in cards_of(record):
        at = card.begin
        index = bisect_right(begins, at) - 1
        if index >= 0 and at < units[index][1]:
            at = begins[index]
        cards[_line_start(record["text"], at)].append(card)
    return cards


def _headings(record: Record) -> list[Span]:
    return [(s["heading_begin"], s["heading_end"]) for s in record["sections"] if s["heading_begin"] is not None]


def _line_start(text: str, at: int) -> int:
    newline = text.rfind("\n", max(at - _LINE_LEAD, 0), at)
    return newline + 1 if newline >= 0 or at < _LINE_LEAD else at


def _concepts(record: Record) -> Iterator[_Concept]:
    """Yields one entry for all the mentions of a concept that share their assertion."""
    alike = defaultdict(list)
    for mention in record["mentions"]:
        rank, name = wording.CONCEPT_KINDS.index(wording.concept_kind(mention)), wording.concept_name(mention)
        alike[rank, name.lower(), mention["cui"] or "", wording.assertion_tags(mention)].append(mention)
    for (rank, _, cui, tags), mentions in sorted(alike.items()):
        kind, name = wording.CONCEPT_KINDS[rank], wording.concept_name(mentions[0])
        spans = offsets((mention["begin"], mention["end"]) for mention in mentions)
        yield _Concept(kind, name, cui, len(mentions), spans, tag_marks(tags))
