"""Applies each amendment to the report that it corrects, which may be an earlier note."""

from collections.abc import Sequence

from ocpipe.patients.chart import ChartNote
from ocpipe.patients.reading import Rank
from ocpipe.patients.tumours.sources import NODE, WHOLE_NOTE, Correction, Source, is_a_year_after
from ocpipe.pipeline.record import Record
from ocpipe.pipeline.spans import Span
from ocpipe.typesystem import own

_OTHER_SIDE = {"left": "right", "right": "left"}
_PASSAGES = (own.CORRECTION, own.NEW_DIAGNOSIS, own.WITHDRAWAL)
_REPORTS_BACK = 20
_SHARED_CONCEPTS = 0.8


def amended_sources(notes: Sequence[ChartNote]) -> list[Source]:
    """The notes, which are in order of date, with all amendments applied."""
    sources = [Source(note) for note in notes]
    reports: list[Source] = []
    for source in (source for source in sources if source.is_pathology):
        amendments = source.note.findings("amendments")
        is_whole = _is_whole_report(source)
        if amendments:
            recent = [
                each for each in reports[-_REPORTS_BACK:] if not is_a_year_after(source.note.date, each.note.date)
            ]
            kinds = {amendment["kind"] for amendment in amendments}
            if is_whole and own.REISSUE in kinds:
                _withdraw_earlier_issue(source, recent, side_may_differ=own.SIDE in kinds)
            report = source if is_whole else _amended_report(source, recent)
            for amendment in amendments:
                _apply(amendment, source, report)
        if is_whole:
            reports.append(source)
    return sources


def _is_whole_report(source: Source) -> bool:
    """False for an addendum that came as a note of its own."""
    ranks = (source.rank(diagnosis["begin"]) for diagnosis in source.diagnoses)
    return bool(source.conclusions) or any(rank in (Rank.PATHOLOGY, Rank.FINAL) for rank in ranks)


def _amended_report(addendum: Source, reports: list[Source]) -> Source:
    """The last report on an organ that the addendum names, or the last of all if it names none."""
    regions = addendum.regions()
    return next((report for report in reversed(reports) if not regions or regions & report.regions()), addendum)


def _withdraw_earlier_issue(reissue: Source, reports: list[Source], side_may_differ: bool) -> None:
    """The earlier issue is the last report on the same specimens, or without parts one with the same concepts."""

    def specimen(part: Record) -> tuple[str | None, ...]:
        return part["site"], part["sampling"], None if side_may_differ else part["side"]

    def concepts(source: Source) -> set[str]:
        return {mention["code"] for mention in source.note.record["mentions"]}

    specimens = set(map(specimen, reissue.parts))
    for earlier in reversed(reports):
        repeated = [(part["begin"], part["end"]) for part in earlier.parts if specimen(part) in specimens]
        own_concepts = concepts(earlier)
        is_copy = not earlier.parts and len(own_concepts & concepts(reissue)) >= _SHARED_CONCEPTS * len(own_concepts)
        if repeated or is_copy:
            spans = repeated if len(repeated) < len(earlier.parts) else [WHOLE_NOTE]
            earlier.reranked += [(span, Rank.PROVISIONAL) for span in spans]
            return


def _apply(amendment: Record, source: Source, report: Source) -> None:
    kind, span = amendment["kind"], (amendment["begin"], amendment["end"])
    if kind in (own.SIDE, own.SITE) and (was := _wrong_value(amendment, source, report)):
        evidence = source.note.evidence(amendment)
        report.corrections.append(Correction(kind, was, amendment["value"], evidence, _scope(amendment, report)))
    if kind == own.WITHDRAWAL:
        report.reranked.append((WHOLE_NOTE, Rank.PROVISIONAL))
    if kind in (own.NEW_DIAGNOSIS, own.WITHDRAWAL):
        source.new_diagnoses.append(span)
    if kind in _PASSAGES and source.note.section(span[0]) == "diagnosis" and kind != own.WITHDRAWAL:
        # An original diagnosis still gives what the revised one beside it does not speak of.
        source.reranked += [(conclusion, Rank.PATHOLOGY) for conclusion in source.conclusions]
        source.reranked.append((span, Rank.FINAL))
    elif kind in _PASSAGES:
        source.reranked.append((span, Rank.ADDENDUM))


def _scope(amendment: Record, report: Source) -> list[Span]:
    """The parts that the amendment names, or else the whole report."""
    return [(part["begin"], part["end"]) for part in report.parts if part["label"] in amendment["parts"]] or [
        WHOLE_NOTE
    ]


def _wrong_value(amendment: Record, source: Source, report: Source) -> str | None:
    """The side or organ that the report gave wrongly. None if its diagnosis is already right, or is in doubt."""
    scope = _scope(amendment, report)
    said = [
        finding
        for finding in (*report.parts, *report.diagnoses)
        if any(begin <= finding["begin"] < end for begin, end in scope)
        and report.diagnosis_rank(finding["begin"]) == Rank.FINAL
    ]
    if amendment["kind"] == own.SIDE:
        return (
            None if any(finding["side"] == amendment["value"] for finding in said) else _OTHER_SIDE[amendment["value"]]
        )
    if was := source.meanings.of_code(amendment["was"]).site:
        return was.organ.name
    organs = {site.organ.name for finding in said if (site := report.site(finding))} - {NODE}
    return organs.pop() if len(organs) == 1 else None
