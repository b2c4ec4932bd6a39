import pytest

from ocpipe import Document, OcpipeError
from ocpipe.components.event_qualifiers import EventQualifiers
from ocpipe.typesystem import ctakes, own


def qualifiers(text, event_type, trigger, cues=(), **elements):
    def span(words):
        return text.index(words), text.index(words) + len(words)

    document = Document(text)
    document.add(ctakes.SENTENCE, 0, len(text))
    members = [document.add(own.EVENT_ELEMENT, *span(words), role=role) for role, words in elements.items()]
    event = document.add(own.EVENT, *span(trigger), frame=event_type, frameElements=document.array(members))
    annotator = EventQualifiers(cues=cues)
    annotator.prepare()
    annotator.process([document])
    return set((event.qualifiers or "").split())


def test_a_phrase_counts_only_in_its_place():
    text = "İİ Adjuvant tamoxifen was held for progression."
    assert qualifiers(text, "drug", "tamoxifen") == {"adjuvant"}
    found = qualifiers(text, "drug", "tamoxifen", STOP="held", WHY="progression")
    assert found == {"adjuvant", "paused", "for_progression"}


def test_a_phrase_is_whole_words_with_any_hyphens():
    assert qualifiers("Neo-adjuvant FOLFOX.", "drug", "FOLFOX") == {"neoadjuvant"}
    assert qualifiers("A prompt response.", "response", "response") == set()


def test_a_site_adds_phrases_but_no_qualifiers(tmp_path):
    cues = tmp_path / "cues.yaml"
    cues.write_text("events:\n  recurrence:\n    before:\n      local: in situ field\n")
    assert qualifiers("In situ field relapse.", "recurrence", "relapse", cues=(cues,)) == {"local"}
    cues.write_text("events:\n  recurrence:\n    before:\n      locale: in field\n")
    with pytest.raises(OcpipeError, match=r"cues\.yaml:4.*Did you mean 'local'"):
        qualifiers("Relapse.", "recurrence", "Relapse", cues=(cues,))
