import signal
import threading
import time

import pytest

import hubbub
from hubbub import definitions


@pytest.fixture(autouse=True)
def ctrl_c_raises():
    """A shell has its background jobs ignore Ctrl-C."""
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, previous)


def test_ctrl_c_cancels_a_call_and_undoes_it(hubbub_cli, monkeypatch):
    define, ran_out = definitions.define_entity, threading.Event()

    def slowly(call, name: str, keywords: list[str], exclude: list[str]):
        rows = define(call, name, keywords, exclude)
        signal.raise_signal(signal.SIGINT)
        for _ in range(3000):
            call.progress.check_cancelled()
            time.sleep(0.01)
        ran_out.set()
        return rows

    monkeypatch.setattr(definitions, "define_entity", slowly)
    outcome = hubbub_cli(
        "sql", "my.duckdb", "CREATE TABLE t (a INT); CALL define_entity('a', ['b'])"
    )
    assert (outcome.code, outcome.err.splitlines()[-1]) == (130, "Cancelled.")
    assert not ran_out.is_set()
    with hubbub.connect("my.duckdb") as con:
        assert con.sql("FROM entity_keywords").fetchall() == []
