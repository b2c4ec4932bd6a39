import random

import pytest

from ocpipe.pipeline.tick_boxes import blank_unticked


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("Margins: [ ] Positive [x] Negative", "Margins: Negative"),
        ("Margins: Positive [ ] Negative [x]", "Margins: Negative"),
        ("☐ Recurrence ☒ Seroma", "Seroma"),
        ("( ) Left (X) Right", "Right"),
        ("Necrosis\n___ Absent\n_X_ Present", "Necrosis Present"),
        ("Procedure\n___ Mastectomy\n___ Other (specify)", "Procedure"),
        ("History:\n___ Colectomy\n___ FOLFOX started", "History: ___ Colectomy ___ FOLFOX started"),
        ("Seen by ( ) on ___ for a mass", "Seen by ( ) on ___ for a mass"),
    ],
)
def test_only_ticked_options_are_kept(text, kept):
    assert " ".join(blank_unticked(text).split()) == kept


def test_blanking_moves_no_character():
    pieces = ["[ ]", "[x]", "( )", "(X)", "___", "_X_", "☐", "☒", "mass", "🙂", " ", "\n", ". ", ":"]
    rng = random.Random(0)
    for _ in range(2000):
        text = "".join(rng.choices(pieces, k=rng.randrange(14)))
        assert all(new in (old, " ") for old, new in zip(text, blank_unticked(text), strict=True)), repr(text)
