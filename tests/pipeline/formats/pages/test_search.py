"""The index's searches against the tables of the same notes, and the way back to the list."""

import csv
import random

import pytest

from ocpipe import Document
from ocpipe.typesystem import ctakes, own
from tests.annotated import add_event, add_mention, clinic_note, report, span_of
from tests.formats import write
from tests.pipeline.formats.pages.searching import listed

SITES = {"cerebellar": "site:cerebellum", "brain": "site:brain", "hepatic": "site:liver"}
MODALITY_OF_SCOPE = {"affirmed": "fact", "negated": "denied", "uncertain": "suspected", "conditional": "unreal"}


def random_note(number):
    """Each has a form's label that is an affirmed mention of metastasis, and most have an event in other words."""
    chance = random.Random(number)
    site, trigger = chance.choice(list(SITES)), chance.choice(["lesions", "mets", "metastatic carcinoma"])
    results = {marker: chance.choice(["positive", "negative"]) for marker in ("ER", "HER2")}
    stage = chance.choice(["I", "IA", "II", "IIIB", "IV"])
    text = f"🙂 Distant metastasis: see below.\nNew {site} {trigger}.\nER {results['ER']}, HER2 {results['HER2']}."
    document = Document(f"{text} Stage {stage}. I agree.", f"n{number}")
    document.sought_kinds = {"events"}
    add_mention(document, *span_of(document, "metastasis"), "Metastasis")
    if chance.random() < 0.8:
        modality = chance.choice(list(MODALITY_OF_SCOPE.values()))
        (element,) = add_event(document, trigger, "metastasis", modality, [("SITE", site)]).frameElements.elements
        concept = document.array([document.new(ctakes.UMLS_CONCEPT, code=SITES[site])])
        element.mention = document.add(own.SPAN, element.begin, element.end, ontologyConceptArr=concept)
    for marker, result in results.items():
        document.add(own.VALUE, *span_of(document, f"{marker} {result}"), kind=marker.lower(), value=result)
    document.add(own.VALUE, *span_of(document, f"Stage {stage}"), kind="stage", value=stage)
    return document


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    documents, folder = list(map(random_note, range(90))), tmp_path_factory.mktemp("run")
    write("csv", documents, folder)
    return write("html", documents, folder)


def notes_with(folder, table, **wanted):
    with (folder / f"{table}.csv").open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if all(row[name] in cells for name, cells in wanted.items())]
    assert 0 < len(rows) < 90
    return [row["note_id"] for row in rows]


@pytest.mark.parametrize(("scope", "modality"), MODALITY_OF_SCOPE.items())
def test_a_search_for_metastasis_finds_the_notes_of_the_events_table(browser, folder, scope, modality):
    browser.open(folder / "index.html")
    for search in ("metastasis", "Metastases", "metastatic"):
        assert listed(browser, scope=scope, search=search) == notes_with(folder, "events", modality=[modality])
    in_brain = notes_with(folder, "event_elements", modality=[modality], code=["site:brain", "site:cerebellum"])
    for search in ("brain metastasis", '"brain mets"'):
        assert listed(browser, search=search) == in_brain


@pytest.mark.parametrize("scope", ["", "affirmed"])
def test_a_search_for_a_value_finds_the_notes_of_the_values_table(browser, folder, scope):
    browser.open(folder / "index.html")
    for searches, kind, values in [
        (["ER positive", "ER-positive", "er+"], "er", ["positive"]),
        (["HER2 negative", "HER2-"], "her2", ["negative"]),
        (['"stage I"', "stage I"], "stage", ["I", "IA"]),
        (["stage III", "stage IIIB"], "stage", ["IIIB"]),
    ]:
        for search in searches:
            assert listed(browser, scope=scope, search=search) == notes_with(
                folder, "values", kind=[kind], value=values
            )


def test_a_mention_is_not_affirmed_where_its_event_is_only_planned(browser, tmp_path):
    document = Document("Then radiation.", "n")
    add_mention(document, 5, 14, "Radiation therapy")
    add_event(document, "radiation", "radiation", "unreal")
    browser.open(write("html", [document], tmp_path) / "index.html")
    assert [listed(browser, search="radiation", scope=scope) for scope in ("affirmed", "conditional")] == [[], ["n"]]


def test_a_hit_among_the_findings_shows_its_sentence_and_lights_its_words(browser, folder):
    browser.open(folder / "index.html")
    first = listed(browser, scope="negated", search="liver metastasis")[0]
    trigger = random_note(int(first[1:])).select(own.EVENT)[0].get_covered_text()
    shown = browser.run("['.snippet', '.snippet mark'].map((name) => document.querySelector(name).textContent)")
    assert shown == [f"New hepatic {trigger}.", trigger]
    browser.follow("document.querySelector('#rows a').click()")
    assert browser.run("[...CSS.highlights.get('linked')].map(String)") == [trigger]


@pytest.mark.parametrize("way_back", ["history.back()", "document.querySelector('nav a').click()"])
def test_the_list_is_as_it_was_left(browser, tmp_path, way_back):
    write("html", (report(f"n{number}") for number in range(150)), tmp_path)
    browser.open(tmp_path / "index.html")
    browser.run("for (const _ of [1, 2]) document.querySelector('[data-sort=id]').click()")
    listed(browser, search="ductal", scope="affirmed")
    browser.run("byId('more').click(); document.querySelectorAll('#rows a')[120].focus()")
    state = "[filters.search.value, filters.scope.value, byId('rows').innerText, scrollY, document.activeElement.text]"
    before = browser.run(state)
    assert (before[3] > 1000, before[4]) == (True, "n29")
    browser.run("addEventListener('unload', () => {})")  # or else the browser keeps the whole page in its cache
    browser.follow("document.activeElement.click()")
    browser.run("document.querySelector('.frame-card').click()")
    browser.follow(way_back)
    browser.until("texts === 'loaded'")
    assert browser.run(state) == before


@pytest.mark.parametrize("page", ["index.html", "43.html"])
def test_a_page_fits_a_narrow_window(browser, tmp_path, page):
    write("html", [clinic_note(), report("a-long-id-" * 9, note_type="Surgical pathology, final report")], tmp_path)
    browser.resize(320, 600)
    browser.open(tmp_path / page)
    assert browser.run("document.documentElement.scrollWidth") <= 320
