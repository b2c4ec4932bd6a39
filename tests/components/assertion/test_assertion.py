import random
import re
from pathlib import Path

import pytest

import ocpipe
from ocpipe import Document, OcpipeError, to_record
from ocpipe.typesystem import ctakes, own

CASES = [
    line.replace("\\n", "\n").replace("\\r", "\r")
    for line in Path(__file__).with_name("cases.txt").read_text("utf-8").splitlines()
    if line and not line.startswith("#")
]
TYPES = {
    "site": ctakes.ANATOMICAL_SITE_MENTION,
    "procedure": ctakes.PROCEDURE_MENTION,
    "drug": ctakes.MEDICATION_MENTION,
    "disorder": ctakes.DISEASE_DISORDER_MENTION,
}
MARKUP = re.compile(r"\[([^\]]+)\]\(([\w ]*)\)")


@pytest.fixture(scope="module")
def pipeline():
    return ocpipe.load("assertion.yaml")


def parse(case):
    """A document with the marked mentions, and the attributes expected of each."""
    document = Document(MARKUP.sub(r"\1", case))
    expected = []
    for match in MARKUP.finditer(case):
        begin, labels = len(MARKUP.sub(r"\1", case[: match.start()])), set(match[2].split())
        document.add(next((TYPES[kind] for kind in labels & TYPES.keys()), own.SPAN), begin, begin + len(match[1]))
        expected.append((match[1], labels - TYPES.keys()))
    return document, expected


def attributes(finding):
    flags = {name for name in ("negated", "uncertain", "historical", "conditional") if finding[name]}
    return flags | ({finding["subject"]} - {"patient"})


def found(document, key="mentions"):
    return [(finding["text"], attributes(finding)) for finding in to_record(document)[key]]


def add(document, type_name, words, **features):
    begin = document.text.index(words)
    return document.add(type_name, begin, begin + len(words), **features)


def add_frame(document, trigger, **elements):
    members = [add(document, own.FRAME_ELEMENT, words, role=role) for role, words in elements.items()]
    return add(document, own.FRAME, trigger, frame="CANCER_DIAGNOSIS", frameElements=document.array(members))


@pytest.mark.parametrize("case", CASES)
def test_mentions(pipeline, case):
    document, expected = parse(case)
    assert found(pipeline(document)) == expected


@pytest.mark.parametrize(
    ("label", "expected"), [("CHEMICAL", {"negated"}), ("Treatment", {"negated"}), ("Sign", set())]
)
def test_the_label_of_a_span_tells_whether_it_is_a_treatment(pipeline, label, expected):
    document = Document("She declined this.")
    add(document, own.SPAN, "this", label=label)
    assert found(pipeline(document)) == [("this", expected)]


def test_the_deciding_cues_are_recorded(pipeline):
    document, _ = parse("FAMILY HISTORY: no evidence of [cancer]().")
    cues = to_record(pipeline(document))["mentions"][0]["cues"]
    assert [(cue["attribute"], cue["text"]) for cue in cues] == [
        ("subject", "FAMILY HISTORY"),
        ("negated", "no evidence of"),
    ]


@pytest.mark.parametrize(
    ("text", "elements", "expected"),
    [
        ("Nodes: egative for carcinoma", {"POLARITY": "egative"}, {"negated"}),
        ("Nodes positive for carcinoma", {"POLARITY": "positive"}, set()),
        ("No atypia, nodes positive for carcinoma", {"POLARITY": "positive"}, set()),
        ("No nodes positive for carcinoma", {"POLARITY": "positive"}, {"negated"}),
        ("No change in the carcinoma", {"POLARITY": "No"}, set()),
        ("Ductal carcinoma, margins negative", {"POLARITY": "negative"}, set()),
        ("Margin: negative, 8 cm from carcinoma", {"POLARITY": "negative"}, set()),
        ("The carcinoma does not reach the margin", {"POLARITY": "not"}, set()),
        ("No invasion by the carcinoma", {"POLARITY": "No"}, set()),
        ("No sign at the apex of carcinoma", {"POLARITY": "No"}, {"negated"}),
        ("Adeno carcinoma, consistent with a lung primary", {"CERTAINTY": "consistent with"}, set()),
        ("Came with her daughter about carcinoma", {"FAMILYHISTORY": "daughter"}, set()),
        ("This does not exclude carcinoma", {"POLARITY": "not"}, {"uncertain"}),
        ("Best interpreted as carcinoma", {"CERTAINTY": "Best interpreted as"}, {"uncertain"}),
        ("Definite carcinoma", {"CERTAINTY": "Definite"}, set()),
        ("A risk of carcinoma", {"CERTAINTY": "risk"}, {"conditional"}),
        ("Nana: carcinoma", {"FAMILYHISTORY": "Nana"}, {"family_member"}),
        ("History of a mass with carcinoma", {"STATUS": "History"}, {"historical"}),
        ("Residual carcinoma", {"STATUS": "Residual"}, set()),
        ("No carcinoma", {}, {"negated"}),
        ("No further treatment for carcinoma", {"POLARITY": "No"}, set()),
        ("Negative margins with residual carcinoma", {"POLARITY": "Negative"}, set()),
        ("The carcinoma is free of all margins", {"POLARITY": "free"}, set()),
        ("Scant invasion by carcinoma", {"POLARITY": "Scant"}, set()),
        ("The stains support carcinoma", {"CERTAINTY": "support"}, set()),
        ("At least carcinoma", {"CERTAINTY": "At least"}, set()),
        ("Previous biopsy confirmed carcinoma", {"STATUS": "Previous"}, set()),
        ("Prior therapy for carcinoma", {"STATUS": "Prior"}, set()),
        ("Discussed treating carcinoma", {"STATUS": "Discussed"}, set()),
    ],
)
def test_a_frames_elements_decide_for_it_and_for_the_mention_on_its_words(pipeline, text, elements, expected):
    document = Document(text)
    add_frame(document, "carcinoma", **elements)
    add(document, own.SPAN, "carcinoma")
    pipeline(document)
    assert found(document, "frames") == found(document) == [("carcinoma", expected)]


def test_a_frame_follows_a_mention_that_was_assessed_before(pipeline):
    document = Document("No breast carcinoma.")
    add_frame(document, "carcinoma", POLARITY="No")
    add(document, own.SPAN, "breast carcinoma", polarity=1, historyOf=1)
    assert found(pipeline(document), "frames") == [("carcinoma", {"historical"})]


@pytest.mark.parametrize(
    ("technique", "expected"), [(ctakes.BY_DICTIONARY, {"family_member"}), (ctakes.BY_REVIEWER, set())]
)
def test_a_frames_cues_outrank_another_tools_defaults_but_not_a_reviewer(pipeline, technique, expected):
    document = Document("An aunt had ovarian cancer.")
    add_frame(document, "cancer")
    add(document, own.SPAN, "ovarian cancer", polarity=1, subject=ctakes.PATIENT, discoveryTechnique=technique)
    assert found(pipeline(document), "frames") == [("cancer", expected)]
    assert found(document) == [("ovarian cancer", set())]


def test_the_user_is_told_where_another_tools_polarity_was_kept_against_a_cue(pipeline):
    for text, is_told in (("Free of carcinoma.", True), ("Full of carcinoma.", False)):
        document = Document(text)
        add_frame(document, "carcinoma")
        add(document, own.SPAN, "carcinoma", polarity=1)
        assert found(pipeline(document), "frames") == [("carcinoma", set())]
        assert any("assertion.overwrite" in notice for notice in document.notices) == is_told


@pytest.mark.parametrize(
    ("text", "polarity", "expected"),
    [
        ("No carcinoma of stage III", 1, set()),
        ("A carcinoma of stage III", -1, {"negated"}),
        ("A carcinoma, possibly stage III", 1, {"uncertain"}),
    ],
)
def test_a_value_follows_the_reviewer_of_its_frame(pipeline, text, polarity, expected):
    document = Document(text)
    frame = add(document, own.FRAME, "carcinoma", polarity=polarity, discoveryTechnique=ctakes.BY_REVIEWER)
    add(document, own.VALUE, "stage III", kind="stage", value="III", frame=frame)
    assert found(pipeline(document), "values") == [("stage III", expected)]


def test_values_keep_a_polarity_that_they_came_with(pipeline):
    document = Document("Her mother had no tumor, ER negative. No recurrence.")
    add(document, own.VALUE, "ER negative", kind="er", value="negative", polarity=1)
    add(document, own.VALUE, "recurrence", kind="recurrence", value="yes")
    assert found(pipeline(document), "values") == [("ER negative", {"family_member"}), ("recurrence", {"negated"})]


def test_values_do_not_carry_a_cue_to_their_neighbours(pipeline):
    document, expected = parse("[Locally advanced](), [ER]() positive and [HER2](negated) negative")
    add(document, own.VALUE, "ER positive", kind="er", value="positive", polarity=1)
    assert found(pipeline(document)) == expected


def earlier_assessed():
    document = Document("No fever. Cough. No pain. No rash.")
    for words, polarity in (("fever", 1), ("Cough", -1), ("pain", 0), ("rash", None)):
        add(document, own.SPAN, words, polarity=polarity)
    return document


def test_an_earlier_polarity_is_kept_and_zero_means_never_assessed(pipeline):
    assert [mention.polarity for mention in pipeline(earlier_assessed()).mentions()] == [1, -1, -1, -1]


def test_overwrite_assesses_everything_again_without_doubling_cues():
    pipeline = ocpipe.load("assertion.yaml", {"assertion.overwrite": True})
    document = pipeline(pipeline(earlier_assessed()))
    assert [mention.polarity for mention in document.mentions()] == [-1, 1, -1, -1]
    assert len(document.select(own.CUE)) == 3


def test_a_section_from_ctakes_counts(pipeline):
    document, _ = parse("FH: [melanoma]()")
    document.add(ctakes.SEGMENT, 4, 12, id="2.16.840.1.113883.10.20.22.2.15", preferredText="Family History")
    assert found(pipeline(document)) == [("melanoma", {"family_member"})]


def test_a_file_adds_and_removes_cues(tmp_path):
    path = tmp_path / "ours.yaml"
    path.write_text("negated:\n  before: ['{kein|keine}', nil of note in $whose]\nignore: [consistent with]\n")
    pipeline = ocpipe.load("assertion.yaml", {"assertion.cues": [path]})
    document, expected = parse("Keine [Metastasen](negated). Consistent with [adenoma](). No [pain](negated).")
    assert found(pipeline(document)) == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("negate:\n  before: [x]", r":1: there is no key 'negate'. Did you mean 'negated'"),
        ("negated: [x]", r":1: expected lines"),
        ("negated:\n  before: not $sen", r":2: there is no list 'sen'. Did you mean 'seen'"),
        ("negated:\n  before: not {a, b}", r":2: a brace is not closed"),
        ("negated:\n  before: no .* evidence", r":2: 'no \.\* evidence': phrases are no regular expressions"),
        ("negated:\n  before: $seen $seen $seen $seen $seen", r":2: over the limit"),
    ],
)
def test_a_wrong_file_is_reported_with_its_line(tmp_path, content, message):
    path = tmp_path / "ours.yaml"
    path.write_text(content)
    with pytest.raises(OcpipeError, match=message):
        ocpipe.load("assertion.yaml", {"assertion.cues": [path]})


def test_any_mix_of_cues_gives_agreeing_and_repeatable_results(pipeline):
    words = [
        *("no", "not", "mass", "seen", "negative", "for", "absent", "if", "mother", "and", "or", "in", "of", "is"),
        *("possible", "free", "very", "0", "Ab", "with", "risks", "including", "she", "has"),
        *",;:()-?/.\n🙂",
    ]
    rng = random.Random(0)
    for _ in range(1500):
        document = Document(" ".join(rng.choices(words, k=rng.randrange(1, 14))))
        for type_name in rng.choices([own.SPAN, own.FRAME, *TYPES.values()], k=4):
            begin = rng.randrange(len(document.text))
            span = document.add(type_name, begin, min(begin + rng.randrange(9), len(document.text)))
            if type_name == own.FRAME:
                begin = rng.randrange(len(document.text))
                role = rng.choice(["POLARITY", "CERTAINTY", "STATUS"])
                span.frameElements = document.array([document.add(own.FRAME_ELEMENT, begin, begin + 1, role=role)])
        record = to_record(pipeline(document))
        for frame in record["frames"]:
            for mention in record["mentions"]:
                if mention["begin"] < frame["end"] and frame["begin"] < mention["end"]:
                    assert attributes(mention) == attributes(frame), repr(document.text)
        assert to_record(pipeline(document)) == record, repr(document.text)


def test_a_sentence_of_thousands_of_cues_from_another_tool(pipeline):
    document = Document("no mass,  " * 5000)
    document.add(ctakes.SENTENCE, 0, len(document.text))
    mentions = [document.add(own.SPAN, begin, begin + 4) for begin in range(3, len(document.text), 10)]
    pipeline(document)
    assert all(mention.polarity == ctakes.NEGATED for mention in mentions)


def test_real_reports_keep_their_negation_score(shared):
    from benchmarks.rule_accuracy import by_ocpipe, maccrobat, negex, scores

    for examples, least in ((list(negex(1)), 0.97), (list(maccrobat("train")), 0.90)):
        assert float(scores(examples, list(by_ocpipe(examples))).split()[0]) >= least
