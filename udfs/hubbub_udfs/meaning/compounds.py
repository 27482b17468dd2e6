"""Finding the words in a run of them: blacklivesmatter is black, lives and matter."""

import numpy as np

from hubbub_udfs.compiled import Bools, Floats, Ints, kernel
from hubbub_udfs.text.hashing import hash_spans
from hubbub_udfs.text.languages import Language
from hubbub_udfs.text.ragged import ranges
from hubbub_udfs.text.vocabulary import Vocabulary

LONGEST_PART = 12  # letters
# Any string is some run of abbreviations. Real words are longer, on average.
LEAST_MEAN_PART = 3


def split_compounds(words: list[str], language: Language) -> tuple[Ints, list[str]]:
    """The likeliest parts of each word, end to end, and the word that each belongs to.

    Likelihood is the product of their general frequencies. Digits and marks part words too.
    """
    offsets, codes = Vocabulary.of(words).letters
    text = "".join(words)
    ends = np.arange(1, len(codes) + 1)
    firsts = np.maximum(np.repeat(offsets[:-1], np.diff(offsets)), ends - LONGEST_PART)
    starts, ends = ranges(firsts, ends), np.repeat(ends, ends - firsts)
    frequency = language.frequencies(
        [], hash_spans(codes.copy(), starts.astype(np.int32), ends.astype(np.int32))
    )
    is_letter = np.fromiter(map(str.isalpha, text), np.bool_, len(text))
    frequency[(ends - starts == 1) & ~is_letter[starts]] = 1
    known = np.flatnonzero(frequency)
    parts = known[_likeliest(offsets, starts[known], ends[known], np.log(frequency[known]))]
    starts, ends = starts[parts], ends[parts]
    rows = np.searchsorted(offsets, starts, side="right") - 1
    surplus = np.where(is_letter[starts], ends - starts - LEAST_MEAN_PART, 1)
    is_real = (np.bincount(rows, surplus) >= 0)[rows] & (ends - starts > 1)
    spans = zip(starts[is_real].tolist(), ends[is_real].tolist(), strict=True)
    return rows[is_real], [text[start:end] for start, end in spans]


def _likeliest(offsets: Ints, starts: Ints, ends: Ints, log_frequency: Floats) -> Ints:
    """Viterbi's algorithm over spans that are in the order of their ends."""
    is_boundary = np.zeros(offsets[-1] + 1, np.bool_)
    is_boundary[offsets] = True
    is_chosen = np.zeros(len(starts), np.bool_)
    scores, lasts = np.full(len(is_boundary), -np.inf), np.full(len(is_boundary), -1)
    _viterbi(is_boundary, starts, ends, log_frequency, scores, lasts, is_chosen)
    return np.flatnonzero(is_chosen)


@kernel
def _viterbi(
    is_boundary: Bools,
    starts: Ints,
    ends: Ints,
    log_frequency: Floats,
    scores: Floats,
    lasts: Ints,
    is_chosen: Bools,
) -> None:
    for span in range(len(starts)):
        score = log_frequency[span] + (0.0 if is_boundary[starts[span]] else scores[starts[span]])
        if score > scores[ends[span]]:
            scores[ends[span]], lasts[ends[span]] = score, span
    for end in range(len(is_boundary)):
        span = lasts[end] if is_boundary[end] else -1
        while span >= 0:
            is_chosen[span] = True
            span = -1 if is_boundary[starts[span]] else lasts[starts[span]]
