"""A patient's page: its evidence, its course, and a reviewer's verdicts."""

import datetime
import json

import pytest

from ocpipe.patients.chart import Evidence, chart_of
from ocpipe.patients.model import Cell, NotCounted, Therapy, TimelineEntry, When
from ocpipe.patients.verdicts.applying import apply_verdicts
from ocpipe.patients.verdicts.reading import read_verdicts
from ocpipe.pipeline.crosswalk import Crosswalk
from ocpipe.pipeline.partial_date import PartialDate
from tests.patients.pages.made_up import patient_with, write
from tests.patients.pages.user import rows_of

HOSTILE = "</script><script>alert(1)</script><!--"
PADDING = "The patient is well.\r\n" * 80
NOTES = (
    ("2020-01-01", f"🙂 {HOSTILE}\r\n{PADDING}Left breast cancer, ER positive, stage IIA.\n{PADDING}"),
    ("2023-01-01", "No recurrence. Her aunt had lung cancer. Stage IV. Tamoxifen was given, and then letrozole."),
)


def when(date, is_bound=False):
    return When(PartialDate.parse(date), None, is_bound)


@pytest.fixture
def summarized(annotate, tmp_path):
    """Takes verdict files, and writes two patients' pages with them. The cells are set here, and not read."""
    records = annotate(*NOTES)

    def made(patient_id, verdicts):
        breast = {"site": "breast", "laterality": "left", "first_date": "2020-01-01"}
        patient = patient_with(breast, {"site": "colon"}, patient_id=patient_id, recurrence=0, notes=2)
        patient.notes = chart_of(records)

        def words(number, text):
            begin = NOTES[number][1].index(text)
            return [Evidence(patient.notes[number], begin, begin + len(text))]

        patient.tumours[0].cells["er"] = Cell("positive", words(0, "ER positive"))
        patient.tumours[0].cells["stage"] = Cell("IIA", words(0, "stage IIA"), [Cell("IV", words(1, "Stage IV"))])
        patient.tumours[0].not_counted = [NotCounted("tnm_t", *words(1, "aunt"), "of another person")]
        patient.not_counted = [NotCounted("tumors", *words(1, "lung cancer"), "another person's")]
        first, second = Therapy({}, [], line=1, end=when("2021-01-01"), end_reason="toxicity"), Therapy({}, [], line=2)
        patient.timeline = [
            TimelineEntry("diagnosis", "left breast", when("2020-01-01"), words(0, "cancer")),
            TimelineEntry("drug", "tamoxifen", when("2020-04-01"), words(1, "Tamoxifen"), therapy=first),
            TimelineEntry("drug", "letrozole", when("2021-06-01", True), words(1, "letrozole"), therapy=second),
            TimelineEntry("surgery", "mastectomy", None, []),
        ]
        apply_verdicts(patient, [each for each in verdicts if each.patient_id == patient_id], Crosswalk())
        return patient

    def summarize(*verdicts):
        write([made(patient_id, verdicts) for patient_id in (HOSTILE, "-q")], tmp_path)
        return tmp_path / "summary" / "0.html"

    return summarize


def line(column, tumour=None):
    return f'.line:has([data-key="cell={column}{f"&tumor={tumour}" if tumour else ""}"])'


def sign_in(user, name="Dr A"):
    user.click("#reviewer")
    user.answer(reviewer=name)


def said(path):
    return [tuple(row[name] for name in ("site", "laterality", "column", "value")) for row in rows_of(path)]


def is_on_screen(user, selector):
    return user.run(f"""{{
        const element = document.querySelector({json.dumps(selector)}), box = element.getBoundingClientRect();
        element.contains(document.elementFromPoint(box.left + 3, box.top + box.height / 2)) }}""")


@pytest.mark.parametrize("size", [(1280, 640), (360, 700)])
def test_a_value_shows_its_words_with_the_notes_id_and_date_in_sight(user, summarized, size):
    user.resize(*size)
    user.open(summarized())
    for selector, words in ((line("er", 1), "ER positive"), ("#chart .is-diagnosis", "cancer")):
        user.click(selector)
        assert user.text("#note-text mark") == words
        assert user.run("byId('note-text').textContent") == NOTES[0][1]
        assert (user.text("#note-head b")[:10], user.text("#note-head small")) == ("2020-01-01", "p-0")
        assert all(is_on_screen(user, each) for each in ("#note-text mark", "#note-head b", "#note-head small"))
    assert user.run("document.documentElement.scrollWidth") <= size[0]


def test_links_from_other_pages_lead_to_the_words_or_the_cell(user, summarized):
    page = summarized()
    user.open(page, "#n1-at-3-13")
    assert user.text("#note-text mark") == "recurrence"
    for rest, words in (("note=p-1&at=3-13", "recurrence"), ("cell=stage&tumor=1", "stage IIA")):
        user.open(page.with_name("index.html"), f"#patient=-q&{rest}")
        user.wait_for("#note-text mark")
        assert (user.text("h1"), user.text("#note-text mark")) == ("-q", words)


def test_the_keyboard_reaches_every_line_and_its_quotes(user, summarized):
    user.open(summarized())
    user.press(*"jjjjj", "ArrowRight")
    assert (user.text("#subject"), user.texts("#reasons h3")) == ("Stage: IIA", ["Also given as IV"])
    assert user.text("#note-text mark") == "Stage IV"
    user.press("Tab")
    assert user.text(":focus") == "Confirm"
    user.press("/")
    user.type("her   AUNT")
    assert (user.text("#subject"), user.text("#note-text mark")) == ("“her AUNT”: 1 place", "Her aunt")


def test_it_says_why_a_cell_is_empty_and_why_a_mention_was_not_counted(user, summarized):
    user.open(summarized())
    assert user.text(line("pT", 1)) == "pT Mentioned, but not counted: of another person"
    user.click(line("pT", 1))
    assert user.text("#reasons mark") == "aunt"
    user.click("#outcome summary")
    assert user.text(line("recurrence_date")) == "Recurrence date No recurrence was found"
    assert user.text("#uncounted") == "Cancers lung cancer another person's"


def test_a_patient_who_failed_has_a_page_and_a_further_column_takes_a_verdict(user, tmp_path):
    write([patient_with(error="KeyError"), patient_with({"own_score": 7}, patient_id="q")], tmp_path)
    user.open(tmp_path / "summary" / "0.html")
    assert user.texts(".notice") == ["This patient could not be summarized: KeyError"]
    assert user.errors == []
    user.open(tmp_path / "summary" / "1.html", "#cell=own_score&tumor=1")
    user.press("c")
    user.answer(reviewer="A")
    assert user.text(".chosen") == "Own score 7 confirmed by A"


def test_the_course_is_drawn_to_scale(user, summarized):
    user.open(summarized())

    def edges(selector):
        boxes = f"[...document.querySelectorAll('#chart {selector}')].map((each) => each.getBoundingClientRect())"
        return user.run(f"{boxes}.map((box) => [box.left, box.right])")

    start, end = (sum(box) / 2 for box in edges(".note-mark"))

    def x(*day):
        return pytest.approx(
            start + (end - start) * (datetime.date(*day) - datetime.date(2020, 1, 1)).days / 1096, abs=2
        )

    assert edges(".bar") == [[x(2020, 4, 1), x(2021, 1, 1)], [x(2021, 6, 1), x(2023, 1, 1)]]
    assert sum(*edges(".is-diagnosis i")) / 2 == x(2020, 1, 1)
    assert sum(edges(".tick")[user.texts(".tick").index("2022-01")]) / 2 == x(2022, 1, 1)
    assert user.texts(".bar.bound.unended") == ["letrozole"]
    assert "1 event" in user.text("#undated")
    assert user.texts("#timeline .line")[1] == "2020-04-01 tamoxifen Course 1 · ended for toxicity 2021-01-01"


def test_paper_has_the_evidence_with_its_note(user, summarized):
    user.open(summarized())
    assert user.texts(".printed") == []
    user.as_on_paper()
    printed = user.text(f"{line('stage', 1)} .printed")
    assert (
        printed
        == "Left breast cancer, ER positive, stage IIA. p-0, 2020-01-01 Also given as IV: Stage IV. p-1, 2023-01-01"
    )


def test_verdicts_by_keyboard_outlast_reloads_and_other_pages_and_are_saved_as_one_file(user, summarized):
    page = summarized()
    user.open(page)
    user.press(*"jjjjjc")
    user.answer(reviewer="=Dr Å")
    user.press(*"jjje")
    user.answer(value="negative", comment="see the addendum")
    user.press("j", "x", "r")
    user.reload()
    assert user.texts(".pill.pending") == [f"{done} by =Dr Å" for done in ("confirmed", "corrected", "removed")]
    assert user.text(f"{line('er', 1)} .value") == "negative positive corrected by =Dr Å"
    user.open(page.with_name("1.html"))
    assert user.texts(".pill.pending") == []
    user.press("a")
    user.answer(site="lung", laterality="right", first_date="2021-05")
    assert user.text("#save") == "Save verdicts6 new"

    saved = user.download(user.press, "s")
    assert said(saved) == [
        ("lung", "right", "tumor", "present"),
        ("lung", "right", "first_date", "2021-05"),
        ("breast", "left", "stage", "IIA"),
        ("breast", "left", "er", "negative"),
        ("colon", "", "tumor", "none"),
        ("", "", "reviewed", "1"),
    ]
    assert (rows_of(saved)[0]["patient_id"], rows_of(saved)[0]["reviewer"]) == ("'-q", "'=Dr Å")
    assert user.text("#save") == "Save verdicts"

    user.open(summarized(*read_verdicts(saved)))
    assert user.texts(".pill.pending") == []
    assert user.text(f"{line('er', 1)} .value") == "negative corrected by =Dr Å machine: positive"
    assert user.text(".gone") == "Colon removed by =Dr Å"
    assert user.text("#reviewed") == "✓ Reviewed by =Dr Å"
    user.click(line("er", 1))
    assert "=Dr Å: see the addendum" in user.texts("#reasons p")
    assert user.text("#note-text mark") == "ER positive"
    user.open(page.with_name("1.html"))
    assert user.texts(".head")[-1] == "Right lung added by =Dr Å"


def test_undo_forgets_an_unsaved_verdict_and_withdraws_a_saved_one(user, summarized):
    user.open(summarized())
    sign_in(user)
    for value in ("IIB", "IIIA"):
        user.click(line("stage", 1))
        user.click(".actions button", "Correct")
        user.answer(value=value)
    user.click(".actions button", "Undo")
    first = read_verdicts(user.download(user.click, "#save"))
    assert [each.value for each in first] == ["IIB"]

    user.open(summarized(*first), "#cell=stage&tumor=1")
    user.click(".actions button", "Undo")
    assert user.text(".pill.pending") == "taken back by Dr A"
    user.open(summarized(*first, *read_verdicts(user.download(user.click, "#save"))))
    assert user.text(f"{line('stage', 1)} .value") == "IIA also IV"


def test_a_value_that_would_spoil_the_file_is_refused_at_once(user, summarized):
    user.open(summarized())
    sign_in(user)
    for column, wrong, cause in (("first_date", "2021-02-30", "a real date"), ("stage", "2 or 3", "a stage such as")):
        user.click(line(column, 1))
        user.press("e")
        user.answer(value=wrong)
        assert cause in user.text("dialog .fault")
        user.press("Escape")
    user.press("a")
    user.answer(site="colon")
    assert "The patient has that tumour" in user.text("dialog .fault")
    assert user.run("allLogs()") == []


def test_a_verdict_that_needs_attention_is_shown_first(user, summarized, tmp_path):
    typed = tmp_path / "typed.csv"
    rows = ("-q,breast,left,er,negative,A", "-q,breast,left,er,equivocal,B", "-q,kidney,left,grade,2,A")
    typed.write_text("\n".join(("patient_id,site,laterality,column,value,reviewer", *rows)))
    page = summarized(*read_verdicts(typed))
    user.open(page.with_name("1.html"))
    disputed, unmatched = user.texts(".notice")
    assert disputed.startswith("Disputed verdict. Left breast, ER: A says negative, B says equivocal.")
    assert unmatched.startswith("Unmatched verdict. Left kidney, Grade: A says 2. It fits no tumour.")
    user.open(page.with_name("index.html"))
    assert "verdict to check" in user.texts("#rows tr")[1]


def test_a_verdict_that_the_browser_cannot_keep_is_not_shown_as_kept(user, summarized):
    user.open(summarized(), "#cell=er&tumor=1")
    sign_in(user)
    user.run("""for (let size = 1 << 23, key = 0; size; key++) {
        try { localStorage.setItem(key, "x".repeat(size)) } catch { size >>= 1 } }""")
    user.press("c")
    assert user.text("#message").startswith("That was not recorded")
    assert user.texts(".pill.pending") == []


def test_the_browser_lets_go_of_a_patient_whom_the_summary_no_longer_has(user, summarized, tmp_path):
    page = summarized()
    user.open(page.with_name("index.html"))
    user.click("#walk")
    user.leave_by(user.click, "#continue")
    sign_in(user)
    user.press("r")
    user.open(write([patient_with(patient_id="-q")], tmp_path))
    user.click("#review button", "Clear theirs")
    user.click("#review button", "Yes, and lose 1 unsaved verdict")
    assert "alert" not in user.run("JSON.stringify(localStorage)")
