"""The two presets of the one aspect pipeline."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from hubbub.arguments import choose
from hubbub_udfs.aspects import indicators, scoring, selection, terms
from hubbub_udfs.aspects.phrases import Phrases
from hubbub_udfs.compiled import Floats, Ints
from hubbub_udfs.mapping import Mapper


@dataclass(frozen=True)
class Preset:
    name: str
    max_cashtags: float
    """Tweets with more are lists of tickers, and about none of them."""
    pooling: terms.Pooling
    least_groups: int
    rules: str
    """The method whose rules the macros in sql/macros/aspect_rules.sql follow."""
    diversity: Callable[[Phrases], Ints]
    burstiness: Callable[[Phrases, Mapper], Ints]
    searches_by_name: bool
    """Whether the search that labels a phrase is for the entity's name as well."""
    max_components: int
    covariance_floor: float
    l2: float
    merit: Callable[[Phrases, scoring.Columns], Floats]
    score: Callable[[Floats, Floats], Floats]
    """From merits and the model's log-odds."""
    select: Callable[[Phrases, Ints, Floats, Sequence[int]], Iterator[selection.Pick]]


DEFAULT = Preset(
    name="default",
    max_cashtags=3,
    pooling=terms.inflected,
    least_groups=3,
    rules="default",
    diversity=indicators.voices,
    burstiness=indicators.bursts_in_rank,
    searches_by_name=True,
    max_components=4,
    covariance_floor=0.05,
    l2=1.0,
    merit=scoring.weight_of_talk,
    score=scoring.by_likely_merit,
    select=selection.distinct,
)

PAPER = Preset(
    name="paper",
    max_cashtags=float("inf"),
    pooling=terms.singular,
    least_groups=2,
    rules="paper",
    diversity=indicators.farthest_points,
    burstiness=indicators.bursts_on_clock,
    searches_by_name=False,
    max_components=6,  # The most that the paper reports.
    covariance_floor=1e-3,  # Without one, a component shrinks onto the phrases that share a D.
    l2=1e-3,
    merit=scoring.all_alike,
    score=scoring.by_log_odds,
    select=selection.top,
)

PRESETS = {preset.name: preset for preset in (DEFAULT, PAPER)}


def preset_named(method: str) -> Preset:
    return choose("method", method, PRESETS)
