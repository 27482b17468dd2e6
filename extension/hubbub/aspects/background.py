"""How often phrases occur among a period's other tweets: one scan, for any number of entities."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import pairwise

import numpy as np
import pyarrow as pa

from hubbub.aspects.subjects import Subject
from hubbub.results.call import Call
from hubbub.tweets import counting
from hubbub.tweets.entities import EVERYTHING, Entity
from hubbub.tweets.scanner import SCAN_TWEETS, release_memory
from hubbub_udfs.aspects import background
from hubbub_udfs.aspects.phrases import Phrases
from hubbub_udfs.compiled import Ints


def count_among_others(
    call: Call, wanted: Sequence[tuple[Subject, Phrases]]
) -> list[tuple[Ints, int]]:
    """For each set of phrases: the other tweets that hold each, and their number in its script.

    The scan counts among all of a parent's tweets, so that it serves all its children, and each
    entity's own are then subtracted.
    """
    if not wanted:
        return []
    own = {subject: subject.table for subject, _ in wanted}
    release_memory(sum(map(len, own.values())))
    period = wanted[0][0].period
    if all(len(rows) == call.survey.fingerprint(period).tweets for rows in own.values()):
        return none(wanted)

    bases = np.cumsum([0, *(len(phrases) for _, phrases in wanted)]).tolist()
    spelled = [phrases.written for _, phrases in wanted]
    index = background.index(
        pa.chunked_array([texts for texts, _ in spelled]),
        np.concatenate(
            [numbers + base for (_, numbers), base in zip(spelled, bases, strict=False)]
        ),
        bases[-1],
    )
    counter = partial(background.count_tweets, index)
    parents = {subject: subject.entity.parent or Entity(EVERYTHING) for subject in own}
    totals = {
        parent: counting.count(
            call.survey, "Counting phrases in all tweets", counter, parent, period
        )
        for parent in dict.fromkeys(parents.values())
    }
    call.progress.stage("Counting phrases in the entity's tweets", sum(map(len, own.values())))
    others = {
        subject: totals[parents[subject]] - _count(call, index, rows.to_batches(SCAN_TWEETS))
        for subject, rows in own.items()
    }
    counts = [others[each][background.script_of(own.stream.language)] for each, own in wanted]
    return [
        (row[start:stop], int(row[-1]))
        for row, (start, stop) in zip(counts, pairwise(bases), strict=True)
    ]


def none(wanted: Sequence[tuple[Subject, Phrases]]) -> list[tuple[Ints, int]]:
    return [(np.zeros(len(phrases), np.int64), 0) for _, phrases in wanted]


def _count(call: Call, index: background.Index, batches: Iterable[pa.RecordBatch]) -> Ints:
    total = np.zeros((2, index.size + 1), np.int64)
    texts = (batch["text"] for batch in batches)
    for counts in call.scanner.workers.map(partial(background.count_tweets, index), texts):
        total += counts
        call.progress.advance(counts[:, -1].sum())
    return total
