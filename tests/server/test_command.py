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
    hubbub.connect(tmp_path / "talk.duckdb").close()
    return tmp_path / "talk.duckdb"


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
@pytest.mark.parametrize("sql", ["SELECT len(range(400000000))", "SELECT repeat('x', 3000000000)"])
def test_memory_is_bounded(start, sql):
    _, shown, cursor = start("--memory", "1", password="swordfish")
    assert "swordfish" not in shown["password"]
    with pytest.raises(pymysql.OperationalError, match="more memory than the server allows"):
        cursor.execute(sql)
    cursor.execute("SELECT 1")
    assert cursor.fetchall() == ((1,),)


@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        (["missing.duckdb"], "There is no database"),
        (["talk.duckdb", "--tls-cert", "missing.pem"], "Cannot load the certificate"),
        (["talk.duckdb", "--watch", "missing"], "There is no folder"),
        (["talk.duckdb", "--port", "{port}"], "Choose another with --port"),
    ],
)
def test_start_up_errors_are_one_line(database, server, arguments, text):
    command = [*SERVE, *(argument.format(port=server.port) for argument in arguments)]
    done = subprocess.run(command, cwd=database.parent, capture_output=True, text=True, timeout=60)
    assert done.returncode == 1
    assert text in done.stderr
    assert done.stderr.count("\n") == 1
