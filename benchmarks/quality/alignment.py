"""Entity linking, and CLVA beside its variants and the default, on a generated Wikipedia.

python -m benchmarks.quality.alignment DATA_FOLDER

Each parallel paragraph becomes an article under a pair of real titles, drawn at random. A planted
viewpoint is one subject: its tweets are runs of words from that subject's paragraphs, and most
name an article on it. In half the subjects both languages name the same article, and in the
others two different ones.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

import hubbub
from benchmarks.common import data_parser, hide_notes, print_table
from benchmarks.wikipedia_dumps import Page, write_language_links, write_pages
from hubbub.knowledge import wikipedia
from hubbub.results.call import Call, call_on
from hubbub_udfs.compiled import Floats
from hubbub_udfs.meaning.shipped import SHIPPED
from hubbub_udfs.text.corpus import analyse
from hubbub_udfs.text.sentiment import probabilities
from hubbub_udfs.text.signatures import signatures
from hubbub_udfs.viewpoints.alignment import Side
from hubbub_udfs.viewpoints.day import read
from hubbub_udfs.viewpoints.discovery import discover
from hubbub_udfs.viewpoints.presets import PRESETS, Articles, Preset
from hubbub_udfs.viewpoints.state import State
from hubbub_udfs.wikipedia.topics import count_stems

TRIALS = 20
SUBJECTS = 8
TWEETS = 60  # for each subject and language
NAMING_SHARE = 0.7
RUN = {"en": 14, "zh": 24}  # words, and characters
FRAMES = {"en": "We talked about {} today", "zh": "我们今天谈到了{}，很有意思"}


class Article(NamedTuple):
    titles: dict[str, str]
    texts: dict[str, str]


def import_generated(con: duckdb.DuckDBPyConnection, pages: dict[str, list[Page]]) -> None:
    """The two languages' pages are each other's counterparts, in order."""
    with TemporaryDirectory() as folder:
        for lang in pages:
            write_pages(Path(folder), lang, pages[lang])
        links = [(number, "zh", page.title) for number, page in enumerate(pages["zh"], 1)]
        write_language_links(Path(folder), "en", links)
        con.execute("CALL import_wikipedia(?, only_mentioned := false)", [folder]).fetchall()


def measure_linking(titles: list[dict[str, str]]) -> None:
    """Titles that differ only in their brackets share a name; one of them gets the most links."""
    random = np.random.default_rng(0)
    pages = {lang: [Page(pair[lang], "An article.") for pair in titles] for lang in FRAMES}
    commonest: dict[str, dict[str, str]] = defaultdict(dict)
    for lang in FRAMES:
        meanings = defaultdict(set)
        for pair in titles:
            meanings[re.sub(r"\s*\(.*", "", pair[lang])].add(pair[lang])
        links = []
        for name, meant in meanings.items():
            if len(meant) > 1:
                for count, title in enumerate(random.permutation(sorted(meant)).tolist(), 1):
                    links += [f"[[{title}|{name}]]"] * count
                    commonest[lang][name] = title
        pages[lang].append(Page("Links", " ".join(links)))
    rows = []
    with hubbub.connect() as con:
        import_generated(con, pages)
        for lang, expected in commonest.items():
            query = "SELECT text, link_entity(text) FROM unnest(?) AS t (text)"
            names = {FRAMES[lang].format(name): name for name in expected}
            linked = [(names[t], title) for t, title in con.execute(query, [[*names]]).fetchall()]
            right = sum(title == expected[name] for name, title in linked)
            wrong = sum((title or "").startswith(name) for name, title in linked) - right
            rows.append([lang, len(names), right, wrong, len(names) - right - wrong])
    outcomes = ["to the commonest", "to another meaning", "not found"]
    print_table(["language", "ambiguous names", *outcomes], rows)


def planted(subjects: list[list[Article]], trial: int) -> Iterator[dict[str, object]]:
    """The named articles are a subject's first two. The languages share one of the other three."""
    random = np.random.default_rng(trial)
    for number, subject in enumerate(random.choice(len(subjects), SUBJECTS, replace=False)):
        articles = subjects[subject]
        for lang, named, sources in (("en", 0, (2, 3)), ("zh", number % 2, (3, 4))):
            text = " ".join(articles[source].texts[lang] for source in sources)
            pieces, space = (text.split(), " ") if lang == "en" else (list(text), "")
            for start in random.integers(max(1, len(pieces) - RUN[lang]), size=TWEETS):
                name = articles[named].titles[lang] + ": " if random.random() < NAMING_SHARE else ""
                words = space.join(pieces[start : start + RUN[lang]])
                yield {"text": name + words, "lang": lang, "subject": number}


def aligners(call: Call, articles: list[Article]) -> dict[str, Preset]:
    known = Articles(partial(wikipedia.link, call.sql), partial(wikipedia.similarities, call.sql))
    shipped = {name: preset(SHIPPED, known) for name, preset in PRESETS.items()}
    corpus = analyse(pa.array([article.texts["en"] for article in articles]))
    stems = {stem: column for column, stem in enumerate(corpus.vocabulary.stem_words)}
    counts = count_stems(corpus, stems).toarray()
    number = {title: n for n, article in enumerate(articles) for title in article.titles.values()}

    def variant(vectors: Floats) -> Preset:
        """Eq. 3 with the cosine of these vectors for eq. 4."""
        unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
        unit = np.append(unit, np.zeros((1, unit.shape[1])), axis=0)

        def similarity(english: Side, chinese: Side, before: Floats) -> Floats:
            left, right = (
                unit[[number.get(title, -1) for title in side.entities]]
                * side.entity_shares[:, None]
                for side in (english, chinese)
            )
            return np.asarray(before + left @ right.T)

        return replace(shipped["paper"], similarity=similarity)

    return {
        "CLVA": shipped["paper"],
        "CLVA-T": variant(counts),
        "CLVA-E": variant(np.eye(len(articles))),
        "default, with Wikipedia": shipped["default"],
        "default, without": PRESETS["default"](SHIPPED, None),
    }


def score(preset: Preset, tweets: pa.Table, seed: int) -> tuple[int, int, int, int]:
    """The subjects aligned rightly, those of them with two articles, right pairs, and all pairs.

    A viewpoint's subject is that of most of its tweets.
    """
    corpus = analyse(tweets["text"], (), tweets["lang"])
    rows, signed = np.arange(len(tweets)), signatures(corpus)
    reading = read(tweets, corpus, signed, rows, preset, lambda own, _: probabilities(own).copy)
    day = discover(reading, State(), preset, SUBJECTS, [seed]).day
    subjects = day.tweets["subject"].to_numpy()
    subject_of = {v: np.bincount(subjects[day.viewpoints == v]).argmax() for v in day.shares}
    right = [subject_of[en] for en, zh, _ in day.pairs if subject_of[en] == subject_of[zh]]
    return len(set(right)), sum(map(int, np.unique(right) % 2)), len(right), len(day.pairs)


def measure_alignment(titles: list[dict[str, str]], paragraphs: list[dict[str, str]]) -> None:
    uses = Counter(title for pair in titles for title in pair.values())
    plain = [
        pair
        for pair in titles
        if re.fullmatch(r"[A-Z][a-z]+ [A-Z][a-z]+", pair["en"])
        and re.fullmatch("[一-鿿]{3,6}", pair["zh"])
        and uses[pair["en"]] == uses[pair["zh"]] == 1
    ]
    drawn = np.random.default_rng(0).choice(len(plain), len(paragraphs), replace=False)
    articles = [Article(plain[n], texts) for n, texts in zip(drawn, paragraphs, strict=True)]
    by_subject = defaultdict(list)
    for article in articles:
        by_subject[article.texts["title"]].append(article)
    trials = [pa.Table.from_pylist([*planted([*by_subject.values()], n)]) for n in range(TRIALS)]
    rows = []
    with hubbub.connect() as con:
        import_generated(
            con, {lang: [Page(a.titles[lang], a.texts[lang]) for a in articles] for lang in FRAMES}
        )
        with call_on(con) as call:
            for name, preset in aligners(call, articles).items():
                scores = np.array([score(preset, tweets, n) for n, tweets in enumerate(trials)])
                found, of_two, right, pairs = scores.mean(axis=0)
                error = scores[:, 0].std() / SUBJECTS / np.sqrt(TRIALS)
                cells = (2 * (found - of_two) / SUBJECTS, 2 * of_two / SUBJECTS, right / pairs)
                accuracy = f"{found / SUBJECTS:.3f} ± {error:.3f}"
                rows.append([name, accuracy, *(f"{cell:.2f}" for cell in cells)])
    print_table(["alignment", "accuracy", "same article", "two articles", "right pairs"], rows)


def main(folder: Path) -> None:
    hide_notes()
    titles = pq.read_table(folder / "labels" / "wikipedia_titles.parquet").to_pylist()
    paragraphs = pq.read_table(folder / "labels" / "wikipedia_parallel.parquet").to_pylist()
    measure_linking(titles)
    measure_alignment(titles, paragraphs)


if __name__ == "__main__":
    main(data_parser(__doc__).parse_args().data)
