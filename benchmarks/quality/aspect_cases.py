"""The entities that aspects are judged on, and what each system is given of them."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
from duckdb import DuckDBPyConnection

import hubbub
from benchmarks.common import cleaned, posts
from hubbub_udfs.text.corpus import Lang, analyse
from hubbub_udfs.text.matching import match

# The ranking was tuned on United and on the mostly English crises that are not listed here.
AIRLINES = {
    "American": ["american", "@americanair"],
    "JetBlue": ["jetblue"],
    "Southwest": ["southwest", "@southwestair"],
    "US Airways": ["us airways", "@usairways"],
    "Virgin America": ["virgin america", "@virginamerica"],
}
# The keywords are each event's place or name. They were fixed before any system was run.
UNSEEN_CRISES = {
    "2012_Philipinnes_floods": ["philippines", "manila", "#rescueph", "#reliefph", "#floodph"],
    "2012_Typhoon_Pablo": ["pablo", "bopha", "#pabloph"],
    "2013_Bohol_earthquake": ["bohol", "cebu", "visayas", "philippines", "#earthquakeph"],
    "2013_Lac_Megantic_train_crash": ["megantic", "lac megantic", "quebec"],
    "2013_Manila_floods": ["maring", "manila", "#maringph", "#rescueph", "#floodph"],
}


@dataclass(frozen=True, eq=False)
class Case:
    name: str
    keywords: list[str]
    tweets: pa.Table
    """Those collected for the entity. People's `label` is null where it says nothing."""
    background: pa.Table | None = None

    @contextmanager
    def connect(self) -> Iterator[DuckDBPyConnection]:
        """A database in which the entity is defined, under its first keyword."""
        table = pa.concat_tables([self.tweets, *filter(None, [self.background])])
        with hubbub.connect() as con:
            con.from_arrow(table).create("tweets")
            con.execute("CALL define_entity(?, ?)", [self.keywords[0], self.keywords]).fetchall()
            yield con

    @cached_property
    def texts(self) -> list[str]:
        """For the peers: the English tweets that match a keyword, cleaned."""
        texts = self.tweets["text"]
        wanted = match(texts, self.keywords) & (analyse(texts).lang == Lang.EN)
        return [text for text in map(cleaned, texts.filter(wanted).to_pylist()) if text]

    @cached_property
    def name_words(self) -> set[str]:
        """The entity's names, word by word and run together."""
        names = [re.findall(r"\w+", keyword) for keyword in self.keywords]
        return {word for words in names for word in [*words, "".join(words)]}

    @property
    def labelled(self) -> tuple[list[str], list[str]]:
        """The texts that have a label, and their labels."""
        rows = self.tweets.filter(pc.field("label").is_valid())
        return rows["text"].to_pylist(), rows["label"].to_pylist()


def airlines(folder: Path, with_background: bool) -> list[Case]:
    table = posts(folder, "airlines")
    table = _with_label(table, "reason", pc.equal(table["reason"], "Can't Tell"))
    return [
        Case(
            name,
            keywords,
            table.filter(pc.field("airline") == name),
            table.filter(pc.field("airline") != name) if with_background else None,
        )
        for name, keywords in AIRLINES.items()
    ]


def unseen_crises(folder: Path) -> list[Case]:
    table = posts(folder, "crises_typed")
    table = _with_label(table, "info_type", pc.starts_with(table["info_type"], "Not "))
    return [
        Case(name, keywords, table.filter(pc.field("event") == name))
        for name, keywords in UNSEEN_CRISES.items()
    ]


def whaling(folder: Path) -> Case:
    table = posts(folder, "whaling")
    return Case("whaling", ["whaling"], table.filter(pc.equal(pc.year(table["created_at"]), 2015)))


def _with_label(table: pa.Table, column: str, says_nothing: pa.ChunkedArray) -> pa.Table:
    return table.append_column("label", pc.if_else(says_nothing, None, table[column]))
