"""Fetching: an entity's tweets in one period, as a stream for each language."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from hubbub.aspects import corrections
from hubbub.aspects.presets import Preset
from hubbub.meaning.choice import meaning_of
from hubbub.results import explanations
from hubbub.results.call import Call
from hubbub.tweets import analysis
from hubbub.tweets.analysis import Tweets
from hubbub.tweets.entities import Entity
from hubbub.tweets.periods import Period, span
from hubbub.tweets.scanner import release_memory
from hubbub_udfs.aspects.marks import word_marks
from hubbub_udfs.aspects.phrases import Stream
from hubbub_udfs.aspects.terms import Terms
from hubbub_udfs.compiled import Ints
from hubbub_udfs.meaning import Meaning
from hubbub_udfs.text.corpus import Corpus
from hubbub_udfs.text.duplicates import group_copies
from hubbub_udfs.text.languages import LANGUAGES, OTHER, Language
from hubbub_udfs.text.signatures import Signatures
from hubbub_udfs.text.spam import is_ticker_list

MIN_TWEETS = 10
# A language with no more than this share of the tweets has no aspects, unless one is asked for.
STRAY_SHARE = 0.002
# Among fewer authors, such as in one account's archive, none stands out as prolific.
MIN_AUTHORS = 20
# With a grain, as many periods are held at once as have this many tweets in the source, or
# fewer if memory_limit does not have this many bytes for each.
BLOCK_TWEETS = 500_000
TWEET_BYTES = 5_000

Wanted = Mapping[Period, Sequence[Entity]]


class LanguageTweets(NamedTuple):
    stream: Stream
    rows: Ints
    """Their places in the subject's table."""
    before: Corpus
    """The tweets of the period before, untagged."""
    leaders_before: Ints
    """The first of each of their groups of near-copies."""


@dataclass(frozen=True, eq=False)
class Subject:
    """An entity in a period. With too few tweets, it has no `languages`."""

    entity: Entity
    preset: Preset
    period: Period
    table: pa.Table
    census: Counter[str]
    """Its tweets, by language or by the reason that they are left out."""
    terms: Terms
    corrections: list[corrections.Correction]
    meaning: Meaning
    languages: list[LanguageTweets]


def blocks(call: Call, wanted: Wanted) -> Iterator[Wanted]:
    """The periods that some entity is wanted in, as many at a time as fit in memory."""
    if periods := [period for period, entities in wanted.items() if entities]:
        call.sql.require_writable()
        most = min(BLOCK_TWEETS, call.scanner.memory_limit // TWEET_BYTES)
        for block in call.survey.blocks(periods, most):
            yield {period: wanted[period] for period in block}


def fetch(call: Call, wanted: Wanted, preset: Preset, with_before: bool) -> Iterator[list[Subject]]:
    """Each period's subjects, from one scan. Results need the period before as well."""
    periods, entities = list(wanted), list({each: 0 for own in wanted.values() for each in own})
    whole = span(periods)
    scanned = span([periods[0].previous(), whole]) if with_before else whole
    each = {*periods, *(period.previous() for period in periods if with_before)}
    needs = analysis.Needs(since=whole.start, sentiment=False, periods=each)
    loaded = {
        entity: _Loaded(call, entity, preset, tweets)
        for entity, tweets in zip(
            entities, analysis.load(call.survey, entities, scanned, needs), strict=True
        )
    }
    for period in periods:
        call.progress.stage("Finding phrases")
        call.scanner.workers.side_by_side(
            [task for entity in wanted[period] for task in loaded[entity].tasks(period)]
        )
        if period == periods[-1]:
            for entity in wanted[period]:
                loaded[entity].forget_bands()
        subjects = [loaded[entity].subject(period) for entity in wanted[period]]
        if period == periods[-1]:
            loaded.clear()  # The streams now hold all the tokens that are still needed.
            release_memory(sum(len(subject.table) for subject in subjects))
        yield subjects


def of(call: Call, entity: Entity, preset: Preset, period: Period, tweets: Tweets) -> Subject:
    """From tweets that are already fetched."""
    loaded = _Loaded(call, entity, preset, tweets)
    call.scanner.workers.side_by_side(loaded.tasks(period))
    return loaded.subject(period)


class _Loaded:
    """An entity's tweets over several periods, with what those periods share."""

    def __init__(self, call: Call, entity: Entity, preset: Preset, tweets: Tweets) -> None:
        explanations.note_repeats(call, entity, tweets)
        self._entity, self._preset, self._tweets = entity, preset, tweets
        self._workers = call.scanner.workers
        self._analyst = corrections.stored(call.sql, entity), meaning_of(call)
        is_spam = is_ticker_list(tweets.corpus, preset.max_cashtags)
        self._langs = np.where(is_spam, OTHER, tweets.corpus.lang)
        self._leaders: dict[tuple[Period, Language], Ints] = {}
        self._words: tuple[Terms, Ints] | None = None

    def tasks(self, period: Period) -> list[Callable[[], object]]:
        """Looking words up holds the GIL and grouping does not, so the two can go side by side."""
        both = itertools.product((period, period.previous()), self.languages(period))
        return [self.look_up_words, *(partial(self.leaders, *each) for each in both)]

    def forget_bands(self) -> None:
        """They are most of the signatures' memory, and serve only for grouping."""
        simhashes, bands = self._tweets.signatures
        self._tweets = replace(self._tweets, signatures=Signatures(simhashes, bands[:0].copy()))
        release_memory(len(self._tweets))

    def look_up_words(self) -> tuple[Terms, Ints]:
        if self._words is None:
            vocabulary, names = self._tweets.corpus.vocabulary, self._entity.names
            terms = Terms.of(vocabulary, self._preset.pooling, names)
            self._words = terms, word_marks(vocabulary, names)
        return self._words

    def leaders(self, period: Period, language: Language) -> Ints:
        """For each analysed tweet, the place among them of the first of its near-copies."""
        if (period, language) not in self._leaders:
            tweets, rows = self._tweets, self._rows(period, language)
            self._leaders[period, language] = group_copies(tweets.corpus, tweets.signatures, rows)
        return self._leaders[period, language]

    def languages(self, period: Period) -> list[Language]:
        sizes = {language: len(self._rows(period, language)) for language in LANGUAGES}
        total, has_corrections = sum(sizes.values()), bool(self._analyst[0])
        least = 0 if has_corrections else STRAY_SHARE * total
        return [each for each in sizes if sizes[each] > least and total >= MIN_TWEETS]

    def subject(self, period: Period) -> Subject:
        census = self._tweets.census(period)
        for language in LANGUAGES:
            spam = census[language.code] - len(self._rows(period, language))
            census[f"with more than {self._preset.max_cashtags} cashtags"] += spam
            census[language.code] -= spam
        table, terms = self._tweets.table_in(period), self.look_up_words()[0]
        own = [self._in_language(period, language) for language in self.languages(period)]
        given = self._entity, self._preset, period
        return Subject(*given, table, +census, terms, *self._analyst, own)

    def _rows(self, period: Period, language: Language) -> Ints:
        place = self._tweets.place_of(period)
        return np.flatnonzero(self._langs[place] == language.number) + int(place.start)

    def _in_language(self, period: Period, language: Language) -> LanguageTweets:
        tweets, rows = self._tweets, self._rows(period, language)
        authors = tweets.table["author"].take(rows).combine_chunks().dictionary_encode()
        numbers = authors.indices.fill_null(-1).to_numpy()
        stream = Stream(
            language,
            tweets.corpus.take(rows),
            *self.look_up_words(),
            tweets.times[rows].view(np.int64),
            numbers if len(authors.dictionary) >= MIN_AUTHORS else np.full_like(numbers, -1),
            tweets.signatures.simhashes.take(rows, axis=0),
            self.leaders(period, language),
            self._workers.map,
        )
        leaders = self.leaders(period.previous(), language)
        return LanguageTweets(
            stream,
            rows - tweets.place_of(period).start,
            tweets.corpus.take(self._rows(period.previous(), language)),
            np.flatnonzero(leaders == np.arange(len(leaders))),
        )
