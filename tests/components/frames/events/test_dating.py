import random
import re

import pytest

from ocpipe.components.frames.events.dating import link_dates
from ocpipe.components.frames.events.intervals import read_interval
from ocpipe.components.values import Values
from ocpipe.pipeline.document import Document
from ocpipe.typesystem import own
from ocpipe.typesystem.frame_kinds import modality_features
from tests.annotated import add_event, span_of

# `[words](type)` is an event, and `[words](DATE)` an element of the next one; `(DATE<)` is one of the last.
MARK = re.compile(r"\[([^]]*)\]\(([\w ]+)(<?)\)")


@pytest.fixture(scope="module")
def dated():
    values = Values()
    values.prepare()

    def dated(marked, date=None):
        document = Document(MARK.sub(r"\1", marked), date=date)
        values.process([document])
        events, waiting = [], []
        for mark in MARK.finditer(marked):
            begin = len(MARK.sub(r"\1", marked[: mark.start()]))
            span, (name, *modality) = (begin, begin + len(mark[1])), mark[2].split()
            if name.isupper():
                element = document.add(own.EVENT_ELEMENT, *span, role=name)
                (events[-1].frameElements.elements if mark[3] else waiting).append(element)
            else:
                features = modality_features(*modality or ["fact"])
                events.append(
                    document.add(own.EVENT, *span, frame=name, frameElements=document.array(waiting), **features)
                )
                waiting = []
        link_dates(document, events)
        return events

    return dated


def dates(events):
    return [f"{event.date or ''}/{event.endDate}" if event.endDate else event.date for event in events]


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[Mastectomy](surgery) in [March 2012](DATE<).", ["2012-03"]),
        ("[Erlotinib](drug) was stopped on [7/15/2020](END<).", ["/2020-07-15"]),
        ("[RT](radiation) [4/2014](DATE<)-5/2014", ["2014-04/2014-05"]),
        ("[Letrozole](drug) from [May 2015 to June 2018](DATE<).", ["2015-05/2018-06"]),
        ("[Letrozole](drug) from May 2015 to [June 2018](END<).", ["2015-05/2018-06"]),
        ("[Stable](stable) from [May 2015](DATE<) to June 2018.", ["2015-05"]),
        ("DOB: [3/14/1950](DATE) [cancer](cancer)", [None]),
    ],
)
def test_stated_dates_and_ranges(dated, marked, expected):
    assert dates(dated(marked)) == expected


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        (
            "4/22/2019 - 7/15/2020 [erlotinib](drug)\n7/16/2020 - 1/24/2022 [osimertinib](drug)\n"
            "2/21/2022 [RT](radiation)",
            ["2019-04-22/2020-07-15", "2020-07-16/2022-01-24", "2022-02-21"],
        ),
        ("4/22/2019 [erlotinib](drug)\n[7/16/2020](DATE<) [osimertinib](drug)", ["2019-04-22", "2020-07-16"]),
        ("[4/22/2019](DATE) biopsy\n7/16/2020 [osimertinib](drug)", ["2020-07-16"]),
        ("- 3/2021: CT showed [metastases](metastasis). Began [FOLFOX](drug).", ["2021-03", "2021-03"]),
        ("3/2021: [FOLFOX](drug) [stopped](STOP<).", ["/2021-03"]),
        ("3/2021: discussed [surgery](surgery unreal).\nShe takes [letrozole](drug).", [None, None]),
        ("The [resection](surgery) was done on\n[3/14/2021](DATE<), and went well.", ["2021-03-14"]),
        ("Seen on 3/14/2021 for her [cancer](cancer).", [None]),
    ],
)
def test_a_date_applies_to_its_own_line(dated, marked, expected):
    assert dates(dated(marked)) == expected


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        ("[Two years later](DATE) it [recurred](recurrence).", "2014"),
        ("[Eighteen months later](DATE) it [recurred](recurrence).", "2013-12"),
        ("After [a year and a half](DATE) it [recurred](recurrence).", "2013-12"),
        ("[26 months after surgery](DATE) it [recurred](recurrence).", "2014-05"),
        ("[Twenty-two months postoperatively](DATE) it [recurred](recurrence).", "2014-01"),
        ("[Six months after the diagnosis](DATE) it [recurred](recurrence).", "2012-07"),
        ("[Six months after the end of chemotherapy](DATE) it [recurred](recurrence).", "2012-12"),
        ("[3 months after admission](DATE) it [recurred](recurrence).", None),
        ("[After 4 cycles](DATE) it [grew](progression).", None),
        ("In [February](DATE) it [recurred](recurrence).", "2013-02"),
        ("In [October](DATE) it [recurred](recurrence).", "2012-10"),
        ("In [October of the following year](DATE) it [recurred](recurrence).", "2013-10"),
        ("[Five years earlier](DATE) she had a [melanoma](cancer).", None),
    ],
)
def test_a_relative_date_counts_from_the_event_that_it_names_or_the_one_before(dated, later, expected):
    story = (
        "[Cancer](cancer) was found in [January 2012](DATE<), and [resected](surgery) in [March 2012](DATE<). "
        "She had [chemotherapy](drug) from [April 2012](DATE<) to [June 2012](END<). "
    )
    assert dated(story + later)[-1].date == expected


def test_a_relative_date_is_kept_where_the_story_has_no_calendar(dated):
    surgery, recurrence = dated("It was [resected](surgery). [Two years later](DATE) it [recurred](recurrence).")
    assert (recurrence.date, recurrence.after, recurrence.daysAfter) == (None, surgery, 730)


def test_an_earlier_date_counts_from_the_note(dated):
    assert dates(dated("[Mastectomy](surgery) [five years earlier](DATE<).", "2021-06-01")) == ["2016"]


def test_the_reason_for_stopping_a_drug_is_dated_by_its_end():
    document = Document("3/2019 - 5/2020 letrozole, stopped at recurrence")
    for words, iso in (("3/2019", "2019-03"), ("5/2020", "2020-05")):
        document.add(own.VALUE, *span_of(document, words), kind="date", value=iso)
    drug = add_event(document, "letrozole", "drug", elements=[("STOP", "stopped"), ("WHY", "recurrence")])
    events = [drug, add_event(document, "recurrence", "recurrence")]
    link_dates(document, events)
    assert dates(events) == ["2019-03/2020-05", "2020-05"]


@pytest.mark.parametrize(
    ("written", "expected"), [("2021-01-20", "2020-11-14"), ("2020-11-14", "2020-11-14"), ("2021-08-01", None)]
)
def test_a_day_without_a_year_is_taken_only_shortly_before_the_note(dated, written, expected):
    assert dates(dated("CT [11/14](DATE) shows [progression](progression).", written)) == [expected]


def test_a_planned_event_is_no_anchor(dated):
    story = "[Resected](surgery) in [May 2010](DATE<). [RT](radiation unreal) is due in [May 2012](DATE<). "
    assert dated(story + "[Six months later](DATE) it [recurred](recurrence).")[-1].date == "2010-11"


def test_any_words_give_an_interval_of_a_lifetime_or_none():
    chance = random.Random(0)
    phrase = "9 99999999 1.5 twenty-two a an and half 1/2 days wk months years later ago after surgery of first - ,"
    words = phrase.split()
    for _ in range(3000):
        interval = read_interval(" ".join(chance.choices(words, k=chance.randint(0, 7))))
        assert interval is None or abs(interval.days) <= 40_000
