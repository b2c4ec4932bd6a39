"""Shows a note: its text with the findings marked, and in the margin what each passage says."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from markupsafe import Markup

from ocpipe.pipeline.formats.pages import wording
from ocpipe.pipeline.formats.pages.marked_text import mark_text, marks_of, tag_marks
from ocpipe.pipeline.formats.pages.page import render
from ocpipe.pipeline.record import Record
from ocpipe.pipeline.spans import Span

Fact = tuple[str, str]  # a name and its value

_LINE_LEAD = 40  # a list's number or a field's name before a sentence stays on its line


class _Card(NamedTuple):
    """A frame or a value in the margin. Only a frame has a `head`."""

    classes: str
    spans: str
    tags: Markup
    head: Fact | None
    facts: list[Fact]


class _Passage(NamedTuple):
    start: int
    text: Markup
    cards: list[_Card]


class _Concept(NamedTuple):
    kind: str
    name: str
    cui: str
    mentions: int
    spans: str
    tags: Markup


def note_page(record: Record, index: str) -> str:
    """A whole page, with a link to the address `index`."""
    return str(render(__package__, "note_page.html", title=record["note_id"], index=index, note=render_note(record)))


def note_fragment(record: Record) -> str:
    """For a notebook."""
    return str(render(__package__, "notebook.html", note=render_note(record)))


def anchor(begin: int, end: int, prefix: str = "") -> str:
    """What follows # in a link that scrolls to these characters and lights them up."""
    return f"{prefix}at-{begin}-{end}"


def render_note(record: Record, *, evidence: Iterable[Span] = (), prefix: str = "") -> Markup:
    """The note's element. The spans in `evidence` get ids; `prefix` keeps those of several notes on a page apart."""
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
        has_margin=any(passage.cards for passage in passages),
        concepts=list(_concepts(record)),
    )


def _facts(record: Record) -> list[Fact]:
    facts = [("Patient", record["patient_id"]), ("Date", record["date"]), ("Type", record["note_type"])]
    for label in record["labels"]:
        score = "" if label["score"] is None else f" (score {label['score']:.2f})"
        facts.append((label["name"], f"{label['value']}{score}"))
    return [(name, value) for name, value in facts if value]


def _passages(record: Record, anchors: dict[int, list[str]]) -> Iterator[_Passage]:
    """A passage starts at each heading, and at each sentence that has something for the margin."""
    cards = _cards_by_passage(record)
    starts = sorted({0, *cards, *(_line_start(record["text"], at) for at, _ in _headings(record))})
    pieces = mark_text(record["text"], marks_of(record), starts, anchors)
    for start, group in groupby(pieces, key=lambda piece: starts[bisect_right(starts, piece[0]) - 1]):
        yield _Passage(start, Markup("".join(html for _, html in group)), cards.get(start, []))


def _cards_by_passage(record: Record) -> dict[int, list[_Card]]:
    units = sorted([*_headings(record), *((sentence["begin"], sentence["end"]) for sentence in record["sentences"])])
    begins = [begin for begin, _ in units]
    cards = defaultdict(list)
    for at, card in (*_frame_cards(record), *_value_cards(record)):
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


def _frame_cards(record: Record) -> Iterator[tuple[int, _Card]]:
    for frame in record["frames"]:
        by_role = defaultdict(list)
        for element in frame["elements"]:
            by_role[element["role"]].append(wording.one_line(element["text"]))
        facts = [(wording.plain_name(role), "; ".join(texts)) for role, texts in by_role.items()]
        head = wording.plain_name(frame["frame"]), wording.one_line(frame["text"])
        yield frame["begin"], _card(frame, f"frame-card {wording.frame_kind(frame)}", head, facts)


def _value_cards(record: Record) -> Iterator[tuple[int, _Card]]:
    for value in record["values"]:
        if value["kind"] != "laterality":  # the margin would only repeat the word, on every other line
            fact = wording.plain_name(value["kind"]), wording.value_text(value)
            yield value["begin"], _card(value, "value-card", None, [fact])


def _card(finding: Record, classes: str, head: Fact | None, facts: list[Fact]) -> _Card:
    if finding["negated"]:
        classes += " denied"
    spans = _offsets([finding, *finding.get("elements", ())])
    return _Card(classes, spans, tag_marks(wording.assertion_tags(finding)), head, facts)


def _concepts(record: Record) -> Iterator[_Concept]:
    """One for all the mentions of a concept that share their assertion."""
    alike = defaultdict(list)
    for mention in record["mentions"]:
        rank, name = wording.CONCEPT_KINDS.index(wording.concept_kind(mention)), wording.concept_name(mention)
        alike[rank, name.lower(), mention["cui"] or "", wording.assertion_tags(mention)].append(mention)
    for (rank, _, cui, tags), mentions in sorted(alike.items()):
        kind, name = wording.CONCEPT_KINDS[rank], wording.concept_name(mentions[0])
        yield _Concept(kind, name, cui, len(mentions), _offsets(mentions), tag_marks(tags))


def _offsets(spans: list[Record]) -> str:
    return " ".join(f"{span['begin']}-{span['end']}" for span in spans)
