"""The rows of `aspects`, `aspect_tweets` and the trends, for ranked aspects."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

import numpy as np
import pyarrow as pa

from hubbub.aspects.candidates import Candidates, Part
from hubbub.aspects.ranking import Aspect
from hubbub.results.runs import Run
from hubbub.results.store import Kind
from hubbub.tweets import periods
from hubbub_udfs.aspects import evidence
from hubbub_udfs.aspects.moods import UNJUDGED, Moods, moods_towards, sample_size
from hubbub_udfs.aspects.phrases import holders
from hubbub_udfs.aspects.scoring import INDICATORS
from hubbub_udfs.compiled import Ints
from hubbub_udfs.text import sentiment

ASPECTS = Kind(
    "aspects",
    ("main.aspects", "main.aspect_tweets", "main.aspect_trends", "main.aspect_models"),
    order="rank",
    evidence="main.aspect_tweets",
    only={"main.aspect_models": "NOT is_trained"},
)


def rows(
    run: Run, found: Candidates, ranked: Sequence[Aspect], model: pa.Table, judge_all: bool
) -> dict[str, pa.Table]:
    aspects: list[dict[str, Any]] = []
    trends: list[dict[str, Any]] = []
    evidences: list[pa.Table] = []
    for part in found.parts:
        own = {rank: aspect for rank, aspect in enumerate(ranked, start=1) if aspect.part is part}
        if not own:
            continue
        days, held = _days(found, part), part.phrases.tally.tweets
        asked = [(aspect.phrase, held.row(aspect.phrase)) for aspect in own.values()]
        judged = moods_towards(
            part.phrases, asked, sample_size(judge_all), run.call.scanner.workers.map, days
        )
        examples: list[int] = []
        for (rank, aspect), moods in zip(own.items(), judged, strict=True):
            aspects.append({"rank": rank, **_describe(found, aspect, moods, days, examples)})
        evidences.append(_evidence(run, found, list(own.values()), judged, days))
        trends += _trends(found, part, list(own.values()))
    if not aspects:
        return {}
    aspects.sort(key=lambda row: row["rank"])
    listed = pa.Table.from_pylist
    tables = listed(aspects), pa.concat_tables(evidences), listed(trends), model
    return dict(zip(ASPECTS.tables, tables, strict=True))


def _describe(
    found: Candidates, aspect: Aspect, moods: Moods, days: Ints, examples: list[int]
) -> dict[str, Any]:
    """Adds the aspect's example to those of the aspects before it."""
    part, table = aspect.part, found.subject.table
    stream, tweets = part.phrases.stream, part.phrases.tally.tweets.row(aspect.phrase)
    shares = moods.shares
    mood = shares.argmax()
    peak = tweets[evidence.peak(stream.times[tweets], days[tweets])]
    is_judged = moods.labels != UNJUDGED
    example = evidence.example(stream, tweets[is_judged], moods.labels[is_judged] == mood, examples)
    examples.append(example)
    return {
        "aspect": aspect.name,
        "aspect_id": aspect.id,
        "aspect_en": aspect.english,
        "phrases": ", ".join(aspect.written),
        "kind": aspect.kind,
        "wordings": part.phrases.group_counts[aspect.phrase],
        "is_confirmed": aspect.is_confirmed,
        "lang": part.language.code,
        "score": aspect.score,
        "probability": aspect.probability,
        **{name: part.table[name][aspect.phrase].as_py() for name in INDICATORS},
        "tweets": len(tweets),
        "share": len(tweets) / len(part.tweets.rows),
        "sentiment": sentiment.LABELS[mood],
        **dict(zip(sentiment.LABELS, shares, strict=True)),
        "judged": moods.judged,
        "peak_at": table["created_at"][part.tweets.rows[peak]].as_py(),
        "example": table["text"][part.tweets.rows[example]].as_py(),
    }


def _evidence(
    run: Run, found: Candidates, aspects: Sequence[Aspect], moods: Sequence[Moods], days: Ints
) -> pa.Table:
    """Of one language's aspects."""
    part, table = aspects[0].part, found.subject.table
    held = part.phrases.tally.tweets.take(np.array([aspect.phrase for aspect in aspects]))
    rows, labels = part.tweets.rows[held.items], np.concatenate([each.labels for each in moods])
    owners = np.repeat(np.arange(len(aspects)), held.sizes)
    return pa.table(
        {
            "aspect": pa.array([aspect.name for aspect in aspects]).take(owners),
            "tweet_id": table["id"].take(rows),
            "created_at": part.phrases.stream.times[held.items].view("datetime64[us]"),
            "text_digest": run.digests(table["text"], rows),
            "day": days[held.items].astype("datetime64[D]"),
            "sentiment": pa.array(sentiment.LABELS).take(pa.array(labels, mask=labels == UNJUDGED)),
        }
    )


def _trends(found: Candidates, part: Part, aspects: Sequence[Aspect]) -> list[dict[str, Any]]:
    previous, stream, earlier_tweets = (
        found.subject.period.previous(),
        part.phrases.stream,
        part.tweets.before,
    )
    spellings = [part.phrases.spellings(aspect.phrase) for aspect in aspects]
    held, rows = holders(earlier_tweets, stream.terms, stream.word_marks, spellings)
    before = np.bincount(held, minlength=len(aspects)).tolist()
    total, total_before, firsts = (
        len(stream.corpus),
        len(earlier_tweets),
        part.tweets.leaders_before,
    )
    trends = evidence.trends(
        part.phrases.wordings[[aspect.phrase for aspect in aspects]].sum(axis=1),
        int(stream.is_leader.sum()),
        np.bincount(held[np.isin(rows, firsts)], minlength=len(aspects)),
        len(firsts),
    )
    now = part.phrases.tally.tweets.sizes[[aspect.phrase for aspect in aspects]].tolist()
    return [
        {
            "aspect": aspect.name,
            "lang": part.language.code,
            "tweets": tweets,
            "share": tweets / total,
            "previous_period": previous.text,
            "previous_tweets": earlier,
            "previous_share": earlier / total_before if total_before else None,
            "trend": ("new" if trend == "rising" and not earlier else trend)
            if total_before
            else None,
        }
        for aspect, tweets, earlier, trend in zip(aspects, now, before, trends, strict=True)
    ]


def _days(found: Candidates, part: Part) -> Ints:
    """Each tweet's day in the period's time zone, counted from 1970."""
    times, zone = part.phrases.stream.times.view("datetime64[us]"), found.subject.period.timezone
    first, last = (periods.local_time(moment.item(), zone).date() for moment in times[[0, -1]])
    days = (first + timedelta(days) for days in range((last - first).days + 1))
    starts = np.array([periods.unit(day, "day", zone).start for day in days], times.dtype)
    return np.asarray(
        np.searchsorted(starts, times, "right") - 1 + np.datetime64(first).astype(int)
    )
