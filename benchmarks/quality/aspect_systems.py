"""Every system that ranks an entity's phrases: Hubbub, Das and Kannan's comparisons, and peers."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import islice
from typing import Any

import numpy as np

from benchmarks import peers
from benchmarks.quality.aspect_cases import Case
from benchmarks.quality.aspect_metrics import K, stems
from hubbub.aspects.presets import DEFAULT, PAPER, PRESETS, Preset
from hubbub_udfs.aspects.mixture import Mixture
from hubbub_udfs.aspects.phrases import Phrases
from hubbub_udfs.compiled import Floats, Ints

System = Callable[[Case], Iterable[str]]
"""Gives phrases, best first."""

LDA_TOPICS = 50  # Das and Kannan, section 3
KEYWORDS_A_TWEET = 3


def top(system: System, case: Case) -> list[str]:
    """The first K that are neither the entity's name nor an earlier phrase inflected anew."""
    names = singulars(" ".join(case.name_words))
    kept: dict[str, str] = {}
    for phrase in system(case):
        if not singulars(phrase) <= names:
            kept.setdefault(stems(phrase), phrase.lower())
    return list(islice(kept.values(), K))


def singulars(text: str) -> set[str]:
    """Not stems, by which whales would be a name of whaling."""
    return {re.sub("['’]?s$", "", word) for word in re.findall(r"[\w'’]+", text.lower())}


def by_preset(preset: Preset, case: Case) -> list[str]:
    """With spares, for `top` to choose from."""
    PRESETS[preset.name] = preset
    query = "SELECT aspect FROM discover_aspects(?, 'all', k := ?, method := ?) ORDER BY rank"
    with case.connect() as con:
        rows = con.execute(query, [case.entity, 2 * K, preset.name]).fetchall()
    return [aspect for (aspect,) in rows]


def by_default(model: Mixture, case: Case) -> dict[str, list[str]]:
    """The default's K aspects under a model, each with the ids of its tweets."""
    PRESETS["left out"] = replace(DEFAULT, name="left out", prior=lambda: model)
    query = """SELECT aspect, list(tweet_id) FROM aspects JOIN aspect_tweets USING (aspect)
        GROUP BY aspect, rank ORDER BY rank"""
    with case.connect() as con:
        con.execute(
            "CALL discover_aspects(?, 'all', method := 'left out')", [case.entity]
        ).fetchall()
        return dict(con.execute(query).fetchall())


def by_formula(formula: str, case: Case) -> list[str]:
    """The paper's candidates in the order of an SQL expression."""
    query = f"""
        SELECT phrase FROM aspect_candidates(?, 'all', method := 'paper')
        ORDER BY {formula} DESC, phrase LIMIT {2 * K}"""
    with case.connect() as con:
        return [phrase for (phrase,) in con.execute(query, [case.entity]).fetchall()]


def never_bursts(phrases: Phrases, _: object) -> Ints:
    return np.ones(len(phrases), np.int64)


def one_from_each(topics: Sequence[Sequence[str]]) -> Iterator[str]:
    """Each topic's best term that is not yet taken, largest topic first, and then round again."""
    taken: set[str] = set()
    for _ in range(K):
        for terms in topics:
            if term := next((term for term in terms if stems(term) not in taken), None):
                taken.add(stems(term))
                yield term


def lda(case: Case) -> Iterator[str]:
    model = peers.lda(case.texts, LDA_TOPICS, 0, not_wanted(case))
    largest = np.argsort(-model.get_count_by_topics().astype(np.int64), kind="stable")
    return one_from_each([[word for word, _ in model.get_topic_words(int(k))] for k in largest])


def yake(words: int, case: Case) -> Iterator[str]:
    """YAKE allows a stop word inside a phrase, so names are taken out once more."""
    phrases = peers.yake_phrases(case.texts, words, 5 * K, not_wanted(case))
    return (p for p in phrases if case.name_words.isdisjoint(re.findall(r"\w+", p.lower())))


@cache
def embeddings(case: Case) -> Floats:
    return np.asarray(encoder(case).encode(case.texts))


def encoder(case: Case) -> Any:
    return peers.minilm(peers.MINILM if case.lang == "en" else peers.MULTILINGUAL_MINILM)


def counter(case: Case, **options: object) -> Any:
    return peers.word_counter(not_wanted(case), **options)


def not_wanted(case: Case) -> set[str]:
    """The entity's names and, since the peers come with none for Chinese, YAKE's stop words."""
    if case.lang == "en":
        return case.name_words
    import yake

    return case.name_words | set(yake.KeywordExtractor(lan=case.lang).stopword_set)


def keybert(case: Case) -> list[str]:
    """KeyBERT describes one short text at a time, so its keywords are counted over the tweets."""
    from keybert import KeyBERT

    found = KeyBERT(encoder(case)).extract_keywords(
        case.texts,
        vectorizer=counter(case, ngram_range=(1, 2), min_df=3),
        top_n=KEYWORDS_A_TWEET,
        doc_embeddings=embeddings(case),
    )
    counts = Counter(phrase for keywords in found for phrase, _ in keywords)
    return [phrase for phrase, _ in counts.most_common(2 * K)]


def bertopic(case: Case) -> Iterator[str]:
    terms = counter(case, ngram_range=(1, 2))
    topics = peers.bertopic(case.texts, embeddings(case), 0, terms).get_topics()
    # Topics are numbered by size, and -1 holds the outliers.
    numbers = sorted(topics, key=lambda number: (number < 0, number))
    return one_from_each([[term for term, _ in topics[number] if term] for number in numbers])


def commonest_words(case: Case) -> list[str]:
    words = counter(case, binary=True)
    counts = np.asarray(words.fit_transform(case.texts).sum(axis=0)).ravel()
    return list(words.get_feature_names_out()[np.argsort(-counts, kind="stable")[: 2 * K]])


FROM_THE_PAPER: dict[str, System] = {
    "UDB-m": partial(by_preset, PAPER),
    "UD-m": partial(by_preset, replace(PAPER, name="ud-m", burstiness=never_bursts)),
    "lr-UDB": partial(by_preset, replace(PAPER, name="lr-udb", max_components=1)),
    "U": partial(by_formula, "uniqueness"),
    "D": partial(by_formula, "diversity"),
    "B": partial(by_formula, "burstiness"),
}
FROM_LIBRARIES: dict[str, System] = {
    "LDA": lda,
    "YAKE": partial(yake, 3),
    "YAKE, single words": partial(yake, 1),
    "KeyBERT": keybert,
    "BERTopic": bertopic,
    "commonest words": commonest_words,
}
