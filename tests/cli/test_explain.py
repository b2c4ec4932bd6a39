import pytest
from click.testing import CliRunner

import ocpipe
from ocpipe import Document
from ocpipe.cli import main
from ocpipe.explanation import INPUT, explain
from ocpipe.typesystem import ctakes
from tests.annotated import clinic_note


def run(*arguments, stdin=None):
    result = CliRunner().invoke(main, ["explain", *map(str, arguments)], input=stdin)
    return result.exit_code, [" ".join(line.split()) for line in result.output.splitlines()]


def test_each_finding_stands_under_its_sentence_with_its_annotator_and_its_reason():
    code, lines = run("FAMILY HISTORY: Colon cancer.\nPLAN: No liver metastases. The weather is fine. Size 2 cm.")
    assert code == 0
    assert 'assertion family member: "Colon cancer", "cancer" [cue "FAMILY HISTORY"]' in lines
    assert lines[lines.index("PLAN:") + 1] == 'sectionizer section plan [heading "PLAN"]'
    denied = lines[lines.index("No liver metastases.") : lines.index("The weather is fine.")]
    for start, reason in [
        ('cui_mapper "liver metastases" is ', "[lexicon term metastasis:"),
        ("assertion negated: ", '[cue "No"]'),
        ('events metastasis "metastases", denied', "[confidence "),
    ]:
        assert [line for line in denied if line.startswith(start) and reason in line]
    assert lines[lines.index("The weather is fine.") + 1] == "Nothing was found."
    assert lines[-1].startswith("These annotators added nothing: ")


def test_a_value_a_part_and_a_diagnosis_are_explained():
    text = (
        "FINAL DIAGNOSIS:\nA. Breast, left, mastectomy: Invasive ductal carcinoma, 1.2 cm.\nB. Skin, excision: Benign."
    )
    readings = explain(ocpipe.load("frames.yaml"), Document(text, note_type="Pathology")).readings
    found = {(reading.annotator, reading.found.partition(";")[0]): reading.reason for reading in readings}
    assert found["values", "size 12 mm"] == 'rule size_mm on "1.2 cm"'
    assert found["specimens", "part A left breast"].startswith("heading ")
    assert "confidence" in found["diagnoses", 'cancer "Invasive ductal carcinoma"']


def test_what_a_note_came_with_is_not_credited_to_an_annotator():
    document = clinic_note()
    document.mentions()[0].discoveryTechnique = ctakes.BY_REVIEWER
    readings = explain(ocpipe.load("concepts.yaml"), document).readings
    assert (INPUT, (7, 16), '"carcinoma" is Carcinoma', "a reviewer") in readings
    assert {reading.annotator for reading in readings if reading.found.startswith("drug ")} == {INPUT}


def test_a_file_one_note_of_a_table_and_standard_input_are_read(tmp_path):
    (tmp_path / "note.txt").write_text("No melanoma.")
    (tmp_path / "notes.csv").write_text("note_id,text\na,Fever.\nb,No melanoma.\n")
    options = ("-d", "concepts.yaml")
    expected = run("No melanoma.", *options)
    assert 'assertion negated: "melanoma" [cue "No"]' in expected[1]
    assert run(tmp_path / "note.txt", *options) == run("-", *options, stdin="No melanoma.") == expected
    assert run(tmp_path / "notes.csv", "--note", "b", *options) == expected
    assert run(tmp_path / "notes.csv", *options)[1][-1].endswith("several notes. Choose one, as with --note a")
    assert run(tmp_path / "notes.csv", "--note", "c", *options) == (
        2,
        ["Error: The input holds no note with the id c."],
    )


@pytest.mark.parametrize("name", ["reprot.txt", "absent/"])
def test_a_misspelt_file_is_not_explained_as_a_text(name):
    assert run(name)[1][0].startswith("Error: There is no such file.")


def test_a_long_text_is_a_text_and_cannot_steer_the_terminal():
    code, lines = run("Melanoma \x1b]0;title\x07 seen. " + "word " * 2000, "-d", "concepts.yaml")
    assert (code, lines[0]) == (0, "Melanoma ]0;title seen.")
