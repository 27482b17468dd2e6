"""The two presets of the one aspect pipeline."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from hubbub.arguments import choose
from hubbub_udfs.aspects import indicators, merging, scoring, selection, terms
from hubbub_udfs.aspects.mixture import Mixture
from hubbub_udfs.aspects.phrases import Phrases
from hubbub_udfs.compiled import Ints
from hubbub_udfs.mapping import Mapper
from hubbub_udfs.meaning import Meaning
from hubbub_udfs.text.corpus import Corpus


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
    merge: Callable[[Phrases, Meaning], Phrases]
    prior: Callable[[], Mixture] | None
    """A fitted model, which reads `scoring.EVIDENCE` too. Without one, each period gets a fit."""
    trade_words: Callable[[Phrases, Corpus, Meaning], list[int]]
    select: Callable[[Phrases, Ints, Sequence[int], Sequence[int], Meaning], Iterator[int]]
    name_share: float
    """The most of the places that people, places, organisations and tags may take."""
    max_components: int = 6  # The most that the paper reports.


DEFAULT = Preset(
    name="default",
    max_cashtags=3,
    pooling=terms.inflected,
    least_groups=3,
    rules="default",
    diversity=indicators.voices,
    burstiness=indicators.bursts_in_rank,
    searches_by_name=True,
    merge=merging.merge,
    prior=scoring.shipped,
    trade_words=selection.trade_words,
    select=selection.distinct,
    name_share=0.25,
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
    merge=lambda phrases, _meaning: phrases,
    prior=None,
    trade_words=lambda _phrases, _before, _meaning: [],
    select=selection.top,
    name_share=1,
)

PRESETS = {preset.name: preset for preset in (DEFAULT, PAPER)}


def preset_named(method: str) -> Preset:
    return choose("method", method, PRESETS)
