import pytest

from ocpipe.patients.pages.follow_up import FollowUp, follow_up
from tests.patients.pages.made_up import patient_with

DIAGNOSED = {"first_date": "2020-01-01", "first_date_basis": "report"}


@pytest.mark.parametrize(
    ("course", "days"),
    [
        ({"recurrence": 1, "recurrence_date": "2020-01-31", "last_note_date": "2024-01-01"}, 30),
        ({"recurrence": 1, "recurrence_date": "2020-02"}, 45),
        ({"recurrence": 0, "last_note_date": "2020-01-21", "last_disease_free_date": "2020-01-11"}, 20),
        ({"recurrence": 0, "last_disease_free_date": "2020-01-11"}, 10),
        ({"recurrence": 0, "death_date": "2020-01-06", "last_note_date": "2020-03-01"}, 5),
        ({"recurrence": 0, "last_note_date": "2020-01-01"}, 0),
    ],
)
def test_time_runs_to_the_recurrence_or_else_to_the_last_contact(course, days):
    assert follow_up(patient_with(DIAGNOSED, **course)) == FollowUp(days)


@pytest.mark.parametrize(
    ("tumours", "course", "reason"),
    [
        ([], {}, "no tumour"),
        ([DIAGNOSED, DIAGNOSED], {}, "several tumours"),
        ([DIAGNOSED], {"never_disease_free": 1}, "never free of disease"),
        ([{}], {}, "no date of diagnosis"),
        ([DIAGNOSED | {"first_date_basis": "no later than"}], {}, "no date of diagnosis"),
        ([DIAGNOSED], {"recurrence": 1}, "no date of recurrence"),
        ([DIAGNOSED], {"last_note_date": None}, "no date of follow-up"),
        ([DIAGNOSED], {"recurrence": 1, "recurrence_date": "2020-01-01"}, "dates out of order"),
        ([DIAGNOSED], {"last_note_date": "2019"}, "dates out of order"),
    ],
)
def test_who_cannot_be_followed_is_left_out_and_not_censored(tumours, course, reason):
    patient = patient_with(*tumours, **{"recurrence": 0, "last_note_date": "2022-01-01"} | course)
    assert follow_up(patient) == FollowUp(left_out=reason)
