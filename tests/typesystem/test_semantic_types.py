import pytest

from ocpipe.typesystem.semantic_types import GROUPS, RECURRENCE_PAPER, TUIS, mention_kind, resolve_types


@pytest.mark.parametrize(
    ("tui", "type_id", "short_name"),
    [
        ("T191", 2, "DiseaseDisorderMention"),
        ("T028", 3, "SignSymptomMention"),
        ("T116", 1, "MedicationMention"),
        ("T023", 6, "AnatomicalSiteMention"),
        ("T034", 9, "LabMention"),
        ("T999", 0, "IdentifiedAnnotation"),
        (None, 0, "IdentifiedAnnotation"),
    ],
)
def test_mention_kind(tui, type_id, short_name):
    kind = mention_kind(tui)
    assert (kind.type_id, kind.type_name.rsplit(".")[-1]) == (type_id, short_name)


def test_the_papers_preset_has_13_types_and_no_neoplasms():
    assert len(RECURRENCE_PAPER) == 13
    assert "T191" not in RECURRENCE_PAPER


def test_types_and_groups_mix_in_any_case():
    assert resolve_types(["t191", "Lab", "geog"]) == {"T191", "T034", "T083"}


def test_an_unknown_name_is_refused_with_the_choices():
    with pytest.raises(ValueError, match=r"'drugs'.*drug, disorder"):
        resolve_types(["drugs"])


def test_groups_agree_with_the_semantic_network(shared):
    rows = [
        line.split("|")
        for line in (shared / "terminology/umls-semantic-network/SemGroups.txt").read_text().splitlines()
    ]
    for group in {row[0] for row in rows}:
        assert GROUPS[group] == {row[2] for row in rows if row[0] == group} <= TUIS
