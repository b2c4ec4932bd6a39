import random
import re
from itertools import pairwise

import pytest

from ocpipe import Document, OcpipeError, to_record
from ocpipe.components.sectionizer import Sectionizer
from ocpipe.components.sentences import Sentences
from ocpipe.typesystem import ctakes


@pytest.fixture(scope="module")
def annotate():
    annotators = [Sectionizer(), Sentences()]
    for annotator in annotators:
        annotator.prepare()

    def run(note):
        document = Document(note) if isinstance(note, str) else note
        for annotator in annotators:
            annotator.process([document])
        return to_record(document)

    return run


def marked(record):
    """The text with each heading as [heading](name)."""
    text = record["text"]
    for section in reversed(record["sections"]):
        if (begin := section["heading_begin"]) is not None:
            end = section["heading_end"]
            text = f"{text[:begin]}[{text[begin:end]}]({section['name']}){text[end:]}"
    return text


def unmarked(case):
    return re.sub(r"\[(.+?)\]\(\w+\)", r"\1", case)


def spans(record, key):
    return [record["text"][span["begin"] : span["end"]] for span in record[key]]


@pytest.mark.parametrize("line_break", ["\n", "\r\n", " ", "  ", ". "])
@pytest.mark.parametrize(
    "case",
    [
        "Outside slides\n[DIAGNOSIS](diagnosis):\nMargins:\nclear",
        "[CLINICAL HISTORY](clinical_history): left breast mass\n[FINAL DIAGNOSIS](diagnosis): CARCINOMA\n"
        "TUMOR SIZE: 2 CM\nMARGINS: CLEAR\n[GROSS DESCRIPTION](gross): firm",
        "[Family History](family_history): none\n[Social History](social_history): teacher\n[Plan](plan): rest",
        "[HPI](present_illness): cough\n[SPIRITUAL NEEDS](other): wants a chaplain\n[A/P](assessment_and_plan): rest",
        "[PHYSICAL EXAM](physical_exam):\nVITAL SIGNS: stable\nHEENT: clear\n[IMPRESSION](impression): well",
        "[TECHNIQUE](technique): CT\n[FINDINGS](findings):\nLIVER: normal\nADRENAL GLANDS: normal",
        "[SPECIMEN(S) RECEIVED](specimen): colon\n[PRE-OP DIAGNOSES](clinical_diagnosis): polyp",
    ],
)
def test_headings_are_the_same_however_lines_are_joined(annotate, case, line_break):
    case = case.replace(":\n", ": " if line_break == ". " else ":\n").replace("\n", line_break)
    assert marked(annotate(unmarked(case))) == case


@pytest.mark.parametrize(
    "case",
    [
        "[Final Diagnosis](diagnosis)\nCarcinoma\n\n[Gross Description](gross)\nFirm",
        "Colon. [DIAGNOSIS](diagnosis). Adenocarcinoma, see. Comment. [Microscopic Description](microscopic). Done.",
        "[IMPRESSION](impression) 1. Stable disease.",
        "[EXAM](procedure): CT\n[SYNOPTIC REPORT](synoptic) - BREAST\nSize: 2 cm",
        "[Chief Complaint](chief_complaint)\nFollow-up\n\n[Labs](labs)\nWBC: 4",
        "[Family History](family_history):\nMother: well\n[Distress Screening](other):\nAnxious.",
        "[hpi](present_illness): cough. [past medical history](past_medical_history): none",
        "[DIAGNOSIS](diagnosis):\nProcedure: mastectomy\nLEFT BREAST, EXCISION: benign\nSpecimen: intact",
        "[DIAGNOSIS](diagnosis):\nCarcinoma.\n\n[TUMOR BOARD DISCUSSION](assessment):\nAgreed.",
        "[PERTINENT FAMILY HISTORY](family_history):\nMOTHER: melanoma",
        "[Plan](plan): rest.\n\n[Survivorship Care](other):\nDiscussed at length today.",
        "## [Assessment and Plan](assessment_and_plan)\nRest.\n**[Allergies](allergies):** none",
        "[FAMILY HISTORY](family_history): none. [PHYSICAL EXAMINATION](physical_exam) GENERAL: well",
        "[HPI](present_illness): well.\n\n[Relevant Family History](family_history):\nnone",
        "[VITAL SIGNS](physical_exam): stable\n[INDICATIONS FOR PROCEDURE](clinical_history): polyp",
        "We discussed the plan: rest. Seen at 10:30. History of radiation: none. Date of procedure: today.",
    ],
)
def test_finds_the_marked_headings_and_no_others(annotate, case):
    assert marked(annotate(unmarked(case))) == case


def test_a_segment_is_the_body_and_text_before_the_first_heading_has_its_own(annotate):
    record = annotate("Outside slides.\nDIAGNOSIS:\nMargins:\nclear\nCOMMENT:")
    assert [section["name"] for section in record["sections"]] == ["SIMPLE_SEGMENT", "diagnosis", "comment"]
    assert spans(record, "sections") == ["Outside slides.", "Margins:\nclear", ""]


def test_sentences_leave_out_known_headings_but_keep_unseen_ones(annotate):
    record = annotate("HPI: cough and\nPLAN: rest\n\nTUMOR SIZE: 2 cm\n\nHPI: well\n\nRESIDUAL TUMOR: none")
    assert spans(record, "sentences") == ["cough and", "rest", "TUMOR SIZE: 2 cm", "well", "RESIDUAL TUMOR: none"]


def test_a_lone_simple_segment_is_kept_and_does_not_count_as_sections(annotate):
    document = Document("Seen.\nPLAN: rest")
    document.add(ctakes.SEGMENT, 0, 16, id=ctakes.SIMPLE_SEGMENT)
    assert spans(annotate(document), "sections") == ["Seen.", "rest"]
    assert len(document.select(ctakes.SEGMENT)) == 3


def test_sections_and_sentences_that_came_with_the_note_are_kept(annotate):
    document = Document("PLAN: rest. Fluids.")
    document.add(ctakes.SEGMENT, 6, 19, id="Plan")
    document.add(ctakes.SENTENCE, 0, 19)
    record = annotate(document)
    assert [section["name"] for section in record["sections"]] == ["Plan"]
    assert spans(record, "sentences") == [document.text]


def test_a_file_adds_headings_and_field_words(tmp_path):
    path = tmp_path / "ours.yaml"
    path.write_text("sections:\n  Diagnosis:\n    titles: [Befund]\nfield_words: wetter\n")
    sectionizer = Sectionizer(headings=(path,))
    sectionizer.prepare()
    sectionizer.process([document := Document("x. WETTER: gut. Befund: frei")])
    assert marked(to_record(document)) == "x. WETTER: gut. [Befund](diagnosis): frei"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("sections:\n  plan:\n    title: [x]", r":3: there is no key 'title'. Did you mean 'titles'"),
        ("sections:\n  plan: [x]", r":2: expected lines"),
        ("sections:\n  plan:\n    titles: [1]", r":3: 'titles' must be a list of phrases"),
        ("sections:\n  plan:\n    fields: all", r":3: 'fields' must be"),
        ("version: 2", r"has format version 2"),
        ("", r":1: expected lines"),
    ],
)
def test_a_wrong_file_is_reported_with_its_line(tmp_path, content, message):
    path = tmp_path / "ours.yaml"
    path.write_text(content)
    with pytest.raises(OcpipeError, match=message):
        Sectionizer(headings=(path,)).prepare()


def test_sections_are_ordered_and_a_second_run_changes_nothing(annotate):
    pieces = [
        "DIAGNOSIS",
        "Plan",
        "PHYSICAL EXAM",
        "NECK",
        "ODD WORDS",
        "mass",
        " ",
        ": ",
        "\r\n",
        "\n\n",
        *":.\n-*(🙂İ",
    ]
    rng = random.Random(0)
    for _ in range(1500):
        document = Document("".join(rng.choices(pieces, k=rng.randrange(14))))
        record = annotate(document)
        keys = ("heading_begin", "heading_end", "begin", "end")
        offsets = [section[key] for section in record["sections"] for key in keys if section[key] is not None]
        assert all(first <= second for first, second in pairwise(offsets)), repr(document.text)
        assert annotate(document) == record, repr(document.text)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("S: well\nO: BP 120/80  P: 72\nA: stable\nP: return", "present_illness physical_exam assessment plan"),
        ("S: Well. O: No mass. A/P: Return.", "present_illness physical_exam assessment_and_plan"),
        ("DIAGNOSIS:\nA: benign\nB: benign\nS: benign\nO: benign", "diagnosis"),
    ],
)
def test_soap_letters_are_headings_only_in_their_order(annotate, text, names):
    assert [section["name"] for section in annotate(text)["sections"]] == names.split()
