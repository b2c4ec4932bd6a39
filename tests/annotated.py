"""Annotated documents for the tests of writers, made without annotators."""

from ocpipe.pipeline.document import Document
from ocpipe.typesystem import ctakes, own


def span_of(document, words):
    begin = document.text.index(words)
    return begin, begin + len(words)


def add_mention(document, begin, end, name=None, cui=None, **assertion):
    concept = document.new(ctakes.UMLS_CONCEPT, cui=cui, tui="T191", preferredText=name)
    return document.add(own.SPAN, begin, end, ontologyConceptArr=document.array([concept]), **assertion)


def add_frame(document, begin, end, elements, frame="CANCER_DIAGNOSIS", **features):
    made = [document.add(own.FRAME_ELEMENT, *span, role=role) for role, span in elements]
    return document.add(own.FRAME, begin, end, frame=frame, frameElements=document.array(made), **features)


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
