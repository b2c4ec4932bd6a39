import random

import spacy
from spacy.tokens import Doc

import ocpipe
from ocpipe import Document
from ocpipe.pipeline.spacy_doc import to_spacy
from ocpipe.typesystem import ctakes, own
from tests.annotated import clinic_note


def assessed():
    document = Document("DIAGNOSIS:\r\n🙂 No breast carcinoma.  Stage pT2N0.", "n1", patient_id="p1")
    concept = document.new(ctakes.UMLS_CONCEPT, cui="C0678222")
    document.add(ctakes.DISEASE_DISORDER_MENTION, 17, 33, ontologyConceptArr=document.array([concept]))
    document.add(ctakes.ANATOMICAL_SITE_MENTION, 17, 23)
    element = document.add(own.FRAME_ELEMENT, 17, 23, role="LOCATION")
    document.add(own.FRAME, 24, 33, frame="CANCER_DIAGNOSIS", frameElements=document.array([element]))
    document.add(own.VALUE, 42, 45, kind="t", value="pT2")
    return ocpipe.load("assertion.yaml")(document)


def test_events_and_their_elements_are_span_groups():
    doc = to_spacy(clinic_note())
    assert [(span.label_, span._.ocpipe["modality"]) for span in doc.spans["events"]][1] == ("metastasis", "suspected")
    assert [(span.text, span.label_) for span in doc.spans["event_elements"]][-1] == ("stopped", "STOP")


def test_a_doc_holds_the_text_and_every_annotation():
    document = assessed()
    doc = to_spacy(document)
    assert doc.text == document.text
    assert [sentence.text.strip() for sentence in doc.sents] == [
        "DIAGNOSIS:",
        "🙂 No breast carcinoma.",
        "Stage pT2N0.",
    ]
    assert [(e.text, e.kb_id_, e._.ocpipe["negated"]) for e in doc.ents] == [("breast carcinoma", "C0678222", True)]
    assert {key: [(span.text, span.label_) for span in doc.spans[key]] for key in ("frames", "elements", "values")} == {
        "frames": [("carcinoma", "CANCER_DIAGNOSIS")],
        "elements": [("breast", "LOCATION")],
        "values": [("pT2", "t")],
    }
    assert [span._.ocpipe["negated"] for span in doc.spans["mentions"]] == [False, True]
    assert doc.spans["sections"][0].label_ == "diagnosis"
    assert doc.user_data["patient_id"] == "p1"


def test_a_doc_survives_saving_and_goes_on_through_a_spacy_pipeline():
    nlp = spacy.blank("en")
    nlp.add_pipe("span_ruler").add_patterns([{"label": "WORD", "pattern": "Stage"}])
    doc = Doc(nlp.vocab).from_bytes(nlp(to_spacy(assessed(), nlp)).to_bytes())
    assert doc.spans["frames"][0]._.ocpipe["negated"]
    assert [span.text for span in doc.spans["ruler"]] == ["Stage"]


def test_spans_keep_their_words_wherever_they_fall():
    rng = random.Random(0)
    for _ in range(300):
        text = "".join(rng.choices(["no", "mass", "2.5cm", " ", "  ", "\r\n", ".", "🙂", "\x0c"], k=rng.randrange(12)))
        document = Document(text)
        for type_name in (own.SPAN, own.SPAN, ctakes.SENTENCE):
            document.add(type_name, *sorted(rng.choices(range(len(text) + 1), k=2)))
        doc = to_spacy(document)
        assert doc.text == text
        assert [span.text.strip() for span in doc.spans["mentions"]] == [
            text[mention.begin : mention.end].strip() for mention in document.mentions()
        ]
