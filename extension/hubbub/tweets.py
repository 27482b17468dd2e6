"""Fetching and analysing an entity's tweets, and explaining any that are missing or left out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from hubbub import source
from hubbub.entities import Entity
from hubbub.errors import HubbubError
from hubbub.executor import literal
from hubbub.periods import Period, local_day, parse
from hubbub.session import Session
from hubbub.wikipedia import knowledge
from hubbub_udfs.compiled import Ints
from hubbub_udfs.text.corpus import Corpus, Lang, analyse
from hubbub_udfs.text.translations import to_chinese, to_english

BATCH_TWEETS = 16_384
# A language's matches are next to none if the other's tweets match this many times as often.
LOPSIDED = 20
MIN_TWEETS_TO_MISS = 20
MAX_SUGGESTIONS = 3

LANG_CODES = {Lang.EN: "en", Lang.ZH: "zh"}
LANG_NAMES = {Lang.EN: "English", Lang.ZH: "Chinese"}


@dataclass(frozen=True)
class Tweets:
    """An entity's tweets in order of time, whatever order the source has them in."""

    table: pa.Table
    """`id`, `created_at` (UTC), `text`, `author`, `lang` (as the source has it), `retweet_of`."""
    corpus: Corpus

    def __len__(self) -> int:
        return len(self.corpus)

    @cached_property
    def times(self) -> np.ndarray:
        return np.asarray(self.table["created_at"].to_numpy())

    @cached_property
    def ids(self) -> pa.Array:
        return self.table["id"].combine_chunks()

    def rows_in(self, period: Period) -> Ints:
        bounds = np.array([period.start, period.end], self.times.dtype)
        return np.arange(*np.searchsorted(self.times, bounds))

    def table_in(self, period: Period) -> pa.Table:
        rows = self.rows_in(period)
        return self.table.slice(rows[0] if len(rows) else 0, len(rows))

    def take(self, rows: Ints) -> "Tweets":
        return Tweets(self.table.take(rows), self.corpus.take(rows))


def load(session: Session, entity: Entity, period: Period) -> Tweets:
    """What `entity_tweets` gives, analysed. Those in other languages are still among them."""
    table = fetch(session, entity, period)
    session.stage("Tagging", len(table))
    parts = []
    for part in session.map(
        lambda batch: analyse(batch["text"], entity.names, batch["lang"]), in_batches(table)
    ):
        parts.append(part)
        session.advance(len(part))
    return Tweets(table, Corpus.concatenate(parts))


def fetch(session: Session, entity: Entity, period: Period) -> pa.Table:
    session.stage("Finding the entity's tweets")
    days = f"{period.first_day}..{period.last_day}"
    values = {"entity": entity.name, "period": days, "timezone": period.timezone}
    return session.table("entities/tweets", **values)


def in_batches(table: pa.Table) -> Iterator[pa.Table]:
    return (table.slice(first, BATCH_TWEETS) for first in range(0, len(table), BATCH_TWEETS))


def no_tweets_error(session: Session, entity: Entity, period: Period) -> HubbubError:
    source.select(session)
    first, last = session.rows("source/extent", **parse("all").bounds)[0]
    if first is None:
        return HubbubError("There are no tweets with a time yet. CALL import_tweets('file') first.")
    days = [local_day(moment, period.timezone) for moment in (first, last)]
    message = f"No tweets about {entity.name!r} in {period.text}. "
    message += f"The table covers {days[0]} to {days[1]}."
    if days[0] <= period.last_day and period.first_day <= days[1] and not entity.is_everything:
        message += f" Check the name, or give it keywords: {_definition(entity, ['another name'])}."
    return HubbubError(message)


def explain(session: Session, entity: Entity, period: Period, counts: Sequence[int]) -> None:
    """Note what an answer leaves out, given the number of the entity's tweets in each `Lang`."""
    if counts[Lang.OTHER]:
        session.note(
            f"Left out {counts[Lang.OTHER]:,} tweets in languages other than English and Chinese."
        )
    if period.text == "all" and (undated := session.value("source/undated")):
        session.note(f"Left out {undated:,} rows whose created_at is NULL.")
    scarce, ample = sorted(LANG_CODES, key=lambda lang: counts[lang])
    if entity.is_everything or counts[scarce] * LOPSIDED > counts[ample]:
        return
    totals = session.rows("source/count_scripts", **period.bounds)[0]
    expected = totals[scarce] * min(1, counts[ample] / max(1, totals[ample]))
    if totals[scarce] >= MIN_TWEETS_TO_MISS and counts[scarce] * LOPSIDED < expected:
        suggested = _translations(session, entity, scarce) or [f"its {LANG_NAMES[scarce]} name"]
        session.note(
            f"{entity.name!r} matches only {counts[scarce]:,} of the {totals[scarce]:,} "
            f"{LANG_NAMES[scarce]} tweets in {period.text}. To include them, try "
            f"{_definition(entity, suggested)}."
        )


def _translations(session: Session, entity: Entity, lang: Lang) -> list[str]:
    """The entity's likely names in a language: from Wikipedia if imported, and the dictionary."""
    translate = to_english if lang == Lang.EN else to_chinese
    found = knowledge.other_names(session, entity.names, LANG_CODES[lang])
    found += [other for name in entity.names for other in translate(name.strip("@#$*"))]
    return [name for name in dict.fromkeys(found) if name not in entity.names][:MAX_SUGGESTIONS]


def _definition(entity: Entity, more: Sequence[str]) -> str:
    keywords = ", ".join(map(literal, (*entity.keywords, *more)))
    return f"CALL define_entity({literal(entity.name)}, [{keywords}])"
