"""Gathers a patient's diagnoses by organ and lineage, and keeps the groups that are likely to be primary tumours."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from ocpipe.patients.tumours.features import Chart, split_features
from ocpipe.patients.tumours.primary import Primary
from ocpipe.patients.tumours.second_primaries import split
from ocpipe.patients.tumours.sources import Source
from ocpipe.patients.tumours.spread import is_removed_by_name, is_spread
from ocpipe.patients.tumours.statements import Statement, support
from ocpipe.pipeline.lexicon import Organ
from ocpipe.pipeline.weights import Weights
from ocpipe.typesystem import own
from ocpipe.typesystem.frame_kinds import DENIED, SUSPECTED

WEIGHTS = Path(__file__).with_name("primary_weights.txt")
# The chance from which a group makes a row. A patient's likeliest group needs less where its site is only inferred,
# since the doubt is then about the site and not about the cancer.
_LIKELY, _LIKELY_IF_UNPLACED = 0.45, 0.15
_SEVERAL_NOTES = 3


@cache
def weights() -> Weights:
    return Weights.read(WEIGHTS)


def find_primaries(statements: Sequence[Statement], sources: Sequence[Source]) -> list[Primary]:
    """The primary tumours, each with its confidence."""
    groups = find_groups(statements)
    for group, features in zip(groups, Chart(statements, sources).features(groups), strict=True):
        group.confidence = weights().probability(features)
    likeliest = max(groups, key=lambda group: group.confidence, default=None)
    kept: list[Primary] = []
    for group in groups:
        is_likely = group.confidence >= _LIKELY or _is_undisputed(group, groups, statements)
        is_likely = is_likely or _has_own_report(group, groups)
        if is_likely and not any(_is_loose_name(group, other) for other in kept):
            kept.append(group)
    if likeliest and not kept and likeliest.confidence >= _LIKELY_IF_UNPLACED and not likeliest.is_named:
        kept = [likeliest]
    primaries = []
    for group in kept:
        first, *further = split(_with_loose_names(group, groups, kept))
        first.confidence = group.confidence
        for primary in further:
            primary.confidence = group.confidence * weights().probability(split_features(primary, first))
        primaries += [first, *further]
    return primaries


def find_groups(statements: Sequence[Statement]) -> list[Primary]:
    """A group for each organ and lineage, the likeliest first. A bare "cancer" joins its organ's best."""
    organs: defaultdict[Organ | None, defaultdict[str | None, list[Statement]]] = defaultdict(lambda: defaultdict(list))
    for statement in statements:
        if not statement.excluded:
            organs[statement.organ][statement.lineage].append(statement)
    groups = []
    for lineages in organs.values():
        bare = lineages.pop(None, [])
        best, *others = sorted(lineages.values(), key=support, reverse=True) or [[]]
        groups += [_group(best + bare), *map(Primary, others)]
    groups = [group for group in groups if not is_spread(group, groups)]
    return sorted(groups, key=lambda group: (not gives_way(group, groups), group.support), reverse=True)


def gives_way(primary: Primary, primaries: Sequence[Primary]) -> bool:
    """Whether it was found by chance, in an organ that came out with a neighbour's cancer."""
    neighbour = primary.organ.gives_way_to if primary.organ else None
    reports = {statement.source for statement in primary.basis}
    return any(
        each.organ and each.organ.name == neighbour and each.basis[-1].source in reports and is_removed_by_name(each)
        for each in primaries
    )


def _has_own_report(group: Primary, groups: list[Primary]) -> bool:
    """Whether a report diagnoses it alone, and either stages it or finds it where no other cancer is likely to go."""
    others = [each for each in groups if each is not group]
    shared = {statement.source for each in others for statement in each.basis if statement.is_final}
    finals = [each for each in group.basis if each.is_final and each.event and not each.is_secondary]
    finals = [each for each in finals if each.source not in shared and each.basis != own.INFERRED]
    organ = group.organ
    if not finals or organ is None or any(each.lies_in(organ) for each in others):
        return False
    is_reached = organ.common_metastasis_site or any(
        each.organ and organ.name in each.organ.spreads_to for each in others
    )
    return not is_reached or any(statement.is_staged for statement in finals)


def _is_undisputed(group: Primary, groups: list[Primary], statements: Sequence[Statement]) -> bool:
    """Whether notes call it a cancer of its organ, and none denies or only suspects one there.

    That takes several notes, or one for a plain "colon cancer" that can be no other group's name.
    """
    named = {each.source for each in group.basis if each.basis == own.NAMED and each.event and not each.is_secondary}
    is_alone = not group.histologies and all(each is group or each.lineage != group.lineage for each in groups)
    if len(named) < (1 if is_alone else _SEVERAL_NOTES):
        return False
    return not any(each.finding["modality"] in (DENIED, SUSPECTED) and group.lies_in(each.organ) for each in statements)


def _is_loose_name(group: Primary, other: Primary) -> bool:
    """Whether it is only a later name, by a neighbouring organ, for the other group: no history, date or report."""
    is_told_apart = any(
        each.is_final or each.when or each.finding["historical"] or each.status == own.NEW_PRIMARY
        for each in group.basis
    )
    sentences = {each.evidence.wording for each in other.basis}
    is_told_apart |= any(each.evidence.wording in sentences for each in group.basis)
    is_told_apart |= group.basis[0].evidence.position < other.basis[0].evidence.position
    is_alike = group.lineage == other.lineage and all(map(other.fits, group.histologies))
    return other.lies_in(group.organ) and is_alike and not is_told_apart


def _with_loose_names(group: Primary, groups: list[Primary], kept: list[Primary]) -> Primary:
    """Adds the groups that were not kept and only name its organ loosely, as "colorectal" does the rectum."""
    if next(each for each in kept if each is group or each.lies_in(group.organ)) is not group:
        return group
    loose = [each for each in groups if each not in kept and group.lies_in(each.organ) and each.organ != group.organ]
    statements = [statement for each in loose if each.lineage == group.lineage for statement in each.basis]
    return _group(group.basis + statements) if statements else group


def _group(statements: list[Statement]) -> Primary:
    return Primary(sorted(statements, key=lambda statement: statement.evidence.position))
