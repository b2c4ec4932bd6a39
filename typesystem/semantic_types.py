"""UMLS semantic types (TUIs): the cTAKES mention that each one becomes, and named sets of them."""

from collections.abc import Iterable
from typing import NamedTuple

_TEXTSEM = "org.apache.ctakes.typesystem.type.textsem."


def _tuis(numbers: str) -> frozenset[str]:
    return frozenset(f"T{int(number):03}" for number in numbers.split())


class MentionKind(NamedTuple):
    """A semantic group of cTAKES 6: its name, its `typeID` and the UIMA type of its mentions."""

    group: str
    type_id: int
    type_name: str


_KINDS = {
    MentionKind(group, type_id, _TEXTSEM + short_name): _tuis(numbers)
    for group, type_id, short_name, numbers in (
        (
            "drug",
            1,
            "MedicationMention",
            "87 88 103 104 109 110 114 115 116 118 119 120 121 122 123 124 125 126 127 129 130 131 167 168 195 196 "
            "197 200",
        ),
        ("disorder", 2, "DiseaseDisorderMention", "5 6 19 20 37 47 48 49 50 190 191"),
        (
            "finding",
            3,
            "SignSymptomMention",
            "28 31 33 39 40 41 42 43 44 45 46 53 54 55 56 77 78 85 86 169 170 184 185 192",
        ),
        ("procedure", 5, "ProcedureMention", "58 59 60 61 62 63 65 66"),
        ("anatomy", 6, "AnatomicalSiteMention", "17 18 21 22 23 24 25 26 29 30"),
        ("clinical_attribute", 7, "SignSymptomMention", "201"),
        ("device", 8, "EntityMention", "73 74 75 203"),
        ("lab", 9, "LabMention", "34"),
        ("phenomenon", 10, "EventMention", "38 67 68 69 70"),
        ("subject", 1001, "SubjectModifier", "16 32 90 96 97 98 99 100 101 102"),
        ("title", 1002, "PersonTitleAnnotation", "91"),
        ("event", 1003, "EventMention", "51 52 57 64"),
        ("entity", 1004, "EntityMention", "1 2 3 4 7 8 9 10 11 12 13 14 15 71 72 83 89 92 93 94 95 111 171 194 204"),
        ("time", 1005, "TimeAnnotation", "79"),
        ("modifier", 1006, "Modifier", "80 82"),
        ("lab_modifier", 1007, "LabValueModifier", "81"),
    )
}
_KIND_OF_TUI = {tui: kind for kind, tuis in _KINDS.items() for tui in tuis}
_UNKNOWN_KIND = MentionKind("unknown", 0, _TEXTSEM + "IdentifiedAnnotation")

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
