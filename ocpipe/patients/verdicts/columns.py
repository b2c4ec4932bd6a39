"""The columns that a person can judge, and how a value that they typed is spelt in the tables."""

import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from functools import cache, lru_cache

from ocpipe.patients.model import Value
from ocpipe.pipeline.formats.tables.columns import column_key
from ocpipe.pipeline.lexicon import Histology, Site, built_in, organs
from ocpipe.pipeline.lexicon.meanings import BUILT_IN, TUMOURS, Meaning
from ocpipe.pipeline.partial_date import PartialDate
from ocpipe.pipeline.sides import SIDE_WORDS
from ocpipe.typesystem.value_kinds import BUILT_IN_KINDS

FLAGS = ("recurrence", "distant_metastasis", "progression", "treatment_change", "never_disease_free", "death")
PATIENT_COLUMNS = (
    *("recurrence", "recurrence_date", "recurrence_type", "recurrence_first_suspected", "last_disease_free_date"),
    *("never_disease_free", "distant_metastasis", "distant_metastasis_date", "metastasis_sites"),
    *("progression", "progression_date", "treatment_change", "death", "death_date", "treatments"),
)
CATEGORIES = ("pT", "pN", "pM", "cT", "cN", "cM")
STAGES = ("stage", "clinical_stage")
CODES = ("site_code", "histology_code", "icdo_topography", "icdo_morphology")
_OF_VALUES = (kind.column for kind in BUILT_IN_KINDS.values() if kind.column)
TUMOUR_COLUMNS = tuple(
    dict.fromkeys(("site", "laterality", "histology", "first_date", *CATEGORIES, *STAGES, *_OF_VALUES, *CODES))
)
DATES = ("first_date", "recurrence_first_suspected", *(name for name in PATIENT_COLUMNS if name.endswith("_date")))
NUMBERS = ("size_mm", "nodes_positive", "nodes_examined", "breslow_mm", "psa", "ki67")
LISTS = ("metastasis_sites", "variants", "treatments")
# In a column of two classes, the first choice is the one that counts as positive.
CHOICES = {
    **dict.fromkeys(FLAGS, ("1", "0")),
    **dict.fromkeys(("er", "pr", "her2", "pd_l1"), ("positive", "negative", "equivocal")),
    **dict.fromkeys(("lymphovascular_invasion", "perineural_invasion", "extranodal_extension"), ("present", "absent")),
    "margins": ("positive", "negative", "close"),
    "msi": ("high", "low", "stable"),
    "mmr": ("deficient", "proficient"),
    "laterality": ("left", "right", "bilateral"),
    "recurrence_type": ("local", "regional", "distant", "biochemical"),
}
YES = ("1", "1.0", "1,0", "yes", "y", "true", "positive", "pos", "present")
NO = ("0", "0.0", "0,0", "no", "n", "false", "negative", "neg", "absent")

OTHER_NAMES = {
    "site": ("primary_site",),
    "laterality": ("side",),
    "first_date": ("diagnosis_date", "date_of_diagnosis", "dx_date"),
}
_BY_KEY = {
    column_key(spelling): name
    for name in (*PATIENT_COLUMNS, *TUMOUR_COLUMNS)
    for spelling in (name, *OTHER_NAMES.get(name, ()))
}
# Registries code the side as NAACCR item 410 does.
_SIDES = SIDE_WORDS | {"1": "right", "2": "left", "4": "bilateral", "both": "bilateral"}
_ROMAN = {"0": "0", "1": "I", "2": "II", "3": "III", "4": "IV"}
_GRADES = {roman.lower(): digit for digit, roman in _ROMAN.items()}
# "24", "2,5 mm", "<10%". "1,200" is left out, since it may be 1.2 or 1200.
_NUMBER = re.compile(r"(?P<bound>[<>]?) ?(?P<number>\d{1,6}(?:\.\d+|,\d\d?)?) ?(?P<unit>\D*)")
_CATEGORY = re.compile(r"(?:(?P<prefix>[ycprau]*) ?(?P<letter>[tnm]) ?)?(?P<level>(?:is|[ax0-4])[\w()+\- ]{0,12})")
_STAGE = re.compile(r"(?:stage )?(?P<group>iv|i{1,3}|[0-4]) ?(?P<rest>is|[abces]{0,2}\d?)")
_GRADE = re.compile(r"(?:grade |g)?(?P<grade>iv|i{1,3}|[1-4])(?:\.0)?")
_GLEASON = re.compile(r"(?:gleason )?(?P<first>[1-5]) ?\+ ?(?P<second>[1-5])(?: ?= ?\d\d?)?")


def column_named(name: str) -> str | None:
    """Finds a built-in column, whatever its case and spacing."""
    return _BY_KEY.get(column_key(name))


def spelt(column: str, text: str, iso_date: Callable[[str], str] = str) -> str:
    """Returns the value as the tables spell it. Raises ValueError with what the column takes instead."""
    if column not in DATES:
        return _spelt(column, " ".join(unicodedata.normalize("NFKC", text).split()))
    with suppress(ValueError):
        if date := PartialDate.parse(iso_date(text)):
            return str(date)
    raise ValueError("a date such as 2019, 2019-03 or 2019-03-04")


def is_same(column: str, one: str, other: str) -> bool:
    """Whether two values differ in spelling at most."""
    with suppress(ValueError):
        return one == other or spelt(column, one).casefold() == spelt(column, other).casefold()
    return False


def typed(column: str, value: str) -> Value:
    """Turns a value in the tables' spelling into that of a cell."""
    if column in DATES:
        return PartialDate.parse(value) or value
    if (column in FLAGS or column in NUMBERS) and value.replace(".", "", 1).isdecimal():
        return int(value) if value.isdecimal() else float(value)
    return value


def items_of(value: str) -> list[str]:
    return [item.strip() for item in value.split(";") if item.strip()]


def site_named(name: str) -> Site | None:
    organ = organs().get(name.lower())
    return organ.site if organ else _meaning(name, ("site",)).site


def histology_named(name: str) -> Histology | None:
    return _meaning(name, TUMOURS).histology


def _meaning(name: str, categories: tuple[str, ...]) -> Meaning:
    return BUILT_IN.of_code(_codes_by_name(categories).get(column_key(name)))


@cache
def _codes_by_name(categories: tuple[str, ...]) -> dict[str, str]:
    """A preferred name wins over another concept's synonym."""
    concepts = [each for code, each in built_in.concepts().items() if code.partition(":")[0] in categories]
    synonyms = {column_key(name): each.code for each in reversed(concepts) for name in each.names}
    return synonyms | {column_key(each.names[0]): each.code for each in concepts}


@lru_cache(maxsize=4096)
def _spelt(column: str, text: str) -> str:
    for columns, speller in _SPELLERS:
        if text and column in columns:
            return speller(column, text.lower().rstrip(" .").removesuffix(", nos"))
    return "; ".join(items_of(text)) if column in LISTS else text


def _choice(column: str, text: str) -> str:
    choices = CHOICES[column]
    if column == "laterality":
        text = _SIDES.get(text, text)
    elif choices[0] == "positive" and text in ("+", "-"):  # elsewhere a dash may mean that nothing is known
        text = choices[text == "-"]
    elif choices[0] in YES and text in YES + NO:
        text = choices[text in NO]
    if text not in choices:
        raise ValueError(" or ".join((", ".join(choices[:-1]), choices[-1])))
    return text


def _number(column: str, text: str) -> str:
    unit, is_count = BUILT_IN_KINDS[column].unit, column.startswith("nodes")
    if column == "ki67" and text in ("low", "intermediate", "high"):
        return text
    if (found := _NUMBER.fullmatch(text)) and found["unit"] in ("", unit.lower()):
        number = float(found["number"].replace(",", "."))
        is_bound_allowed = not is_count and column != "size_mm"
        if (number.is_integer() or not is_count) and (is_bound_allowed or not found["bound"]):
            return f"{found['bound']}{number:.10g}"
    raise ValueError("a whole number" if is_count else f"a number in {unit}")


def _category(column: str, text: str) -> str:
    """X means that the category is unknown, and leaves the cell empty."""
    kind, letter = column[0], column[1]
    found = _CATEGORY.fullmatch(text)
    if not found or found["letter"] not in (None, letter.lower()):
        raise ValueError(f"a category such as {column}1")
    prefix = found["prefix"] or ""
    prefix += "" if prefix.strip("yr") else kind
    return "" if found["level"].startswith("x") else f"{prefix}{letter}{found['level']}"


def _stage(_column: str, text: str) -> str:
    if not (found := _STAGE.fullmatch(text)):
        raise ValueError("a stage such as 0, IIA or IV")
    group = _ROMAN.get(found["group"], found["group"].upper())
    return group + (found["rest"] if group == "0" else found["rest"].upper())


def _grade(_column: str, text: str) -> str:
    if found := _GLEASON.fullmatch(text):
        return f"Gleason {found['first']}+{found['second']}={int(found['first']) + int(found['second'])}"
    found = _GRADE.fullmatch(text)
    return _GRADES.get(found["grade"], found["grade"]) if found else text.replace("gleason", "Gleason")


def _site(_column: str, text: str) -> str:
    """A part stands for its organ. A name that the lexicon lacks is kept, since it may be of a site's own lexicon."""
    site = site_named(text)
    return site.organ.name if site else text


def _sites(column: str, text: str) -> str:
    return "; ".join(dict.fromkeys(_site(column, item) for item in items_of(re.sub("[,.]", ";", text))))


def _histology(_column: str, text: str) -> str:
    histology = histology_named(text)
    return histology.name if histology else text


_SPELLERS: tuple[tuple[tuple[str, ...], Callable[[str, str], str]], ...] = (
    (tuple(CHOICES), _choice),
    (NUMBERS, _number),
    (CATEGORIES, _category),
    (STAGES, _stage),
    (("grade",), _grade),
    (("site",), _site),
    (("metastasis_sites",), _sites),
    (("histology",), _histology),
    (CODES, lambda _column, text: text.upper()),
)
