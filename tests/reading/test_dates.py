from datetime import date

import pytest

from straightanswer.reading.dates import AmbiguousDate, period


@pytest.mark.parametrize(
    "text",
    ["2024-01-31", "31/01/2024", "1/31/2024", "January 31, 2024", "45322", "2024-01-31T23:00Z"],
)
def test_one_day_in_many_spellings(text):
    assert period(text) == (date(2024, 1, 31),) * 2


def test_a_year_spans_its_days():
    assert period("2021") == (date(2021, 1, 1), date(2021, 12, 31))


def test_day_and_month_are_never_guessed():
    with pytest.raises(AmbiguousDate):
        period("01/02/2024")
    assert period("01/02/2024", "day-first") == period("2024-02-01", "day-first")
    with pytest.raises(ValueError, match="no year"):
        period("March 3")
