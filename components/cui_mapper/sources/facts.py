"""The columns in which a site's table says what the built-in lexicon says: an organ, a histology, drugs and codes."""

import json
import re
from difflib import get_close_matches
from functools import cache

from ocpipe.components.cui_mapper.concept import Concept
from ocpipe.components.cui_mapper.sources.fields import EMPTY, tui_of
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.tables.columns import Row, column_key
from ocpipe.pipeline.lexicon import built_in
from ocpipe.pipeline.lexicon.meanings import BEHAVIORS, BUILT_IN, DRUGS, TUMOURS

# The columns that name built-in concepts, with the categories to look in.
_REFERENCES = {"part_of": ("site",), "site": ("site",), "usual_site": ("site",), "is_a": TUMOURS, "histology": TUMOURS}
_CHOICES = {"side": ("left", "right"), "sides": ("separate", "joint", "unpaired"), "behavior": BEHAVIORS}
_CODES = ("ncit", "coded_as")
_FACTS = {column_key(fact): fact for fact in (*_REFERENCES, *_CHOICES, *_CODES, "drugs")} | {"behaviour": "behavior"}
# The category of a row that names none, by the first of these facts that it has.
_CATEGORIES = {"part_of": "site", "sides": "site", "is_a": "cancer", "histology": "cancer", "drugs": "regimen"}
# These matter to a summary even where nothing else is said of them.
_SUMMARIZED = ("cancer", "cancer-drug", "regimen")
_SEPARATOR = re.compile(r"[|;,+]")


def with_facts(concept: Concept, row: Row) -> Concept:
    """The concept with the facts of its row, and with its category's semantic type if it has none."""
    named = (concept.code.partition(":")[0], "-".join(row.fields.get("kind", "").lower().split()))
    category = next((each for each in named if each in built_in.categories()), "")
    names = _FACTS | {"organ": "part_of" if category == "site" else "site"}
    cells = {names.get(column_key(column)): cell for column, cell in row.others.items() if cell not in EMPTY}
    facts = {fact: _value(fact, cell, row.place) for fact, cell in cells.items() if fact}
    is_own = concept.code not in built_in.concepts()
    if not (facts or (is_own and category in _SUMMARIZED and category != named[0])):
        return concept
    if is_own:
        category = category or next((each for fact, each in _CATEGORIES.items() if fact in facts), "")
        facts |= {"name": concept.name, "category": category}
        concept = concept._replace(tuis=concept.tuis or tuple(filter(None, [tui_of(category)])))
    return concept._replace(code=concept.code or concept.cui, facts=json.dumps(facts))


def _value(fact: str, cell: str, place: str) -> str:
    if fact in _CHOICES:
        if (choice := "-".join(cell.lower().split())) not in _CHOICES[fact]:
            raise OcpipeError(f"{place}: {fact} is '{cell}', but must be one of {', '.join(_CHOICES[fact])}.")
        return choice
    if fact in _CODES:
        if not re.fullmatch(r"C[1-9]\d{2,5}", code := cell.upper().removeprefix("NCIT:")):
            raise OcpipeError(f"{place}: '{cell}' is no NCI Thesaurus code, such as C2852.")
        return code
    names = list(filter(None, map(str.strip, _SEPARATOR.split(cell))))
    if fact == "drugs":
        return ",".join(_slugs(DRUGS).get(column_key(name), name.lower()) for name in names)
    return ",".join(_reference(fact, name, place) for name in (names if fact == "is_a" else [cell]))


def _reference(fact: str, name: str, place: str) -> str:
    among = _REFERENCES[fact]
    slug = _slugs(among).get(column_key(name), "")
    meaning = BUILT_IN.of_code(built_in.code_of(slug, *among))
    if among == TUMOURS and meaning.histology:
        return meaning.histology.concept.partition(":")[2]
    if (among != TUMOURS and meaning.site) or (fact == "is_a" and slug in ("cancer", "tumor")):
        return slug
    what = "histology" if among == TUMOURS else "organ, or part of one,"
    known = sorted(set(_slugs(among).values()) - {slug})
    advice = "".join(f" Did you mean '{near}'?" for near in get_close_matches(name.lower(), known, 1))
    raise OcpipeError(f"{place}: {fact} is '{name}', but the built-in lexicon has no {what} of that name.{advice}")


@cache
def _slugs(categories: tuple[str, ...]) -> dict[str, str]:
    """By code, by slug and by each name."""
    return {
        column_key(name): code.partition(":")[2]
        for code, concept in built_in.concepts().items()
        if code.partition(":")[0] in categories
        for name in (code, code.partition(":")[2], *concept.names)
    }
