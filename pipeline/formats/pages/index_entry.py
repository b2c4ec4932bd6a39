"""What a note gives to the index page: its identity, its distinct findings with their places, and its text."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import orjson

from ocpipe.pipeline.formats.pages import wording
from ocpipe.pipeline.formats.tables.context import Context
from ocpipe.pipeline.lexicon import Meanings
from ocpipe.pipeline.record import Record
from ocpipe.pipeline.record_frames import mention_under
from ocpipe.typesystem.frame_kinds import EVENTS
from ocpipe.typesystem.value_kinds import kind_of

# A row shows these only when they are sought: a note has many, and one says little without its sentence.
_MINOR_VALUES = ("date", "laterality", "size_mm", "margins", "nodes_positive", "nodes_examined")
_HEADLINE_ROLES = ("METASTASIS", "RECURRENCE", "EXTENT", "HISTOLOGY")
# The events that a row shows unasked.
_COURSE = ("metastasis", "nodal_spread", "recurrence", "progression", "death")
# Further words by which a search finds an event.
_EVENT_WORDS = {
    "metastasis": "distant",
    "nodal_spread": "lymph nodes metastasis",
    "disease_free": "NED remission",
    "radiation": "radiotherapy",
    "death": "died",
}


class Listed(NamedTuple):
    """A finding as the index knows it: its kind, its name, further words to find it by, and its tags."""

    kind: str
    name: str
    words: str
    tags: str


def index_entry(record: Record) -> bytes:
    """Returns three lines of JSON: the note's row, its text, and four numbers for each finding of the row.

    The numbers are where the finding first begins, its length, and how much of its sentence lies before and after it.
    """
    counts: Counter[Listed] = Counter()
    first: dict[Listed, Record] = {}
    for listed, finding in _findings(record):
        counts[listed] += 1
        first.setdefault(listed, finding)
    findings = [listed for listed, _ in counts.most_common()]
    context = Context(record)
    places = [number for listed in findings for number in _place(first[listed], context)]
    identity = [record[field] for field in ("note_id", "patient_id", "date", "note_type")]
    has_events = bool(record.get("events")) or EVENTS.name in record.get("sought_kinds", ())
    row = [*identity, int(has_events), findings]
    return b"\n".join(orjson.dumps(line, default=tuple) for line in (row, record["text"], places))


def _place(finding: Record, context: Context) -> tuple[int, int, int, int]:
    if "begin" not in finding:  # a label is of the whole note
        return 0, 0, 0, 0
    first, last = context.sentence_span(finding)
    return finding["begin"], finding["end"] - finding["begin"], finding["begin"] - first, last - finding["end"]


def _findings(record: Record) -> Iterator[tuple[Listed, Record]]:
    # The rules affirm "radiation" in a plan, where the event on that word knows better.
    doubts = {event["end"]: tags for event in record.get("events", ()) if (tags := wording.assertion_tags(event))}

    def listed(kind: str, name: str, words: str, finding: Record, by_rules: bool = False) -> tuple[Listed, Record]:
        tags = wording.assertion_tags(finding)
        if by_rules and tags in ((), ("historical",)):
            tags += doubts.get(finding["end"], ())
        return Listed(kind, name, words, ",".join(tags)), finding

    for label in record["labels"]:
        yield Listed("label", f"{label['name']}: {label['value']}", "", ""), label
    for event in record.get("events", ()):
        yield listed("course" if event["type"] in _COURSE else "event", *_event(event, record), event)
    for frame in sorted(record["frames"], key=lambda frame: -len(frame["elements"])):
        yield listed(wording.frame_kind(frame), _headline(frame), "", frame, by_rules=True)
    for value in record["values"]:
        yield listed("minor-value" if value["kind"] in _MINOR_VALUES else "value", *_value(value), value)
    for mention in record["mentions"]:
        words = f"{wording.one_line(mention['text']).lower()} {mention['cui'] or ''}"
        # The built-in lexicon's "drug:" is a drug that treats no cancer.
        kind = "concept" if (mention["code"] or "").startswith("drug:") else wording.concept_kind(mention)
        yield listed(kind, wording.concept_name(mention), words, mention, by_rules=True)


def _event(event: Record, record: Record) -> tuple[str, str]:
    """Returns a name such as "metastasis: liver, cerebellum", and words that include the organs and generic drugs."""
    meanings, names, words = Meanings.of_record(record), [], [_EVENT_WORDS.get(event["type"], "")]
    if event["type"] in ("cancer", "drug", "surgery"):
        concept = mention_under(event, record)
        names.append(wording.concept_name(concept) if concept else wording.one_line(event["text"]))
        words += [wording.one_line(event["text"]), *(meanings.of_mention(concept).drugs if concept else ())]
    for element in event["elements"]:
        if element["role"] == "SITE":
            concept = mention_under(element, record)
            site = meanings.of_mention(concept).site if concept else None
            names.append(site.name if site else wording.one_line(element["text"]))
            words += [wording.one_line(element["text"]), site.organ.name if site else ""]
    name = wording.plain_name(event["type"]) + (f": {', '.join(dict.fromkeys(names))}" if names else "")
    return name.lower(), " ".join(filter(None, words)).lower()


def _value(value: Record) -> tuple[str, str]:
    """Returns a name such as "ER positive", and for stage IIIB the words "stage III"."""
    label, text = kind_of(value).label, wording.value_text(value)
    if value["kind"].startswith(("tnm_", "variant")):  # "pT2" and "EGFR positive" speak for themselves
        return text, ""
    return f"{label} {text}", f"{label} {text.rstrip('ABCD123')}" if value["kind"] == "stage" else ""


def _headline(frame: Record) -> str:
    """Returns a name such as "ductal carcinoma, left breast". Only words with a digit, such as C50, keep capitals."""
    before = [element["text"] for element in frame["elements"] if element["role"] in _HEADLINE_ROLES]
    sites = [element["text"] for element in frame["elements"] if element["role"] == "LOCATION"]
    what = " ".join([*before[:3], frame["text"]])
    words = wording.one_line(", ".join([what, *sites[:1]]), 70).split()
    return " ".join(word if any(map(str.isdigit, word)) else word.lower() for word in words)
