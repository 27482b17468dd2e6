"""Build the table of general frequencies: python -m training.frequencies

Importing wordfreq and hashing its words takes longer than a small call does.
"""

import itertools

import numpy as np
import wordfreq

from hubbub_udfs.text.characters import DATA
from hubbub_udfs.text.hashing import hash_words
from hubbub_udfs.text.languages import LANGUAGES

# wordfreq lists words in bins: bin i holds those of frequency 10 ** (-i / 100).
BINS = 701


def main() -> None:
    # A language without spaces takes the frequencies of its segmenter's own words.
    for code in (language.code for language in LANGUAGES if language.is_spaced):
        listed = wordfreq.get_frequency_list(code)[:BINS]
        keys, firsts = np.unique(hash_words(list(itertools.chain(*listed))), return_index=True)
        bins = np.repeat(np.arange(len(listed), dtype=np.int16), list(map(len, listed)))
        np.savez(DATA / code / "frequencies.npz", keys=keys, bins=bins[firsts])


if __name__ == "__main__":
    main()
