import duckdb
import pytest

import hubbub

RESULTS = ("aspects", "aspect_tweets", "aspect_trends", "aspect_models")


@pytest.fixture(scope="session")
def archive(tmp_path_factory, demo_tweets):
    """The demo's stream as Parquet files. Each month's two files overlap in time."""
    folder = tmp_path_factory.mktemp("archive")
    with duckdb.connect() as con:
        con.from_arrow(demo_tweets).create("stream")
        con.execute(
            f"""COPY (
                SELECT *, md5(text) AS notes,
                    strftime(created_at, '%Y-%m') AS month, hash(id) % 2 AS half
                FROM stream
            ) TO '{folder}' (FORMAT parquet, PARTITION_BY (month, half))"""
        )
    return folder


@pytest.fixture
def over():
    """Opens a database whose `tweets` is a view over the files in a folder."""
    opened = []

    def connect(folder, **options):
        opened.append(con := hubbub.connect(**options))
        con.execute(f"CREATE VIEW tweets AS FROM read_parquet('{folder}/*/*/*.parquet')")
        return con

    yield connect
    for con in opened:
        con.close()


@pytest.fixture
def results():
    """Every stored row about aspects, after the given calls."""

    def run(con, *calls):
        for call in calls:
            con.execute(f"CALL {call}").fetchall()
        return {
            table: con.sql(f"SELECT * EXCLUDE (run_id) FROM {table} ORDER BY ALL").fetchall()
            for table in RESULTS
        }

    return run
