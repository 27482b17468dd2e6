"""Chinese: word segmentation by jieba, and parts of speech from its dictionary."""

from functools import lru_cache

import numpy as np

from hubbub_udfs.compiled import Bools, Floats, Ints
from hubbub_udfs.text.characters import END_CELL, HAN, to_text
from hubbub_udfs.text.folding import Folded
from hubbub_udfs.text.hashing import hash_spans, intern
from hubbub_udfs.text.kinds import Flag, Tag
from hubbub_udfs.text.languages import weibo
from hubbub_udfs.text.languages.record import Language
from hubbub_udfs.text.ragged import offsets_of, pick, ranges
from hubbub_udfs.text.tokenizer import Spans

NOUN, OTHER = int(Tag.NOUN), int(Tag.X)
# The sum of the counts in jieba's dictionary.
JIEBA_TOTAL_COUNT = 60_101_967
SPACING = np.uint16(Flag.SPACE_BEFORE | Flag.NEW_LINE)
# jieba's tags (those of the People's Daily corpus), by their longest listed prefix. Idioms (i) and
# set phrases (l) mostly serve as predicates and as terms.
UNIVERSAL_TAGS = {
    prefix: tag.value
    for tag, prefixes in {
        Tag.ADJ: "a b z",
        Tag.ADP: "p f",
        Tag.ADV: "d zg",
        Tag.CCONJ: "c",
        Tag.INTJ: "e o",
        Tag.NOUN: "n an vn l j s t q g",
        Tag.NUM: "m",
        Tag.PART: "u y h k",
        Tag.PRON: "r",
        Tag.PROPN: "nr ns nt nz",
        Tag.VERB: "v i",
    }.items()
    for prefix in prefixes.split()
}
NAME_KINDS = {"nr": "person", "ns": "place", "nt": "organisation"}


def _segment(folded: Folded, spans: Spans, names: tuple[Ints, Ints]) -> Spans:
    """Join single characters into words and faces such as [哈哈], and flag Weibo's markup.

    `names` are the starts and ends of an entity's keywords, each of which is kept whole. That needs
    no change to jieba's dictionary, so one entity's keywords never affect another's tweets.
    """
    rows = np.flatnonzero(folded.has_han)
    if not len(rows):
        return spans
    offsets, tokens = pick(spans.offsets, rows)
    own = Spans(offsets, spans.starts[tokens], spans.ends[tokens], spans.flags[tokens])
    joined = _join(folded, own, names)
    if len(rows) == len(folded.has_han):
        return joined

    # The other texts keep their tokens, at no cost but a copy.
    sizes = np.diff(spans.offsets)
    is_kept = np.repeat(~folded.has_han, sizes)
    sizes[rows] = np.diff(joined.offsets)
    is_joined = np.repeat(folded.has_han, sizes)
    columns = [np.empty(len(is_joined), column.dtype) for column in spans[1:]]
    for column, kept, new in zip(columns, spans[1:], joined[1:], strict=True):
        column[~is_joined], column[is_joined] = kept[is_kept], new
    return Spans(offsets_of(sizes), *columns)


def _join(folded: Folded, spans: Spans, names: tuple[Ints, Ints]) -> Spans:
    cell_flags, joined = weibo.read_markup(folded)
    flags = spans.flags | cell_flags[spans.starts]
    is_cut_off = flags & Flag.CUT_OFF.value
    flags ^= is_cut_off
    is_han = flags & Flag.HAN.value != 0
    in_name = np.zeros(len(folded.cells), np.bool_)
    in_name[ranges(*names)] = True
    name_edges = np.zeros(len(folded.cells), np.bool_)
    name_edges[np.concatenate(names)] = True

    # A run is adjacent characters with the same flags, and no keyword's edge between them.
    continues = np.zeros(len(flags), np.bool_)
    continues[1:] = is_han[1:] & (flags[1:] == flags[:-1] & ~SPACING)
    continues[1:] &= spans.starts[1:] == spans.ends[:-1]
    continues &= ~name_edges[spans.starts]
    free = np.flatnonzero(is_han & ~in_name[spans.starts])
    continues[free] &= ~_word_starts(folded.cells[spans.starts[free]], ~continues[free])
    continues |= joined[spans.starts]

    firsts = np.flatnonzero(~continues)
    lasts = np.append(firsts[1:], len(flags)) - 1
    flags = flags[firsts] | is_cut_off[lasts]
    faces = np.flatnonzero(joined[spans.starts[lasts]])
    flags[faces] = flags[faces] & SPACING | Flag.EMOJI.value
    offsets = np.searchsorted(firsts, spans.offsets)
    return Spans(offsets, spans.starts[firsts], spans.ends[lasts], flags)


@lru_cache(maxsize=1 << 17)
def _tag_of(word: str) -> int:
    """A word's part of speech in jieba's dictionary. An unlisted word is most likely a new term,
    unless jieba has only glued a function word to its neighbour (我要, 太难)."""
    import rjieba

    (first, label), *rest = rjieba.tag(word, False)
    if not rest:
        return UNIVERSAL_TAGS.get(label[:2], UNIVERSAL_TAGS.get(label[0], OTHER))
    stop_words = CHINESE.word_list("stop_words")
    return OTHER if first in stop_words or rest[-1][0] in stop_words else NOUN


def _kind_of_name(word: str) -> str | None:
    import rjieba

    return NAME_KINDS.get(rjieba.tag(word, False)[-1][1][:2])


def _word_starts(letters: Ints, starts_run: Bools) -> Bools:
    """Which characters start a word. jieba is called once, with a line for each distinct run."""
    import rjieba

    starts = np.flatnonzero(starts_run).astype(np.int32)
    ends = np.append(starts, np.int32(len(letters)))[1:]
    numbers, firsts = intern(hash_spans(letters, starts, ends))
    bounds = offsets_of((ends - starts)[firsts] + 1)
    lines = np.append(letters, np.int32(0))[ranges(starts[firsts], ends[firsts] + 1)]
    lines[bounds[1:] - 1] = END_CELL
    words = rjieba.cut(to_text(lines))
    is_start = np.zeros(len(lines) + 1, np.bool_)
    is_start[offsets_of(np.fromiter(map(len, words), np.int64, len(words)))] = True
    return is_start[ranges(bounds[numbers], bounds[numbers] + (ends - starts))]


def _frequencies(words: list[str], _hashes: Ints) -> Floats:
    """jieba suggests a word's count in its dictionary, or what its parts imply if that is more."""
    import rjieba

    return np.fromiter(map(rjieba.suggest_freq, words), np.float64) / JIEBA_TOTAL_COUNT


CHINESE = Language(
    number=1,
    code="zh",
    name="Chinese",
    aliases=("zho", "chi", "cmn", "yue", "cn", "chinese", "中文"),
    script=HAN,
    long_tweet=55,
    frequencies=_frequencies,
    correlatives=("和", "与", "及", "以及", "并", "并且", "而且", "且", "又", "还有"),
    adversatives=("但", "但是", "可是", "不过", "然而", "却", "只是"),
    sales_talk=(
        "券后|领券|包邮|转发抽|转发.{0,6}抽奖|关注.{0,2}转发|加微信|加[v薇]|私信下单"
        "|打卡.{0,6}第.{1,4}天"
    ),
    locatives=("在",),
    verbs_are_nouns=True,
    segment=_segment,
    tag_by_dictionary=_tag_of,
    kind_of_name=_kind_of_name,
    nominaliser="的",
)
