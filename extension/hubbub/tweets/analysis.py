"""An entity's analysed tweets."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from hubbub.core.session import Session
from hubbub.entities import Entity
from hubbub.periods import Period
from hubbub.tweets import fetching, memory, survey
from hubbub_udfs.compiled import Floats, Ints
from hubbub_udfs.lazy import lazy
from hubbub_udfs.text import sentiment
from hubbub_udfs.text.corpus import Corpus, Lang, analyse
from hubbub_udfs.text.signatures import BANDS, Signatures, signatures

FINDING = "Finding the entity's tweets"

LANG_CODES = {Lang.EN: "en", Lang.ZH: "zh"}


@dataclass(frozen=True)
class Tweets:
    """An entity's tweets in order of time, whatever order the source has them in."""

    table: pa.Table
    """`id`, `created_at` (UTC), `text`, `author`, `lang` (as the source has it), `retweet_of`."""
    corpus: Corpus
    signatures: Signatures
    chances: Floats
    """Of each sentiment, before any correction for their mix; 0 where nobody asked for them."""
    repeats: pa.Table | None = None
    """The rows that were left out because another has the same id, time and text."""

    def __len__(self) -> int:
        return len(self.corpus)

    @lazy
    def times(self) -> np.ndarray:
        return np.asarray(self.table["created_at"].to_numpy())

    def rows_in(self, period: Period) -> Ints:
        rows = _within(self.table, period)
        return np.arange(rows.start, rows.stop)

    def source_rows_in(self, period: Period) -> pa.Table:
        """All that the source has of these tweets, their repeats too."""
        tables = [self.table] if self.repeats is None else [self.table, self.repeats]
        return pa.concat_tables(table[_within(table, period)] for table in tables)

    def take(self, rows: Ints) -> "Tweets":
        corpus = self.corpus.take(rows).renumbered()
        return Tweets(self.table.take(rows), corpus, self.signatures.take(rows), self.chances[rows])

    def without_repeats(self) -> "Tweets":
        is_repeat = fetching.repeats(self.table)
        if not is_repeat.any():
            return self
        return replace(self.take(np.flatnonzero(~is_repeat)), repeats=self.table.filter(is_repeat))

    @staticmethod
    def merge(parts: Sequence["Tweets"]) -> "Tweets":
        """Exactly what one scan of all the parts' files would give."""
        if len(parts) == 1:
            return parts[0]
        table = pa.concat_tables(part.table for part in parts).combine_chunks()
        corpus = Corpus.concatenate([part.corpus for part in parts])
        signed = Signatures.concatenate([part.signatures for part in parts])
        chances = np.concatenate([part.chances for part in parts])
        joined, rows = Tweets(table, corpus, signed, chances), fetching.order(table)
        return joined if rows is None else joined.take(rows)


def _within(table: pa.Table, period: Period) -> slice:
    times = table["created_at"].to_numpy()
    return slice(*np.searchsorted(times, np.array([period.start, period.end], times.dtype)))


class Needs(NamedTuple):
    """What to work out besides words and signatures."""

    since: datetime
    """Earlier tweets serve only for comparison, and get neither tags nor sentiment."""
    sentiment: bool = True


def load(
    session: Session, entities: Sequence[Entity], period: Period, needs: Needs
) -> list[Tweets]:
    """What `entity_tweets` gives for each entity, analysed, with other languages still in."""
    allowance = memory.Allowance(session, entities, period)
    found: list[list[Tweets]] = [[] for _ in entities]
    job = partial(_find_and_analyse, entities, period, needs)
    for parts in session.scan(FINDING, job, survey.fingerprint(session, period).tweets):
        for own, part in zip(found, parts, strict=True):
            allowance.spend(part.table)
            own += [part] * (len(part) > 0 or not own)
    merged = list(session.workers.map(Tweets.merge, (found.pop(0) for _ in entities)))
    merged = [merged.pop(0).without_repeats() for _ in entities]
    for entity, tweets in zip(entities, merged, strict=True):
        if tweets.repeats is not None:
            session.note(
                f"The source lists some tweets about {entity.name!r} more than once, with the "
                "same id, time and text. Each counts once.",
                about=entity.name,
            )
    memory.release(sum(map(len, merged)))
    return merged


def _find_and_analyse(
    entities: Sequence[Entity], period: Period, needs: Needs, session: Session
) -> list[Tweets]:
    tables = fetching.find(entities, period, session)
    session.stage("Tagging", sum(map(len, tables)))
    return [
        _analyse(session, table, entity.names, needs)
        for entity, table in zip(entities, tables, strict=True)
    ]


def _analyse(session: Session, table: pa.Table, names: Sequence[str], needs: Needs) -> Tweets:
    signed = Signatures(
        np.empty((len(table), 2), np.uint64), np.empty((BANDS, len(table)), np.uint32)
    )
    chances = np.zeros((len(table), len(sentiment.LABELS)), np.float32)
    first_tagged = int(np.searchsorted(table["created_at"].to_numpy(), np.datetime64(needs.since)))

    def read(bounds: tuple[int, int]) -> Corpus:
        place = slice(*bounds)
        rows = table[place]
        corpus = analyse(rows["text"], names, rows["lang"], tagged=bounds[0] >= first_tagged)
        signed.simhashes[place], signed.bands[:, place] = signatures(corpus)
        if needs.sentiment and bounds[0] >= first_tagged:
            chances[place] = sentiment.probabilities(corpus)
        return corpus

    def parts() -> Iterator[Corpus]:
        cuts = sorted({*range(0, len(table), fetching.BATCH_TWEETS), first_tagged, len(table)})
        for part in session.workers.map(read, itertools.pairwise(cuts)):
            session.advance(len(part))
            yield part

    return Tweets(table, Corpus.concatenate(parts()), signed, chances)
