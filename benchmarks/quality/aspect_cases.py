"""The entities that aspects are judged on, by source, and what each system is given of them."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.compute as pc
from duckdb import DuckDBPyConnection

import hubbub
from benchmarks.common import cleaned
from hubbub_udfs.text.corpus import analyse
from hubbub_udfs.text.languages import BY_CODE
from hubbub_udfs.text.matching import match

AIRLINES = {
    "American": ["american", "@americanair"],
    "JetBlue": ["jetblue"],
    "Southwest": ["southwest", "@southwestair"],
    "United": ["united"],
    "US Airways": ["us airways", "@usairways"],
    "Virgin America": ["virgin america", "@virginamerica"],
}
# The mostly English crises. The keywords are each one's place or name, fixed before any run.
CRISES = {
    "2012_Philipinnes_floods": ["philippines", "manila", "#rescueph", "#reliefph", "#floodph"],
    "2012_Typhoon_Pablo": ["pablo", "bopha", "#pabloph"],
    "2013_Alberta_floods": ["alberta", "calgary", "#yyc", "#yycflood", "#abflood"],
    "2013_Australia_bushfire": ["australia", "nsw", "sydney", "#nswfires"],
    "2013_Bohol_earthquake": ["bohol", "cebu", "visayas", "philippines", "#earthquakeph"],
    "2013_Boston_bombings": ["boston", "#bostonmarathon", "#prayforboston"],
    "2013_Colorado_floods": ["colorado", "#coflood", "#boulderflood"],
    "2013_Lac_Megantic_train_crash": ["megantic", "lac megantic", "quebec"],
    "2013_Manila_floods": ["maring", "manila", "#maringph", "#rescueph", "#floodph"],
    "2013_Queensland_floods": ["queensland", "qld", "australia", "#bigwet", "#qldfloods"],
    "2013_Russia_meteor": ["meteor", "#russianmeteor"],
    "2013_Typhoon_Yolanda": ["yolanda", "haiyan", "philippines", "#yolandaph"],
    "2013_West_Texas_explosion": ["texas", "#westtx", "#westexplosion"],
}
# Larger collections are sampled, since some peers embed every text.
MOST_TEXTS = 4_000
# Undated texts get an hour each, in an order that says nothing.
_UNDATED = f"""
    SELECT row_number() OVER (ORDER BY md5(text)) AS n, n::VARCHAR AS id,
        TIMESTAMP '2020-01-01' + to_hours(n) AS created_at, text, min({{label}}) AS label
    FROM read_parquet($file) WHERE {{condition}} GROUP BY text QUALIFY n <= {MOST_TEXTS}"""


@dataclass(frozen=True, eq=False)
class Case:
    source: str
    """Cases of one source are left out of fitting together."""
    name: str
    keywords: Sequence[str]
    """Without any, every tweet is about the entity."""
    tweets: pa.Table
    """Those collected for the entity. People's `label` is null where it says nothing."""
    lang: str = "en"

    @property
    def entity(self) -> str:
        return self.keywords[0] if self.keywords else "*"

    @contextmanager
    def connect(self) -> Iterator[DuckDBPyConnection]:
        """A database in which the entity is defined, and alone."""
        with hubbub.connect() as con:
            con.from_arrow(self.own).create("tweets")
            if self.keywords:
                con.execute("CALL define_entity(?, ?)", [self.entity, self.keywords]).fetchall()
            yield con

    @cached_property
    def own(self) -> pa.Table:
        """The tweets in the case's language that match a keyword."""
        texts = self.tweets["text"]
        wanted = analyse(texts).lang == BY_CODE[self.lang].number
        return self.tweets.filter(wanted & match(texts, self.keywords) if self.keywords else wanted)

    @cached_property
    def texts(self) -> list[str]:
        """Cleaned for the peers, with spaces between Chinese words."""
        texts = [text for text in map(cleaned, self.own["text"].to_pylist()) if text]
        if self.lang == "zh":
            import rjieba

            return [" ".join(rjieba.cut(text)) for text in texts]
        return texts

    @cached_property
    def name_words(self) -> set[str]:
        """The entity's names, word by word and run together."""
        names = [re.findall(r"\w+", keyword) for keyword in self.keywords]
        return {word for words in names for word in [*words, "".join(words)]}

    @cached_property
    def labelled(self) -> pa.Table:
        return self.own.filter(pc.field("label").is_valid())


def labelled_cases(folder: Path) -> list[Case]:
    return [*_airlines(folder), *_crises(folder), *_reviews(folder), *_opinions(folder)]


def annotated_cases(folder: Path) -> Iterator[Case]:
    """Reviews in which people marked the `terms` that are aspects."""
    query = f"""
        SELECT row_number() OVER (ORDER BY md5(text)) AS n, n::VARCHAR AS id, text,
            TIMESTAMP '2020-01-01' + to_hours(n) AS created_at, list(target) AS terms, NULL AS label
        FROM read_parquet($file) WHERE source = $source AND domain = $domain
        GROUP BY text QUALIFY n <= {MOST_TEXTS}"""
    for source, domain in ("semeval2014_reviews", "laptops"), ("mams", "restaurants"):
        file = folder / "labels/target_sentiment.parquet"
        yield Case("terms", source, [], _read(file, query, source=source, domain=domain))


def whaling(folder: Path) -> Case:
    query = "SELECT *, NULL AS label FROM read_parquet($file) WHERE year(created_at) = 2015"
    return Case("whaling", "whaling", ["whaling"], _read(folder / "posts/whaling.parquet", query))


def _airlines(folder: Path) -> Iterator[Case]:
    query = """SELECT id, created_at, text, author, nullif(reason, 'Can''t Tell') AS label
        FROM read_parquet($file) WHERE airline = $name"""
    for name, keywords in AIRLINES.items():
        tweets = _read(folder / "posts/airlines.parquet", query, name=name)
        yield Case("airlines", name, keywords, tweets)


def _crises(folder: Path) -> Iterator[Case]:
    query = """SELECT id, created_at, text, if(info_type LIKE 'Not %', NULL, info_type) AS label
        FROM read_parquet($file) WHERE event = $name"""
    for name, keywords in CRISES.items():
        tweets = _read(folder / "posts/crises_typed.parquet", query, name=name)
        yield Case("crises", name, keywords, tweets)


def _reviews(folder: Path) -> Iterator[Case]:
    """The label is the part of the product that is judged, or the customer's request."""
    for name, source, lang in (
        ("restaurants", "semeval2016_reviews", "en"),
        ("phones", "semeval2016_reviews", "zh"),
        ("cars", "bdci2018_cars", "zh"),
    ):
        query = _UNDATED.format(
            label="split_part(category, '#', 1)", condition="source = $source AND lang = $lang"
        )
        tweets = _read(folder / "labels/target_sentiment.parquet", query, source=source, lang=lang)
        yield Case("reviews", name, [], tweets, lang)
    query = _UNDATED.format(label="subject", condition="source = 'banking77'")
    yield Case("support", "banking77", [], _read(folder / "labels/subjects.parquet", query))


def _opinions(folder: Path) -> Iterator[Case]:
    """The label is a side in a debate, or a reviewer's stars."""
    file = folder / "labels/stance.parquet"
    targets = _read(file, "SELECT DISTINCT target, lang FROM read_parquet($file) ORDER BY ALL")
    for target, lang in zip(*targets.to_pydict().values(), strict=True):
        query = _UNDATED.format(label="stance", condition="target = $target")
        yield Case("opinions", target, [], _read(file, query, target=target), lang)
    for brand, lang in ("midea", "zh"), ("talabat", "en"):
        query = _UNDATED.format(label="(stars >= 4)::VARCHAR", condition="brand = $brand")
        tweets = _read(folder / "posts/brands.parquet", query, brand=brand)
        yield Case("opinions", brand, [], tweets, lang)


def _read(file: Path, query: str, **values: str) -> pa.Table:
    with duckdb.connect() as con:
        return con.sql(query, params={"file": str(file), **values}).to_arrow_table()
