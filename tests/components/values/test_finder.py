import json
import random
import re
from pathlib import Path

from ocpipe.pipeline.layout import Layout
from tests.components.values.reading import WRITTEN, find_values

PIECES = (
    *("pT2", "NO", "ER", "+", "-", "positive", "HER2", "2/14", "lymph nodes", "tumor", "1.2 x 3 cm", "margins", "free"),
    *("stage", "IIA", "grade", "3", "left breast", "March", "2019", "[ ]", "[x]", "BRAF", "of", "two", "ago", "years"),
    *("MLH1", "loss of", " ", "  ", "\n", "\r\n", ". ", ":", "(", ")", "/", "🙂", "İ", "–", "\t", "Gleason", "%"),
    *("number examined", "FISH", "|", "(mm)", "PSA", "perineural invasion", "3/4/19", "PR", "respectively"),
)


def test_spans_lie_in_the_note_and_do_not_depend_on_what_precedes_them():
    chance = random.Random(7)
    seen = set()
    for _ in range(1500):
        text = "Note. " + "".join(chance.choice(PIECES) + chance.choice(("", " ", " ")) for _ in range(30))
        values = find_values(Layout(text), WRITTEN)
        prefix = "🙂 İ    Some words.\r\n\r\n"
        shifted = find_values(Layout(prefix + text), WRITTEN)
        assert all(0 <= value.begin < value.end <= len(text) for value in values)
        assert [text[v.begin : v.end] for v in values] == [(prefix + text)[v.begin : v.end] for v in shifted]
        seen |= {value.kind for value in values}
    assert len(seen) > 10


def test_no_mixture_of_real_wordings_fails_or_leaves_the_note():
    lines = Path(__file__).with_name("probes.jsonl").read_text("utf-8").splitlines()
    texts = [re.findall(r"\w+|\W", json.loads(line)["text"]) for line in lines]
    words = [word for text in texts for word in text]
    chance = random.Random(11)
    for _ in range(3000):
        pieces = [*chance.choice(texts), chance.choice("\n |\t"), *chance.choice(texts)]
        for _ in range(3):
            pieces[chance.randrange(len(pieces))] = chance.choice(("", chance.choice(words)))
        text = "".join(pieces)
        assert all(0 <= v.begin < v.end <= len(text) for v in find_values(Layout(text), WRITTEN)), text
