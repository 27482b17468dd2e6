"""A figure that many newly give is news, even in words that were shown before."""

from datetime import datetime, timedelta

from streams import add, column, posts

TOLLS = [
    "Death toll from the Norvia earthquake rises to {}, officials say",
    "Officials confirm {} people dead after the Norvia earthquake",
]
SHOWN = "SELECT text FROM summarize_viewpoints('norvia', 'all') WHERE day(period_start) = ?"


def day(number, figures):
    start = datetime(2020, 1, number)
    tolls = [(start + timedelta(minutes=n), TOLLS[n % 2].format(f)) for n, f in enumerate(figures)]
    return tolls + posts("shelter", 20, "Norvia", start, hours=20)


def test_a_rising_toll_is_shown_each_time_that_it_changes(con):
    """The second day's first copies still have the old figure. On the last, no two agree."""
    days = [12] * 20, [12] * 4 + [340] * 16, [2100] * 20, [2100] * 20, range(51, 71)
    add(con, *(day(number, figures) for number, figures in enumerate(days, 1)))
    tolls = [
        {
            word.strip(",")
            for text in column(con, SHOWN, n)
            for word in text.split()
            if word[0].isdigit()
        }
        for n in range(1, 6)
    ]
    assert tolls == [{"12"}, {"340"}, {"2100"}, set(), set()]
