import csv
import re
from collections import Counter, defaultdict

import pytest

from ocpipe.components.cui_mapper.build import open_lexicons
from ocpipe.components.cui_mapper.guards import guards
from ocpipe.components.cui_mapper.matcher import find_matches
from ocpipe.components.cui_mapper.sources import built_in
from ocpipe.pipeline.lexicon.built_in import FOLDER
from ocpipe.pipeline.lexicon.spelling import normal_form
from ocpipe.typesystem.semantic_types import TUIS


def capitalised(name):
    return name[0].upper() + name[1:]


ENTRIES = list(built_in.read())
GUARDED = [capitalised(name) for guard in guards().values() for name in guard.names]


def words_of(name):
    return tuple(word for word in map(normal_form, re.findall(r"[^\W_]+(?:'s)?", name)) if word not in ("the", "nos"))


def rows_of(path):
    with path.open(encoding="utf-8") as file:
        return [row for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE) if row["cui"]]


@pytest.fixture(scope="module")
def rows_with_cui():
    return [row for path in FOLDER.glob("*.tsv") for row in rows_of(path)]


def test_concepts_are_many_distinct_and_typed():
    concepts = [entry.concept for entry in ENTRIES]
    assert len(concepts) >= 2500
    assert [code for code, count in Counter(c.code for c in concepts).items() if count > 1] == []
    assert [cui for cui, count in Counter(c.cui for c in concepts).items() if cui and count > 1] == []
    assert all(re.fullmatch(r"(C\d{7})?", c.cui) and set(c.tuis) <= TUIS for c in concepts)


def test_every_unguarded_name_finds_its_own_concept_and_no_other():
    cases = [(name, entry.concept) for entry in ENTRIES for name in entry.names if capitalised(name) not in GUARDED]
    found = find_matches([name for name, _ in cases], open_lexicons(["oncology"]))
    assert [
        name for (name, concept), got in zip(cases, found, strict=True) if got != [(0, len(name), (concept,))]
    ] == []


def test_every_guard_compiles_and_names_what_the_lexicon_has():
    assert set(GUARDED) - {capitalised(name) for entry in ENTRIES for name in entry.names} == set()
    assert len(GUARDED) == len(set(GUARDED))
    assert {guard.allows("x", 0, 1) for guard in guards().values()} == {True, False}


def test_every_cui_names_a_listed_source(rows_with_cui):
    listed = set(re.findall(r"^\| `(\w+)`", (FOLDER / "SOURCES.md").read_text(), re.MULTILINE))
    assert {row["cui_source"] for row in rows_with_cui} == listed


def test_every_cui_agrees_with_the_open_terminologies(rows_with_cui, shared):
    """A CUI taken from them has one of our names there. One from elsewhere is absent, or has a name that holds ours."""
    known = defaultdict(list)
    for row in rows_of(shared / "terminology/cui_reference.tsv"):
        known[row["cui"]] += [row["name"], *row["synonyms"].split("|")]

    def agrees(row):
        ours = [words_of(name) for name in [row["name"], *(row["synonyms"] or "").split("|")] if name]
        theirs = [words_of(name) for name in known[row["cui"]]]
        if row["cui_source"] == "open":
            return any(name in theirs for name in ours)
        return not theirs or any(set(name) <= set(other) for name in ours for other in theirs)

    assert [(row["name"], row["cui"]) for row in rows_with_cui if not agrees(row)] == []
