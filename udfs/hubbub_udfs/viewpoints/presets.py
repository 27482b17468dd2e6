"""The stages of viewpoint discovery, and the two choices of them that Hubbub ships."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from hubbub_udfs.compiled import Floats
from hubbub_udfs.meaning import Meaning
from hubbub_udfs.meaning.shipped import SHIPPED
from hubbub_udfs.text.corpus import Corpus
from hubbub_udfs.viewpoints import clva, default, paper
from hubbub_udfs.viewpoints.alignment import Side, dictionary_similarity, mutual_best
from hubbub_udfs.viewpoints.entities import most_specific_names
from hubbub_udfs.viewpoints.fit import Fit
from hubbub_udfs.viewpoints.memory import Memory
from hubbub_udfs.viewpoints.posts import Posts


@dataclass(frozen=True)
class Preset:
    meaning: Meaning
    entities: Callable[[Corpus], list[str]]
    """Each distinct tweet's entity, or ''."""
    fit: Callable[[Posts, Memory, int, np.random.Generator, Callable[[], None]], Fit]
    similarity: Callable[[Side, Side, Floats], Floats]
    """Of each viewpoint in one of `state.LINKED` to each in the other, given that of the period
    before. Any other two languages are aligned by dictionary."""
    pair: Callable[[Floats], list[tuple[int, int]]]
    """The aligned rows and columns of that matrix."""


class Articles(NamedTuple):
    """What an imported Wikipedia adds."""

    link: Callable[[Corpus], list[str | None]]
    """Each tweet's article."""
    compare: clva.ArticleSimilarity
    """Eq. 4."""


def default_preset(meaning: Meaning = SHIPPED, articles: Articles | None = None) -> Preset:
    fit, by_words = partial(default.fit, meaning), dictionary_similarity
    if articles is None:
        return Preset(meaning, most_specific_names, fit, by_words, mutual_best)

    def articles_or_names(corpus: Corpus) -> list[str]:
        both = zip(articles.link(corpus), most_specific_names(corpus), strict=True)
        return [title or name for title, name in both]

    similarity = partial(clva.words_and_articles, by_words, articles.compare)
    return Preset(meaning, articles_or_names, fit, similarity, mutual_best)


def paper_preset(meaning: Meaning = SHIPPED, articles: Articles | None = None) -> Preset:
    if articles is None:
        return replace(default_preset(meaning), fit=paper.fit)

    def titles(corpus: Corpus) -> list[str]:
        return [title or "" for title in articles.link(corpus)]

    similarity = partial(clva.entity_similarity, articles.compare)
    return Preset(meaning, titles, paper.fit, similarity, clva.walk_pairs)


PRESETS = {"default": default_preset, "paper": paper_preset}
