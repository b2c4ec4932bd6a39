from ocpipe.components.values import Values
from ocpipe.pipeline.document import Document
from ocpipe.pipeline.record import to_record
from ocpipe.typesystem import own


def annotate(document, times=1, **settings):
    annotator = Values(**settings)
    annotator.prepare()
    for _ in range(times):
        annotator.process([document])
    return to_record(document)["values"]


def test_a_size_is_a_number_with_its_span():
    [size] = annotate(Document("🙂 The   tumour is 1.2 cm."))
    assert (size["kind"], size["value"], size["text"]) == ("size_mm", 12, "1.2 cm")


def test_a_second_run_adds_nothing():
    assert len(annotate(Document("pT2 pN0, ER negative"), times=2)) == 3


def test_values_know_their_specimen_part():
    text = (
        "PART 1: BREAST, MASTECTOMY\nA. Carcinoma, grade 3\nB. Margins negative\n"
        "PART 2: AXILLA, DISSECTION\nA. Two lymph nodes, negative (0/2)\nSynoptic report\npT2"
    )
    parts = {value["kind"]: value["part"] for value in annotate(Document(text))}
    assert parts == {"grade": "1", "margins": "1", "nodes_positive": "2", "nodes_examined": "2", "tnm_t": None}


def test_a_value_is_tied_to_the_frame_whose_element_it_is():
    document = Document("A mass beside a 2 cm tumor. Stage II.")
    size = document.add(own.FRAME_ELEMENT, 16, 20, role="SIZE")
    document.add(own.FRAME, 2, 6, frame="TUMOR_DESCRIPTION")
    document.add(own.FRAME, 21, 26, frame="TUMOR_DESCRIPTION", frameElements=document.array([size]))
    assert [value["frame"] for value in annotate(document)] == [1, None]


def test_dates_follow_the_note_and_the_setting():
    document = Document("Biopsy on 03/04/2020, two days ago.", date="2020-04-05T10:30:00")
    assert [value["value"] for value in annotate(document, day_first=True)] == ["2020-04-03", "2020-04-03"]
