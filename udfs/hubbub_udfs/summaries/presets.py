"""The ways to summarise."""

from collections.abc import Callable
from typing import NamedTuple

from hubbub_udfs.summaries import default, paper
from hubbub_udfs.summaries.summary import Summary, Task


class Preset(NamedTuple):
    summarize: Callable[[Task], Summary]
    memory: int
    """How many tweets of earlier summaries are remembered."""


PRESETS = {"default": Preset(default.summarize, 200), "paper": Preset(paper.summarize, 100)}
