import random

import pytest

from ocpipe.pipeline.document import Document
from ocpipe.pipeline.view import View, viewed
from ocpipe.typesystem import own


def lines(text):
    return [" ".join(line.split()) for line in View(text).text.split("\n")]


@pytest.mark.parametrize(
    "escape",
    [
        "\\.br\\",
        "\\X0D\\\\X0A\\",
        "\\X0A\\",
        "~",
        "\\n",
        "\\r\\n",
        "_x000D_\n",
        "_x000D__x000A_",
        "&#13;&#10;",
        "¶",
        "<br>",
        "&lt;br/&gt;",
        "%0D%0A",
        "\\\\n",
        "\\u000a",
        "\\par ",
        "\\x0d\\x0a",
        "=0D=0A",
        "<CR><LF>",
        "[CRLF]",
        "</p>",
        "␍␊",
        "↵",
    ],
)
def test_an_escaped_line_break_is_one_line_break(escape):
    assert lines(escape.join(["No invasion", "", "2 nodes", "ER: +"])) == ["No invasion", "", "2 nodes", "ER: +"]


@pytest.mark.parametrize(
    "text",
    [
        "A mass of ~5 cm, ER ~90%, seen ~ 2 years ago.",
        "Saved in C:\\notes\\new\\temp.\nSeen ~weekly.",
        "It involves the\nPage 2 Printed from the serosa and has an implant\nof tumor.",
        "H&E; R&D; • pain · fever",
        "Margins: negative\n\nPage 1 of 2\n\nCOMMENT: none",
        "Negative for\ncarcinoma, see page 2 of the outside report for the\nstains.",
    ],
)
def test_what_only_looks_like_an_escape_or_a_footer_stays(text):
    assert View(text).text == text


def test_a_word_that_was_broken_is_joined():
    assert View("nega-\ntive, identiﬁ ed, node-\nnegative").text == "negative, identified, node-\nnegative"


def test_an_answer_below_a_footer_stays():
    assert lines("Nodes examined:\nPage 2\n12\nNodes positive:\n\n2/9\n\nNone") == [
        *("Nodes examined:", "12", "Nodes positive:", "", "2/9", "", "None")
    ]


def test_characters_are_spelt_out():
    note = "identiﬁed, ER &lt;1% &amp;amp; PR\xa0&ge;5, 1·8 cm, 2½, stage Ⅲ, carci\xadnoma, H\\T\\E"
    assert View(note).text == "identified, ER <1% & PR ≥5, 1.8 cm, 2 1/2, stage III, carcinoma, H&E"


@pytest.mark.parametrize(
    "footer",
    [
        "*** CONTINUED ***",
        "\f",
        "p. 2 of 4",
        "End of page 1",
        "\nPage 1 of 2\n",
        "--- Page 2 ---",
        "Page 1 of 2   DOE, JANE   MRN 0000001",
        "(continued on next page)",
        "\n- 2 -\n",
        "\n1 of 2\n",
        "Pg. 1\n________\nSurgical Pathology Report\nName: Doe, Jane",
        "Page 1/3\n\x0c\nPatient: Jane Doe  DOB 1/1/1950\n",
    ],
)
def test_a_footer_does_not_interrupt_a_sentence(footer):
    assert lines(f"No evidence of\n{footer}\ncarcinoma.") == ["No evidence of", "carcinoma."]


def test_annotations_keep_the_offsets_of_the_note():
    document = Document("A ﬁrm mass &amp; ﬂuid")
    earlier = document.add(own.SPAN, 12, 14)
    with viewed([document]):
        assert document.text == "A firm mass & fluid"
        assert document.text[earlier.begin : earlier.end] == "&"
        new = [document.add(own.SPAN, *span) for span in ((2, 6), (7, 11), (14, 19))]
    assert [document.text[each.begin : each.end] for each in (earlier, *new)] == ["am", "ﬁrm", "mass", "ﬂuid"]


def test_every_word_of_the_view_leads_back_to_its_place():
    chance = random.Random(3)
    pieces = ("ﬁ", "&lt;", "&amp;lt;", "\\.br\\", "x\xady", "½", "\n", "Page 2", "~", "🙂", " ", "\\T\\", "of")
    for _ in range(500):
        note = "".join(chance.choice(pieces) + chance.choice(("", "", " Z ")) for _ in range(20))
        view = View(note)
        in_view = [(at, at + 1) for at, letter in enumerate(view.text) if letter == "Z"]
        in_note = [(at, at + 1) for at, letter in enumerate(note) if letter == "Z"]
        assert [view.in_note(*span) for span in in_view] == in_note
        assert [view.from_note(*span) for span in in_note] == in_view
        assert view.in_note(0, len(view.text)) == (0, len(note))
