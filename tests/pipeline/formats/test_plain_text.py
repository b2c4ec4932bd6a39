import csv
import random
from collections import Counter

import pytest

from ocpipe import OcpipeError, ReadOptions, read_notes
from ocpipe.pipeline.formats.plain_text import make_plain
from ocpipe.pipeline.note import Note

RTF = r"{\rtf1\ansi{\fonttbl{\f0 Arial;}}\b DIAGNOSIS:\b0\par No \i caf\'e9\i0  mass\par Liver metastasis}"


def plain(text):
    note = Note("n", text)
    make_plain(note, Counter())
    return note.problem or note.text


def test_rtf_is_read_as_its_text_in_a_cell_and_in_a_file(tmp_path):
    (tmp_path / "a.rtf").write_text(RTF)
    with (tmp_path / "b.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("id", "text"), ("b", RTF)])
    notices = Counter()
    texts = [note.text for note in read_notes([tmp_path], notices=notices)]
    assert texts == ["DIAGNOSIS:\nNo café mass\nLiver metastasis"] * 2
    assert list(notices.values()) == [2]


@pytest.mark.parametrize(
    ("html", "text"),
    [
        (
            "<p>No&nbsp;evidence  of <i>meta</i>stasis</p>\n<p>Mass &lt; 2 cm</p>",
            "No evidence of metastasis\n\nMass < 2 cm",
        ),
        ("<!DOCTYPE html><title>T</title><style>p{}</style><body>One<br>two<br><br>three", "One\ntwo\n\nthree"),
        (
            "<table><tr><td>Necrosis:</td>\n<td>No</td><tr><td>Size</td><td><2 cm</td></table>",
            "Necrosis:\tNo\nSize\t<2 cm",
        ),
        ("<div>A<ul><li>b<li>c</ul><pre>d  e\nf</pre></div>", "A\n\nb\nc\n\nd  e\nf"),
        ("<NAME> has no fever<br>Liver  metastasis<BR />", "<NAME> has no fever   \nLiver  metastasis     \n"),
        ("<p>One</p><p>A cell that was cut sh", "One\n\nA cell that was cut sh"),
        ("<div>\n No fever\nLiver metastasis\n</div>", "No fever\nLiver metastasis"),
        ("<html>" + "<font>" * 2000 + "Mass</html>", "Mass"),
        ("<table><tr><td><p>Tumor</p><p>size</p></td><td><p>2 cm</p></td></tr></table>", "Tumor size\t2 cm"),
        (
            "<table><tr><td rowspan=2>A<td>ER<td>+<tr><td>PR<td>-<tr><td colspan=2>B<td>c<br>d</table>",
            "A\tER\t+\n\tPR\t-\nB\t\tc\nd",
        ),
        ("<table><tr><td>a<br>b<br>c<br>d</td><td>e</td></table>", "a\nb\nc\nd\n\ne"),
        ("<div><ol type=A start=2><li><p>Colon<li>Liver</ol></div>", "B. Colon\n\nC. Liver"),
        ("<p><input type=checkbox>Yes <input type=radio checked>No</p>", "☐ Yes ☒ No"),
    ],
    ids=range(13),
)
def test_html_is_read_as_its_text(html, text):
    assert plain(html) == text


@pytest.mark.parametrize(
    "text",
    [
        "<p>Colon: <s>invasive <b>carcinoma</b></s> adenoma</p>",
        "<div>Colon: <s><p>carcinoma</p><p>sarcoma</p></s> adenoma</div>",
        "<p>Colon: <del>carcinoma</del><ins>adenoma</ins></p>",
        '<p>Colon: <span style="color:red; text-decoration: underline line-through">carcinoma</span> adenoma</p>',
        "<html><style><!-- p {margin:0} /* a */ b.x, .y {text-decoration:line-through} --></style>"
        "Colon: <b class='z x'>carcinoma</b><i class=y>sarcoma</i><i class=x>adenoma</i>",
        "<html><style>@media print {p {margin:0} .x {display:none}}</style><p class=x>Colon: adenoma<p hidden>Cancer",
        'Colon: <span style="text-decoration: line-through">carcinoma</span> adenoma',
        "Colon: <STRIKE>invasive\ncarcinoma</STRIKE> adenoma",
        r"{\rtf1 Colon: {\strike carcin\'f3ma \u233?} adenoma}",
        r"{\rtf1 Colon: \striked1 carcinoma\striked0  adenoma}",
        r"{\rtf1 Colon: \deleted\revauthdel1 {\b carcinoma}\plain adenoma{\v hidden}}",
        r"{\rtf1{\stylesheet{\s1\strike Old;}}\strike0 Colon: \viewkind4 adenoma}",
    ],
    ids=range(12),
)
def test_withdrawn_text_is_left_out(text):
    assert plain(text).split() == ["Colon:", "adenoma"]


@pytest.mark.parametrize("text", ["MSH|^~\\&|Secret", '{"resourceType": "Secret"}', "<ClinicalDocument>Secret"])
def test_a_message_in_a_cell_is_not_read_as_its_text(text):
    assert "file of its own" in plain(text)


@pytest.mark.parametrize(
    "text", ["<script>alert(1)</script>", "<NAME> has a mass <2 cm", "<p 53 positive", "A <p>b</p>"]
)
def test_a_tag_in_plain_text_stays(text):
    assert plain(text) == text


@pytest.mark.parametrize("text", ["%PDF-1.7 Secret", "JVBERi0xLjc", "0x" + "7B5C" * 9, r"{\rtf1 Secret \u9999999?}"])
def test_what_cannot_be_made_plain_is_named_unquoted(text):
    assert "Export" in plain(text)
    assert "Secret" not in plain(text)


def test_random_markup_gives_text_that_can_be_written():
    rng = random.Random(1)
    markup = r"\u \uc \' \pict \bin \u-10179? \ansicpg \fcharset \f <![ <!-- </ <td>"
    pieces = [*"{}\\<>![&#; a1-", *markup.split()]
    for _ in range(1000):
        text = rng.choice([r"{\rtf1 ", "<html>"]) + "".join(rng.choices(pieces, k=12))
        assert not plain(text).encode().startswith((rb"{\rtf", b"<html>"))


def test_letters_parted_by_nuls_are_joined_and_counted():
    text = "Report\n" + "".join(f"\0{letter}" for letter in "Renal cell carcinoma")
    notes, notices = [Note("wide", text), Note("stray", "No mass.\0\0 Page\0 2")], Counter()
    for note in notes:
        make_plain(note, notices)
    assert [note.text for note in notes] == ["Report\nRenal cell carcinoma", "No mass.\0\0 Page\0 2"]
    assert [count for notice, count in notices.items() if "NUL" in notice] == [1]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_the_advice_for_utf_16_without_a_mark_works(tmp_path, encoding):
    (tmp_path / "a.txt").write_bytes("Renal cell carcinoma".encode(encoding))
    with pytest.raises(OcpipeError, match=f"--encoding {encoding}"):
        list(read_notes(tmp_path))
    assert [note.text for note in read_notes(tmp_path, ReadOptions(encoding=encoding))] == ["Renal cell carcinoma"]
