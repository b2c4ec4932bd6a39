"""Shows a note: its text with the findings marked, and in the margin what each passage says."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from html import escape
from itertools import groupby

from ocpipe.pipeline.formats.pages import wording
from ocpipe.pipeline.formats.pages.marked_text import mark_text, marks_of, tag_marks
from ocpipe.pipeline.formats.pages.page import asset, render_page
from ocpipe.pipeline.record import Record

Span = tuple[int, int]

_LINE_LEAD = 40  # a list's number or a field's name before a sentence stays on its line


def note_page(record: Record, *, back: tuple[str, str] | None = None, evidence: Iterable[Span] = ()) -> str:
    """A whole page. `back` is the address and the words of a link at its top."""
    link = f'<nav><a href="{escape(back[0])}">← {escape(back[1])}</a></nav>\n' if back else ""
    return render_page(record["note_id"], link + render_note(record, evidence=evidence), script=asset("note.js"))


def note_fragment(record: Record) -> str:
    """For a notebook. It brings its style, which touches nothing around it, and keeps MathJax off a note's $ signs."""
    classes = "ocpipe tex2jax_ignore mathjax_ignore"
    return f'<div class="{classes}"><style>{asset("page.css")}</style>{render_note(record)}</div>'


def anchor(begin: int, end: int, prefix: str = "") -> str:
    """What follows # in a link that scrolls to these characters and lights them up."""
    return f"{prefix}at-{begin}-{end}"


def render_note(record: Record, *, evidence: Iterable[Span] = (), prefix: str = "") -> str:
    """The note's element. The spans in `evidence` get ids; `prefix` keeps those of several notes on a page apart."""
    anchors = defaultdict(list)
    for begin, end in sorted(set(evidence)):
        anchors[begin].append(anchor(begin, end, prefix))
    cards = _cards_by_passage(record)
    starts = sorted({0, *cards, *(_line_start(record["text"], at) for at, _ in _headings(record))})
    pieces = mark_text(record["text"], marks_of(record), starts, anchors)
    passages = "".join(
        f'<div class="passage"><div class="text" data-at="{start}">{"".join(html for _, html in group)}</div>'
        f'<div class="margin">{"".join(cards.get(start, ()))}</div></div>\n'
        for start, group in groupby(pieces, key=lambda piece: starts[bisect_right(starts, piece[0]) - 1])
    )
    empty = '<p class="muted">This note has no text.</p>'
    return (
        f'<article class="note" data-prefix="{escape(prefix)}">\n{_header(record)}{asset("legend.html")}'
        f'<div class="card{"" if cards else " no-margin"}">\n{passages or empty}</div>\n{_concepts(record)}</article>'
    )


def _header(record: Record) -> str:
    facts = [("Patient", record["patient_id"]), ("Date", record["date"]), ("Type", record["note_type"])]
    for label in record["labels"]:
        score = "" if label["score"] is None else f" (score {label['score']:.2f})"
        facts.append((label["name"], f"{label['value']}{score}"))
    listed = "".join(_fact(name, value) for name, value in facts if value)
    return f'<header><h1>{escape(record["note_id"])}</h1><p class="facts">{listed}</p></header>\n'


def _cards_by_passage(record: Record) -> dict[int, list[str]]:
    """A passage starts at each sentence or heading that has something for the margin."""
    units = sorted([*_headings(record), *((sentence["begin"], sentence["end"]) for sentence in record["sentences"])])
    begins = [begin for begin, _ in units]
    cards = defaultdict(list)
    for finding, card in (*_frame_cards(record), *_value_cards(record)):
        at = finding["begin"]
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


def _frame_cards(record: Record) -> Iterator[tuple[Record, str]]:
    for frame in record["frames"]:
        by_role = defaultdict(list)
        for element in frame["elements"]:
            by_role[element["role"]].append(wording.one_line(element["text"]))
        facts = "".join(_fact(wording.plain_name(role), "; ".join(texts)) for role, texts in by_role.items())
        name = f'<span class="kind">{escape(wording.plain_name(frame["frame"]))}</span>'
        words = f'<b class="words">{escape(wording.one_line(frame["text"]))}</b>'
        content = f'<span class="head">{name} {words}{_tags(frame)}</span> {facts}'
        yield frame, _card(f"frame-card {wording.frame_kind(frame)}", [frame, *frame["elements"]], content)


def _value_cards(record: Record) -> Iterator[tuple[Record, str]]:
    for value in record["values"]:
        if value["kind"] == "laterality":
            continue  # the margin would only repeat the word, on every other line
        content = _fact(wording.plain_name(value["kind"]), wording.value_text(value)) + _tags(value)
        yield value, _card("value-card", [value], content)


def _card(classes: str, spans: list[Record], content: str) -> str:
    if "negated" in wording.assertion_tags(spans[0]):
        classes += " denied"
    return f'<div class="{classes}" data-spans="{_offsets(spans)}">{content}</div>'


def _offsets(spans: list[Record]) -> str:
    return " ".join(f"{span['begin']}-{span['end']}" for span in spans)


def _fact(name: object, value: object) -> str:
    return f'<span class="fact"><small>{escape(str(name))}</small> {escape(str(value))}</span> '


def _tags(finding: Record) -> str:
    return tag_marks(wording.assertion_tags(finding))


def _concepts(record: Record) -> str:
    alike = defaultdict(list)
    for mention in record["mentions"]:
        rank, name = wording.CONCEPT_KINDS.index(wording.concept_kind(mention)), wording.concept_name(mention)
        alike[rank, name.lower(), mention["cui"] or "", wording.assertion_tags(mention)].append(mention)
    items = "".join(_concept(mentions) for _, mentions in sorted(alike.items()))
    return f'<section class="card concepts"><h2>Concepts</h2><ul>{items}</ul></section>\n' if items else ""


def _concept(mentions: list[Record]) -> str:
    first, count = mentions[0], f" ×{len(mentions)}" if len(mentions) > 1 else ""
    name = f'<span class="mention {wording.concept_kind(first)}">{escape(wording.concept_name(first))}</span>'
    code = f"<small>{escape(first['cui'] or '')}{count}</small>"
    return f'<li data-spans="{_offsets(mentions)}">{name}{_tags(first)} {code}</li>'
