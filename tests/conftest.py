import sys

import pytest

import encoders
import hubbub
import streams
from hubbub import demo


@pytest.fixture
def con():
    """An empty database."""
    with hubbub.connect() as connection:
        yield connection


@pytest.fixture(scope="session")
def demo_tweets():
    return demo.generate()


@pytest.fixture
def demo_con(con, demo_tweets):
    """A database whose `tweets` are the demo's generated stream."""
    con.from_arrow(demo_tweets).create("tweets")
    return con


@pytest.fixture
def acme(con):
    """A database with about a hundred generated tweets on four of acme's talking points."""
    streams.add_acme(con)
    return con


@pytest.fixture
def encoder(monkeypatch):
    """Stands in for sentence-transformers. Its `texts` lists all that was encoded."""
    from hubbub.meaning import encoder

    library = encoders.Library()
    monkeypatch.setitem(sys.modules, "sentence_transformers", library)
    yield library
    encoder._load.cache_clear()
