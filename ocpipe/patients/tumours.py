"""Gathers a patient's diagnoses into primary tumours."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property

from ocpipe.patients.anatomy import NODE, Site, site_of_histology
from ocpipe.patients.dating import stated_date
from ocpipe.patients.evidence import Evidence
from ocpipe.patients.histology import UNINFORMATIVE, agree, is_in_situ, lineage
from ocpipe.patients.note import Note
from ocpipe.patients.sources import Rank
from ocpipe.patients.statements import Statement

_WEIGHTS = {
    Rank.PROVISIONAL: 1,
    Rank.HISTORY: 1,
    Rank.CLINIC: 2,
    Rank.GROSS: 1,
    Rank.PATHOLOGY: 3,
    Rank.FINAL: 8,
    Rank.ADDENDUM: 3,
}
_ANOTHER_TUMOUR = re.compile(r"\b(?:second|contralateral|bilateral|synchronous|metachronous|new|another|separate)\b")


@dataclass(eq=False)
class Tumour:
    """`statements` are all that speak of it, and `founders` those among them that place it in its organ."""

    site: Site | None
    side: str | None
    founders: list[Statement]
    statements: list[Statement] = field(default_factory=list)

    @cached_property
    def histologies(self) -> set[str]:
        """Those that the best sources give it."""
        named = {(not is_in_situ(s.histology), s.evidence.rank, s.histology) for s in self.founders if s.histology}
        best = max(named, default=())[:2]
        histologies = {histology for *merit, histology in named if tuple(merit) == best}
        return histologies - UNINFORMATIVE or histologies

    @cached_property
    def lineages(self) -> set[str | None]:
        own = {lineage(statement.histology) for statement in self.founders} - {None}
        return own or ({"carcinoma"} if self.site and not self.site.seeded else set())

    @cached_property
    def report_dates(self) -> set[str]:
        return {s.evidence.note.date for s in self.founders if s.evidence.rank == Rank.FINAL and s.evidence.note.date}

    @cached_property
    def first_mentioned(self) -> str:
        return min(statement.evidence.note.date or "" for statement in self.founders)

    def fits(self, histology: str | None) -> bool:
        return not self.histologies or any(agree(histology, own) for own in self.histologies)


def support(statements: list[Statement]) -> float:
    """Text that was copied forward counts once."""
    distinct = {(s.evidence.wording, s.evidence.rank, s.histology): s for s in statements}.values()
    return sum(
        _WEIGHTS[s.evidence.rank] * (0.3 if is_in_situ(s.histology) or s.evidence.is_general else 1) for s in distinct
    )


def find_tumours(statements: list[Statement]) -> list[Tumour]:
    """`statements` are the patient's own, in the order of the notes."""
    by_note: defaultdict[Note, list[Statement]] = defaultdict(list)
    for statement in statements:
        by_note[statement.evidence.note].append(statement)
    for note, own in by_note.items():
        if note.is_report:
            _place_unplaced(note, own)
    by_region: defaultdict[str, list[Statement]] = defaultdict(list)
    for statement in statements:
        if statement.site:
            by_region[statement.site.region].append(statement)
    tumours: list[Tumour] = []
    for founders in sorted(by_region.values(), key=_standing, reverse=True):
        if not tumours or _is_own_primary(founders, tumours):
            tumours += [tumour for kind in _by_lineage(founders) for tumour in _by_side(kind)]
    _found_on_histology(statements, tumours)
    _attach(statements, tumours)
    return sorted(tumours, key=lambda tumour: support(tumour.statements), reverse=True)


def _standing(founders: list[Statement]) -> float:
    named = any(statement.named for statement in founders)
    seeded = founders[0].site and founders[0].site.seeded
    return support(founders) * (1 if named else 0.1 if seeded and not _is_staged(founders) else 0.8)


def _is_staged(founders: list[Statement]) -> bool:
    """Only a primary gets a T category."""
    notes = {statement.evidence.note for statement in founders}
    return any(value["kind"] == "tnm_t" for note in notes if note.is_report for value in note.values)


def _place_unplaced(note: Note, statements: list[Statement]) -> None:
    """A report is about one organ even where its diagnosis does not repeat which: the one that it names most."""
    unplaced = [s for s in statements if not s.site and not s.metastatic and s.evidence.rank >= Rank.GROSS]
    if not unplaced or any(
        s.site and s.evidence.rank >= Rank.PATHOLOGY and (s.named or not s.site.seeded) for s in statements
    ):
        return
    fields = note.site_fields
    places = [place for place in note.places if place.site.name != NODE and note.rank(place.begin) != Rank.HISTORY]
    votes = Counter(place.site for place in places + 5 * [field for field in fields if field.site.name != NODE])
    votes.update(3 * [s.site for s in statements if s.site and s.evidence.rank != Rank.HISTORY])
    first_places = {place.site: place for place in reversed(fields + places)}
    for statement in unplaced:
        usual = site_of_histology(statement.histology or "", "usual_for")
        if usual and not usual.seeded and all(site.seeded for site in votes):
            votes[usual] += len(places)
        site = max(
            votes, key=lambda site: votes[site] * (3 if site is usual else 0.5 if site.seeded else 1), default=None
        )
        if site is None or (usual and usual.seeded and usual not in votes and not fields):
            continue
        place = first_places.get(site)
        statement.site = site
        statement.site_evidence = Evidence(note, place.begin, place.end) if place else statement.evidence


def _is_own_primary(founders: list[Statement], known: list[Tumour]) -> bool:
    """Cancer in a further organ may have spread there, or be a guess that the pathologist then corrected."""
    if all(_is_aside(statement) for statement in founders):
        return False
    if any(statement.named and not _is_aside(statement) for statement in founders):
        return True
    site = founders[0].site
    histologies = {statement.histology for statement in founders if not statement.recurrent}
    differs = any(
        all(tumour.histologies and not tumour.fits(histology) for tumour in known) for histology in histologies
    )
    notes = {
        statement.evidence.note
        for tumour in known
        for statement in tumour.founders
        if statement.evidence.rank >= Rank.GROSS
    }
    apart = [statement for statement in founders if statement.evidence.note not in notes and not statement.recurrent]
    if differs:
        return any(statement.evidence.rank >= Rank.FINAL for statement in founders) or bool(apart)
    return bool(apart) and site is not None and (not site.seeded or _is_staged(apart))


def _is_aside(statement: Statement) -> bool:
    """Outside its diagnosis and the patient's history, a report names cancers as guesses and in general remarks."""
    note, begin, end = statement.evidence
    if statement.evidence.is_general or (note.is_report and end - begin == len(statement.evidence.wording) <= 3):
        return True
    if statement.evidence.rank == Rank.FINAL or not (note.is_report or statement.evidence.rank == Rank.PROVISIONAL):
        return False
    return not statement.evidence.is_past


def _by_lineage(founders: list[Statement]) -> list[list[Statement]]:
    groups: defaultdict[str | None, list[Statement]] = defaultdict(list)
    for statement in founders:
        groups[lineage(statement.histology)].append(statement)
    loose = groups.pop(None, [])
    ranked = sorted(groups.values(), key=support, reverse=True) or [[]]
    kept = [ranked[0] + loose]
    for group in ranked[1:]:
        reports = {statement.evidence.note for statement in group if statement.evidence.note.is_report}
        if all(map(_is_aside, group)) or any(statement.evidence.note in reports for statement in ranked[0]):
            kept[0] += group
        else:
            kept.append(group)
    return kept


def _by_side(founders: list[Statement]) -> list[Tumour]:
    by_site: defaultdict[Site | None, list[Statement]] = defaultdict(list)
    for statement in founders:
        by_site[statement.site].append(statement)
    site = max(by_site, key=lambda site: support(by_site[site]))
    if site is None or site.sides != "separate":
        return [Tumour(site, None, founders)]
    for statement in founders:
        if not statement.metastatic and statement.evidence.rank >= Rank.GROSS:
            _take_side_of_report(statement)
    if not any(statement.side for statement in founders):
        for statement in founders:
            _take_side_of_report(statement)
    sides = {side: [s for s in founders if s.side == side] for side in ("left", "right")}
    major, minor = sorted(sides, key=lambda side: support(sides[side]), reverse=True)
    both = [statement for statement in founders if statement.side == "bilateral" and statement.named]
    if (both and not all(map(_is_aside, both))) or (sides[minor] and _is_second_tumour(sides[minor], sides[major])):
        return [Tumour(site, side, sides[side] or both) for side in (major, minor)]
    return [Tumour(site, major if sides[major] else None, founders)]


def _take_side_of_report(statement: Statement) -> None:
    """A diagnosis without a side has that of the form's "Laterality:", or the one that its report gives the organ."""
    note = statement.evidence.note
    if note.is_report and not statement.side and statement.site and (side := note.organ_sides.get(statement.site)):
        statement.side, statement.side_evidence = side.name, Evidence(note, side.begin, side.end)


def _is_second_tumour(minor: list[Statement], major: list[Statement]) -> bool:
    """Or else a slip of the pen, which is shown as a conflict."""
    if any(statement.evidence.rank == Rank.FINAL and not statement.metastatic for statement in minor):
        return True
    serious = [statement for statement in minor if not _is_aside(statement) and not statement.recurrent]
    major_years = {date.date[:4] for statement in major if (date := stated_date(statement.evidence))}
    major_years |= {(statement.evidence.note.date or "")[:4] for statement in major}
    major_known = min((statement.evidence.note.date or "~" for statement in major), default="~")
    major_sentences = {statement.evidence.wording for statement in major}
    first = Tumour(None, None, major)
    for statement in serious:
        date, wording = stated_date(statement.evidence), statement.evidence.wording
        if (
            (date and date.date[:4] not in major_years)
            or wording in major_sentences
            or not first.fits(statement.histology)
        ):
            return True
        written = statement.evidence.note.date
        long_before = written and major_known != "~" and f"{int(written[:4]) + 1}{written[4:]}" < major_known
        if long_before or _ANOTHER_TUMOUR.search(wording):
            return True
    return bool(serious) and 2 * support(serious) > support(major)


def _found_on_histology(statements: list[Statement], tumours: list[Tumour]) -> None:
    """ "History of melanoma" makes a row with no organ named, and so does a cancer of unknown primary."""
    for statement in sorted(
        (s for s in statements if not s.site), key=lambda s: (s.histology is None, -s.evidence.rank)
    ):
        usual = site_of_histology(statement.histology or "", "usual_for")
        kin = lineage(statement.histology)
        if tumours and (not kin or _is_aside(statement) or any(kin in tumour.lineages for tumour in tumours)):
            continue
        if tumours and kin == "carcinoma" and not usual and any(not tumour.histologies for tumour in tumours):
            continue
        if statement.histology or "unknown primary" in statement.evidence.wording:
            statement.site, statement.site_evidence = usual, statement.evidence
            tumours.append(Tumour(usual, None, [statement]))


def _attach(statements: list[Statement], tumours: list[Tumour]) -> None:
    founded = {statement: tumour for tumour in reversed(tumours) for statement in tumour.founders}
    last: tuple[Note, Tumour] | None = None
    for statement in statements:
        note = statement.evidence.note
        home = founded.get(statement)
        if home is None or statement.side == "bilateral":
            home = _likeliest(statement, tumours, last[1] if last and last[0] is note else None)
        elif twin := _slipped_from(statement, home, tumours):
            home = twin
        if home:
            home.statements.append(statement)
            last = note, home
    for tumour in tumours:
        tumour.statements = tumour.statements or tumour.founders


def _slipped_from(statement: Statement, home: Tumour, tumours: list[Tumour]) -> Tumour | None:
    """The other side's tumour, if the statement has that one's histology or date, and not its own side's."""
    twin = next((t for t in tumours if t is not home and t.site is home.site and t.side and t.side != home.side), None)
    if twin is None or statement.evidence.rank >= Rank.PATHOLOGY:
        return None
    if not home.fits(statement.histology) and twin.fits(statement.histology):
        return twin
    if not home.report_dates or not (date := stated_date(statement.evidence)):
        return None
    own, other = (any(day.startswith(date.date) for day in tumour.report_dates) for tumour in (home, twin))
    return twin if other and not own else None


def _likeliest(statement: Statement, tumours: list[Tumour], previous: Tumour | None) -> Tumour | None:
    def likeness(tumour: Tumour) -> tuple[bool, ...]:
        region = bool(statement.site and tumour.site and statement.site.region == tumour.site.region)
        known = tumour.first_mentioned <= (statement.evidence.note.date or "~")
        kin = lineage(statement.histology) in (None, *tumour.lineages)
        return (
            region,
            kin,
            tumour.fits(statement.histology),
            known,
            bool(statement.side and statement.side == tumour.side),
            tumour is previous,
        )

    best = max(tumours, key=likeness, default=None)
    foreign = best and statement.site and statement.named and not likeness(best)[0]
    return None if foreign else best
