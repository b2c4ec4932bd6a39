import random

import lxml.html

from ocpipe import Document, to_record
from ocpipe.pipeline.formats.pages import index
from ocpipe.pipeline.formats.pages.index_entry import index_entry
from ocpipe.pipeline.formats.pages.note import anchor, note_fragment, render_note
from ocpipe.typesystem import ctakes, own
from tests.annotated import add_event, add_frame, add_mention, clinic_note, report, span_of
from tests.formats import write
from tests.pipeline.formats.pages.searching import listed

MARKUP = "</script><script>alert(1)</script><img src=x onerror=alert(1)><!--'\"&amp;"
NOTE_TEXT = "[...document.querySelectorAll('.text')].map((text) => text.textContent).join('')"
LIT = "[...CSS.highlights.get('{}')].map(String)"


def test_random_overlapping_marks_cover_their_characters_and_keep_the_text():
    rng = random.Random(1)
    for _ in range(100):
        document = Document("".join(rng.choices(["a", " ", "\n", "<b>", "&lt;", "🙂", '"'], k=rng.randrange(1, 60))))
        spans = [sorted(rng.choices(range(len(document.text) + 1), k=2)) for _ in range(9)]
        for span in spans[:4]:
            add_mention(document, *span)
        add_frame(document, *spans[4], [("SIZE", span) for span in spans[5:8]])
        document.add(ctakes.SENTENCE, *spans[8])
        nodes = lxml.html.fromstring(render_note(to_record(document))).xpath("//div[@class='text']//text()")
        assert "".join(nodes) == document.text
        classes = [node.getparent().get("class", "") if node.is_text else "" for node in nodes for _ in node]
        for name, marked in (("mention", spans[:4]), ("trigger", spans[4:5]), ("element", spans[5:8])):
            expected = {at for begin, end in marked for at in range(begin, end)}
            assert {at for at, names in enumerate(classes) if name in names} == expected


def test_a_page_grows_linearly_with_nested_findings():
    def size(count):
        document = Document("mass " * count)
        for number in range(count):
            add_mention(document, 5 * number, 5 * count)
            add_frame(document, 5 * number, 5 * number + 4, [("SIZE", (0, 5 * count))])
        return len(render_note(to_record(document)))

    assert size(800) < 2.1 * size(400)


def test_a_note_shows_its_findings_beside_their_sentence():
    page = lxml.html.fromstring(render_note(to_record(report()), evidence=[(21, 30)]))
    [passage] = page.xpath("//div[@class='passage'][.//a[@id='at-21-30']]")
    cards = [" ".join(card.text_content().split()) for card in passage.find_class("margin")[0]]
    assert cards == ["diagnosis carcinoma histology Ductal location left; breast", "side left", "size 12 mm"]
    [denied] = passage.find_class("denied")
    assert (denied.text, denied.getnext().get("data-tag")) == ("metastasis", "negated")
    assert "recurrence 0 (score 0.25)" in page.find_class("facts")[0].text_content()


def cards_in(document, name):
    page = lxml.html.fromstring(render_note(to_record(document)))
    return [" ".join([*card.text_content().split(), *card.xpath(".//@data-tag")]) for card in page.find_class(name)]


def test_an_event_shows_its_modality_concept_and_date():
    document = clinic_note()
    document.select(own.EVENT)[2].endDate = "2022-04"
    document.select(own.EVENT)[0].date = "2019-01"
    assert cards_in(document, "event-card") == [
        "cancer carcinoma site Breast date 2019 → 2019-01",
        "metastasis metastasis site liver suspected",
        "drug Tamoxifen stop stopped end 2022-04",
    ]


def test_a_word_shows_the_modality_of_its_event_and_not_also_the_assertion_of_its_mention():
    document = Document("No doubt of recurrence")
    add_mention(document, 12, 22, polarity=ctakes.NEGATED)
    add_event(document, "recurrence", "recurrence")
    (text,) = lxml.html.fromstring(render_note(to_record(document))).find_class("text")
    assert (text.find_class("denied"), text.find_class("tag")) == ([], [])


def test_a_report_shows_its_parts_diagnoses_and_amendments():
    document = Document("A. Breast, biopsy: carcinoma. Corrected: the side is left.")
    document.cas.add(document.new(own.NOTE_KIND, kind=own.PATHOLOGY))
    place = {"site": "site:breast", "side": "left"}
    heading = document.add(own.SPECIMEN_HEADING, 0, 17)
    document.add(own.SPECIMEN_PART, 0, 29, label="A", heading=heading, sampling=own.BIOPSY, **place)
    event = add_event(document, "carcinoma", "cancer")
    document.add(own.DIAGNOSIS, 19, 28, modality="fact", histology="cancer:carcinoma", event=event, **place)
    document.add(own.AMENDMENT, 53, 57, kind="side", value="left", was="right")
    assert cards_in(document, "part-card") == ["part A left breast sampling biopsy"]
    assert cards_in(document, "event-card") == ["cancer carcinoma type carcinoma site left breast"]
    assert cards_in(document, "amendment-card") == ["amendment side now left was right"]
    assert cards_in(document, "facts") == ["Read as pathology"]


def test_a_card_is_reached_and_used_by_keyboard(browser, tmp_path):
    write("html", [clinic_note()], tmp_path)
    browser.open(tmp_path / "43.html")
    browser.run("document.querySelector('.show-concepts').focus()")
    browser.press("Tab")
    assert browser.run(LIT.format("pointed")) == ["carcinoma", "Breast", "2019"]
    browser.press("Tab", "Enter")
    assert browser.run(LIT.format("linked")) == ["metastasis"]


def test_a_negative_result_is_not_also_struck_out():
    document = Document("PR negative. No PR.")
    document.add(own.VALUE, 0, 11, kind="pr", value="negative")
    for begin in (0, 16):
        add_mention(document, begin, begin + 2, polarity=ctakes.NEGATED)
    [struck] = lxml.html.fromstring(render_note(to_record(document))).find_class("denied")
    assert "value" not in struck.classes


def test_markup_stays_text_everywhere(browser, tmp_path):
    document = Document(MARKUP, MARKUP, patient_id=MARKUP, note_type=MARKUP)
    add_mention(document, 0, 30, MARKUP, MARKUP)
    add_frame(document, 5, 40, [(MARKUP, (0, len(MARKUP)))], frame=MARKUP)
    document.add(own.VALUE, 3, 9, kind=MARKUP, value=MARKUP)
    document.add_label(MARKUP, MARKUP)
    add_event(document, "<img", MARKUP, MARKUP, [(MARKUP, "alert"), ("SITE", MARKUP)], date=MARKUP)
    write("html", [document], tmp_path)
    browser.open(tmp_path / "index.html")
    assert listed(browser, search="<img (1)") == [MARKUP]
    assert listed(browser, scope="affirmed", search="") == [MARKUP]
    assert browser.run("document.images.length") == 0
    browser.follow("document.querySelector('#rows a').click()")
    assert browser.run(f"[document.title, {NOTE_TEXT}]") == [MARKUP, MARKUP]
    assert browser.run("[document.images.length, document.scripts.length]") == [0, 1]


def test_links_and_cards_light_up_their_characters(browser, tmp_path):
    document = report()
    write("html", [document], tmp_path)
    for words in ("carcinoma of the l", "metastasis."):
        browser.open(tmp_path / "42.html", "#" + anchor(*span_of(document, words)))
        assert browser.run(LIT.format("linked")) == [words]
    browser.run("document.querySelector('.frame-card').dispatchEvent(new Event('mouseover', { bubbles: true }))")
    assert browser.run(LIT.format("pointed")) == ["carcinoma", "Ductal", "left", "breast"]
    browser.run("document.querySelector('.show-frames').click()")
    assert not browser.run("document.querySelector('.frame-card').checkVisibility()")


def test_the_index_searches_and_filters(browser, tmp_path):
    plain = Document("Liver\nmetastasis, stable.", "p2/a #1?", patient_id="0077", date="2022-01", note_type="Clinic")
    add_mention(plain, 6, 16, "Metastasis")
    write("html", [report(), plain, Document("", "index")], tmp_path)
    browser.open(tmp_path / "index.html")
    assert listed(browser) == ["42", "p2/a #1?", "index"]
    assert listed(browser, search="METASTA") == ["42", "p2/a #1?"]
    assert listed(browser, scope="affirmed") == ["p2/a #1?"]
    assert listed(browser, scope="negated") == ["42"]
    assert listed(browser, scope="", search="c0007097") == ["42"]
    assert listed(browser, search="table") == listed(browser, search="met") == []
    assert listed(browser, search="", patient="007") == ["42"]
    assert listed(browser, patient="", type="Clinic") == ["p2/a #1?"]
    assert listed(browser, type="", to="2021-12-31") == ["42"]
    assert listed(browser, to="", search='"liver metastasis"') == ["p2/a #1?"]
    browser.follow("document.querySelector('#rows a').click()")
    assert browser.run(LIT.format("linked")) == ["Liver\nmetastasis"]
    assert browser.run("document.querySelector('nav a').href") == (tmp_path / "index.html").as_uri()


def test_an_index_of_ten_thousand_notes_draws_a_page_at_a_time(browser, tmp_path):
    record = to_record(report())
    entries = ((f"n{n}", index_entry(record | {"note_id": f"n{n}", "text": f"case{n}x"})) for n in range(10_000))
    index.write_index(entries, tmp_path)
    browser.open(tmp_path / "index.html")
    assert len(listed(browser)) == 100
    assert browser.run("document.getElementById('more').click(), document.querySelectorAll('#rows tr').length") == 200
    browser.run("for (const _ of [1, 2]) document.querySelector('[data-sort=id]').click()")
    assert listed(browser)[:2] == ["n9999", "n9998"]
    assert listed(browser, search="case7654x") == ["n7654"]


def test_an_index_says_what_it_leaves_out(browser, tmp_path, monkeypatch):
    monkeypatch.setattr(index, "MAX_NOTES", 2)
    monkeypatch.setattr(index, "MAX_TEXT_BYTES", 20)
    write("html", map(report, "abc"), tmp_path)
    browser.open(tmp_path / "index.html")
    summary = browser.run("document.getElementById('summary').textContent")
    assert summary.startswith("3 notes")
    assert summary.endswith("only the first 2 are listed · only the text of the first 1 is searched")


def test_a_notebook_fragment_styles_only_itself(browser, tmp_path):
    outside = '<h1 class="trigger diagnosis card">Outside</h1>'
    (tmp_path / "notebook.html").write_bytes(
        f"<meta charset=utf-8>{outside}{note_fragment(to_record(report()))}".encode()
    )
    browser.open(tmp_path / "notebook.html")
    colour = "getComputedStyle(document.querySelector('{}')).backgroundColor"
    assert browser.run(colour.format("h1")) == "rgba(0, 0, 0, 0)"
    assert browser.run(colour.format(".text .trigger")) == "rgb(179, 38, 79)"
