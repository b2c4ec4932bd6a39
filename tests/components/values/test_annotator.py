from ocpipe.components.values import Values
from ocpipe.pipeline.document import Document
from ocpipe.pipeline.record import to_record
from ocpipe.typesystem import own
from ocpipe.typesystem.value_kinds import written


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


def test_a_value_is_tied_to_the_frame_whose_element_it_is():
    document = Document("A mass beside a 2 cm tumor. Stage II.")
    size = document.add(own.FRAME_ELEMENT, 16, 20, role="SIZE")
    document.add(own.FRAME, 2, 6, frame="TUMOR_DESCRIPTION")
    document.add(own.FRAME, 21, 26, frame="TUMOR_DESCRIPTION", frameElements=document.array([size]))
    assert [value["frame"] for value in annotate(document)] == [1, None]


def test_dates_follow_the_note_and_the_setting():
    document = Document("Biopsy on 03/04/2020, two days ago.", date="2020-04-05T10:30:00")
    assert [value["value"] for value in annotate(document, day_first=True)] == ["2020-04-03", "2020-04-03"]


def test_the_order_of_the_notes_source_wins_over_the_setting_and_its_own_dates_over_both():
    def dates(text, source, setting):
        document = Document(text)
        document.day_first = source
        return [value["value"] for value in annotate(document, day_first=setting)]

    assert dates("Diagnosed on 03/04/2019.", source=True, setting=False) == ["2019-04-03"]
    assert dates("Diagnosed on 03/04/2019.", source=False, setting=True) == ["2019-03-04"]
    assert dates("03/04/2019 and 03/25/2019", source=True, setting=True) == ["2019-03-04", "2019-03-25"]


def test_a_limit_is_kept_with_its_number():
    [ki67] = annotate(Document("Ki-67 <10%"))
    assert (ki67["value"], ki67["bound"], written(ki67)) == (10, "<", "<10%")
