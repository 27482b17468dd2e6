"""Train the sentiment model: python -m training.sentiment DATA

It learns every language that has a record, in one network. A language needs no labels of its own,
since the words of all start from vectors in one space, but it gains from them.
"""

import argparse
from pathlib import Path

import pyarrow as pa
import torch

from hubbub_udfs.text.characters import DATA
from hubbub_udfs.text.corpus import Vocabulary, analyse
from training.sentiment import fitting, generated, lessons, sources, words
from training.sentiment.network import Network

VECTORS = Path.home() / ".cache" / "hubbub" / "sentiment_vectors.pickle"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with posts/ and labels/")
    parser.add_argument("--to", type=Path, default=DATA, help="where to save the model")
    parser.add_argument("--without", nargs="*", default=[], help="sources to leave out")
    parser.add_argument("--cache", type=Path, default=VECTORS, help="for the encoder's vectors")
    parser.add_argument("--passes", type=int, default=10)
    options = parser.parse_args()

    examples = [
        *sources.labelled(options.data),
        *sources.complaints(options.data),
        *sources.reports(options.data),
        *generated.generate(),
    ]
    corpus = analyse(pa.array([each.text for each in examples]), tagged=False)
    vocabulary = Vocabulary.of(words.known_words(corpus))
    reader = lessons.Reader(vocabulary)
    kept = [each for each in examples if each.source not in options.without]
    priors = words.priors(vocabulary, options.cache)
    torch.manual_seed(0)
    network = Network(priors, words.relatives(vocabulary))
    fitting.fit(
        lessons.prepare(kept, reader),
        reader,
        network,
        words.counterparts(vocabulary, priors),
        options.passes,
    )
    fitting.save(network, reader, options.to)


if __name__ == "__main__":
    main()
