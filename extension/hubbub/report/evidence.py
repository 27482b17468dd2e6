"""Which posts lie behind the rows of the procedures that store no evidence.

Each is found again by the procedure's own code, so a list is exactly as long as its figure says.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hubbub.aspects.presets import DEFAULT
from hubbub.aspects.subjects import MIN_TWEETS
from hubbub.insights import changes, comparisons, leaders
from hubbub.insights.talk import Said, Talk
from hubbub.report.analyses import Findings
from hubbub.report.scope import Row, Scope
from hubbub.results.call import Call
from hubbub.tweets import analysis
from hubbub.tweets.analysis import Tweets
from hubbub.tweets.entities import Entity
from hubbub.tweets.periods import Period
from hubbub_udfs.compiled import Ints
from hubbub_udfs.text import sentiment
from hubbub_udfs.text.duplicates import group_copies
from hubbub_udfs.text.glosses import Usage
from hubbub_udfs.text.languages import BY_CODE, OTHER
from hubbub_udfs.text.matching import match
from hubbub_udfs.text.sentiment import LABELS, NEGATIVE
from hubbub_udfs.text.spam import is_ticker_list

_READ_FOR_A_LANGUAGE = 2_000
_MEMBERS = pa.schema({"list": pa.string(), "post": pa.int64(), "mood": pa.int8()})


def key(kind: str, name: object = "", side: int = 0) -> str:
    """A list's name. Sides are the entities in order, and then the two periods of the change."""
    return f"{kind}/{side}/{name}"


def aspect_key(kind: str, row: Row, side: int = 0) -> str:
    return key(kind, f"{row['lang']}/{row['aspect']}", side)


def sides_of_change(scope: Scope, findings: Findings) -> tuple[int, int]:
    """Now and then."""
    then = len(scope.entities)
    return (then + 1 if findings.change and findings.change.is_within else 0), then


class Evidence(NamedTuple):
    posts: pa.Table
    """`post` numbers them, and `wording` is the first of a post's near-copies on its `side`."""
    members: pa.Table
    """A `list`, a `post` in it, and the `mood` towards the list's subject."""
    usages: dict[str, Usage]
    """How the entity's posts use their words, by language."""


def gather(call: Call, scope: Scope, findings: Findings) -> Evidence:
    """Adds to the findings' rows what only the posts can tell."""
    call.begin()
    whole = call.survey.resolve(scope.period.text, scope.period.timezone)
    sides = _Sides(call, scope)
    sides.load(scope.entities, whole)
    own = sides.tweets[0]
    is_read = own.corpus.lang != OTHER
    tickers = own.table.filter(is_ticker_list(own.corpus, DEFAULT.max_cashtags) & is_read)
    members = [_members(key("tickers"), tickers["post"], tickers["mood"])]
    members += _spikes(own, findings.spikes)
    for side, entity in enumerate(scope.entities):
        members += _rankings(Talk(call, entity, whole, [sides.tweets[side]]), findings, side)
    if findings.comparisons:
        members += _comparisons(call, scope, whole, sides.tweets, findings.comparisons)
    if change := findings.change:
        now = change.now if change.is_within else whole
        for period in (change.then, now)[: 1 + change.is_within]:
            sides.load([scope.entity], period, is_judged=change.is_within)
        pair, both = sides_of_change(scope, findings), changes.spanning(now, change.then)
        if change.rows:
            said = Talk(call, scope.entity, both, [sides.tweets[side] for side in pair])
            members += _by_side(said, "change", change.rows, pair)
    posts = pa.concat_tables(tweets.table for tweets in sides.tweets)
    usages = {each.code: Usage.of(own.corpus.take(rows)) for each, rows in own.corpus.by_language()}
    return Evidence(posts, pa.concat_tables(members), usages)


class _Sides:
    """Sets of posts, numbered throughout."""

    def __init__(self, call: Call, scope: Scope) -> None:
        self._call, self._scope = call, scope
        self.tweets: list[Tweets] = []

    def load(self, entities: Sequence[Entity], period: Period, is_judged: bool = False) -> None:
        """`is_judged` if they are among the first side's, whose moods then serve again."""
        needs, scope = analysis.Needs(period.start, sentiment=not is_judged), self._scope
        for tweets in analysis.load(self._call.survey, entities, period, needs):
            chances = (
                self.tweets[0].chances[self.tweets[0].rows_in(period)]
                if is_judged
                else tweets.chances
            )
            side, rows = len(self.tweets), np.arange(len(tweets))
            first, languages = sum(map(len, self.tweets)), tweets.corpus.lang
            columns = {
                "post": first + rows,
                "source_side": np.full(len(rows), side),
                "wording": first + group_copies(tweets.corpus, tweets.signatures, rows),
                "language": pa.array([*BY_CODE, None]).take(languages),
                "mood": pa.array(
                    sentiment.labels(chances), mask=(languages == OTHER) | ~chances.any(axis=1)
                ),
                "bar": _places(scope.units(scope.unit), tweets),
                "period": _places(scope.units(scope.grain), tweets),
            }
            own = {name: tweets.table[name] for name in tweets.table.column_names}
            self.tweets.append(replace(tweets, table=pa.table(own | columns)))


def _places(units: Sequence[Period], tweets: Tweets) -> pa.Array:
    edges = np.array([*(unit.start for unit in units), units[-1].end], tweets.times.dtype)
    places = np.searchsorted(edges, tweets.times, "right") - 1
    return pa.array(places, mask=(places < 0) | (places >= len(units)))


def _rankings(said: Talk, findings: Findings, side: int) -> Iterator[pa.Table]:
    """A large aspect's figures were estimated from a sample. They become the exact ones here."""
    wanted = {"negative": findings.complaints[side], "positive": findings.praise[side]}
    for row, holders, moods in _holders(said, [row for rows in wanted.values() for row in rows]):
        for mood, rows in wanted.items():
            if any(row is each for each in rows):
                is_own = moods == LABELS.index(mood)
                own = holders.where(is_own)
                row |= {"people": own.people, "tweets": len(own)}
                yield _list(aspect_key(mood, row, side), own, moods[is_own])
    for rows in wanted.values():
        rows.sort(key=lambda row: -row["people"])
    named = {(row["lang"], row["name"]) for row in findings.mentions if side == 0}
    for part in said.found.parts if named else ():
        for row, holders in leaders.mentions(said, part):
            if (row["lang"], row["name"]) in named:
                yield _list(key("mention", f"{row['lang']}/{row['name']}"), holders)


def _comparisons(
    call: Call, scope: Scope, whole: Period, tweets: Sequence[Tweets], rows: list[Row]
) -> Iterator[pa.Table]:
    entities = scope.entities
    order = sorted(range(len(entities)), key=lambda side: entities[side].name)
    heard = [side for side in order if analysis.analysed(tweets[side].census(whole)) >= MIN_TWEETS]
    pooled = comparisons.pool([entities[side] for side in order])
    said = Talk(call, pooled, whole, [tweets[side] for side in heard])
    each_once = {aspect_key("", row): row for row in rows}
    return _by_side(said, "compared", list(each_once.values()), heard)


def _by_side(said: Talk, kind: str, rows: list[Row], sides: Sequence[int]) -> Iterator[pa.Table]:
    for row, holders, moods in _holders(said, rows):
        for place, side in enumerate(sides):
            is_own = holders.sides == place
            yield _list(aspect_key(kind, row, side), holders.where(is_own), moods[is_own])


def _holders(said: Talk, rows: list[Row]) -> Iterator[tuple[Row, Said, Ints]]:
    """Each row with its aspect's tweets, and the mood towards it in each."""
    aspects = said.aspects() if rows else []
    by_id = {each.id: each for each in aspects}  # It may have had another name when it was stored.
    by_name = {(each.part.language.code, each.name): each for each in aspects}
    found = [
        (row, by_name.get((row["lang"], row["aspect"])) or by_id.get(row["aspect_id"]))
        for row in rows
    ]
    pairs = [(row, aspect) for row, aspect in found if aspect]
    asked = [(aspect, said.about(aspect.part, aspect.phrase)) for _, aspect in pairs]
    for (row, _), judged in zip(pairs, said.judged(asked, most=None), strict=True):
        yield row, judged.said, judged.moods.labels


def _spikes(tweets: Tweets, spikes: list[Row]) -> Iterator[pa.Table]:
    for number, spike in enumerate(spikes):
        bounds = np.array([spike["starts_at"], spike["ends_at"]], tweets.times.dtype)
        posts = tweets.table[slice(*np.searchsorted(tweets.times, bounds).tolist())]
        if spike["kind"] == "negative":
            posts = posts.filter(pc.field("mood") == NEGATIVE)
        elif spike["kind"] == "aspect" and len(posts):
            posts = posts.filter(match(posts["text"], spike["drivers"].split(", ")))
        elif spike["kind"] == "copies":
            copied = posts.filter(pc.field("text") == (spike["example"] or ""))["wording"]
            posts = posts.filter(pc.is_in(posts["wording"], copied))
        yield _members(key("spike", number), posts["post"], posts["mood"])
        # One spike's phrases can be in several languages.
        some, drivers = posts[:_READ_FOR_A_LANGUAGE], (spike["drivers"] or "").split(", ")
        holders = (
            some.filter(match(some["text"], [each])) for each in drivers if each and len(some)
        )
        spike["phrases"] = {
            each: _language(own) for each, own in zip(drivers, holders, strict=False)
        }
        spike["lang"] = _language(posts.filter(pc.field("text") == (spike["example"] or "")))


def _language(posts: pa.Table) -> str | None:
    counts = Counter(posts["language"].drop_null().to_pylist())
    return max(counts, key=counts.__getitem__, default=None)


def _list(name: str, said: Said, moods: Ints | None = None) -> pa.Table:
    posts = said.table.select(["post", "mood"]).take(said.part.tweets.rows[said.rows])
    return _members(name, posts["post"], posts["mood"] if moods is None else pa.array(moods))


def _members(name: str, posts: pa.ChunkedArray, moods: pa.Array) -> pa.Table:
    return pa.table([pa.repeat(name, len(posts)), posts, moods], _MEMBERS.names).cast(_MEMBERS)
