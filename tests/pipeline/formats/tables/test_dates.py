import random
from datetime import date, timedelta

import pytest

from ocpipe import OcpipeError
from ocpipe.pipeline.formats.tables.dates import DateColumn


def parsed(*cells, order=None):
    column = DateColumn(order, lambda: ((f"line {number}", cell) for number, cell in enumerate(cells, 1)))
    return [column.parse(cell) for cell in cells]


@pytest.mark.parametrize(
    "cell",
    """2021-03-14|2021/3/14|20210314|20210314140500|2021-03-14T23:05:00.123-05:00|2021-03-14 23:05:00 UTC|14.03.2021
    3/14/21 2:05 PM|14-MAR-21 02.05.00.000000 PM|14MAR2021:14:05:00|March 14th, 2021|Sun, 14 Mar 2021 14:05:00 GMT
    14. March 2021|2021-Mar-14|44269|44269.75|1615680000000|1615764600|２０２１-03-14""".replace("\n", "|").split("|"),
)
def test_usual_spellings(cell):
    assert parsed(cell) == ["2021-03-14"]


def test_a_date_keeps_its_precision_and_its_century():
    assert parsed("2021-03", "Sept 2021", "3/2021", "2021", "12/31/99", "2150-01-02") == [
        *("2021-03", "2021-09", "2021-03", "2021", "1999-12-31", "2150-01-02")
    ]


@pytest.mark.parametrize("cell", ["2021-02-30", "2021-13", "14 Mars 2021", "22353", "12", "yesterday", "1" * 100_000])
def test_what_is_no_date(cell):
    with pytest.raises(ValueError):
        parsed(cell)


@pytest.mark.parametrize("spelling", ["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%m-%d-%y %H:%M"])
def test_one_late_cell_settles_the_whole_column(spelling):
    rng = random.Random(spelling)
    days = sorted((date(1990, 1, 1) + timedelta(rng.randrange(11_000)) for _ in range(200)), key=lambda day: day.day)
    assert parsed(*(day.strftime(spelling) for day in days)) == [day.isoformat() for day in days]


def test_an_open_or_mixed_order_is_never_guessed():
    with pytest.raises(OcpipeError, match="ambiguous: line 1 has 03/04/2021"):
        parsed("3/4/2021", "2021-03-25")
    with pytest.raises(OcpipeError, match=r"mix.*line 1 has 13/04/2021, line 2 has 04/13/2021"):
        parsed("13/4/2021", "4/13/2021")
    with pytest.raises(ValueError):
        parsed("4/13/2021", order="dmy")
    assert parsed("4/4/2021") == ["2021-04-04"]
