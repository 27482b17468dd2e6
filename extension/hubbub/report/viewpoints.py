"""Sums each viewpoint over the report's period, and pairs the two languages."""

from collections import defaultdict
from dataclasses import dataclass, field

from hubbub.report.analyses import Row

MOODS = ("positive", "neutral", "negative")
_LABEL_PHRASES = 3


@dataclass(eq=False)
class Viewpoint:
    lang: str
    periods: list[Row]
    share: float
    """Of its language's tweets over the whole report."""
    quotes: list[Row] = field(default_factory=list)

    @property
    def tweets(self) -> int:
        return sum(row["tweets"] for row in self.periods)

    @property
    def moods(self) -> dict[str, float]:
        wordings = sum(row["wordings"] for row in self.periods)
        return {
            mood: sum(row[mood] * row["wordings"] for row in self.periods) / wordings
            for mood in MOODS
        }

    @property
    def label(self) -> str:
        return self._lasting_phrases("label")

    @property
    def label_en(self) -> str:
        return self._lasting_phrases("label_en")

    @property
    def quote(self) -> str | None:
        """The summary tweet that holds the most of its label, the first phrase above all."""
        phrases = self.label.lower().split(", ")

        def fit(row: Row) -> tuple[list[bool], float]:
            return [phrase in row["text"].lower() for phrase in phrases], row["coverage"]

        return max(self.quotes, key=fit)["text"] if self.quotes else None

    def _lasting_phrases(self, column: str) -> str:
        """A label changes with each period. Keep the phrases that led it for the most tweets."""
        weights: defaultdict[str, float] = defaultdict(float)
        for row in self.periods:
            for place, phrase in enumerate(row[column].split(", "), start=1):
                weights[phrase] += row["tweets"] / place
        chosen: list[str] = []
        for phrase in sorted(weights, key=weights.__getitem__, reverse=True):
            if len(chosen) < _LABEL_PHRASES and not any(phrase in c or c in phrase for c in chosen):
                chosen.append(phrase)
        return ", ".join(chosen)


def gather(rows: list[Row], summaries: list[Row]) -> dict[int, Viewpoint]:
    """By id, the largest first and 'other' last."""
    totals: defaultdict[str, int] = defaultdict(int)
    for row in rows:
        totals[row["lang"]] += row["tweets"]
    viewpoints: dict[int, Viewpoint] = {}
    for row in rows:
        viewpoint = viewpoints.setdefault(row["viewpoint_id"], Viewpoint(row["lang"], [], 0))
        viewpoint.periods.append(row)
        viewpoint.share += row["tweets"] / totals[row["lang"]]
    for row in summaries:
        viewpoints[row["viewpoint_id"]].quotes.append(row)
    return dict(sorted(viewpoints.items(), key=lambda item: (item[0] < 0, -item[1].tweets)))


def pair(viewpoints: dict[int, Viewpoint], alignments: list[Row]) -> list[list[Viewpoint]]:
    """A viewpoint may have had several partners over time. It keeps its most lasting one."""
    pairs: list[list[Viewpoint]] = []
    for row in alignments:
        both = [viewpoints[row["viewpoint_en"]], viewpoints[row["viewpoint_zh"]]]
        if not any(side in earlier for earlier in pairs for side in both):
            pairs.append(both)
    return sorted(pairs, key=lambda both: -sum(side.share for side in both))
