"""The manual's queries, which other tests run on DuckDB, keep their columns through the server."""

import re
from pathlib import Path

import duckdb

from hubbub.server.dialect.scope import Modes
from hubbub.server.engine import Engine
from hubbub.server.errors import ClientError, Code
from hubbub.server.session import QUERIES
from hubbub.server.tokens import tokenize

ROOT = Path(__file__).parents[2]
TWEETS = """
CREATE TABLE tweets (
    id VARCHAR, created_at TIMESTAMP, text VARCHAR, lang VARCHAR, author VARCHAR, retweet_of VARCHAR
)
"""


def queries():
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]:
        for block in re.findall(r"```sql\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL):
            for sql in re.split(r"; *(?:--.*)?\n", block):
                tokens = list(tokenize(sql))
                if tokens and tokens[0].key in QUERIES:
                    yield re.sub(r"^CALL ", "FROM ", sql, flags=re.MULTILINE), tokens


def test_the_manuals_queries_are_understood(serve):
    database = serve(TWEETS).listener.database
    engine, (cursor, _) = Engine(database), database.cursor()
    understood, failed = 0, {}
    for sql, tokens in queries():
        try:
            columns = cursor.sql(sql).columns
        except duckdb.Error:
            continue  # It reads something that the page has made.
        try:
            understood += 1
            assert len(engine.describe(tokens, Modes())) == len(columns), sql
        except ClientError as error:
            if error.code not in (Code.REFUSED, Code.UNKNOWN_TABLE):
                failed[sql] = str(error)
    engine.close()
    cursor.close()
    assert not failed
    assert understood > 30
