from collections import Counter

from ocpipe.review.pool import Sentence, draw_pool
from ocpipe.review.ranking import choose
from ocpipe.review.selection import Selector

TEXTS = ["mass in the left breast", "mass in the right breast", "status post nephrectomy", "mother had lymphoma"]


def order(*arguments, **options):
    return [choice.number for choice in choose(TEXTS, *arguments, **options)]


def test_a_near_copy_comes_last():
    assert order([1, 1, 1, 1], 9) == [0, 2, 3, 1]


def test_doubt_orders_sentences_that_are_alike_in_novelty():
    assert order([0.5, 0.6, 0.3, 0.4], 3) == [1, 3, 2]
    assert order([0.5, 0.6, 0.3, 0.4], 3, diverse=False) == [1, 0, 3]


def test_what_is_labelled_already_is_not_novel():
    assert order([1, 1, 1, 1], 2, labelled=["a mass in the breast"]) == [2, 3]


def test_a_garbled_sentence_comes_first_and_one_without_a_trigger_last():
    texts = ["She feels well.", "No mass.", "left? ca deep 3 of mass. vs node 2 cm. upper tumor"]
    unsure, sure, plain = Selector().select(sentences(texts), 3, "both", [])
    assert [chosen.sentence.text for chosen in (plain, sure, unsure)] == texts
    assert sure.doubt < 0.1 < unsure.doubt


def sentences(texts):
    return [Sentence("n", None, None, None, 0, text) for text in texts]


def test_the_pool_has_each_wording_once():
    texts = ["Tumor size: 2.1 cm.", "TUMOR SIZE 14 cm", "No mass.", "12/03", "no mass", "A nodule."]
    pool = draw_pool(sentences(texts), 10, 0, labelled=["a  nodule"])
    assert sorted(sentence.text for sentence in pool) == ["No mass.", "Tumor size: 2.1 cm."]


def test_the_draw_is_even_whatever_the_order_and_the_copies():
    texts = [*"abcdefghij", *"a" * 50]
    assert draw_pool(sentences(texts), 3, 1) == draw_pool(sentences(texts[::-1]), 3, 1)
    drawn = Counter(sentence.text for seed in range(200) for sentence in draw_pool(sentences(texts), 5, seed))
    assert len(drawn) == 10
    assert all(70 < count < 130 for count in drawn.values())
