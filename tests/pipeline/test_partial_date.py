import random

import pytest

from ocpipe.pipeline.partial_date import PartialDate


@pytest.mark.parametrize("iso", ["2019", "2019-03", "2020-02-29"])
def test_a_date_prints_as_it_was_written(iso):
    assert str(PartialDate.parse(iso)) == iso


@pytest.mark.parametrize("iso", [None, "", "soon", "2019-13", "2019-02-30", "2019-00-05", "9999-12-31", "1900-01-01"])
def test_what_is_no_real_date_is_refused(iso):
    assert PartialDate.parse(iso) is None


def test_comparisons_agree_with_the_days_that_the_dates_cover():
    chance = random.Random(0)
    parts = [(chance.randint(2019, 2020), chance.randint(1, 3), chance.randint(1, 28)) for _ in range(60)]
    dates = [PartialDate(*each[: chance.randint(1, 3)]) for each in parts]
    for one in dates:
        assert one.first <= one.middle <= one.last
        for other in dates:
            assert one.is_before(other) == (one.last < other.first) == (one.gap_until(other) > 0)
            assert one.overlaps(other) == (one.first <= other.last and other.first <= one.last)
