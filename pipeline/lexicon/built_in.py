"""Reads the oncology lexicon: a file for each category, and a line for each concept."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

FOLDER = Path(__file__).with_name("oncology")
SCHEME = "OCPIPE"

# What a lexicon says of a concept besides its names, such as {"is_a": "carcinoma"}. docs/concepts.md lists the keys.
Facts = Mapping[str, str]


class BuiltInConcept(NamedTuple):
    """`code` is the category and the line's slug, as in "site:lung". The first of the `names` is the preferred one."""

    code: str
    tui: str
    cui: str
    names: list[str]
    facts: Facts


@cache
def concepts() -> dict[str, BuiltInConcept]:
    """Every concept by its code, in the order of the files."""
    found = {}
    for path in sorted(FOLDER.glob("*.tsv")):
        header, *lines = path.read_text(encoding="utf-8").splitlines()
        category, has_facts = path.stem, "facts" in header.split("\t")
        for line in lines:
            if not line.startswith("#"):
                slug, tui, cui, _, *names = line.replace("|", "\t").split("\t")
                facts = dict(fact.split("=") for fact in names.pop(0).split()) if has_facts else {}
                found[f"{category}:{slug}"] = BuiltInConcept(f"{category}:{slug}", tui, cui, names, facts)
    return found


@cache
def categories() -> frozenset[str]:
    return frozenset(path.stem for path in FOLDER.glob("*.tsv"))


@cache
def code_by_cui() -> dict[str, str]:
    return {concept.cui: concept.code for concept in concepts().values() if concept.cui}


def code_of(slug: str, *among: str) -> str:
    """The code of the concept with that slug in one of the categories, or "" if there is none."""
    return next((code for category in among if (code := f"{category}:{slug}") in concepts()), "")
