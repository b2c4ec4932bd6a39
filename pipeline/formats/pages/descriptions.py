"""What each finding of a record says, in the words that the note's margin and `ocpipe explain` show."""

from collections import defaultdict
from typing import NamedTuple

from ocpipe.pipeline.formats.pages import wording
from ocpipe.pipeline.lexicon import Meanings
from ocpipe.pipeline.record import Record
from ocpipe.pipeline.record_frames import mention_under
from ocpipe.pipeline.spans import Span
from ocpipe.typesystem.value_kinds import kind_of

Fact = tuple[str, str]  # a name and its value


class Description(NamedTuple):
    """`title` says what kind of thing was found, and `words` which one. The first of `spans` is the finding's own."""

    title: str
    words: str
    tags: tuple[str, ...]
    facts: list[Fact]
    spans: list[Span]


def of_frame(frame: Record) -> Description:
    return _with_elements(frame, wording.plain_name(frame["frame"]), _roles(frame))


def of_event(event: Record, record: Record) -> Description:
    """Describes an event, with each date beside its words, and its concept if the trigger is another word."""
    facts = _roles(event)
    for role, date in (("date", event["date"] or _counted_date(event)), ("end", event["end_date"])):
        if date and date != facts.get(role):
            facts[role] = f"{facts[role]} → {date}" if role in facts else date
    concept = mention_under(event, record)
    if concept and (name := wording.concept_name(concept)).lower() != event["text"].lower():
        facts = {"is": name, **facts}
    return _with_elements(event, wording.plain_name(event["type"]), facts)


def of_diagnosis(diagnosis: Record, record: Record) -> Description:
    histology = Meanings.of_record(record).of_code(diagnosis["histology"]).histology
    facts = {
        "type": histology.name if histology else None,
        "site": _place(diagnosis, record),
        "status": diagnosis["status"],
    }
    return _with_elements(diagnosis, "cancer", {name: value for name, value in facts.items() if value})


def of_value(value: Record) -> Description:
    tags = wording.assertion_tags(value)
    return Description(kind_of(value).label, wording.value_text(value), tags, [], [_span(value)])


def of_part(part: Record, record: Record) -> Description:
    facts = [("sampling", part["sampling"])] if part["sampling"] else []
    title = f"part {part['label']}" if part["label"] else "specimen"
    return Description(title, _place(part, record), (), facts, [(part["begin"], part["heading_end"])])


def of_amendment(amendment: Record, record: Record) -> Description:
    facts = [
        ("now", _name_of(amendment["value"], record)),
        ("was", _name_of(amendment["was"], record)),
        ("part", ", ".join(amendment["parts"])),
    ]
    return Description("amendment", amendment["kind"], (), [fact for fact in facts if fact[1]], [_span(amendment)])


def _with_elements(finding: Record, title: str, facts: dict[str, str]) -> Description:
    spans = [_span(each) for each in (finding, *finding["elements"])]
    return Description(
        title, wording.one_line(finding["text"]), wording.assertion_tags(finding), [*facts.items()], spans
    )


def _roles(frame: Record) -> dict[str, str]:
    by_role = defaultdict(list)
    for element in frame["elements"]:
        by_role[wording.plain_name(element["role"])].append(wording.one_line(element["text"]))
    return {role: "; ".join(texts) for role, texts in by_role.items()}


def _counted_date(event: Record) -> str | None:
    return None if event["days_after"] is None else f"{event['days_after']:+} days"


def _place(finding: Record, record: Record) -> str:
    """Returns a side and a site, as in "left breast" or "left breast, upper outer quadrant"."""
    name, side = _name_of(finding["site"], record), finding["side"] or ""
    site = Meanings.of_record(record).of_code(finding["site"]).site
    if site and site.organ.name not in name:
        name = f"{site.organ.name}, {name}"
    return name if side in name.split() else f"{side} {name}".strip()


def _name_of(code: str | None, record: Record) -> str:
    """Returns the name of a site or a histology of the lexicon. Any other value stays as it is."""
    meaning = Meanings.of_record(record).of_code(code)
    named = meaning.histology or meaning.site
    return named.name if named else (code or "").removeprefix("site:").replace("-", " ")


def _span(finding: Record) -> Span:
    return finding["begin"], finding["end"]
