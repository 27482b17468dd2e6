"""An entity's analysed tweets, divided into the streams that aspects are found in."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from hubbub import tweets as entity_tweets
from hubbub.aspects import corrections
from hubbub.aspects.presets import Preset
from hubbub.entities import Entity
from hubbub.periods import Period
from hubbub.session import Session
from hubbub.tweets import LANG_CODES, Tweets
from hubbub_udfs.aspects.marks import word_marks
from hubbub_udfs.aspects.phrases import Stream
from hubbub_udfs.aspects.terms import Terms
from hubbub_udfs.compiled import Bools, Ints
from hubbub_udfs.text.corpus import Flag, Lang

# Among fewer authors, such as in one account's archive, none stands out as prolific.
MIN_AUTHORS = 20


@dataclass(frozen=True, eq=False)
class Subject:
    """An entity, and its tweets over all the periods that a call needs."""

    entity: Entity
    preset: Preset
    tweets: Tweets
    corrections: list[corrections.Correction]

    @staticmethod
    def load(session: Session, entity: Entity, preset: Preset, span: Period) -> "Subject":
        loaded = entity_tweets.load(session, entity, span)
        return Subject(entity, preset, loaded, corrections.stored(session, entity))

    @cached_property
    def terms(self) -> Terms:
        return Terms.of(self.tweets.corpus.vocabulary, self.preset.pooling, self.entity.names)

    def rows(self, period: Period, lang: Lang) -> Ints:
        """The tweets that are analysed."""
        rows = self.tweets.rows_in(period)
        return rows.compress((self.tweets.corpus.lang[rows] == lang) & ~self._is_ticker_list[rows])

    def stream(self, rows: Ints) -> Stream:
        corpus = self.tweets.corpus
        return Stream(
            corpus if len(rows) == len(corpus) else corpus.take(rows),
            self.terms,
            self._word_marks,
            self.tweets.times[rows].view(np.int64),
            self._authors(rows),
        )

    def explain(self, session: Session, period: Period) -> tuple[int, int, int]:
        """Note what is left out. Returns the English, Chinese and left-out tweets."""
        rows = self.tweets.rows_in(period)
        counts = np.bincount(self.tweets.corpus.lang[rows], minlength=len(Lang)).tolist()
        entity_tweets.explain(session, self.entity, period, counts)
        english, chinese = (len(self.rows(period, lang)) for lang in LANG_CODES)
        if lists := len(rows) - counts[Lang.OTHER] - english - chinese:
            most = self.preset.max_cashtags
            session.note(f"Left out {lists:,} tweets that list more than {most} cashtags.")
        return english, chinese, len(rows) - english - chinese

    @cached_property
    def _word_marks(self) -> Ints:
        return word_marks(self.tweets.corpus.vocabulary, self.entity.names)

    @cached_property
    def _is_ticker_list(self) -> Bools:
        corpus = self.tweets.corpus
        cashtags = np.flatnonzero(corpus.flags & Flag.CASHTAG.value)
        return np.diff(np.searchsorted(cashtags, corpus.offsets)) > self.preset.max_cashtags

    def _authors(self, rows: Ints) -> Ints:
        names: pa.Array = self.tweets.table["author"].take(rows).combine_chunks()
        encoded = names.dictionary_encode()
        if len(encoded.dictionary) < MIN_AUTHORS:
            return np.full(len(rows), -1, np.int32)
        return np.asarray(encoded.indices.fill_null(-1).to_numpy())
