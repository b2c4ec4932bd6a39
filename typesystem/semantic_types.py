"""UMLS semantic types (TUIs): the cTAKES mention that each one becomes, and named sets of them."""

from collections.abc import Iterable
from typing import NamedTuple

from ocpipe.typesystem import ctakes


def _tuis(numbers: str) -> frozenset[str]:
    return frozenset(f"T{int(number):03}" for number in numbers.split())


class MentionKind(NamedTuple):
    """A semantic group of cTAKES 6: its name, its `typeID` and the UIMA type of its mentions."""

    group: str
    type_id: int
    type_name: str


_KINDS = {
    MentionKind("drug", 1, ctakes.MEDICATION_MENTION): _tuis(
        "87 88 103 104 109 110 114 115 116 118 119 120 121 122 123 124 125 126 127 129 130 131 167 168 195 196 197 200"
    ),
    MentionKind("disorder", 2, ctakes.DISEASE_DISORDER_MENTION): _tuis("5 6 19 20 37 47 48 49 50 190 191"),
    MentionKind("finding", 3, ctakes.SIGN_SYMPTOM_MENTION): _tuis(
        "28 31 33 39 40 41 42 43 44 45 46 53 54 55 56 77 78 85 86 169 170 184 185 192"
    ),
    MentionKind("procedure", 5, ctakes.PROCEDURE_MENTION): _tuis("58 59 60 61 62 63 65 66"),
    MentionKind("anatomy", 6, ctakes.ANATOMICAL_SITE_MENTION): _tuis("17 18 21 22 23 24 25 26 29 30"),
    MentionKind("clinical_attribute", 7, ctakes.SIGN_SYMPTOM_MENTION): _tuis("201"),
    MentionKind("device", 8, ctakes.ENTITY_MENTION): _tuis("73 74 75 203"),
    MentionKind("lab", 9, ctakes.LAB_MENTION): _tuis("34"),
    MentionKind("phenomenon", 10, ctakes.EVENT_MENTION): _tuis("38 67 68 69 70"),
    MentionKind("subject", 1001, ctakes.SUBJECT_MODIFIER): _tuis("16 32 90 96 97 98 99 100 101 102"),
    MentionKind("title", 1002, ctakes.PERSON_TITLE_ANNOTATION): _tuis("91"),
    MentionKind("event", 1003, ctakes.EVENT_MENTION): _tuis("51 52 57 64"),
    MentionKind("entity", 1004, ctakes.ENTITY_MENTION): _tuis(
        "1 2 3 4 7 8 9 10 11 12 13 14 15 71 72 83 89 92 93 94 95 111 171 194 204"
    ),
    MentionKind("time", 1005, ctakes.TIME_ANNOTATION): _tuis("79"),
    MentionKind("modifier", 1006, ctakes.MODIFIER): _tuis("80 82"),
    MentionKind("lab_modifier", 1007, ctakes.LAB_VALUE_MODIFIER): _tuis("81"),
}
_KIND_OF_TUI = {tui: kind for kind, tuis in _KINDS.items() for tui in tuis}
_UNKNOWN_KIND = MentionKind("unknown", 0, ctakes.IDENTIFIED_ANNOTATION)

TUIS = frozenset(_KIND_OF_TUI)

# The disease-related types of the recurrence paper. They leave out T191, neoplasms.
RECURRENCE_PAPER = _tuis("23 33 34 47 48 49 59 60 61 121 122 123 184")

# cTAKES's groups, the paper's preset and NLM's semantic groups, by the name that a user gives.
GROUPS: dict[str, frozenset[str]] = {
    **{kind.group: tuis for kind, tuis in _KINDS.items()},
    "recurrence_paper": RECURRENCE_PAPER,
    "ACTI": _tuis("51 52 53 54 55 56 57 64 66"),
    "ANAT": _tuis("17 18 21 22 23 24 25 26 29 30 31"),
    "CHEM": _tuis(
        "103 104 109 110 111 114 115 116 118 119 120 121 122 123 124 125 126 127 129 130 131 192 195 196 197 200"
    ),
    "CONC": _tuis("77 78 79 80 81 82 89 102 169 170 171 185"),
    "DEVI": _tuis("74 75 203"),
    "DISO": _tuis("19 20 33 37 46 47 48 49 50 184 190 191"),
    "GENE": _tuis("28 85 86 87 88"),
    "GEOG": _tuis("83"),
    "LIVB": _tuis("1 2 4 5 7 8 10 11 12 13 14 15 16 96 97 98 99 100 101 194 204"),
    "OBJC": _tuis("71 72 73 167 168"),
    "OCCU": _tuis("90 91"),
    "ORGA": _tuis("92 93 94 95"),
    "PHEN": _tuis("34 38 67 68 69 70"),
    "PHYS": _tuis("32 39 40 41 42 43 44 45 201"),
    "PROC": _tuis("58 59 60 61 62 63 65"),
}


def mention_kind(tui: str | None) -> MentionKind:
    """The mention that cTAKES makes for a semantic type; a plain IdentifiedAnnotation for an unknown one."""
    return _KIND_OF_TUI.get(tui or "", _UNKNOWN_KIND)


def resolve_types(names: Iterable[str]) -> frozenset[str]:
    """The TUIs meant by a mix of TUIs and group names, in any letter case. Raises ValueError for any other name."""
    known = {tui.lower(): frozenset([tui]) for tui in TUIS} | {name.lower(): tuis for name, tuis in GROUPS.items()}
    tuis: set[str] = set()
    for name in names:
        if name.strip().lower() not in known:
            raise ValueError(
                f"{name!r} is not a semantic type. Give a TUI such as T191, or one of: {', '.join(GROUPS)}."
            )
        tuis |= known[name.strip().lower()]
    return frozenset(tuis)
