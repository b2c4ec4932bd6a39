"""What a new event tagger takes from its labels before it is trained."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from ocpipe.components.frames.passage import Passage
from ocpipe.components.frames.task import Task
from ocpipe.components.frames.training.examples import Annotate
from ocpipe.components.frames.vectors import normal_words
from ocpipe.pipeline.document import Document
from ocpipe.pipeline.schema_files import load_schema
from ocpipe.typesystem.frame_kinds import EVENTS, FRAMES

_FEWEST_CASES = 10
_TYPICAL_SHARE = 0.3  # of a word's occurrences
_FEWEST_TYPICAL = 3


def new_event_task(passages: Sequence[Passage], annotate: Annotate) -> Task:
    by_span: defaultdict[tuple[int, int, int], set[str]] = defaultdict(set)
    evoked: Counter[tuple[str, str]] = Counter()
    for number, passage in enumerate(passages):
        for event in passage.frames:
            by_span[number, event.begin, event.end].add(event.frame)
            words = normal_words(passage.text[event.begin - passage.begin : event.end - passage.begin])
            evoked[max(words, key=len, default=""), event.frame] += 1
    pairs = Counter(tuple(sorted(names)) for names in by_span.values() if len(names) > 1)
    seen = Counter(word for passage in passages for word in normal_words(passage.text))
    notes = annotate(FRAMES, map(Document, dict.fromkeys(passage.note or passage.text for passage in passages)))
    sections = Counter(section.id for note in notes for section in note.sections())
    return Task(
        load_schema(EVENTS.built_in_schema),
        pairs=tuple(sorted(pair for pair, count in pairs.items() if count >= _FEWEST_CASES)),
        sections=tuple(sorted(name for name, count in sections.items() if count >= _FEWEST_CASES)),
        typical_words={
            word: name
            for (word, name), count in reversed(evoked.most_common())
            if count >= max(_FEWEST_TYPICAL, _TYPICAL_SHARE * seen[word])
        },
    )
