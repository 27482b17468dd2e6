"""A table of one's own may have posts without text, such as pictures."""

import pytest

import streams

CALLS = [
    "discover_aspects('*', 'all')",
    "summarize_viewpoints('*', '2013-03-05..2013-03-06')",
    "summarize_viewpoints('*', '2013-03-05..2013-03-06', method := 'paper')",
    "entity_volumes(['*'], 'all')",
    "explain_change('*', '2013-03-15..2013-03-28')",
    "top_praise('*', 'all')",
]


@pytest.mark.parametrize("call", CALLS)
def test_they_are_no_error(con, call):
    streams.add(con, streams.posts("engine", 200), streams.posts("seat", 100))
    con.execute("INSERT INTO tweets SELECT id + 1000, created_at, NULL FROM tweets WHERE id < 99")
    assert con.execute(f"FROM {call}").fetchall()
