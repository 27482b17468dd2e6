"""Chinese: word segmentation by jieba, and parts of speech from its dictionary."""

from functools import cache, lru_cache

import numpy as np

from hubbub_udfs.compiled import Bools, Floats, Ints
from hubbub_udfs.text.characters import END_CELL, HAN, to_text
from hubbub_udfs.text.folding import Folded
from hubbub_udfs.text.hashing import hash_spans, intern
from hubbub_udfs.text.kinds import Tag
from hubbub_udfs.text.languages import weibo
from hubbub_udfs.text.languages.record import Language
from hubbub_udfs.text.languages.unspaced import join_characters
from hubbub_udfs.text.ragged import offsets_of, ranges
from hubbub_udfs.text.tokenizer import Spans

NOUN, OTHER = int(Tag.NOUN), int(Tag.X)
# The sum of the counts in jieba's dictionary.
JIEBA_TOTAL_COUNT = 60_101_967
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
VERY = "很"
SELDOM_ALONE = ("nr", "ns", "j", "zg")  # names, abbreviations and rare morphemes
NAME_KINDS = {"nr": "person", "ns": "place", "nt": "organisation"}


def _segment(folded: Folded, rows: Ints, spans: Spans, names: tuple[Ints, Ints]) -> Spans:
    """Join single characters into words and faces such as [哈哈], and flag Weibo's markup."""

    def word_starts(cells: Ints, starts_run: Bools) -> Bools:
        return _word_starts(folded.cells[cells], starts_run)

    return join_characters(spans, names, *weibo.read_markup(folded, rows), word_starts)


@lru_cache(maxsize=1 << 17)
def _tag_of(word: str) -> int:
    """A word's part of speech in jieba's dictionary. An unlisted word is most likely a new term,
    unless jieba has only glued a function word to its neighbour (我要, 太难)."""
    import rjieba

    (first, label), *rest = rjieba.tag(word, False)
    if word.startswith(VERY) and word[1:]:  # It lists some of these as nouns: 很漂亮.
        return Tag.ADJ.value
    if not rest:
        return UNIVERSAL_TAGS.get(label[:2], UNIVERSAL_TAGS.get(label[0], OTHER))
    stop_words = CHINESE.word_list("stop_words")
    return OTHER if first in stop_words or rest[-1][0] in stop_words else NOUN


def _kind_of_name(word: str) -> str | None:
    import rjieba

    return NAME_KINDS.get(rjieba.tag(word, False)[-1][1][:2])


@lru_cache(maxsize=1 << 17)
def _romanise(word: str) -> str | None:
    """In pinyin. jieba knows few people, so three characters that start with a surname and hold no
    other word are a person too. So are two, if one of them is seldom a word by itself.
    """
    import rjieba

    parts = rjieba.tag(word, False)
    labels = [label[:2] for part, label in parts if part[1:]]
    surname = _readings("surnames").get(word[0])
    first, *rest = (_readings("readings").get(character, "") for character in word)
    if not first or not rest or not all(rest):
        return None
    if labels == ["ns"] and not parts[1:]:
        return "".join([first, *rest]).capitalize()
    is_odd = any(label[:2] in SELDOM_ALONE for _, label in parts)
    is_person = labels == ["nr"] or (not labels and (len(word) == 3 or is_odd))
    if surname and is_person and len(word) <= 3:
        return f"{surname.capitalize()} {''.join(rest).capitalize()}"
    return None


@cache
def _readings(name: str) -> dict[str, str]:
    lines = map(str.split, CHINESE.lines(name))
    return {character: reading for reading, characters in lines for character in characters}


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


def _frequencies(words: list[str]) -> Floats:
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
    correlatives=("和", "与", "及", "以及", "并", "并且", "而且", "且", "又", "还有"),
    adversatives=("但", "但是", "可是", "不过", "然而", "却", "只是"),
    sales_talk=(
        "券后|领券|包邮|转发抽|转发.{0,6}抽奖|关注.{0,2}转发|加微信|加[v薇]|私信下单"
        "|打卡.{0,6}第.{1,4}天"
    ),
    locatives=("在",),
    verbs_are_nouns=True,
    segment=_segment,
    own_frequencies=_frequencies,
    own_valences=True,
    tag_by_dictionary=_tag_of,
    kind_of_name=_kind_of_name,
    romanise=_romanise,
    nominaliser="的",
)
