"""Gathers a patient's diagnoses into primary tumours."""

import re
from collections import defaultdict

from ocpipe.patients.anatomy import Site, site_of_histology, typical_sites
from ocpipe.patients.dating import is_a_year_after, stated_date
from ocpipe.patients.episodes import by_episode
from ocpipe.patients.histology import UNINFORMATIVE, is_in_situ, lineage
from ocpipe.patients.homes import give_homes
from ocpipe.patients.location import was_removed_by_name
from ocpipe.patients.placing import place_statements
from ocpipe.patients.sources import Rank
from ocpipe.patients.statement import Statement
from ocpipe.patients.tumour import Tumour, support

_ANOTHER_TUMOUR = re.compile(r"\b(?:second|contralateral|bilateral|synchronous|metachronous|new|another|separate)\b")


def find_tumours(statements: list[Statement]) -> list[Tumour]:
    """`statements` are the patient's own, in the order of the notes."""
    place_statements(statements)
    by_region: defaultdict[str, list[Statement]] = defaultdict(list)
    for statement in statements:
        if statement.site:
            by_region[statement.site.region].append(statement)
    tumours: list[Tumour] = []
    for founders in _best_first(list(by_region.values())):
        if not tumours or _is_own_primary(founders, tumours):
            tumours += [tumour for kind in _by_lineage(founders) for tumour in _by_side(kind)]
    tumours = [episode for tumour in tumours for episode in by_episode(tumour)]
    _found_on_histology(statements, tumours)
    give_homes(statements, tumours)
    return sorted(tumours, key=lambda tumour: support(tumour.statements), reverse=True)


def _best_first(regions: list[list[Statement]]) -> list[list[Statement]]:
    """An organ that gives way to its neighbour comes after it, where the neighbour plainly has a cancer of its own."""
    plain = {s.site.name for founders in regions for s in founders if s.site and _is_plainly_own(s)}

    def gives_way(founders: list[Statement]) -> bool:
        return bool(founders[0].site and founders[0].site.gives_way_to in plain)

    claiming = [founders for founders in regions if not gives_way(founders)]
    primary = [founders for founders in regions if not any(_is_extension(founders, others) for others in claiming)]
    return sorted(primary, key=lambda founders: (not gives_way(founders), _standing(founders)), reverse=True)


def _is_plainly_own(statement: Statement) -> bool:
    is_typical = statement.site in typical_sites(statement.histology) and not is_in_situ(statement.histology)
    return statement.rank >= Rank.PATHOLOGY and (is_typical or was_removed_by_name(statement))


def _standing(founders: list[Statement]) -> float:
    named = any(statement.named for statement in founders)
    seeded = founders[0].site and founders[0].site.seeded
    return support(founders) * (1 if named else 0.1 if seeded and not _is_staged(founders) else 0.8)


def _is_staged(founders: list[Statement]) -> bool:
    """Only a primary gets a T category."""
    notes = {statement.note for statement in founders}
    return any(value["kind"] == "tnm_t" for note in notes if note.is_report for value in note.values)


def _is_extension(founders: list[Statement], others: list[Statement]) -> bool:
    """Whether the cancer was only found there, in a report on an organ whose own cancer it is called."""
    site, source = founders[0].site, Tumour(others[0].site, None, others)
    if not (site and source.site) or any(statement.named for statement in founders):
        return False
    named = [statement for statement in others if statement.named and not statement.is_aside]
    if site.name not in source.site.spreads_to:
        # A common site of metastasis has its own cancers too, so a mere history does not claim it.
        named = [s for s in named if site.seeded and s.histology and not s.evidence.is_past]
    reports = {statement.note for statement in others if statement.rank >= Rank.GROSS}
    return bool(named) and all(s.note in reports and source.fits(s.histology) for s in founders)


def _is_own_primary(founders: list[Statement], known: list[Tumour]) -> bool:
    """Cancer in a further organ may have spread there, or be a guess that the pathologist then corrected."""
    if all(statement.is_aside for statement in founders):
        return False
    if any(statement.named and not statement.is_aside for statement in founders):
        return True
    site = founders[0].site
    histologies = {statement.histology for statement in founders if not statement.recurrent}
    differs = any(
        all(tumour.histologies and not tumour.fits(histology) for tumour in known) for histology in histologies
    )
    notes = {s.note for tumour in known for s in tumour.founders if s.rank >= Rank.GROSS and not s.evidence.is_past}
    apart = [statement for statement in founders if statement.note not in notes and not statement.recurrent]
    if differs:
        return any(statement.rank >= Rank.FINAL for statement in founders) or bool(apart)
    return bool(apart) and site is not None and (not site.seeded or _is_staged(apart))


def _by_lineage(founders: list[Statement]) -> list[list[Statement]]:
    groups: defaultdict[str | None, list[Statement]] = defaultdict(list)
    for statement in founders:
        groups[lineage(statement.histology)].append(statement)
    loose = groups.pop(None, [])
    ranked = sorted(groups.values(), key=support, reverse=True) or [[]]
    kept = [ranked[0] + loose]
    for group in ranked[1:]:
        reports = {statement.note for statement in group if statement.note.is_report}
        if all(statement.is_aside for statement in group) or any(statement.note in reports for statement in ranked[0]):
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
        if not statement.metastatic and statement.rank >= Rank.GROSS:
            _take_side_of_report(statement)
    if not any(statement.side for statement in founders):
        for statement in founders:
            _take_side_of_report(statement)
    sides = {side: [s for s in founders if s.side == side] for side in ("left", "right")}
    major, minor = sorted(sides, key=lambda side: support(sides[side]), reverse=True)
    both = [statement for statement in founders if statement.side == "bilateral" and statement.named]
    if any(not statement.is_aside for statement in both) or (
        sides[minor] and _is_second_tumour(sides[minor], sides[major])
    ):
        return [Tumour(site, side, sides[side] or both) for side in (major, minor)]
    return [Tumour(site, major if sides[major] else None, founders)]


def _take_side_of_report(statement: Statement) -> None:
    """A diagnosis without a side has that of the form's "Laterality:", or the one that its report gives the organ."""
    note = statement.note
    if note.is_report and not statement.side and statement.site and (side := note.organ_sides.get(statement.site)):
        statement.put_on(side)


def _is_second_tumour(minor: list[Statement], major: list[Statement]) -> bool:
    """Or else a slip of the pen, which is shown as a conflict."""
    if any(statement.rank == Rank.FINAL and not statement.metastatic for statement in minor):
        return True
    serious = [statement for statement in minor if not statement.is_aside and not statement.recurrent]
    major_years = {date.date[:4] for statement in major if (date := stated_date(statement.evidence))}
    major_years |= {(statement.note.date or "")[:4] for statement in major}
    major_known = min(filter(None, (statement.note.date for statement in major)), default=None)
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
        if is_a_year_after(major_known, statement.note.date) or _ANOTHER_TUMOUR.search(wording):
            return True
    was_corrected = any(s.side_evidence and s.side_evidence.begin in s.note.corrections for s in major)
    return not was_corrected and 2 * support(serious) > support(major)


def _found_on_histology(statements: list[Statement], tumours: list[Tumour]) -> None:
    """ "History of melanoma" makes a row with no organ named, and so does a cancer of unknown primary."""
    unplaced = [statement for statement in statements if not statement.site]
    for statement in sorted(unplaced, key=lambda s: (s.histology is None, s.histology in UNINFORMATIVE, -s.rank)):
        usual = site_of_histology(statement.histology or "", "usual_for")
        kin = lineage(statement.histology)
        if tumours and (not kin or statement.is_aside or any(kin in tumour.lineages for tumour in tumours)):
            continue
        if tumours and kin == "carcinoma" and not usual and any(not tumour.histologies for tumour in tumours):
            continue
        if statement.histology or "unknown primary" in statement.evidence.wording:
            statement.site, statement.site_evidence = usual, statement.evidence
            tumours.append(Tumour(usual, None, [statement]))
