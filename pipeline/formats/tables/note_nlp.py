"""The cells of OMOP's NOTE_NLP table for the findings of a note."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from ocpipe.pipeline.crosswalk import OMOP, Crosswalk
from ocpipe.pipeline.formats.tables.context import Context
from ocpipe.pipeline.lexicon import built_in
from ocpipe.pipeline.record import Record
from ocpipe.pipeline.record_frames import frames_in, mention_under
from ocpipe.typesystem.frame_kinds import EVENTS, FRAME_KINDS, FRAMES

# The columns' lengths. Oracle counts them in bytes.
_MAX_TEXT, _MAX_MODIFIERS = 250, 2000
_NO_CONCEPT = "0"  # OMOP's "No matching concept"
_FORMULA_SIGNS = "-=+@ \t\r\n"
_OF_EVERY_ROW = ("negated", "uncertain", "historical", "conditional", "subject", "end")
_ROW_NAMES = {FRAMES: "frame", EVENTS: "event"}

_Pairs = list[tuple[str, object]]


class _Term(NamedTuple):
    """A finding, the modifiers that say what it is, those that may be cut, and its codes to try in a crosswalk."""

    finding: Record
    what: _Pairs
    details: _Pairs
    codes: tuple[str | None, ...]


def rows_of(record: Record, crosswalk: Crosswalk) -> list[tuple[str, str]]:
    """Returns for each row the cells from section_concept_id to note_nlp_source_concept_id, and from term_exists on."""
    context, has_concepts, rows = Context(record), OMOP in crosswalk.systems, []
    for finding, what, details, codes in _terms(record, has_concepts):
        section = context.section(finding)
        section_concept = (has_concepts and crosswalk.find(OMOP, f"section:{section}")) or _NO_CONCEPT
        concept = (has_concepts and crosswalk.find(OMOP, *codes)) or _NO_CONCEPT
        snippet, variant = _quoted(_snippet(record["text"], context, finding)), _quoted(_cut(finding["text"]))
        modifiers = _modifiers([*what, *_pairs(finding, _OF_EVERY_ROW), ("section", section), *details])
        term = f"{section_concept},{snippet},{finding['begin']},{variant},{concept},{_NO_CONCEPT}"
        rows.append((term, f"{_exists(finding)},{_temporal(finding)},{_quoted(modifiers)}"))
    return rows


def _terms(record: Record, with_codes: bool) -> Iterator[_Term]:
    for mention in record["mentions"]:
        what: _Pairs = [("row", "mention"), ("cui", mention["cui"])]
        yield _Term(mention, what, _pairs(mention, ("tui", "code", "name")), _codes(mention) if with_codes else ())
    for kind in FRAME_KINDS:
        for frame in frames_in(record, kind):
            row, name, concept = _ROW_NAMES[kind], frame[kind.label], mention_under(frame, record) or {}
            details = _pairs(frame, ("date", "end_date")) + _pairs(concept, ("cui", "name"))
            details += [(element["role"], element["text"]) for element in frame["elements"]]
            codes = (*(_codes(concept) if concept and with_codes else ()), f"{row}:{name}")
            yield _Term(frame, [("row", row), (kind.label, name), *_pairs(frame, ["modality"])], details, codes)
    for value in record["values"]:
        details = _pairs(value, ("value", "bound", "detail", "part"))
        yield _Term(value, [("row", "value"), ("kind", value["kind"])], details, (f"value:{value['kind']}",))


def _codes(mention: Record) -> tuple[str | None, ...]:
    """Returns the codes of the concept itself. A broader one's would make "no ductal carcinoma" deny every cancer."""
    concept = built_in.concepts().get(mention["code"] or built_in.code_by_cui().get(mention["cui"], ""))
    return mention["code"], mention["cui"], concept.facts.get("ncit") if concept else None


def _pairs(finding: Record, names: Iterable[str]) -> _Pairs:
    return [(name, finding.get(name)) for name in names]


def _exists(finding: Record) -> str:
    doubted = finding["negated"] or finding["uncertain"] or finding["conditional"] or finding["subject"] != "patient"
    return "N" if doubted else "Y"


def _temporal(finding: Record) -> str:
    """An event does not say whether it is past: its date, if it has one, is among its modifiers."""
    if "modality" in finding:
        return ""
    return "past" if finding["historical"] else "present"


def _snippet(text: str, context: Context, finding: Record) -> str:
    """Returns the sentence, or as much of it around the finding as fits. It does not begin like a formula."""
    first, last = context.sentence_span(finding)
    begin, end = finding["begin"], finding["end"]
    if last - first <= _MAX_TEXT and text[first:last].isascii():
        return text[first:begin].lstrip(_FORMULA_SIGNS) + text[begin:last]
    before, after = text[max(first, begin - _MAX_TEXT) : begin], text[end : min(last, end + _MAX_TEXT)]
    term = _cut(finding["text"])
    room = _MAX_TEXT - _size(term)
    before = _cut(before[::-1], max(room // 2, room - _size(after)))[::-1].lstrip(_FORMULA_SIGNS)
    return before + term + _cut(after if term == finding["text"] else "", room - _size(before))


def _size(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode())


def _cut(text: str, size: int = _MAX_TEXT) -> str:
    """Returns as many whole characters from the start as fit into `size` bytes."""
    return text[:size] if text.isascii() else text[:size].encode()[:size].decode(errors="ignore")


def _modifiers(pairs: _Pairs) -> str:
    """Returns the pairs as in "row=mention;negated=true". Those that do not fit are left out whole."""
    known = [pair for pair in pairs if pair[1] is not None]
    parts = [_modifier(name, value if isinstance(value, bool) else str(value)) for name, value in known]
    if _size(whole := ";".join(parts)) <= _MAX_MODIFIERS:
        return whole
    kept, size = [], -1
    for part in parts:
        if (longer := size + 1 + _size(part)) <= _MAX_MODIFIERS:
            kept.append(part)
            size = longer
    return ";".join(kept)


@lru_cache(maxsize=4096)
def _modifier(name: str, value: str | bool) -> str:
    words = str(value).lower() if isinstance(value, bool) else " ".join(value[:_MAX_TEXT].split())
    return f"{name}={words}".replace(";", ",")


def _quoted(text: str) -> str:
    # PostgreSQL stores no NUL, and psql ends a \copy at a line that reads \.
    return '"' + text.replace("\0", " ").replace("\n\\.", " \\.").replace('"', '""') + '"'
