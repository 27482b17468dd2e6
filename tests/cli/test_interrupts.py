import functools
import json
import signal
import threading
import time
from pathlib import Path

import pytest

import hubbub
from hubbub.cli import statements
from hubbub.definitions import procedures as definitions
from hubbub.importing import pipeline


@pytest.fixture(autouse=True)
def ctrl_c_raises():
    """A shell has its background jobs ignore Ctrl-C."""
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, previous)


def test_ctrl_c_cancels_a_call_and_undoes_it(hubbub_cli, monkeypatch):
    define, ran_out = definitions.define_entity, threading.Event()

    @functools.wraps(define)
    def slowly(call, **arguments):
        rows = define(call, **arguments)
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


def then_ctrl_c(function, pause):
    def interrupted(*arguments):
        result = function(*arguments)
        signal.raise_signal(signal.SIGINT)
        time.sleep(pause)
        return result

    return interrupted


@pytest.mark.parametrize("moment", ["before the commit", "after it", "while printing"])
def test_the_outcome_of_an_interrupted_import_is_true(hubbub_cli, monkeypatch, moment):
    if moment == "while printing":
        monkeypatch.setitem(statements.WRITERS, "json", then_ctrl_c(statements.WRITERS["json"], 0))
    else:
        step = "store" if moment == "before the commit" else "_finish"
        monkeypatch.setattr(pipeline, step, then_ctrl_c(getattr(pipeline, step), 1))
    Path("a.csv").write_text("date,text\n2013-03-05,first\n")
    outcome = hubbub_cli("import", "my.duckdb", "a.csv", "--format", "json")
    if moment == "before the commit":
        assert (outcome.code, outcome.err.splitlines()[-1]) == (130, "Cancelled.")
        assert not Path("my.duckdb").exists()
    else:
        assert (outcome.code, json.loads(outcome.out)[0]["imported"]) == (0, 1)
        assert "Cancelled" not in outcome.err
        with hubbub.connect("my.duckdb") as con:
            assert con.sql("SELECT text FROM tweets").fetchall() == [("first",)]
