"""How often phrases occur among a period's other tweets: one scan, for any number of entities."""

from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np
import pyarrow as pa

from hubbub.aspects.subjects import Subject
from hubbub.core.session import Session
from hubbub.errors import HubbubError
from hubbub.periods import Period
from hubbub.tweets import survey
from hubbub.tweets.fetching import SCAN_TWEETS
from hubbub_udfs.aspects import spellings
from hubbub_udfs.aspects.phrases import Phrases
from hubbub_udfs.compiled import Ints
from hubbub_udfs.text.corpus import Lang


def count_among_others(
    session: Session, period: Period, wanted: Sequence[tuple[Subject, Lang, Phrases]]
) -> list[tuple[Ints, int]]:
    """For each set of phrases: the other tweets that hold each, and their number in its script.

    The scan counts among all tweets, so that it needs no entity's keywords, and each entity's own
    are then subtracted.
    """
    everything = survey.fingerprint(session, period).tweets
    own = {subject: subject.tweets.source_rows_in(period) for subject, _, _ in wanted}
    if all(len(rows) == everything for rows in own.values()):
        return [(np.zeros(len(phrases), np.int64), 0) for _, _, phrases in wanted]

    bases = np.cumsum([0, *(len(phrases) for _, _, phrases in wanted)]).tolist()
    spelled = list(
        session.workers.map(Phrases.all_spellings, (phrases for _, _, phrases in wanted))
    )
    index = spellings.index(
        pa.chunked_array([texts for texts, _ in spelled]),
        np.concatenate(
            [numbers + base for (_, numbers), base in zip(spelled, bases, strict=False)]
        ),
        bases[-1],
    )
    total = np.zeros((2, index.size + 1), np.int64)
    job = partial(_count_period, index, period)
    for counts in session.scan("Counting phrases in all tweets", job, everything):
        total += counts
    if total[:, -1].sum() != everything:
        raise HubbubError("The tweets' files changed during the call. Call again.")
    session.stage("Counting phrases in the entity's tweets", sum(map(len, own.values())))
    others = {
        subject: total - _count(session, index, rows.to_batches(SCAN_TWEETS))
        for subject, rows in own.items()
    }
    return [
        (others[subject][lang, base : base + len(phrases)], int(others[subject][lang, -1]))
        for (subject, lang, phrases), base in zip(wanted, bases, strict=False)
    ]


def _count_period(index: spellings.Index, period: Period, session: Session) -> Ints:
    batches = session.batches("aspects/background", SCAN_TWEETS, **period.bounds)
    counts = _count(session, index, batches)
    return counts.astype(np.min_scalar_type(-counts.max() - 1))  # Less for a worker to send.


def _count(session: Session, index: spellings.Index, batches: Iterable[pa.RecordBatch]) -> Ints:
    total = np.zeros((2, index.size + 1), np.int64)
    texts = (batch["text"] for batch in batches)
    for counts in session.workers.map(partial(spellings.count_tweets, index), texts):
        total += counts
        session.advance(counts[:, -1].sum())
    return total
