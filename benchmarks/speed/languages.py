"""Aspects in each language, beside English: python -m benchmarks.speed.languages DATA

The posts are generated from the same sentences in every language, SIB-200's.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import pandas as pd
import pyarrow as pa

from benchmarks import common
from benchmarks.common import NOT_INSTALLED, if_installed, in_new_process, print_table
from benchmarks.firehose import Generator
from benchmarks.speed.peers import ASPECTS, PROCESSES, WARM_UP_TWEETS, after_warming_up, pace
from benchmarks.speed.samples import LARGE
from hubbub_udfs.text.languages import LANGUAGES

PEER_TWEETS = 1_000


def yake(code: str, texts: list[str]) -> float:
    import yake

    extractor = yake.KeywordExtractor(lan=code)
    return pace(lambda: extractor.extract_keywords("\n".join(texts)), len(texts)).wall


def spacy(code: str, texts: list[str]) -> float | None:
    import spacy

    names = [n for n in spacy.util.get_installed_models() if n.startswith(f"{code}_core")]
    if not names:
        return None
    nlp = spacy.load(names[0], disable=["ner", "lemmatizer"])
    return pace(lambda: [list(doc.noun_chunks) for doc in nlp.pipe(texts)], len(texts)).wall


def measure(data: Path) -> Iterator[list[object]]:
    sentences = pd.read_parquet(data / "labels/subjects.parquet").query("source == 'sib200'")
    english = 0.0
    for language in LANGUAGES:
        own = sentences.text[sentences.lang == language.code].tolist()
        tweets = pa.concat_tables(Generator(own).days(LARGE))
        inputs = tweets[:WARM_UP_TWEETS], tweets, ASPECTS
        runs = sorted(in_new_process(after_warming_up, *inputs) for _ in range(PROCESSES))
        rate = runs[PROCESSES // 2][0].wall
        english = english or rate
        texts = list(map(common.cleaned, tweets["text"][:: LARGE // PEER_TWEETS].to_pylist()))
        peers = (yake, spacy) if language.is_spaced else ()
        rates = (if_installed(partial(peer, language.code, texts)) for peer in peers)
        ratios = (f"{rate / other:.0f} ×" if other else NOT_INSTALLED for other in rates)
        yield [language.name, round(rate), f"{rate / english:.0%}", *ratios]


def main(data: Path) -> None:
    common.hide_notes()
    header = [f"{LARGE:,} posts", "a second", "of English's", "over YAKE", "over spaCy"]
    print_table(header, measure(data))


if __name__ == "__main__":
    main(common.data_parser(__doc__).parse_args().data)
