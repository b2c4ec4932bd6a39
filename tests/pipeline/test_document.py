import random

import pytest
from cassis import Cas

from ocpipe import Document
from ocpipe.typesystem import ctakes, own
from ocpipe.typesystem.declaration import typesystem


def spans(annotations):
    return [(annotation.begin, annotation.end, annotation.label) for annotation in annotations]


@pytest.mark.parametrize("seed", range(20))
def test_the_cas_answers_as_a_plain_cassis_one(seed):
    chance = random.Random(seed)
    document, plain = Document("x" * 30), Cas(typesystem(), sofa_string="x" * 30)
    pairs = []
    for number in range(80):
        if pairs and chance.random() < 0.25:
            ours, theirs = pairs.pop(chance.randrange(len(pairs)))
            document.cas.remove(ours)
            plain.remove(theirs)
        else:
            begin, end = sorted(chance.choices(range(31), k=2))
            plain.add(theirs := typesystem().get_type(own.SPAN)(begin=begin, end=end, label=str(number)))
            pairs.append((document.add(own.SPAN, begin, end, label=str(number)), theirs))
    assert spans(document.select(own.SPAN)) == spans(document.cas.select(own.SPAN)) == spans(plain.select(own.SPAN))
    for ours, theirs in pairs:
        assert spans(document.cas.select_covered(own.SPAN, ours)) == spans(plain.select_covered(own.SPAN, theirs))


def test_offsets_outside_the_text_are_refused():
    with pytest.raises(ValueError, match="outside"):
        Document("mass").add(own.SPAN, 2, 5)


def test_frames_and_bare_temporal_events_are_no_mentions():
    document = Document("No mass grew.")
    document.add(own.FRAME, 3, 7)
    document.add(ctakes.EVENT_MENTION, 8, 12)
    mention = document.add(ctakes.SIGN_SYMPTOM_MENTION, 3, 7)
    assert [id(found) for found in document.mentions()] == [id(mention)]


def test_a_notebook_shows_markup_as_text():
    assert "&lt;b&gt;mass" in Document("<b>mass")._repr_html_()


def test_an_annotation_added_by_its_short_name_is_found():
    document = Document("A mass.")
    document.add("Sentence", 0, 7)
    assert len(document.select(ctakes.SENTENCE)) == 1
