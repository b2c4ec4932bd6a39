"""Recognizes a group of diagnoses that only shows where another cancer has gone, so that it is not weighed at all."""

from collections.abc import Sequence

from ocpipe.patients.tumours.primary import Primary
from ocpipe.patients.tumours.statements import Statement
from ocpipe.pipeline.lexicon import Organ
from ocpipe.typesystem import own


def is_spread(group: Primary, groups: Sequence[Primary]) -> bool:
    """Whether no note calls it a cancer of its organ, and a named or staged cancer of such a histology explains it."""
    organ = group.organ
    if group.is_named or organ is None:
        return False
    origins = [
        (each, each.organ)
        for each in groups
        if _is_established(each)
        and each.organ not in (None, organ)
        and each.organ
        and _is_kin(each, group)
        and all(map(each.fits, group.histologies))
    ]
    if origins and organ.common_metastasis_site and all(map(_may_be_metastasis, group.basis)):
        return True
    is_removed = is_removed_by_name(group)
    return any(
        all(_is_reported_with(each, origin, None if is_removed else source) for each in group.basis)
        for origin, source in origins
        if organ.name in source.spreads_to and not (is_removed and source.gives_way_to == organ.name)
    )


def is_removed_by_name(group: Primary) -> bool:
    """Whether a specimen's operation is named after its organ, as a cystoprostatectomy is after the bladder."""
    return any(("surgery", group.organ) in _heading_organs(each) for each in group.basis if each.is_final)


def _is_established(group: Primary) -> bool:
    return group.is_named or any(each.is_final and each.is_staged for each in group.basis)


def _is_kin(origin: Primary, group: Primary) -> bool:
    return group.lineage is None or group.lineage == (origin.lineage or "carcinoma")


def _may_be_metastasis(statement: Statement) -> bool:
    """A pathologist resects and stages a primary, and only samples a metastasis."""
    is_sampled = statement.source.is_pathology and not statement.source.is_resection(statement.evidence.begin)
    return statement.status == own.METASTATIC or (is_sampled and not statement.is_staged)


def _is_reported_with(statement: Statement, origin: Primary, organ: Organ | None) -> bool:
    """Whether its report diagnoses the other cancer too, or its specimen holds that one's organ, if one is given."""
    if not statement.source.is_pathology:
        return False
    is_in_report = any(each.source is statement.source and each.is_final for each in origin.basis)
    return is_in_report or any(named == organ for _, named in _heading_organs(statement))


def _heading_organs(statement: Statement) -> list[tuple[str, Organ]]:
    """The organs that the heading of its specimen part names, each with the category of the mention."""
    part = statement.source.part(statement.evidence.begin)
    meanings = statement.source.meanings_in(part["begin"], part["heading_end"]) if part else []
    return [(meaning.category, meaning.site.organ) for meaning in meanings if meaning.site]
