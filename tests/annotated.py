"""Annotated documents for the tests of writers, made without annotators."""

from ocpipe.pipeline.document import Document
from ocpipe.typesystem import ctakes, own
from ocpipe.typesystem.frame_kinds import modality_features


def span_of(document, words):
    begin = document.text.index(words)
    return begin, begin + len(words)


def add_mention(document, begin, end, name=None, cui=None, **assertion):
    concept = document.new(ctakes.UMLS_CONCEPT, cui=cui, tui="T191", preferredText=name)
    return document.add(own.SPAN, begin, end, ontologyConceptArr=document.array([concept]), **assertion)


def add_frame(document, begin, end, elements, frame="CANCER_DIAGNOSIS", **features):
    made = [document.add(own.FRAME_ELEMENT, *span, role=role) for role, span in elements]
    return document.add(own.FRAME, begin, end, frame=frame, frameElements=document.array(made), **features)


def add_event(document, words, name, modality="fact", elements=(), **features):
    """The trigger and each element are given by their words."""
    made = [document.add(own.EVENT_ELEMENT, *span_of(document, text), role=role) for role, text in elements]
    features |= modality_features(modality) | {"frame": name, "frameElements": document.array(made)}
    return document.add(own.EVENT, *span_of(document, words), **features)


def clinic_note(note_id="43"):
    """A note in which one word triggers a frame and an event, and is a mention too."""
    text = "Breast carcinoma in 2019. Possible liver metastasis. Tamoxifen was stopped."
    document = Document(text, note_id, patient_id="007", date="2022-05-06")
    document.pre_annotated, document.sought_kinds = True, {"mentions", "frames", "events"}
    for sentence in text.split(". "):
        document.add(ctakes.SENTENCE, *span_of(document, sentence))

    def mention(type_name, words, code, cui, **assertion):
        concept = document.new(ctakes.UMLS_CONCEPT, cui=cui, code=code, preferredText=words.capitalize())
        features = {"ontologyConceptArr": document.array([concept]), "polarity": ctakes.AFFIRMED, **assertion}
        return document.add(type_name, *span_of(document, words), **features)

    cancer = mention(ctakes.DISEASE_DISORDER_MENTION, "carcinoma", "cancer:carcinoma", "C0007097")
    liver = mention(ctakes.ANATOMICAL_SITE_MENTION, "liver", "site:liver", "C0023884")
    drug = mention(ctakes.MEDICATION_MENTION, "Tamoxifen", "cancer-drug:tamoxifen", "C0039286")
    elements = [("LOCATION", span_of(document, "Breast")), ("DATETIME", span_of(document, "2019"))]
    add_frame(document, *span_of(document, "carcinoma"), elements, confidence=0.75, polarity=ctakes.AFFIRMED)
    dated = {"elements": [("SITE", "Breast"), ("DATE", "2019")], "date": "2019"}
    add_event(document, "carcinoma", "cancer", mention=cancer, confidence=0.5, **dated)
    spread = add_event(document, "metastasis", "metastasis", "suspected", [("SITE", "liver")], confidence=0.25)
    spread.frameElements.elements[0].mention = liver
    add_event(document, "Tamoxifen", "drug", elements=[("STOP", "stopped")], mention=drug, confidence=1.0)
    return document


def report(note_id="42", **identity):
    text = "DIAGNOSIS:\r\n🙂 Ductal carcinoma of the left breast, 1.2 cm.\r\n=No metastasis."
    document = Document(text, note_id, **{"patient_id": "007", "date": "2021-03-04", "note_type": "Path", **identity})
    segment = document.add(ctakes.SEGMENT, 12, len(text), id="diagnosis")
    document.add(own.HEADING, 0, 9, segment=segment)
    for sentence in text.split("\r\n")[1:]:
        document.add(ctakes.SENTENCE, *span_of(document, sentence))
    elements = [("HISTOLOGY", "Ductal"), ("LOCATION", "left"), ("LOCATION", "breast")]
    spans = [(role, span_of(document, words)) for role, words in elements]
    frame = add_frame(document, *span_of(document, "carcinoma"), spans, confidence=0.5)
    add_mention(document, *span_of(document, "Ductal carcinoma"), "Carcinoma", "C0007097")
    add_mention(document, *span_of(document, "metastasis"), "Metastasis", polarity=ctakes.NEGATED)
    document.add(own.VALUE, *span_of(document, "1.2 cm"), kind="size_mm", number=12.0, frame=frame)
    document.add(own.VALUE, *span_of(document, "left"), kind="side", value="left", details='{"detail": "stated"}')
    document.add_label("recurrence", "0", 0.25)
    return document
