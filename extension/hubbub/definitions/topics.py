"""Learning a topic from a few examples, and from the tweets that it is to be found among."""

from collections.abc import Sequence
from functools import partial

import pyarrow as pa

from hubbub.arguments import within
from hubbub.errors import HubbubError
from hubbub.results.call import Call
from hubbub.tweets import periods
from hubbub.tweets.entities import Entity
from hubbub.tweets.scanner import Scanner
from hubbub_udfs.meaning import topics

MAX_EXAMPLES = 1_000
SAMPLE_TWEETS = 20_000
_NONE = pa.schema({"text": pa.string(), "key": pa.uint64()}).empty_table()


def learn(call: Call, among: Entity, examples: Sequence[str], others: Sequence[str]) -> bytes:
    """The topic is fixed from here on, so later tweets cannot change which earlier ones it has."""
    within("The number of examples", len(examples), 1, MAX_EXAMPLES)
    within("The number of counterexamples", len(others), 0, MAX_EXAMPLES)
    parts = [_NONE]
    if call.scanner.source:
        parts += call.scanner.scan("Sampling tweets", partial(_sample, among))
    call.progress.stage("Learning the topic")
    stream = _lowest(parts)["text"].unique()
    try:
        return topics.fit(pa.array(examples), pa.array(others, pa.string()), stream).to_bytes()
    except ValueError as error:
        raise HubbubError(f"Cannot learn {among.name!r}: {error}.") from None


def _sample(among: Entity, scanner: Scanner) -> pa.Table:
    kept = _NONE
    batches = scanner.batches(["text", "hash(text) AS key"], periods.parse("all"), [among])
    for rows in scanner.workers.map(among.rows_of, batches):
        kept = _lowest([kept, pa.table(rows.select(["text", "key"])).cast(kept.schema)])
    return kept


def _lowest(parts: Sequence[pa.Table]) -> pa.Table:
    """The texts with the lowest hashes, which are the same whatever their order."""
    distinct = pa.concat_tables(parts).drop_null().group_by(["text", "key"]).aggregate([])
    return distinct.sort_by("key").slice(0, SAMPLE_TWEETS)
