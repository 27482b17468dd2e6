import random
from datetime import datetime, timedelta

import pyarrow as pa
import pytest

import hubbub

# From the commonest to the rarest.
NOUNS = ["battery", "screen", "price", "keyboard", "camera", "charger", "warranty", "speaker"]
CHINESE_NOUNS = ["电池", "屏幕", "价格"]


@pytest.fixture(scope="session")
def acme_tweets():
    """Each noun is in differently worded tweets, whose other words are all seen once."""
    rng = random.Random(0)

    def noise():
        return " ".join("".join(rng.choices("bcdfgklmnprstvz", k=7)) for _ in range(20))

    texts = [
        f"Acme has a great {noun}, {noise()}"
        for rank, noun in enumerate(NOUNS)
        for _ in range(60 // (rank + 1))
    ]
    texts += [f"顶点的{noun}，很不错啊 {noise()}" for noun in CHINESE_NOUNS for _ in range(8)]
    rng.shuffle(texts)
    times = [datetime(2013, 1, 1) + timedelta(hours=3 * i) for i in range(len(texts))]
    langs = ["en" if text.isascii() else "zh" for text in texts]
    return pa.table({"id": range(len(texts)), "created_at": times, "text": texts, "lang": langs})


class Acme:
    def __init__(self, con):
        self.con = con

    def train(self, **arguments):
        named = "".join(f", {name} := ${name}" for name in arguments)
        call = f"CALL train_aspect_model('acme', '2013-01'{named})"
        return self.con.execute(call, arguments).fetchall()

    def labels(self, source):
        query = "SELECT phrase, is_aspect FROM aspect_model_labels WHERE source = ?"
        return dict(self.con.execute(query, [source]).fetchall())

    def value(self, query):
        return self.con.execute(query).fetchall()[0][0]

    @property
    def notes(self):
        return self.value("SELECT notes FROM hubbub_runs ORDER BY run_id DESC") or ""

    def probabilities(self):
        return dict(
            self.con.execute(
                "SELECT phrase, aspect_score('acme', diversity, uniqueness, burstiness) "
                "FROM aspect_candidates('acme', '2013-01')"
            ).fetchall()
        )


@pytest.fixture
def acme(acme_tweets, tmp_path):
    with hubbub.connect(str(tmp_path / "acme.duckdb")) as con:
        con.from_arrow(acme_tweets).create("tweets")
        con.execute("CALL define_entity('acme', ['acme', '顶点'])").fetchall()
        yield Acme(con)


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    """Requests go straight to the test's own server."""
    monkeypatch.setenv("no_proxy", "*")
