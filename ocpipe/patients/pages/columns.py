"""What the pages know of each column: its label, its type, and what a reviewer may type into it."""

from collections.abc import Iterable
from dataclasses import dataclass

from ocpipe.patients.tables import TABLES
from ocpipe.patients.verdicts import columns as judged
from ocpipe.pipeline.lexicon import organs
from ocpipe.typesystem.value_kinds import BUILT_IN_KINDS

# The cells of a patient's page, in order. Treatments stand in its list of events, and codes in a line of their own.
PATIENT_CELLS = tuple(column for column in judged.PATIENT_COLUMNS if column != "treatments")
_FIRST = ("site", "laterality", "histology", "first_date", *judged.STAGES, *judged.CATEGORIES)
TUMOUR_CELLS = tuple(
    column for column in dict.fromkeys((*_FIRST, *judged.TUMOUR_COLUMNS)) if column not in judged.CODES
)
# The columns that the front page adds to those of the tables.
ADDED_TO_TUMOURS = ("stage_group",)
ADDED_TO_PATIENTS = ("drugs", "days_followed", "left_out_of_curve", "verdicts_to_check")

_KINDS = {kind.column: kind for kind in BUILT_IN_KINDS.values() if kind.column}
_LABELS = {
    **{column: column for column in judged.CATEGORIES},
    "first_date": "Diagnosed",
    "first_date_basis": "Basis of the date of diagnosis",
    "recurrence_first_suspected": "Recurrence suspected",
    "last_disease_free_date": "Last free of disease",
    "never_disease_free": "Never free of disease",
    "distant_metastasis_date": "Metastasis date",
    "variants": "Gene variants",
    "tumor": "Tumour number",
    "tumors": "Number of tumours",
    "notes": "Number of notes",
    "site_code": "NCIt site",
    "histology_code": "NCIt histology",
    "icdo_topography": "ICD-O topography",
    "icdo_morphology": "ICD-O morphology",
}
_COUNTS = ("tumor", "tumors", "notes", "notes_missing", "notes_since_review", "days_followed", "verdicts_to_check")
_NUMBER = r"\d{1,6}(\.\d+)?"
_LEVEL = r"(is|a|[0-4](mi|[a-e]\d?)?)(\([a-z0-9+-]{1,5}\))?"  # such as 1mi, 1b2 or 0(i+)
# One value that the reader of verdicts refuses would refuse the whole file, so the page takes only what it will.
_SPELLINGS = {
    **dict.fromkeys(judged.NUMBERS, (f"[<>]?{_NUMBER}", "a number, without its unit")),
    **dict.fromkeys(("nodes_positive", "nodes_examined"), (r"\d{1,6}", "a whole number")),
    "size_mm": (_NUMBER, "a number, without its unit"),
    "ki67": (f"[<>]?{_NUMBER}|low|intermediate|high", "a number, or low, intermediate or high"),
    **dict.fromkeys(judged.STAGES, (r"(IV|I{1,3}|0)(is|[ABCES]{0,2}\d?)", "a stage such as 0, IIA or IV")),
    **{
        column: (f"([ycpr]{{0,3}}{column[1]})?{_LEVEL}", f"a category such as {column}1")
        for column in judged.CATEGORIES
    },
}


@dataclass
class Described:
    """`type` is flag, date, number, list or text. A typed value must match `pattern`, which `expected` words."""

    label: str
    unit: str = ""
    type: str = "text"
    choices: tuple[str, ...] = ()
    pattern: str | None = None
    expected: str | None = None


def described_columns(sites: Iterable[str]) -> dict[str, Described]:
    names = (*TABLES["tumors"], *TABLES["patients"], *ADDED_TO_TUMOURS, *ADDED_TO_PATIENTS)
    choices = judged.CHOICES | {"site": tuple(sorted({*organs(), *sites} - {""}))}
    return {name: _described(name, choices.get(name, ())) for name in names}


def _described(column: str, choices: tuple[str, ...]) -> Described:
    kind = _KINDS.get(column)
    label = _LABELS.get(column) or capital(kind.label if kind else column.replace("_", " "))
    return Described(label, kind.unit if kind else "", _type(column), choices, *_SPELLINGS.get(column, ()))


def capital(words: str) -> str:
    return words[:1].upper() + words[1:]


def _type(column: str) -> str:
    if column in (*judged.FLAGS, "too_little_follow_up") or column.endswith("_is_bound"):
        return "flag"
    if column in judged.DATES or column.endswith("_date"):
        return "date"
    if column in (*judged.NUMBERS, *_COUNTS) or column.endswith("confidence"):
        return "number"
    return "list" if column in (*judged.LISTS, "drugs", "reviewed_by") else "text"
