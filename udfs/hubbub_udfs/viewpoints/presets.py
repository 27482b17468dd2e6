"""The stages of viewpoint discovery, and the two choices of them that Hubbub ships."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from hubbub_udfs.compiled import Floats
from hubbub_udfs.text.corpus import Corpus
from hubbub_udfs.viewpoints import clva, default, paper
from hubbub_udfs.viewpoints.alignment import Side, dictionary_similarity, mutual_best
from hubbub_udfs.viewpoints.entities import most_specific_names
from hubbub_udfs.viewpoints.fit import Fit
from hubbub_udfs.viewpoints.memory import Memory
from hubbub_udfs.viewpoints.posts import Posts


@dataclass(frozen=True)
class Preset:
    entities: Callable[[Corpus], list[str]]
    """Each distinct tweet's entity, or ''."""
    fit: Callable[[Posts, Memory, int, np.random.Generator, Callable[[], None]], Fit]
    similarity: Callable[[Side, Side, Floats], Floats]
    """Of each viewpoint in one language to each in another, given that of the period before."""
    pair: Callable[[Floats], list[tuple[int, int]]]
    """The aligned rows and columns of that matrix."""


DEFAULT = Preset(most_specific_names, default.fit, dictionary_similarity, mutual_best)
PAPER = replace(DEFAULT, fit=paper.fit)
PRESETS = {"default": DEFAULT, "paper": PAPER}


def presets_with_wikipedia(
    link: Callable[[Corpus], list[str | None]], compare: clva.ArticleSimilarity
) -> dict[str, Preset]:
    """The same presets, given each tweet's article by `link` and eq. 4 by `compare`."""

    def articles(corpus: Corpus) -> list[str]:
        return [title or "" for title in link(corpus)]

    def articles_or_names(corpus: Corpus) -> list[str]:
        both = zip(link(corpus), most_specific_names(corpus), strict=True)
        return [title or name for title, name in both]

    return {
        "default": replace(
            DEFAULT,
            entities=articles_or_names,
            similarity=partial(clva.words_and_articles, compare),
        ),
        "paper": Preset(
            articles, paper.fit, partial(clva.entity_similarity, compare), clva.walk_pairs
        ),
    }
