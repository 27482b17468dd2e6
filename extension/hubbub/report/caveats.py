"""What a reader should know of the data before quoting a figure, in plain words."""

from collections.abc import Iterator
from datetime import timedelta
from typing import NamedTuple

from hubbub.prose import counted, first_few
from hubbub.report.analyses import Findings
from hubbub.report.events import Event
from hubbub.report.evidence import key
from hubbub.report.lists import Lists
from hubbub.report.scope import Scope
from hubbub.report.wording import language_name, percent, stretch
from hubbub.tweets.periods import DAY
from hubbub_udfs.text.languages import BY_CODE

_FEW_WORDINGS = 200
_MANY_COPIES, _LOUD_ACCOUNT, _UNCOVERED = 0.2, 0.05, 0.2


class Caveat(NamedTuple):
    text: str
    posts: str | None = None
    """The name of the list that shows it."""


def caveats(
    scope: Scope, findings: Findings, lists: Lists, spikes: list[Event], languages: list[str]
) -> list[Caveat]:
    return [*_of_posts(findings, lists, languages), *_of_time(scope, lists, spikes)]


def _of_posts(findings: Findings, lists: Lists, languages: list[str]) -> Iterator[Caveat]:
    everything = lists.tally(key("all"))
    if everything.wordings < _FEW_WORDINGS:
        few = counted(everything.wordings, "differently worded post")
        yield Caveat(f"With {few}, a handful of people can move any figure here.")
    if (copied := 1 - everything.wordings / everything.posts) >= _MANY_COPIES:
        yield Caveat(
            f"{percent(copied)} of the posts are retweets or near-copies. They count as posts, "
            "but not as people, nor in the moods.",
            key("all"),
        )
    for row in findings.authors[:1]:
        if row["share"] >= _LOUD_ACCOUNT and everything.wordings >= _FEW_WORDINGS:
            kind = "author" if row["tweets"] >= row["retweeted"] else "retweeted"
            text = f"One account is behind {percent(row['share'])} of the posts, retweets included."
            yield Caveat(text, key(kind, row["author"]))
    if other := lists.tally(key("language")).posts:
        text = f"Counted, but not analysed: {counted(other, 'post')} in other languages."
        yield Caveat(text, key("language"))
    if tickers := lists.tally(key("tickers")).posts:
        text = f"Left out of complaints, praise and talking points: {counted(tickers, 'post')}"
        yield Caveat(f"{text} with long lists of share tickers.", key("tickers"))
    for code in BY_CODE:
        if code not in languages and (posts := lists.tally(key("language", code)).posts):
            text = f"Too few for viewpoints: {counted(posts, 'post')} in {language_name(code)}."
            yield Caveat(text, key("language", code))


def _of_time(scope: Scope, lists: Lists, spikes: list[Event]) -> Iterator[Caveat]:
    asked = scope.period
    found = scope.dates(scope.first, scope.last)
    missing = max(found.start - asked.start, timedelta()) + max(asked.end - found.end, timedelta())
    if asked.text != "all" and missing >= max(DAY, _UNCOVERED * (asked.end - asked.start)):
        yield Caveat(
            f"The report is for {stretch(asked)}, but its posts cover only {stretch(found)}."
        )
    faults = [each for each in spikes if each.spike["kind"] == "coverage"]
    if gaps := [each for each in faults if each.spike["tweets"] <= each.spike["expected"]]:
        yield Caveat(
            f"Posts all but stop on {_stretches(gaps)}. That looks like a gap in collection, so "
            "totals are probably too low."
        )
    if jumps := [each for each in faults if each not in gaps]:
        yield Caveat(
            f"Posts jump on {_stretches(jumps)}, with no new subject to explain it. Collection "
            "may have begun or widened then, so counts before and after may not compare."
        )
    units = scope.units(scope.unit)
    if not gaps and scope.unit != "hour" and (empty := len(units) - len(lists.series(key("all")))):
        yield Caveat(f"There are no posts in {empty:,} of the {counted(len(units), scope.unit)}.")
    if scope.is_date_only:
        yield Caveat("The posts have dates but no times of day.")


def _stretches(events: list[Event]) -> str:
    return first_few([stretch(each.period) for each in events])
