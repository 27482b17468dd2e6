from datetime import datetime

import numpy as np
import pyarrow as pa
import pytest


@pytest.fixture
def post(con):
    """Adds tweets on a day of March 2024, a minute apart."""
    con.execute(
        "CREATE TABLE tweets (id BIGINT, created_at TIMESTAMP, text VARCHAR, author VARCHAR)"
    )

    def post(day, texts, author=None):
        [(first,)] = con.execute("SELECT count(*) FROM tweets").fetchall()
        numbers = range(first, first + len(texts))
        times = [datetime(2024, 3, day, *divmod(number % 1440, 60)) for number in numbers]
        authors = [author or f"user{number}" for number in numbers]
        con.from_arrow(pa.table([numbers, times, texts, authors], list("abcd"))).insert_into(
            "tweets"
        )

    return post


@pytest.fixture
def week_con(demo_con):
    """The demo's first six days of March."""
    demo_con.execute(
        "DELETE FROM tweets WHERE created_at NOT BETWEEN '2013-03-01' AND '2013-03-07'"
    )
    demo_con.execute("CALL define_entity('hyundai', ['hyundai', '现代汽车'])").fetchall()
    return demo_con


@pytest.fixture
def dense_walk():
    return _dense_walk


def _dense_walk(among_new, among_old, across, restart, by_votes=False):
    """Eq. 9 or 10 with every matrix written out."""

    def stochastic(matrix):
        totals = matrix.sum(axis=0 if by_votes else 1, keepdims=True)
        return matrix / np.where(totals > 0, totals, 1)

    n, s = across.shape
    among_new, among_old = (stochastic(m - np.diag(np.diag(m))) for m in (among_new, among_old))
    new, old = np.ones(n) / n, np.ones(s) / max(1, s)
    for _ in range(300):
        new, old = (
            0.4 * among_new @ new + 0.4 * stochastic(across) @ old + 0.2 * restart[:n],
            0.4 * among_old @ old + 0.4 * stochastic(across.T) @ new + 0.2 * restart[n:],
        )
        new, old = new / new.sum(), old / old.sum()
    return new
