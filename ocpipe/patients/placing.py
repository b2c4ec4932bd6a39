"""Settles the organ of a diagnosis that its own words leave open, from the rest of its report and the other notes."""

from collections import Counter, defaultdict
from itertools import groupby

from ocpipe.patients.anatomy import NODE, Site, site_named, site_of_histology
from ocpipe.patients.histology import agree
from ocpipe.patients.location import neighbour_of_histology
from ocpipe.patients.note import Note
from ocpipe.patients.sources import Rank
from ocpipe.patients.statement import Statement
from ocpipe.patients.tumour import Tumour, support

# What each of these counts for, beside one mention of an organ.
_SITE_FIELD_VOTES, _DIAGNOSIS_VOTES = 5, 3


def place_statements(statements: list[Statement]) -> None:
    """`statements` are a patient's own, in the order of the notes."""
    settled: defaultdict[Site, list[Statement]] = defaultdict(list)
    for statement in statements:
        if statement.site and not statement.other_organs:
            settled[statement.site].append(statement)
    known = {site: (Tumour(site, None, own), support(own)) for site, own in settled.items()}
    for note, group in groupby(statements, key=lambda statement: statement.note):
        if note.is_report:
            own = list(group)
            _choose_known_organs([statement for statement in own if statement.rank >= Rank.GROSS], known)
            _place_unplaced(note, own)


def _choose_known_organs(findings: list[Statement], known: dict[Site, tuple[Tumour, float]]) -> None:
    """Of the organs in a specimen, the one that was removed for such a cancer, as a biopsy or the history says.

    The report's own findings do not count: a second cancer is often found by chance in an organ removed alongside.
    """
    choices = {statement: organs for statement in findings if len(organs := _possible_organs(statement)) > 1}
    elsewhere = {
        site: known[site][1] - support([s for s in findings if s.site is site and not s.other_organs])
        for site in {site for organs in choices.values() for site in organs} & known.keys()
    }
    for statement, organs in choices.items():
        fitting = [site for site in organs if elsewhere.get(site, 0) > 0 and known[site][0].fits(statement.histology)]
        best = max(fitting, key=elsewhere.__getitem__, default=statement.site)
        if best and best is not statement.site:
            places = [place for place in (*statement.other_organs, *statement.note.places) if place.site is best]
            statement.site, statement.site_evidence = best, known[best][0].founders[0].site_evidence
            if places:
                statement.put_in(places[0])


def _possible_organs(statement: Statement) -> list[Site]:
    """A "uterus" includes its cervix."""
    if statement.named or not (statement.site and statement.site_evidence):
        return []
    is_whole_uterus = statement.site_evidence.words.startswith(("uter", "hysterectomy"))
    cervix = [site_named("cervix")] if is_whole_uterus else []
    return [statement.site, *(place.site for place in statement.other_organs), *cervix]


def _place_unplaced(note: Note, statements: list[Statement]) -> None:
    """A report is about one organ even where its diagnosis does not repeat which."""
    unplaced = [s for s in statements if not s.site and not s.metastatic and s.rank >= Rank.GROSS]
    placed = [s for s in statements if s.site and s.rank >= Rank.PATHOLOGY and (s.named or not s.site.seeded)]
    if not unplaced:
        return
    if placed:
        _place_second_cancer(unplaced, placed)
        return
    fields = [field for field in note.site_fields if field.site.name != NODE]
    places = [place for place in note.places if place.site.name != NODE and note.rank(place.begin) != Rank.HISTORY]
    votes = Counter(place.site for place in places + _SITE_FIELD_VOTES * fields)
    votes.update(_DIAGNOSIS_VOTES * [s.site for s in statements if s.site and s.rank != Rank.HISTORY])
    first_places = {place.site: place for place in reversed(fields + places)}
    for statement in unplaced:
        usual = site_of_histology(statement.histology or "", "usual_for")
        if usual and not usual.seeded and all(site.seeded for site in votes):
            votes[usual] += len(places)
        if not votes or (usual and usual.seeded and usual not in votes and not note.site_fields):
            continue
        site = max(votes, key=lambda site: votes[site] * (3 if site is usual else 0.5 if site.seeded else 1))
        if site in first_places:
            statement.put_in(neighbour_of_histology(statement, first_places[site]))
        else:
            statement.site, statement.site_evidence = site, statement.evidence


def _place_second_cancer(unplaced: list[Statement], placed: list[Statement]) -> None:
    """Where a report places only its prostatic carcinoma, its urothelial one is still of the bladder."""
    organs = {statement.site for statement in placed}
    place = next((place for place in placed[0].note.places if place.site in organs), None)
    if place is None or len(organs) > 1:
        return
    for statement in unplaced:
        neighbour = neighbour_of_histology(statement, place)
        if neighbour != place and not any(agree(statement.histology, other.histology) for other in placed):
            statement.put_in(neighbour)
