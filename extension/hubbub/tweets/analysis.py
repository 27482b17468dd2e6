"""An entity's analysed tweets."""

import itertools
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from hubbub.db.executor import Sql
from hubbub.tweets import fetching
from hubbub.tweets.entities import Entity
from hubbub.tweets.periods import Period
from hubbub.tweets.scanner import Scanner, release_memory
from hubbub.tweets.survey import Survey
from hubbub_udfs.compiled import Floats, Ints
from hubbub_udfs.lazy import lazy
from hubbub_udfs.text import sentiment
from hubbub_udfs.text.annotation import readable
from hubbub_udfs.text.corpus import Corpus, analyse
from hubbub_udfs.text.languages import BY_CODE, LANGUAGES, Language
from hubbub_udfs.text.languages.context import in_context
from hubbub_udfs.text.signatures import BANDS, Signatures, signatures

BATCH_TWEETS = 16_384
SAMPLE_TWEETS = 10_000
FINDING = "Finding the entity's tweets"

OTHER = "other"
OTHER_LANGUAGES = "in languages that Hubbub does not analyse"
# Why a tweet is left out, by the language that it is written in.
UNREAD = [
    *(f"in {e.name}, which needs: pip install 'hubbub[{''.join(e.extra[:1])}]'" for e in LANGUAGES),
    OTHER,
]


def by_language(tweets: Counter[str]) -> dict[Language, int]:
    """Of a census, the tweets that are analysed."""
    return {language: tweets[language.code] for language in LANGUAGES}


def analysed(tweets: Counter[str]) -> int:
    return sum(by_language(tweets).values())


def left_out(tweets: Counter[str]) -> dict[str, int]:
    """The rest, by the words that complete "Left out 3 tweets"."""
    reasons = (key for key in tweets if key not in BY_CODE)
    return {OTHER_LANGUAGES if key == OTHER else key: tweets[key] for key in reasons}


@dataclass(frozen=True)
class Tweets:
    """An entity's tweets in order of time, whatever order the source has them in."""

    table: pa.Table
    """`id`, `created_at` (UTC), `text`, `author`, `lang` (as the source has it), `retweet_of`."""
    corpus: Corpus
    signatures: Signatures
    chances: Floats
    """Of each sentiment towards the entity; 0 where nobody asked for them."""
    has_repeats: bool = False
    """Whether rows were left out because another has the same id, time and text."""

    def __len__(self) -> int:
        return len(self.corpus)

    @lazy
    def times(self) -> np.ndarray:
        return np.asarray(self.table["created_at"].to_numpy())

    def place_of(self, period: Period) -> slice:
        bounds = np.array([period.start, period.end], self.times.dtype)
        return slice(*np.searchsorted(self.times, bounds).tolist())

    def rows_in(self, period: Period) -> Ints:
        place = self.place_of(period)
        return np.arange(place.start, place.stop)

    def table_in(self, period: Period) -> pa.Table:
        return self.table[self.place_of(period)]

    def census(self, period: Period) -> Counter[str]:
        """The period's tweets, by their language's code, or as `OTHER`, or by another reason."""
        rows = self.rows_in(period)
        langs = self.corpus.lang[rows]
        counts = Counter(dict(zip(BY_CODE, np.bincount(langs).tolist(), strict=False)))
        written = self.corpus.doubts[rows[langs == len(LANGUAGES)]].argmin(axis=1)
        counts.update({UNREAD[lang]: n for lang, n in enumerate(np.bincount(written).tolist())})
        return +counts

    def take(self, rows: Ints) -> "Tweets":
        corpus = self.corpus.take(rows).renumbered()
        return Tweets(self.table.take(rows), corpus, self.signatures.take(rows), self.chances[rows])

    def without_repeats(self) -> "Tweets":
        is_repeat = fetching.repeats(self.table)
        if not is_repeat.any():
            return self
        return replace(self.take(np.flatnonzero(~is_repeat)), has_repeats=True)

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


class Needs(NamedTuple):
    """What to work out besides words and signatures."""

    since: datetime
    """Earlier tweets serve only for comparison, and get neither tags nor sentiment."""
    sentiment: bool = True
    periods: Collection[Period] = ()
    """A short post may take its language from others of its own period, if there are several."""


def load(survey: Survey, entities: Sequence[Entity], period: Period, needs: Needs) -> list[Tweets]:
    """What `entity_tweets` gives for each entity, analysed, with other languages still in."""
    scanner = survey.scanner
    allowance = fetching.Allowance(scanner, entities, period)
    found: list[list[Tweets]] = [[] for _ in entities]
    job = partial(_find_and_analyse, entities, period, needs)
    for parts in scanner.scan(FINDING, job, survey.fingerprint(period).tweets):
        for own, part in zip(found, parts, strict=True):
            allowance.spend(part.table)
            own += [part] * (len(part) > 0 or not own)
    merged = list(scanner.workers.map(Tweets.merge, (found.pop(0) for _ in entities)))
    needs = needs._replace(periods=needs.periods or [period])
    merged = [
        _in_context(scanner, merged.pop(0).without_repeats(), entity.names, needs)
        for entity in entities
    ]
    release_memory(sum(map(len, merged)))
    return merged


def estimate_languages(survey: Survey, period: Period) -> dict[Language, int]:
    """All the period's tweets in each language, from a sample if they are many."""
    if period not in survey.languages:
        every = survey.fingerprint(period).tweets // SAMPLE_TWEETS + 1
        parts = survey.scanner.scan("Sampling languages", partial(_sample, period, every))
        sample = pa.concat_tables(parts)
        found = analyse(sample["text"], langs=sample["lang"], tagged=False).lang
        survey.languages[period] = every * np.bincount(found, minlength=len(LANGUAGES))
    return {language: int(survey.languages[period][language.number]) for language in LANGUAGES}


def _sample(period: Period, every: int, scanner: Scanner) -> pa.Table:
    tweets = "hubbub_internal.tweets_between($start, $end) WHERE hubbub_hash % $every = 0"
    return scanner.sql.table(Sql(f"SELECT text, lang FROM {tweets}"), every=every, **period.bounds)


def _find_and_analyse(
    entities: Sequence[Entity], period: Period, needs: Needs, scanner: Scanner
) -> list[Tweets]:
    tables = fetching.find(entities, period, scanner)
    scanner.progress.stage("Tagging", sum(map(len, tables)))
    return [
        _analyse(scanner, table, entity.names, needs)
        for entity, table in zip(entities, tables, strict=True)
    ]


def _in_context(scanner: Scanner, tweets: Tweets, names: Sequence[str], needs: Needs) -> Tweets:
    """With those posts read again whose author or period speaks for another language."""
    corpus = tweets.corpus
    langs = corpus.lang.copy()
    for period in needs.periods:
        rows = tweets.rows_in(period)
        if len(rows) and (langs[rows] != langs[rows[0]]).any():
            authors = tweets.table_in(period)["author"].combine_chunks().dictionary_encode()
            numbers = authors.indices.fill_null(-1).to_numpy()
            langs[rows] = readable(in_context(corpus.doubts[rows], numbers))
    if not len(rows := np.flatnonzero(langs != corpus.lang)):
        return tweets
    again = _analyse(scanner, tweets.table.take(rows), names, needs, langs[rows])
    (simhashes, bands), chances = tweets.signatures, tweets.chances
    simhashes[rows], bands[:, rows], chances[rows] = *again.signatures, again.chances
    return replace(tweets, corpus=corpus.replaced(rows, again.corpus))


def _analyse(
    scanner: Scanner, table: pa.Table, names: Sequence[str], needs: Needs, langs: Ints | None = None
) -> Tweets:
    signed = Signatures(
        np.empty((len(table), 2), np.uint64), np.empty((BANDS, len(table)), np.uint32)
    )
    chances = np.zeros((len(table), len(sentiment.LABELS)), np.float32)
    first_tagged = int(np.searchsorted(table["created_at"].to_numpy(), np.datetime64(needs.since)))

    def read(bounds: tuple[int, int]) -> Corpus:
        place = slice(*bounds)
        rows = table[place]
        given = rows["lang"] if langs is None else langs[place]
        corpus = analyse(rows["text"], names, given, tagged=bounds[0] >= first_tagged)
        signed.simhashes[place], signed.bands[:, place] = signatures(corpus)
        if needs.sentiment and bounds[0] >= first_tagged:
            chances[place] = sentiment.probabilities(corpus)
        return corpus

    def parts() -> Iterator[Corpus]:
        cuts = sorted({*range(0, len(table), BATCH_TWEETS), first_tagged, len(table)})
        for part in scanner.workers.map(read, itertools.pairwise(cuts)):
            scanner.progress.advance(len(part))
            yield part

    return Tweets(table, Corpus.concatenate(parts()), signed, chances)
