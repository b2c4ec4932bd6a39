"""A site's `ignore` terms and cues, as the learned annotators see them."""

import re
from pathlib import Path

import pytest
import yaml

import ocpipe
from ocpipe import OcpipeError
from ocpipe.components import sectionizer
from ocpipe.pipeline.site_rules import SiteRules
from ocpipe.typesystem import own
from ocpipe.typesystem.sections import SECTIONS

CUES = """
negated:
  before: [no correlate for]
  after_word: [nil seen]
conditional:
  before_treatment: [pencilled in for]
ignore: [suggestive of]
sections:
  conditional: [plan]
"""


def pipeline_with(tmp_path, cues):
    (tmp_path / "cues.yaml").write_text(cues)
    return ocpipe.load("concepts.yaml", {"assertion.cues": tmp_path / "cues.yaml"})


@pytest.mark.parametrize(
    ("marked", "predicted", "expected"),
    [
        ("There is no correlate for [regrowth] or spread.", "fact", "denied"),
        ("There is no correlate for regrowth, but the nodes [enlarged].", "fact", "fact"),
        ("[Regrowth] nil seen.", "fact", "denied"),
        ("She is pencilled in for [cisplatin].", "fact", "unreal"),
        ("This is suggestive of [regrowth].", "suspected", "fact"),
        ("This is suggestive of [regrowth].", "other_person", "other_person"),
        ("This is suspicious for [regrowth].", "fact", "fact"),
        ("No [regrowth].", "suspected", "suspected"),
        ("PLAN:\n[Radiation] to the spine.", "fact", "unreal"),
    ],
)
def test_only_the_sites_own_cues_overrule_a_model(tmp_path, marked, predicted, expected):
    document = pipeline_with(tmp_path, CUES)(re.sub(r"[][]", "", marked))
    assert SiteRules(document).modality(marked.index("["), marked.index("]") - 1, predicted) == expected


def test_ignored_words_are_marked_once_even_where_the_note_defines_them(tmp_path):
    (tmp_path / "terms.csv").write_text("name,kind\ntumor registry,ignore\nMCC,ignore\n")
    pipeline = ocpipe.load("concepts.yaml", {"cui_mapper.lexicon": [tmp_path / "terms.csv", "oncology"]})
    text = "Merkel cell carcinoma (MCC), sent to the tumor registry."
    document = pipeline(pipeline(text))
    assert [text[each.begin : each.end] for each in document.select(own.IGNORED)] == ["MCC", "tumor registry"]
    assert [each.get_covered_text() for each in document.mentions()] == ["Merkel cell carcinoma"]
    assert SiteRules(document).ignores(41, 46)
    assert not SiteRules(document).ignores(12, 21)


@pytest.mark.parametrize(
    ("cues", "message"),
    [
        (
            "sections:\n  family_member: [famly_history]",
            ":2: .*'famly_history'. Did you mean 'family_history'",
        ),
        ("elements:\n  negated: [POLARTY]", "cues.yaml:2: there is no role 'POLARTY'. Did you mean 'POLARITY'"),
    ],
)
def test_a_misspelt_section_or_role_is_refused(tmp_path, cues, message):
    with pytest.raises(OcpipeError, match=message):
        pipeline_with(tmp_path, cues)("No fever.")


def test_a_section_of_the_sites_own_is_accepted(tmp_path):
    pipeline = pipeline_with(tmp_path, "own: [surgical_history]\nsections:\n  historical: [surgical_history, consent]")
    assert len(pipeline("No fever.").mentions()) == 1


def test_the_list_of_sections_is_the_sectionizers():
    headings = yaml.safe_load(Path(sectionizer.__file__).with_name("headings.yaml").read_text("utf-8"))
    assert set(headings["sections"]) == SECTIONS


def test_words_that_an_earlier_run_ignored_stay_ignored(tmp_path):
    (tmp_path / "terms.csv").write_text("name,kind\ntumor registry,ignore\n")
    first = ocpipe.load("concepts.yaml", {"cui_mapper.lexicon": [tmp_path / "terms.csv"]})
    document = ocpipe.load("concepts.yaml")(first("The lymphoma was sent to the tumor registry."))
    assert [each.get_covered_text() for each in document.mentions()] == ["lymphoma"]
