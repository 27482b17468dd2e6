import logging
import shutil
import threading

import duckdb
import pyarrow.parquet as pq
import pytest

from hubbub.aspects import subjects
from hubbub.tweets import analysis, fetching

MARCH = "discover_aspects('hyundai', '2013-03')"


def ruin(path, columns=None):
    """Overwrite the pages of a file's columns, leaving its footer whole."""
    metadata = pq.read_metadata(path)
    with path.open("r+b") as file:
        for group in map(metadata.row_group, range(metadata.num_row_groups)):
            for chunk in map(group.column, range(group.num_columns)):
                if columns is None or chunk.path_in_schema in columns:
                    file.seek(chunk.dictionary_page_offset or chunk.data_page_offset)
                    file.write(b"\xff" * chunk.total_compressed_size)


def test_files_give_what_a_table_gives(archive, over, results, demo_con):
    assert results(over(archive), MARCH) == results(demo_con, MARCH)


def test_only_the_periods_files_and_the_needed_columns_are_read(archive, over, results, tmp_path):
    copy = shutil.copytree(archive, tmp_path / "copy")
    for path in copy.glob("*/*/*.parquet"):
        ruin(path, None if "2013-01" in str(path) else ["notes"])
    con = over(copy)
    assert results(con, MARCH) == results(over(archive), MARCH)
    for query in (
        "SELECT max(notes) FROM tweets WHERE month = '2013-03'",
        "CALL discover_aspects('hyundai', '2013-01')",
    ):
        with pytest.raises(duckdb.Error):
            con.execute(query).fetchall()


def test_a_list_of_entities_costs_the_scans_of_one(archive, over, results, caplog):
    names = ["hyundai", "现代", "dealer", "*"]
    alone = results(over(archive), *(f"discover_aspects('{name}', '2013-03')" for name in names))
    con = over(archive)
    with caplog.at_level(logging.DEBUG, "hubbub.sql"):
        assert results(con, f"discover_aspects({names}, '2013-03')") == alone
    scans = [message for message in caplog.messages if "tweets_between" in message]
    # To notice changes, to find the entities' tweets, to count phrases, and to sample languages.
    assert len(scans) == 4


def test_procedures_fetch_what_entity_tweets_gives(demo_con):
    demo_con.execute(
        "CALL define_entity('cars', ['hyundai', '现代'], exclude := ['dealer'])"
    ).fetchall()
    demo_con.execute("CALL discover_aspects(['cars', 'dealer'], '2013-03')").fetchall()
    counted = "SELECT entity, tweets_en + tweets_zh + tweets_left_out FROM hubbub_runs"
    for entity, tweets in demo_con.sql(counted).fetchall():
        listed = demo_con.execute("FROM entity_tweets(?, '2013-03')", [entity]).fetchall()
        assert len(listed) == tweets > 0


def test_periods_taken_a_few_at_a_time_give_the_same_rows(archive, over, results, monkeypatch):
    call = "discover_aspects('hyundai', '2013-02..2013-03', grain := 'week')"
    together, spans, find = results(over(archive), call), [], fetching.find

    def spy(entities, period, scanner):
        spans.append((period.last_day - period.first_day).days + 1)
        return find(entities, period, scanner)

    monkeypatch.setattr(subjects, "BLOCK_TWEETS", 1)
    monkeypatch.setattr(fetching, "find", spy)
    assert results(over(archive), call) == together
    assert set(spans) == {14}


def test_tweets_that_cannot_fit_are_refused_and_a_finer_grain_helps(con, results):
    con.execute("""
        CREATE VIEW tweets AS
        SELECT i AS id, TIMESTAMP '2013-03-01' + to_seconds(i * 8) AS created_at,
            CASE WHEN i % 100 = 0 THEN 'acme ' ELSE '' END
                || 'battery life ' || repeat(md5(i::VARCHAR) || ' ', 4) AS text
        FROM range(300000) AS t(i);
        SET memory_limit = '100MiB'
    """)
    with pytest.raises(duckdb.Error, match=r"do not fit in memory_limit, 100 MiB.*finer grain"):
        results(con, "discover_aspects('*', '2013-03')")
    assert results(con, "discover_aspects('acme', '2013-03')")["aspects"]
    assert results(con, "discover_aspects('*', '2013-03-01..2013-03-08', grain := 'day')")[
        "aspects"
    ]


@pytest.mark.parametrize("threads", [1, 3])
def test_our_own_threads_keep_to_the_setting(archive, over, results, monkeypatch, threads):
    most, start = [], threading.Thread.start

    def count(thread):
        start(thread)
        most.append(sum(each.name.startswith("hubbub") for each in threading.enumerate()))

    monkeypatch.setattr(analysis, "BATCH_TWEETS", 500)
    monkeypatch.setattr(threading.Thread, "start", count)
    results(over(archive, threads=threads), "discover_aspects(['hyundai', '*'], '2013-03')")
    assert max(most, default=0) == (threads if threads > 1 else 0)


def test_a_changed_file_is_noticed(archive, over, results, tmp_path):
    copy = shutil.copytree(archive, tmp_path / "copy")
    con = over(copy)
    before = results(con, MARCH)
    next(copy.glob("*03/*/*.parquet")).unlink()
    assert results(con, MARCH) != before


def test_an_uncommitted_view_over_files_is_noticed(archive, over, results):
    con = over(archive)
    con.execute("BEGIN; CREATE VIEW unrelated AS SELECT 1")
    assert con.execute(f"CALL {MARCH}").fetchall()
    con.execute(f"CREATE OR REPLACE VIEW tweets AS FROM '{archive}/*/half=0/*.parquet'")
    with pytest.raises(duckdb.Error, match="COMMIT first"):
        con.execute(f"CALL {MARCH}").fetchall()
