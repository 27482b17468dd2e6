import signal
import threading
import time

import pytest

import hubbub
from hubbub.procedures import define_entity


@pytest.fixture(autouse=True)
def ctrl_c_raises():
    """A shell has its background jobs ignore Ctrl-C."""
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, previous)


def test_ctrl_c_cancels_a_call_and_undoes_it(hubbub_cli, monkeypatch):
    define, ran_out = define_entity.run, threading.Event()

    def slowly(session, name: str, keywords: list[str], exclude: list[str]):
        rows = define(session, name, keywords, exclude)
        signal.raise_signal(signal.SIGINT)
        for _ in range(3000):
            session.check_cancelled()
            time.sleep(0.01)
        ran_out.set()
        return rows

    monkeypatch.setattr(define_entity, "run", slowly)
    outcome = hubbub_cli(
        "sql", "my.duckdb", "CREATE TABLE t (a INT); CALL define_entity('a', ['b'])"
    )
    assert (outcome.code, outcome.err.splitlines()[-1]) == (130, "Cancelled.")
    assert not ran_out.is_set()
    with hubbub.connect("my.duckdb") as con:
        assert con.sql("FROM entity_keywords").fetchall() == []
