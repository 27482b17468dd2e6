"""Train the sentiment model: python -m training.sentiment DATA

It learns the network, with the words of English and Chinese, which have most of the labels. After
it, `training.language` must teach every other language's words to the new network.
"""

import argparse
from functools import partial
from pathlib import Path

import torch

from hubbub_udfs.text.characters import DATA
from hubbub_udfs.text.corpus import Vocabulary
from training.sentiment import fitting, generated, lessons, sources, words
from training.sentiment.network import Network


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with posts/ and labels/")
    parser.add_argument("--to", type=Path, default=DATA, help="where to save the model")
    parser.add_argument("--without", nargs="*", default=[], help="sources to leave out")
    parser.add_argument("--passes", type=int, default=10)
    options = parser.parse_args()

    examples = [
        *sources.labelled(options.data, sources.FOUNDERS),
        *sources.complaints(options.data),
        *sources.reports(options.data),
        *generated.generate(sources.FOUNDERS),
    ]
    corpus = lessons.analysed(examples, tagged=False)
    vocabulary = Vocabulary.of(words.known_words(corpus))
    reader = lessons.Reader(vocabulary)
    kept = [each for each in examples if each.source not in options.without]
    priors = words.priors(vocabulary)
    torch.manual_seed(0)
    network = Network(priors, words.relatives(vocabulary))
    prepared, counterparts = lessons.prepare(kept, reader), words.counterparts(vocabulary, priors)
    fitting.fit(partial(lessons.one_pass, prepared, reader, counterparts), network, options.passes)
    fitting.save(network, reader, options.to)


if __name__ == "__main__":
    main()
