"""Marks the words whose assertion a site's cue files decide, so that a learned model can follow them too."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ocpipe.components.assertion.cues import TOKEN, Cues
from ocpipe.components.assertion.rules import apply_cues
from ocpipe.components.assertion.sections import apply_sections
from ocpipe.components.assertion.sentence import Sentence
from ocpipe.components.assertion.targets import NoteTargets, SentenceTargets, Verdict
from ocpipe.pipeline.document import Annotation, Document
from ocpipe.pipeline.site_rules import GIVEN, LIFTED
from ocpipe.pipeline.spans import Span
from ocpipe.typesystem import own


class _Type(NamedTuple):
    name: str


class _Words(NamedTuple):
    """Stands for a finding that is not there yet, with the features that the rules ask of one."""

    begin: int
    end: int
    type: _Type = _Type("")
    polarity: int = 0


class SiteScopes:
    """Assesses every word with the site's cues and without them, and keeps the difference."""

    def __init__(self, cues: Cues) -> None:
        self._cues, self._built_in = cues, Cues(())
        self._first_words = {words[0] for words in cues.site_phrases}

    def mark(self, document: Document, sentences: list[Span], mentions: list[Annotation]) -> None:
        for earlier in document.select(own.CUE_SCOPE):
            document.cas.remove(earlier)
        text, found = document.text, NoteTargets(mentions)
        for begin, end in sentences:
            if not self._first_words.isdisjoint(TOKEN.findall(text[begin:end].lower())):
                for span, attribute, value in self._in_sentence(text, begin, end, found.between(begin, end)):
                    document.add(own.CUE_SCOPE, *span, attribute=attribute, value=value)
        if self._cues.site_sections:
            whole = NoteTargets([_Words(*span) for span in sentences])
            apply_sections(document, self._cues, sentences, whole, self._cues.site_sections)
            for sentence in whole.annotations:
                for attribute in whole.verdict(sentence):
                    document.add(own.CUE_SCOPE, sentence.begin, sentence.end, attribute=attribute, value=GIVEN)

    def _in_sentence(self, text: str, begin: int, end: int, found: list[Annotation]) -> Iterator[tuple[Span, str, str]]:
        ours, built_in = Sentence(text, begin, end, self._cues), Sentence(text, begin, end, self._built_in)
        site_cues = {ours.span_of(mark) for mark in ours.marks if mark.phrase.is_sites}
        targets = _targets(ours, found) if site_cues else []
        for target, new, old in zip(targets, _verdicts(ours, targets), _verdicts(built_in, targets), strict=True):
            span = target.begin, target.end
            yield from ((span, name, GIVEN) for name, cue in new.items() if name not in old or cue in site_cues)
            yield from ((span, name, LIFTED) for name in old if name not in new)


def _targets(sentence: Sentence, mentions: list[Annotation]) -> list[_Words]:
    """The mentions, and each other word that is no part of a cue."""
    named = [_Words(each.begin, each.end, _Type(each.type.name)) for each in mentions if each.type.name != own.SPAN]
    taken = {position for each in named for position in range(*sentence.words_of(each.begin, each.end))}
    taken.update(position for mark in sentence.marks if mark.phrase.rules for position in range(mark.first, mark.stop))
    free = (at for at in range(sentence.length) if at not in taken and sentence.words[at].isalpha())
    return sorted([*named, *(_Words(sentence.begins[at], sentence.ends[at]) for at in free)])


def _verdicts(sentence: Sentence, targets: list[_Words]) -> list[Verdict]:
    verdicts: defaultdict[int, Verdict] = defaultdict(dict)
    if targets:
        apply_cues(sentence, SentenceTargets(sentence, targets, verdicts))
    return [verdicts[id(target)] for target in targets]
