"""New exports and fresh results while the server holds the file."""

import logging
import time
from types import SimpleNamespace

import pytest

import hubbub
from hubbub.errors import HubbubError
from hubbub.server import refresh, watching
from hubbub.server.listener import serving
from hubbub.server.settings import Settings

HEADER = "id,created_at,text\n"
COUNT_TWEETS = "CALL define_entity('count', [(SELECT 'n' || count(*) FROM tweets)])"


@pytest.fixture
def inbox(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(watching, "SETTLE_SECONDS", 0.05)
    monkeypatch.setattr(watching, "GROW_SECONDS", 0.2)
    monkeypatch.setattr(watching, "RETRY_SECONDS", (0.05, 0.2))
    caplog.set_level(logging.INFO, "hubbub.server")
    (tmp_path / "inbox").mkdir()
    return tmp_path / "inbox"


def deliver(path, text):
    unfinished = path.with_name(path.name + ".part")
    unfinished.write_text(text, encoding="utf-8")
    unfinished.rename(path)


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_exports_come_in_and_results_follow(serve, inbox, caplog):
    server = serve("SELECT 1", watch=inbox, refresh=(COUNT_TWEETS,))
    assert server.error("FROM tweets")[0] == 1146
    (inbox / "download.csv.part").write_text(HEADER + "9,2013-03-01,half a tw")
    deliver(inbox / "a broken.csv", "no,such\ncolumns,here\n")
    deliver(inbox / "b [1].csv", HEADER + "1,2013-03-01,武汉 🚀\n")
    wait_for(lambda: server.rows("SELECT keyword FROM entity_keywords") == [("n1",)])
    assert server.rows("SELECT text FROM tweets") == [("武汉 🚀",)]
    assert server.rows("SHOW TABLES LIKE 'tweets'")
    assert "a broken.csv failed" in caplog.text

    deliver(inbox / "b [1].csv", HEADER + "1,2013-03-01,武汉 🚀\n2,2013-03-02,more\n")
    (inbox / "march").mkdir()
    deliver(inbox / "march" / "c.csv", HEADER + "3,2013-03-03,nested\n")
    wait_for(lambda: server.rows("SELECT keyword FROM entity_keywords") == [("n3",)])
    assert "not allowed" in server.error(f"FROM '{inbox}/march/c.csv'")[1]


def texts(server):
    has_table = server.rows("SHOW TABLES LIKE 'tweets'")
    return sorted(text for (text,) in server.rows("SELECT text FROM tweets")) if has_table else []


def test_a_record_cut_short_by_a_slow_copy_ends_up_whole(serve, inbox):
    (inbox / "a.csv").write_text(HEADER + "1,2013-03-01,first\n2,2013-03-01,half a tw")
    server = serve("SELECT 1", watch=inbox)
    wait_for(lambda: texts(server))
    with (inbox / "a.csv").open("a") as file:
        file.write("eet\n3,2013-03-01,last\n")
    wait_for(lambda: "last" in texts(server))
    assert texts(server) == ["first", "half a tweet", "last"]


def test_a_file_that_never_rests_is_due_all_the_same(inbox, tmp_path, monkeypatch):
    clock = [0.0]
    monkeypatch.setattr(watching, "time", SimpleNamespace(monotonic=lambda: clock[0]))
    monkeypatch.setattr(watching, "GROW_SECONDS", 10)
    (tmp_path / "db").touch()
    folder, imported_at = watching.WatchedFolder(inbox, tmp_path / "db"), []
    with (inbox / "a.csv").open("a", buffering=1) as file:
        for clock[0] in range(0, 50, 2):
            file.write("more\n")
            for export in folder.due():
                imported_at.append(clock[0])
                export.done(seconds=4 if clock[0] == 20 else 0, has_failed=False)
    assert imported_at == [10, 20, 40]


def test_a_failure_is_listed_once_retried_and_blocks_no_neighbour(serve, inbox, monkeypatch):
    real, attempts = refresh.import_unrestricted, []

    def at_first_failing(connection, path, **options):
        if path.endswith("a.csv") and len(attempts) < 3:
            attempts.append(path)
            raise OSError("No space left on device")
        return real(connection, path, **options)

    monkeypatch.setattr(refresh, "import_unrestricted", at_first_failing)
    (inbox / "day").mkdir()
    deliver(inbox / "day" / "a.csv", HEADER + "1,2013-03-01,retried\n")
    deliver(inbox / "day" / "b.csv", "no,such\ncolumns,here\n")
    deliver(inbox / "day" / "c.csv", HEADER + "2,2013-03-01,neighbour\n")
    server = serve("SELECT 1", watch=inbox)
    wait_for(lambda: texts(server) == ["neighbour", "retried"])
    failed = server.rows("SELECT file, read_as FROM import_files WHERE read_as LIKE 'Failed%'")
    assert [file[-5:] for file, _ in failed] == ["a.csv", "b.csv"]
    assert "No space left" in failed[0][1] and "'no', 'such'" in failed[1][1]


def test_the_owner_states_what_exports_do_not_say(serve, inbox):
    deliver(inbox / "a.csv", HEADER + "1,03月05日 10:00,no year\n")
    server = serve("SELECT 1", watch=inbox, year=2013, timezone="Asia/Tokyo")
    wait_for(lambda: server.rows("SHOW TABLES LIKE 'tweets'"))
    assert server.rows("SELECT created_at::VARCHAR FROM tweets") == [("2013-03-05 01:00:00",)]


def test_a_restart_does_not_bring_back_deleted_tweets(tmp_path, inbox, caplog):
    deliver(inbox / "a.csv", HEADER + "1,2013-03-01,deleted later\n")
    path = tmp_path / "talk.duckdb"
    with hubbub.connect(path) as con:
        con.execute("CALL import_tweets(?)", [str(inbox / "a.csv")]).fetchall()
        con.execute("DELETE FROM tweets")
    deliver(inbox / "b.csv", HEADER + "2,2013-03-02,new\n")
    with serving(Settings(database=path, password="x", port=0, watch=inbox)):
        wait_for(lambda: "b.csv: 1 imported" in caplog.text)
    with hubbub.connect(path) as con:
        assert con.execute("SELECT text FROM tweets").fetchall() == [("new",)]


def test_statements_are_repeated_on_a_timer(serve, inbox):
    tick = "CREATE TABLE IF NOT EXISTS ticks (n INT); INSERT INTO ticks VALUES (1)"
    server = serve(refresh=(tick,), refresh_seconds=0.01)
    wait_for(lambda: server.rows("SHOW TABLES LIKE 'ticks'"))
    wait_for(lambda: server.value("SELECT count(*) FROM ticks") >= 2)


def test_a_mistyped_statement_is_refused_at_start_up(serve):
    with pytest.raises(HubbubError, match="--refresh"):
        serve(refresh=("CALL discover_aspects('acme'",))
