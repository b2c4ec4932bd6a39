"""Seeded random documents with every kind of annotation, over text that is hard on file formats."""

import random

from ocpipe import Document
from ocpipe.typesystem import ctakes, own
from ocpipe.typesystem.frame_kinds import MODALITIES, modality_features

WORDS = ["mass", "No", "carcinoma", "1.2 cm", "🙂", "𝔘x", "é", "中文", "<a>", "&amp;", '"', "\x00", "\ufffe", "\ufeff"]
GAPS = [" ", " ", "  ", "\t", "\n", "\r\n", "\r", " \n  ", "\x0c", "\x85", "\u2028", "\xa0", "\x1c"]


def random_document(seed):
    """Spans begin and end with a word."""
    chance = random.Random(seed)
    text, words = "", []
    for _ in range(chance.randint(1, 30)):
        word = chance.choice(WORDS)
        words.append((len(text), len(text) + len(word)))
        text += word + chance.choice(GAPS)
    note_id = chance.choice(["n", "a/b", "../x", 'é "q" & <r>', "CON"]) + str(seed)
    document = Document(text, note_id, patient_id="007", date="2021-03-04", note_type=chance.choice([None, "path"]))
    document.pre_annotated, document.day_first = True, chance.choice([None, True, False])
    document.sought_kinds = {"mentions", "frames", "events"}

    def add(type_name, **features):
        first = chance.randrange(len(words))
        last = min(first + chance.choice([0, 0, 1, 3]), len(words) - 1)
        return document.add(type_name, words[first][0], words[last][1], **features)

    def assertion():
        return {
            "polarity": chance.choice([ctakes.NEGATED, ctakes.AFFIRMED]),
            "uncertainty": chance.randint(0, 1),
            "historyOf": chance.randint(0, 1),
            "conditional": chance.random() < 0.3,
            "subject": chance.choice([ctakes.PATIENT, ctakes.FAMILY_MEMBER, ctakes.OTHER]),
        }

    def some():
        return range(chance.randint(0, 4))

    for number in some():
        add(ctakes.SENTENCE, sentenceNumber=number)
        add(own.HEADING, segment=add(ctakes.SEGMENT, id=f"section{number}"))
    for number in some():
        cui = chance.choice([None, f"C000000{number}"])
        concept = document.new(ctakes.UMLS_CONCEPT, cui=cui, tui="T191", codingScheme="X", code=f"a:b {number}")
        concept.preferredText = "A <name>"
        kind = chance.choice([ctakes.DISEASE_DISORDER_MENTION, ctakes.EVENT_MENTION])
        add(own.CUE, attribute="negated", target=add(kind, ontologyConceptArr=document.array([concept]), **assertion()))
    for _ in some():
        add(own.SPAN, label=chance.choice(["Problem", "LOCATION", "CANCER_DIAGNOSIS", "drug", "DATE"]), **assertion())
    for _ in some():
        elements = document.array(add(own.FRAME_ELEMENT, role=chance.choice(["SIZE", "LOCATION"])) for _ in some())
        name = chance.choice(["CANCER_DIAGNOSIS", "TUMOR_DESCRIPTION", "NOT_IN_THE_SCHEMA"])
        frame = add(own.FRAME, frame=name, frameElements=elements, confidence=chance.random(), **assertion())
        add(own.VALUE, kind="size_mm", number=chance.random(), frame=frame, details='{"a": "\\n"}', **assertion())
    event, mentions = None, [None, *document.mentions()]
    for _ in some():
        roles = chance.choices(["SITE", "DATE", "WHY"], k=len(some()))
        elements = [add(own.EVENT_ELEMENT, role=role, mention=chance.choice(mentions)) for role in roles]
        event = add(
            own.EVENT,
            frame=chance.choice(["drug", "recurrence", "not_in_the_schema"]),
            frameElements=document.array(elements),
            confidence=chance.random(),
            mention=chance.choice(mentions),
            date=chance.choice([None, "2019-03"]),
            after=event,
            daysAfter=730,
            **modality_features(chance.choice(MODALITIES)),
        )
        site = document.array([add(own.DIAGNOSIS_ELEMENT, role="SITE")])
        add(own.DIAGNOSIS, modality=event.modality, event=event, site="site:breast", frameElements=site)
    if chance.random() < 0.5:
        document.cas.add(document.new(own.NOTE_KIND, kind=own.PATHOLOGY))
        add(own.SPECIMEN_PART, label="A", heading=add(own.SPECIMEN_HEADING), site="site:breast", side="left")
        add(own.AMENDMENT, kind="side", value="left", was="right", parts="A")
    if chance.random() < 0.5:
        add(own.KEYWORD_WINDOW, keyword="mass")
        document.add_label("recurrence", "1", chance.random())
    return document
