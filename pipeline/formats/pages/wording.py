"""How findings are named and coloured for a clinical reader."""

from functools import lru_cache

from ocpipe.pipeline.record import Record
from ocpipe.typesystem.semantic_types import mention_kind

# Each is a colour of the stylesheet.
_FRAME_KINDS = {
    "CANCER_DIAGNOSIS": "diagnosis",
    "TUMOR_DESCRIPTION": "tumour",
    "CANCER_THERAPEUTIC_PROCEDURE": "treatment",
}
CONCEPT_KINDS = ("disorder", "drug", "procedure", "anatomy", "concept")

# Names that are not simply their words.
_NAMES = {
    **_FRAME_KINDS,
    "DATETIME": "when",
    "FAMILYHISTORY": "relative",
    "MARGINSTATUS": "margin",
    "SIZETREND": "trend",
    "size_mm": "size",
    "er": "ER",
    "pr": "PR",
    "her2": "HER2",
    "ki67": "Ki-67",
    "her2_fish": "HER2 FISH",
    "pd_l1": "PD-L1",
    "gleason": "Gleason",
    "laterality": "side",
    "tnm_t": "T",
    "tnm_n": "N",
    "tnm_m": "M",
    "variant": "gene",
    "msi": "MSI",
    "mmr": "MMR",
}
_UNITS = {"size_mm": " mm", "ki67": "%"}
# The detail of these is part of the result. That of other values says how they were worded.
TEST_RESULTS = ("er", "pr", "her2", "her2_fish", "pd_l1", "variant")
_SUBJECTS = {"family_member": "family", "other": "other person"}
_ATTRIBUTES = ("negated", "uncertain", "conditional", "historical")


@lru_cache(maxsize=1024)
def plain_name(name: str | None) -> str:
    name = name or ""
    return _NAMES.get(name) or (name.lower() if name.isupper() and len(name) > 3 else name).replace("_", " ")


def frame_kind(frame: Record) -> str:
    return _FRAME_KINDS.get(frame["frame"], "frame")


def concept_kind(mention: Record) -> str:
    return _concept_kind(mention["tui"], mention["code"])


@lru_cache(maxsize=4096)
def _concept_kind(tui: str | None, code: str | None) -> str:
    group = mention_kind(tui).group
    # UMLS files proteins with the drugs.
    is_marker = (code or "").startswith(("biomarker:", "gene:", "lab:"))
    return group if group in CONCEPT_KINDS and not is_marker else "concept"


def concept_name(mention: Record) -> str:
    return str(mention["name"] or one_line(mention["text"]))


def value_text(value: Record) -> str:
    """Such as "12 mm" or "positive (95%)"."""
    text, detail = f"{value['value']}{_UNITS.get(value['kind'], '')}", value.get("detail")
    return f"{text} ({detail})" if detail and value["kind"] in TEST_RESULTS else text


def assertion_tags(finding: Record) -> tuple[str, ...]:
    """None for what is affirmed of the patient now."""
    tags = tuple(filter(finding.get, _ATTRIBUTES))
    return tags if finding["subject"] == "patient" else (*tags, _SUBJECTS[finding["subject"]])


def one_line(text: str, limit: int = 120) -> str:
    return " ".join(text[:limit].split()) + ("…" if len(text) > limit else "")
