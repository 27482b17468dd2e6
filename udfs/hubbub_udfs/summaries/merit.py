"""The chance that a tweet tells a reader something, from its form alone.

A logistic regression, which `training.merit` fits. No feature is a subject's word or a mood.
"""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np

from hubbub_udfs.compiled import Floats
from hubbub_udfs.summaries.terms import is_content, is_first
from hubbub_udfs.text.corpus import Corpus, Flag, Tag

WEIGHTS = Path(__file__).parent / "data" / "merit.json"


def features(corpus: Corpus) -> dict[str, Floats]:
    vocabulary, count = corpus.vocabulary, corpus.count
    plain = is_content(corpus) & ~corpus.has(Flag.NUMBER | Flag.CASHTAG | Flag.HASHTAG)
    is_addressee = corpus.has(Flag.MENTION) & is_first(corpus.owners)
    is_reply = count(is_addressee & ~corpus.has(Flag.BOILERPLATE)) > 0
    marks = {
        "number": corpus.has(Flag.NUMBER),
        "link": corpus.has(Flag.LINK),
        "link in a reply": corpus.has(Flag.LINK) & is_reply[corpus.owners],
        "emoji": corpus.has(Flag.EMOJI),
        "exclamation": vocabulary.is_among("!")[corpus.words],
        "negation": vocabulary.is_negation[corpus.words],
    }
    return {
        "intercept": np.ones(len(corpus)),
        "content": np.log1p(count(plain)),
        "pronouns": count(corpus.tags == Tag.PRON) / np.maximum(1, np.diff(corpus.offsets)),
        **{name: (count(tokens) > 0).astype(float) for name, tokens in marks.items()},
    }


def merits(corpus: Corpus, weights: Mapping[str, float]) -> Floats:
    log_odds = sum(weights[name] * values for name, values in features(corpus).items())
    return np.asarray(1 / (1 + np.exp(-log_odds)))


@cache
def shipped_weights() -> dict[str, float]:
    return dict(json.loads(WEIGHTS.read_text(encoding="utf-8")))
