"""Each viewpoint over the report's dates, and the subjects that languages share."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa

from hubbub.db.executor import Executor
from hubbub.report import charts
from hubbub.report.evidence import key
from hubbub.report.lists import Lists, Tally
from hubbub.report.quoting import Label, Quoting
from hubbub.report.scope import Row, Scope
from hubbub.report.wording import language_name, percent

LEADING, _LARGE_SHARE = 8, 0.02
_PHRASES, _CANDIDATES, _SAMPLE = 3, 20, 400
# A label's later phrases must be in this share of the wordings that its commonest is in.
_LEAST_COVERAGE = 0.2
# A viewpoint is called new if it has this many posts, and its first phrase is this many times as
# common as in the periods just before.
_LEAST_NEW, _RISE, _LOOKBACK = 5, 3, 7
# Languages differ on a subject if their shares are this many times, or their moods this far, apart.
_SHARE_RATIO, _MOOD_GAP = 2, 0.15


@dataclass(eq=False)
class Viewpoint:
    id: int
    phrases: list[str]
    label: Label
    tally: Tally
    share: float
    """Of its language's posts."""
    periods: dict[int, int]
    """Its posts in each period that has any."""
    new_in: int | None
    colour: str | None = None
    quotes: list[Row] = field(default_factory=list)

    @property
    def posts(self) -> str:
        return key("viewpoint", self.id)

    @property
    def quote(self) -> str | None:
        """The summary post that holds the most of its label, the first phrase above all."""
        phrases = [phrase.lower() for phrase in self.phrases]

        def fit(row: Row) -> tuple[list[bool], float]:
            return [phrase in row["text"].lower() for phrase in phrases], row["coverage"]

        return max(self.quotes, key=fit)["text"] if self.quotes else None


class Viewpoints:
    def __init__(
        self, executor: Executor, scope: Scope, lists: Lists, quoting: Quoting, languages: list[str]
    ) -> None:
        """Only those in these `languages` are shown."""

        def rows(query: str, **values: int) -> list[Row]:
            return list(executor.table(f"report/{query}", **scope.values, **values).to_pylist())

        phrases = grouped(rows("phrases", candidates=_CANDIDATES, sample=_SAMPLE), "viewpoint_id")
        self.by_id: dict[int, Viewpoint] = {}
        found, totals = rows("viewpoints"), Counter[str]()
        for row in found:
            totals[row["lang"]] += sum(posts for _, posts in row["periods"])
        for row in found:
            number, lang = row["viewpoint_id"], row["lang"]
            if lang in languages:
                tally = lists.tally(key("viewpoint", number))
                share = tally.posts / totals[lang]
                own = _label(phrases[number])
                label = quoting.phrases(dict.fromkeys(own, lang))._replace(lang=lang)
                self.by_id[number] = Viewpoint(
                    number,
                    own,
                    label,
                    tally,
                    share,
                    dict(row["periods"]),
                    row["new_in"],
                )
        self._unmark_old_subjects(executor)
        picks = [row for row in rows("summaries") if row["viewpoint_id"] in self.by_id]
        for row in picks:
            self.by_id[row["viewpoint_id"]].quotes.append(row)
        self._picks = grouped(picks, "place")
        subjects = self._subjects(rows("alignments"), languages)
        for subject, colour in zip(subjects, charts.SUBJECT_COLOURS, strict=False):
            for viewpoint in subject:
                viewpoint.colour = colour
        self.shared = [subject for subject in subjects if len(subject) > 1]

    def of(self, lang: str) -> list[Viewpoint]:
        """The largest first, and last the posts that fit none."""
        return [each for each in self.by_id.values() if each.label.lang == lang]

    def shown(self, lang: str) -> tuple[list[Viewpoint], list[Viewpoint]]:
        """Those always in view, and the smaller ones."""
        own = self.of(lang)
        first = [
            each
            for place, each in enumerate(own)
            if place < LEADING
            or each.share >= _LARGE_SHARE
            or each.colour
            or each.new_in is not None
            or each.id < 0
        ]
        return first, [each for each in own if each not in first]

    def layers(self, lang: str) -> list[tuple[Viewpoint | None, str]]:
        """The chart's paths. All the viewpoints without a colour are one."""
        own = self.of(lang)
        coloured, rest = [each for each in own if each.colour], Counter[int]()
        for each in own:
            rest.update({} if each.colour else each.periods)
        paths = charts.stacked([*(each.periods for each in coloured), rest])
        return list(zip([*coloured, None], paths, strict=True))

    def summary(self, place: int) -> list[tuple[Viewpoint, list[Row]]]:
        """A period's chosen posts, under the viewpoints that they stand for."""
        picks = grouped(self._picks[place], "viewpoint_id")
        held = [(self.by_id[number], own) for number, own in picks.items()]
        return sorted(held, key=lambda each: -each[0].periods[place])

    def _unmark_old_subjects(self, executor: Executor) -> None:
        born = [each for each in self.by_id.values() if each.new_in is not None]
        births = [
            {"viewpoint_id": each.id, "lang": each.label.lang, "new_in": each.new_in}
            | {"phrase": each.phrases[0] if each.phrases else ""}
            for each in born
        ]
        values = {"births": pa.Table.from_pylist(births), "sample": _SAMPLE, "lookback": _LOOKBACK}
        rows = executor.rows("report/births", **values) if born else []
        old = {number for number, share, before in rows if (share or 0) < _RISE * (before or 0)}
        for each in born:
            if each.id in old or each.tally.posts < _LEAST_NEW:
                each.new_in = None

    def _subjects(self, pairs: list[Row], languages: list[str]) -> list[list[Viewpoint]]:
        """The largest first. A subject has one viewpoint in a language: its most lasting match."""
        subject_of = {number: [each] for number, each in self.by_id.items() if number > 0}
        for pair in pairs:
            joined = [*subject_of.get(pair["one"], []), *subject_of.get(pair["other"], [])]
            if len({each.label.lang for each in joined}) == len(joined):
                joined.sort(key=lambda each: languages.index(each.label.lang))
                subject_of |= {each.id: joined for each in joined}
        subjects = {subject[0].id: subject for subject in subject_of.values()}
        return sorted(subjects.values(), key=lambda subject: -sum(each.share for each in subject))


def differences(subject: list[Viewpoint]) -> str:
    """How the languages differ on it, in a sentence or two."""
    sides = [each for each in subject if each.tally.has_moods]
    if len(sides) < 2:
        return "There are too few posts to compare the languages."

    def against(values: dict[Viewpoint, float]) -> tuple[float, float, str]:
        low, high = min(values, key=values.__getitem__), max(values, key=values.__getitem__)
        more, less = (language_name(each.label.lang) for each in (high, low))
        words = f"in {more} ({percent(values[high])}) than in {less} ({percent(values[low])})."
        return values[low], values[high], words

    low, high, words = against({each: each.share for each in sides})
    found = [f"A larger share of the posts {words}"] * (high >= _SHARE_RATIO * low)
    for mood in ("negative", "positive"):
        low, high, words = against({each: getattr(each.tally, mood) for each in sides})
        found += [f"More often {mood} {words}"] * (high - low >= _MOOD_GAP)
    return " ".join(found) or "Its share and its mood are much alike in these languages."


def _label(phrases: list[Row]) -> list[str]:
    least = _LEAST_COVERAGE * max((row["coverage"] for row in phrases), default=0)
    chosen: list[str] = []
    for phrase in (row["phrase"] for row in phrases if row["coverage"] >= least):
        if not any(phrase in other or other in phrase for other in chosen):
            chosen.append(phrase)
    return chosen[:_PHRASES]


def grouped(rows: list[Row], column: str) -> defaultdict[Any, list[Row]]:
    groups: defaultdict[Any, list[Row]] = defaultdict(list)
    for row in rows:
        groups[row[column]].append(row)
    return groups
