"""How findings are named and coloured for a clinical reader."""

from functools import lru_cache

from ocpipe.pipeline.record import Record
from ocpipe.typesystem.frame_kinds import FACT
from ocpipe.typesystem.semantic_types import mention_kind
from ocpipe.typesystem.value_kinds import kind_of, written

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
    "END": "end",
    "WHY": "why",
}
_SUBJECTS = {"family_member": "family", "other": "other person"}
_ATTRIBUTES = ("negated", "uncertain", "conditional", "historical")


@lru_cache(maxsize=1024)
def plain_name(name: str | None) -> str:
    """Returns the name of a frame, an event, a role or a section in plain words."""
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
    """Returns a value as in "12 mm" or "positive (95%)"."""
    detail = value.get("detail")
    return f"{written(value)} ({detail})" if detail and kind_of(value).shows_detail else written(value)


def assertion_tags(finding: Record) -> tuple[str, ...]:
    """Returns a finding's modality or assertion in words. What is affirmed of the patient now has none."""
    if "modality" in finding:
        modality = () if finding["modality"] in (FACT, None) else (plain_name(finding["modality"]),)
        return (*modality, "historical") if finding.get("historical") else modality
    tags = tuple(filter(finding.get, _ATTRIBUTES))
    return tags if finding["subject"] == "patient" else (*tags, _SUBJECTS[finding["subject"]])


def is_denied(tags: tuple[str, ...]) -> bool:
    return "negated" in tags or "denied" in tags


def one_line(text: str, limit: int = 120) -> str:
    return " ".join(text[:limit].split()) + ("…" if len(text) > limit else "")
