"""An entity's analysed tweets, and explanations for any that are missing or left out."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial

import numpy as np
import pyarrow as pa

from hubbub import fetching, fingerprints, memory, source
from hubbub.entities import Entity
from hubbub.errors import HubbubError
from hubbub.executor import literal
from hubbub.periods import Period, local_day, parse
from hubbub.session import Session
from hubbub.wikipedia import knowledge
from hubbub_udfs.compiled import Ints
from hubbub_udfs.lazy import lazy
from hubbub_udfs.text.corpus import Corpus, Lang, analyse
from hubbub_udfs.text.signatures import BANDS, Signatures, signatures
from hubbub_udfs.text.translations import to_chinese, to_english

FINDING = "Finding the entity's tweets"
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
    signatures: Signatures

    def __len__(self) -> int:
        return len(self.corpus)

    @lazy
    def times(self) -> np.ndarray:
        return np.asarray(self.table["created_at"].to_numpy())

    def rows_in(self, period: Period) -> Ints:
        bounds = np.array([period.start, period.end], self.times.dtype)
        return np.arange(*np.searchsorted(self.times, bounds))

    def table_in(self, period: Period) -> pa.Table:
        rows = self.rows_in(period)
        return self.table.slice(rows[0] if len(rows) else 0, len(rows))

    @staticmethod
    def merge(parts: Sequence["Tweets"]) -> "Tweets":
        """Exactly what one scan of all the parts' files would give."""
        if len(parts) == 1:
            return parts[0]
        table = pa.concat_tables(part.table for part in parts).combine_chunks()
        corpus = Corpus.concatenate([part.corpus for part in parts])
        signed = Signatures.concatenate([part.signatures for part in parts])
        if (rows := fetching.order(table)) is None:
            return Tweets(table, corpus, signed)
        return Tweets(table.take(rows), corpus.take(rows).renumbered(), signed.take(rows))


def load(
    session: Session, entities: Sequence[Entity], period: Period, tagged_from: datetime
) -> list[Tweets]:
    """What `entity_tweets` gives for each entity, analysed. Other languages are still among them.

    Tweets before `tagged_from` serve only for comparison, and get no tags.
    """
    allowance = memory.Allowance(session, entities, period)
    found: list[list[Tweets]] = [[] for _ in entities]
    job = partial(_find_and_analyse, entities, period, tagged_from)
    for parts in session.scan(FINDING, job, fingerprints.fingerprint(session, period).tweets):
        for own, part in zip(found, parts, strict=True):
            allowance.spend(part.table)
            own += [part] * (len(part) > 0 or not own)
    merged = list(session.map(Tweets.merge, (found.pop(0) for _ in entities)))
    memory.release(sum(map(len, merged)))
    return merged


def fetch(session: Session, entity: Entity, period: Period) -> pa.Table:
    """What `entity_tweets` gives, in order of time."""
    allowance, parts = memory.Allowance(session, [entity], period), []
    for (table,) in session.scan(FINDING, partial(fetching.find, [entity], period)):
        allowance.spend(table)
        parts.append(table)
    return fetching.in_order(pa.concat_tables(parts)) if parts[1:] else parts[0]


def _find_and_analyse(
    entities: Sequence[Entity], period: Period, tagged_from: datetime, session: Session
) -> list[Tweets]:
    tables = fetching.find(entities, period, session)
    session.stage("Tagging", sum(map(len, tables)))
    return [
        _analyse(session, table, entity.names, tagged_from)
        for entity, table in zip(entities, tables, strict=True)
    ]


def _analyse(
    session: Session, table: pa.Table, names: Sequence[str], tagged_from: datetime
) -> Tweets:
    signed = Signatures(
        np.empty((len(table), 2), np.uint64), np.empty((BANDS, len(table)), np.uint32)
    )
    first_tagged = int(np.searchsorted(table["created_at"].to_numpy(), np.datetime64(tagged_from)))

    def read(bounds: tuple[int, int]) -> Corpus:
        place = slice(*bounds)
        rows = table[place]
        corpus = analyse(rows["text"], names, rows["lang"], tagged=bounds[0] >= first_tagged)
        signed.simhashes[place], signed.bands[:, place] = signatures(corpus)
        return corpus

    def parts() -> Iterator[Corpus]:
        cuts = sorted({*range(0, len(table), fetching.BATCH_TWEETS), first_tagged, len(table)})
        for part in session.map(read, itertools.pairwise(cuts)):
            session.advance(len(part))
            yield part

    return Tweets(table, Corpus.concatenate(parts()), signed)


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
    totals = fingerprints.count_scripts(session, period)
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
