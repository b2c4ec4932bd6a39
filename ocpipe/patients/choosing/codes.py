"""A tumour's site, to the subsite where one is stated, and its histology, as NCI Thesaurus and ICD-O-3 codes."""

from collections.abc import Iterator

from ocpipe.patients.chart import Evidence
from ocpipe.patients.choosing.subsite import choose_subsite
from ocpipe.patients.model import Cell, Tumour
from ocpipe.pipeline.crosswalk import ICDO_MORPHOLOGY, ICDO_TOPOGRAPHY, Crosswalk
from ocpipe.pipeline.lexicon import Histology, Organ, Site
from ocpipe.pipeline.lexicon.meanings import BUILT_IN


def code_cells(
    tumour: Tumour, histology: Histology | None, named: Cell | None, crosswalk: Crosswalk
) -> Iterator[tuple[str, Cell | None]]:
    """`named` is the histology's cell. A cancer of no stated type still has a morphology, that of any cancer."""
    if tumour.organ:
        site, evidence = choose_subsite(tumour, tumour.organ) or _whole_organ(tumour, tumour.organ, histology)
        yield "site_code", _cell(site.code, evidence)
        yield "icdo_topography", _cell(crosswalk.find(ICDO_TOPOGRAPHY, *site.codes), evidence)
    evidence = named.evidence if named else [diagnosis.evidence for diagnosis in tumour.diagnoses[:1]]
    yield "histology_code", _cell(histology.code, evidence) if histology else None
    yield "icdo_morphology", _cell(crosswalk.find(ICDO_MORPHOLOGY, *(histology or BUILT_IN.any_cancer).codes), evidence)


def _cell(code: str, evidence: list[Evidence]) -> Cell | None:
    return Cell(code, evidence[:1]) if code else None


def _whole_organ(tumour: Tumour, organ: Organ, histology: Histology | None) -> tuple[Site, list[Evidence]]:
    """A histology may still tell the part: an endometrioid carcinoma of the uterus arises in the endometrium."""
    usual = histology.usual_site if histology else None
    return usual if usual and usual.organ == organ else organ.site, tumour.cells["site"].evidence
