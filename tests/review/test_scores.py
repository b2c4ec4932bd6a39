import importlib.util
import random
from dataclasses import asdict, replace

import pytest

from ocpipe.components.frames.passage import Element, Frame, Passage
from ocpipe.review.labels import frames_within
from ocpipe.review.matching import Trial
from ocpipe.review.mistakes import list_mistakes
from ocpipe.review.scores import Row, score

TEXT = "No large firm mass in the left breast or right lung, and no tumor."
TRIGGERS, ELEMENTS = Row("triggers"), Row("elements")


def frame(trigger, name="TUMOR", **elements):
    def span(words):
        return TEXT.index(words), TEXT.index(words) + len(words)

    listed = [(role, words) for role, value in elements.items() for words in value.split("|")]
    return Frame(name, *span(trigger), tuple(Element(role, *span(words)) for role, words in listed))


def trial(gold, said, note="n", patient=None):
    return Trial(Passage(note, patient, TEXT, frames=tuple(gold)), tuple(said))


def counts(gold, said, row, overlapping=False):
    return score([trial(gold, said)], overlapping)[row][3:]


def test_precision_recall_and_f1():
    gold = [frame("mass", SIZE="large", LOCATION="left breast|right lung", POLARITY="No")]
    scored = score([trial(gold, [frame("mass", SIZE="large", LOCATION="breast")])])
    assert [figure.value for figure in scored[ELEMENTS][:3]] == pytest.approx([50, 25, 100 / 3])
    assert scored[Row("elements", "TUMOR", "SIZE")].f1.value == 100
    assert scored[Row("elements", role="LOCATION")].f1.value == 0


def test_an_element_is_right_only_on_its_own_trigger():
    gold = [frame("mass", SIZE="large"), frame("tumor")]
    assert counts(gold, [frame("mass"), frame("tumor", SIZE="large")], ELEMENTS, overlapping=True) == (1, 1, 0)
    assert counts(gold, [frame("mass", "DIAGNOSIS", SIZE="large")], ELEMENTS, overlapping=True) == (1, 1, 0)


def test_overlapping_triggers_carry_their_elements():
    gold, said = [frame("mass", LOCATION="left breast")], [frame("firm mass", LOCATION="breast")]
    assert counts(gold, said, ELEMENTS) == (1, 1, 0)
    assert counts(gold, said, ELEMENTS, overlapping=True) == counts(gold, said, TRIGGERS, overlapping=True) == (1, 1, 1)


def test_one_long_span_earns_one_of_two_short_ones():
    gold, said = [frame("mass", LOCATION="left breast|right lung")], [frame("mass", LOCATION="breast or right")]
    assert counts(gold, said, ELEMENTS, overlapping=True) == (2, 1, 1)


def test_spans_that_only_touch_do_not_overlap():
    assert counts([frame("mass")], [frame("firm ")], TRIGGERS, overlapping=True) == (1, 1, 0)


def test_a_role_that_the_gold_lacks_has_a_row():
    assert counts([frame("mass")], [frame("mass", SIZE="large")], Row("elements", role="SIZE")) == (0, 1, 0)


def test_text_without_frames_scores_nothing():
    assert score([trial([], [], "a"), trial([], [], "b")])[TRIGGERS].f1 == (0, None, None)


def test_the_interval_is_that_of_a_proportion():
    trials = [trial([frame("mass")], [frame("mass")] * (n % 5 > 0), f"n{n}") for n in range(400)]
    recall = score(trials)[TRIGGERS].recall
    assert recall == pytest.approx((80, 80 - 3.92, 80 + 3.92), abs=0.6)
    assert score(trials[::-1])[TRIGGERS].recall == recall


def test_notes_of_one_patient_do_not_narrow_the_interval():
    def recall(notes_each):
        notes = [(f"n{p}-{n}", f"p{p}", p % 2) for p in range(30) for n in range(notes_each)]
        trials = [trial([frame("mass")], [frame("mass")] * right, *ids) for *ids, right in notes]
        return score(trials)[TRIGGERS].recall

    assert recall(10) == pytest.approx(recall(1))


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ([frame("mass", SIZE="large"), frame("tumor")], []),
        ([frame("mass"), frame("tumor")], [("element", "missed", "large", None)]),
        ([frame("mass", SIZE="large firm"), frame("tumor")], [("element", "wrong span", "large", "large firm")]),
        ([frame("mass", GRADE="large"), frame("tumor")], [("element", "wrong label", "large", "large")]),
        (
            [frame("mass"), frame("tumor", SIZE="large")],
            [("element", "wrong frame", "large", None), ("element", "wrong frame", None, "large")],
        ),
        (
            [frame("lung"), frame("tumor", "DIAGNOSIS")],
            [
                ("trigger", "missed", "mass", None),
                ("element", "wrong trigger", "large", None),
                ("trigger", "spurious", None, "lung"),
                ("trigger", "wrong label", "tumor", "tumor"),
            ],
        ),
    ],
)
def test_kinds_of_mistake(said, expected):
    mistakes = list_mistakes([trial([frame("mass", SIZE="large"), frame("tumor")], said)])
    assert [(m.of, m.kind, m.gold_text, m.said_text) for m in mistakes] == expected


def random_frames(chance):
    def span():
        begin = chance.randrange(0, 40, 4)
        return begin, begin + chance.choice((3, 6))

    def elements():
        return tuple(Element(chance.choice("XY"), *span()) for _ in range(chance.randrange(4)))

    return sorted((Frame(chance.choice("AB"), *span(), elements()) for _ in range(8)), key=lambda f: f.begin)


def random_trials(seed):
    chance = random.Random(seed)
    notes = {}
    for number in range(40):
        gold = random_frames(chance)
        said = gold[::2] + [replace(f, end=f.end + 1) for f in gold[1::4]] + random_frames(chance)
        notes[f"n{number}"] = gold, sorted(said, key=lambda f: f.begin)
    return notes, [
        Trial(Passage(note, None, TEXT[b:e], b, frames_within(gold, b, e)), frames_within(said, b, e))
        for note, (gold, said) in notes.items()
        for b, e in ((0, 14), (20, 50))
    ]


@pytest.mark.parametrize("seed", range(3))
def test_the_list_has_every_error_that_is_counted(seed):
    _, trials = random_trials(seed)
    exact, loose, mistakes = score(trials), score(trials, overlapping=True), list_mistakes(trials)
    for row, of in ((TRIGGERS, "trigger"), (ELEMENTS, "element")):
        assert 0 < exact[row].right < loose[row].right
        assert sum(m.of == of and m.gold_label is not None for m in mistakes) == exact[row].gold - exact[row].right
        assert sum(m.of == of and m.said_label is not None for m in mistakes) == exact[row].said - exact[row].right


@pytest.mark.parametrize("seed", range(3))
def test_agrees_with_the_reference_scorer(shared, seed):
    spec = importlib.util.spec_from_file_location("reference", shared / "frames" / "score.py")
    reference = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(reference)
    notes, trials = random_trials(seed)
    expected = reference.score(
        [asdict(t.gold) | {"end": t.gold.end} for t in trials],
        [{"note_id": note, "frames": list(map(asdict, said))} for note, (_, said) in notes.items()],
    )
    ours = {" ".join(filter(None, row)): s for row, s in score(trials).items()}
    for name, figures in expected.items():
        assert (*(figure.value for figure in ours[name][:3]), ours[name].gold) == pytest.approx(figures)
