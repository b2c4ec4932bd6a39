import random

import pytest

from ocpipe.pipeline import tokens
from ocpipe.pipeline.tokens import tokenize


def words(text):
    found = tokenize(text)
    return [text[begin:end] for begin, end in zip(found.begins, found.ends, strict=True)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("pT2N0, 1.5x2cm.", "pT 2 N 0 , 1.5 x 2 cm ."),
        ("tumor-free (0/3)", "tumor - free ( 0 / 3 )"),
        ("🙂 No\r\n\x0cmass", "🙂 No mass"),
        ("Name: ______ cafe\u0301", "Name : ______ cafe\u0301"),
        ("half \ud83d pair", "half \ud83d pair"),
        (" \n ", ""),
        ("", ""),
    ],
)
def test_cuts_at_each_change_of_kind(text, expected):
    assert words(text) == expected.split()


def test_tokens_hold_all_but_white_space_and_equal_words_share_a_key():
    chance = random.Random(0)
    for _ in range(300):
        text = "".join(chance.choices("ab1.-_ \n\r\t\xa0\x00🙂²é\u0301\u200b", k=chance.randrange(40)))
        found = words(text)
        assert "".join(found) == "".join(text.split())
        keys = tokenize(text).keys.tolist()
        assert len(set(zip(found, keys, strict=True))) == len(set(found)) == len(set(keys))


def test_covering_takes_the_tokens_that_a_span_touches():
    found = tokenize("left  breast mass")
    assert found.covering(6, 17) == range(1, 3)
    assert found.covering(2, 7) == range(2)
    assert not found.covering(4, 6)


def test_the_vocabulary_stays_small(monkeypatch):
    monkeypatch.setattr(tokens, "_MOST_REMEMBERED", 50)
    key = tokenize("mass").keys[0]
    for number in range(500):
        tokenize(f"{number} {number}.5")
    assert len(tokens._tokenizer().vocab) < 60
    assert tokenize("mass").keys[0] == key
