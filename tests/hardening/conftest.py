import subprocess
import sys
import textwrap

import pytest

import hubbub

WORDS = ["battery life", "screen size", "long queue", "new store", "price cut"]


def write_export(path, first, count):
    rows = (
        f"{n},2020-01-0{n % 3 + 1} {n % 24:02}:00,acme has a {WORDS[n % 5]} says reader {n}\n"
        for n in range(first, first + count)
    )
    path.write_text("id,created_at,text\n" + "".join(rows))
    return str(path)


@pytest.fixture
def export(tmp_path):
    """Writes a file of `count` tweets about acme, with ids from `first` on."""
    return lambda first=0, count=60: write_export(tmp_path / f"{first}.csv", first, count)


@pytest.fixture
def database(tmp_path, export):
    """A closed database file with 60 tweets."""
    path = tmp_path / "tweets.duckdb"
    with hubbub.connect(path) as con:
        con.execute("CALL import_tweets(?)", [export()]).fetchall()
    return path


@pytest.fixture
def in_child():
    """Runs code in another process, which must end normally. Returns what it printed."""

    def run(code, *arguments):
        command = [sys.executable, "-c", textwrap.dedent(code), *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, timeout=300)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run
