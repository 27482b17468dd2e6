"""`hubbub serve` as a process."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pymysql
import pytest

import hubbub

SERVE = [sys.executable, "-c", "from hubbub.cli import main; main()", "serve"]


@pytest.fixture
def database(tmp_path):
    hubbub.connect(tmp_path / "served.duckdb").close()
    return tmp_path / "served.duckdb"


@pytest.fixture
def start(database):
    processes = []

    def start(*options, password=""):
        process = subprocess.Popen(
            [*SERVE, database, "--port", "0", *options],
            env=os.environ | {"HUBBUB_PASSWORD": password},
            stdout=subprocess.PIPE,
            text=True,
        )
        processes.append(process)
        lines = [process.stdout.readline() for _ in range(6)]
        shown = dict(line.strip().split(maxsplit=1) for line in lines[1:])
        client = pymysql.connect(
            host=shown["host"],
            port=int(shown["port"]),
            user=shown["user"],
            password=password or shown["password"],
        )
        return process, shown, client.cursor()

    yield start
    for process in processes:
        process.kill()
        process.communicate()


def test_generates_a_password_and_stops_cleanly_in_mid_query(start, database):
    process, shown, cursor = start()
    assert len(shown["password"]) >= 24
    cursor.execute("CALL define_entity('acme', ['acme'])")
    with ThreadPoolExecutor() as pool:
        endless = pool.submit(cursor.execute, "SELECT sum(range) FROM range(1000000000000000)")
        with pytest.raises(TimeoutError):
            endless.result(0.3)
        process.send_signal(signal.SIGTERM)
        assert process.wait(60) == 0
        assert isinstance(endless.exception(), pymysql.OperationalError)
    with hubbub.connect(database) as con:
        assert con.execute("SELECT entity FROM entity_keywords").fetchall() == [("acme",)]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits the whole process")
def test_memory_is_bounded(start):
    _, shown, cursor = start("--memory", "1", password="swordfish")
    assert "swordfish" not in shown["password"]
    # 8 bytes each, past the limit and the address space that is allowed for each core.
    numbers = 300_000_000 + 20_000_000 * len(os.sched_getaffinity(0))
    with pytest.raises(pymysql.OperationalError, match="more memory than the server allows"):
        cursor.execute(f"SELECT len(range({numbers}))")
    cursor.execute("SELECT 1")
    assert cursor.fetchall() == ((1,),)


def test_a_missing_database_is_not_created(tmp_path):
    done = subprocess.run([*SERVE, "x.duckdb"], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "There is no database x.duckdb" in done.stderr
    assert not list(tmp_path.iterdir())
