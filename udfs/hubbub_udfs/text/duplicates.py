"""Near-duplicate tweets: groups of copies, and the diversity of Das and Kannan, section 2.2.1."""

from collections.abc import Callable, Iterable

import numpy as np
from scipy.sparse import csr_array

from hubbub_udfs.compiled import Ints, kernel, step
from hubbub_udfs.text.corpus import Corpus, Flag
from hubbub_udfs.text.hashing import intern
from hubbub_udfs.text.signatures import BANDS, NOT_WORDS, Signatures, scramble, signatures

# Catches retweets that were cut short; at 32 bits, distinct tweets start to merge.
GROUP_BITS = 28
# Near-copies share this much of their content words together, or so many that it is no chance.
# Fewer will do if they are all of one's own, as with a headline to which tags were added.
LEAST_SHARED, ENOUGH_SHARED, ENOUGH_WITHIN = 2 / 3, 6, 3
# The paper's "90% similar", of 128 bits.
DIVERSITY_BITS = 12
# Only a bucket's newest leaders are compared, so a crowded bucket takes a bounded time.
NEWEST_LEADERS = 8
# Up to this many distinct simhashes, the quadratic greedy search costs less than an index.
EXACT_DIVERSITY = 1000
# Simhashes 12 bits apart agree on one of BANDS samples of this many bits 97% of the time.
_SAMPLED_BITS = 20
# Each call of NumPy waits its turn for the GIL, so several bands go together if memory allows.
_SORTED_AT_ONCE = 1 << 20


def simhashes(corpus: Corpus) -> Ints:
    """The 128-bit simhash of each tweet: uint64[n, 2]."""
    return signatures(corpus, bands=0).simhashes


def group_tweets(corpus: Corpus) -> Ints:
    """The row of each tweet's group leader, int64[n], for rows in time order."""
    return group_copies(corpus, signatures(corpus), np.arange(len(corpus)))


def group_copies(corpus: Corpus, signed: Signatures, rows: Ints) -> Ints:
    """For each of the `rows`, the place among them of the first of its near-copies.

    Short texts can have near signatures by their function words alone: "How do I find my new PIN?"
    and "How do I add my new card?". So a tweet must share its leader's language and content words
    too. One that does not follows the first such tweet with its own.
    """
    leaders, keys, langs = _by_signature(signed, rows), _keys(signed.simhashes[rows]), corpus.lang
    is_foreign = langs[rows] != langs[rows[leaders]]
    doubtful = np.flatnonzero(is_foreign | (keys != keys[leaders]))
    own, theirs = (
        _content_words(corpus.take(rows[each])) for each in (doubtful, leaders[doubtful])
    )
    shared, sizes, others = (np.diff(each.indptr) for each in (own.multiply(theirs), own, theirs))
    enough = np.minimum(sizes, others).clip(ENOUGH_WITHIN, ENOUGH_SHARED)
    needed = np.clip(LEAST_SHARED * (sizes + others - shared), 1, enough)
    is_apart = is_foreign[doubtful] | (shared < needed)
    contents = np.where(sizes > 0, own @ corpus.vocabulary.hashes, keys[doubtful])
    apart = doubtful[is_apart]
    groups, firsts = intern(contents[is_apart] + langs[rows[apart]])
    leaders[apart] = apart[firsts[groups]]
    return leaders


def _content_words(corpus: Corpus) -> csr_array:
    """[tweets, words]. A negation is one of them, and the entity's name is not."""
    is_filler = corpus.vocabulary.is_stop & ~corpus.vocabulary.is_negation
    is_content = ~corpus.has(NOT_WORDS | Flag.NUMBER | Flag.NAME) & ~is_filler[corpus.words]
    tokens = np.flatnonzero(is_content)
    entries = (
        np.ones(len(tokens), np.bool_),
        corpus.words[tokens],
        tokens.searchsorted(corpus.offsets),
    )
    sets = csr_array(entries, (len(corpus), len(corpus.vocabulary)))
    sets.sum_duplicates()
    return sets


def _by_signature(signed: Signatures, rows: Ints) -> Ints:
    """A tweet joins the nearest earlier leader within GROUP_BITS, or else leads a group itself."""
    firsts, copy_of = _distinct(signed.simhashes.take(rows, axis=0))
    distinct = rows[firsts]
    some = max(1, _SORTED_AT_ONCE // max(1, len(distinct)))
    bands = (signed.bands[band : band + some].take(distinct, 1) for band in range(0, BANDS, some))
    return firsts[_leaders(signed.simhashes.take(distinct, axis=0), bands, GROUP_BITS)][copy_of]


def diversity(hashes: Ints) -> int:
    """The diversity of one set of simhashes, uint64[n, 2]."""
    return int(diversities(np.array([0, len(hashes)]), np.arange(len(hashes)), hashes)[0])


def diversities(
    offsets: Ints, tweets: Ints, hashes: Ints, check: Callable[[], None] = lambda: None
) -> Ints:
    """For each list `tweets[offsets[i]:offsets[i + 1]]` of rows of `hashes`, the size of a maximal
    set of them that lie over DIVERSITY_BITS apart: int64[lists]. Order does not matter.

    The set is the paper's greedy farthest-point one. Past EXACT_DIVERSITY distinct simhashes it
    is built in one pass over an index instead, which gives nearly the same size in linear time.
    `check` is called between the steps of that pass, and may raise to stop it.
    """
    _, firsts, ranks = np.unique(_keys(hashes), return_index=True, return_inverse=True)
    lists = np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))
    pairs = np.sort(lists << 32 | ranks[tweets[offsets[0] : offsets[-1]]])
    pairs = pairs[np.diff(pairs, prepend=-1) > 0]
    offsets = np.searchsorted(pairs, np.arange(len(offsets)) << 32)
    members = hashes[firsts[pairs & 0xFFFFFFFF]]

    sizes = np.diff(offsets)
    for large in np.flatnonzero(sizes > EXACT_DIVERSITY):
        own = members[offsets[large] : offsets[large + 1]]
        leaders = _leaders(own, _sampled_bits(own, check), DIVERSITY_BITS)
        sizes[large] = np.count_nonzero(leaders == np.arange(len(own)))
    _count_farthest_points(offsets, members, np.empty(EXACT_DIVERSITY, np.int64), sizes)
    return sizes


def _keys(hashes: Ints) -> Ints:
    """64 bits that tell simhashes apart, and sort much faster than 128."""
    return scramble(hashes[:, 0]) ^ hashes[:, 1]


def _distinct(hashes: Ints) -> tuple[Ints, Ints]:
    """The first row with each simhash, ascending, and every row's index among those."""
    numbers, firsts = intern(_keys(hashes))
    return firsts, numbers


def _sampled_bits(hashes: Ints, check: Callable[[], None]) -> Iterable[Ints]:
    """Bands for Hamming distance (Indyk and Motwani 1998): fixed samples of the bits."""
    order = np.argsort(scramble(np.arange(BANDS * 128, dtype=np.uint64)).reshape(BANDS, 128))
    masks = np.packbits(order < _SAMPLED_BITS).view(np.uint64).reshape(BANDS, 2)
    for mask in masks:
        check()
        yield _keys(hashes & mask).astype(np.uint32)[None]


def _leaders(hashes: Ints, bands: Iterable[Ints], radius: int) -> Ints:
    """Each row's leader, sought among the leaders that share one of its bands, which come
    in blocks of [bands, rows].

    Sorting a band brings its buckets together, and misses the cache far less than a hash table.
    """
    rows = np.arange(len(hashes), dtype=np.uint64)
    previous = np.full((BANDS, len(hashes)), -1, np.int32)
    done = 0
    for block in bands:
        entries = np.left_shift(block, 32, dtype=np.uint64)
        entries |= rows
        entries.sort()
        _link_buckets(entries.view(np.int64), previous[done : (done := done + len(block))])
    leaders = np.arange(len(hashes), dtype=np.int32)
    _join_leaders(hashes, previous, radius, leaders)
    return leaders


@kernel
def _link_buckets(entries: Ints, previous: Ints) -> None:
    """From sorted (key << 32 | row), point each row at the one before it with the same key."""
    for band in range(len(entries)):
        for i in range(1, entries.shape[1]):
            entry, before = entries[band, i], entries[band, i - 1]
            if entry >> 32 == before >> 32:
                previous[band, entry & 0xFFFFFFFF] = before & 0xFFFFFFFF


@step
def _ones(bits: np.uint64) -> int:
    """The compiler turns this idiom into one population-count instruction."""
    bits -= (bits >> np.uint64(1)) & np.uint64(0x5555555555555555)
    pairs = np.uint64(0x3333333333333333)
    bits = (bits & pairs) + ((bits >> np.uint64(2)) & pairs)
    bits = (bits + (bits >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return int(np.int64((bits * np.uint64(0x0101010101010101)) >> np.uint64(56)))


@step
def _distance(hashes: Ints, a: int, b: int) -> int:
    return _ones(hashes[a, 0] ^ hashes[b, 0]) + _ones(hashes[a, 1] ^ hashes[b, 1])


@kernel
def _join_leaders(hashes: Ints, previous: Ints, radius: int, leaders: Ints) -> None:
    """Of equally near leaders, the earliest wins. Links are shortened to skip followers."""
    for row in range(len(hashes)):
        nearest, leader = radius, row
        for band in range(BANDS):
            other = previous[band, row]
            if other < 0:
                continue
            if leaders[other] != other:
                other = previous[band, other]
                previous[band, row] = other
            for _ in range(NEWEST_LEADERS):
                if other < 0:
                    break
                distance = _distance(hashes, row, other)
                if distance < nearest or (distance == nearest and other < leader):
                    nearest, leader = distance, other
                other = previous[band, other]
        leaders[row] = leader


@kernel
def _count_farthest_points(offsets: Ints, hashes: Ints, gaps: Ints, sizes: Ints) -> None:
    """The paper's greedy search, for each short list. `gaps` holds distances to the chosen set."""
    for i in range(len(sizes)):
        start, count = offsets[i], offsets[i + 1] - offsets[i]
        if not 1 < count <= EXACT_DIVERSITY:
            continue
        for j in range(count):
            gaps[j] = 128
        chosen, widest, sizes[i] = 0, 128, 0
        while widest > DIVERSITY_BITS:
            sizes[i] += 1
            newest, widest = start + chosen, 0
            for j in range(count):
                distance = _distance(hashes, start + j, newest)
                gap = distance if distance < gaps[j] else gaps[j]
                gaps[j] = gap
                if gap > widest:
                    chosen, widest = j, gap
