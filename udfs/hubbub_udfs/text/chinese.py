"""Chinese: Weibo's markup, word segmentation by jieba, and parts of speech from its dictionary."""

import re
from functools import lru_cache

import numpy as np

from hubbub_udfs.compiled import Bools, Ints
from hubbub_udfs.text import lexicons
from hubbub_udfs.text.characters import END_CELL, to_text
from hubbub_udfs.text.folding import Folded
from hubbub_udfs.text.kinds import Flag, Tag
from hubbub_udfs.text.ragged import ranges
from hubbub_udfs.text.tokenizer import Spans

# Patterns read folded text, with a line for each weibo. Pages copied from the web keep Weibo's icon
# font as stray letters: O before a link, L before a video, 2 before a place and c after 展开全文.
_HAN = "\u3400-\u9fff"
_VIDEO = "的(?:微博|秒拍|美拍|酷燃)(?:视频|直播|故事)"
BOILERPLATE = re.compile(
    "|".join(
        [
            r"展开全文c?|收起全文d?|全文(?<=[.…:]全文)|o网页链接|网页链接|查看图片|评论配图",
            r"转发微博|分享(?:图片|视频)|(?:微博|秒拍)视频|来自(?=@)|回复(?=@)|//(?=@)|\[超话\]",
            rf"l(?<![a-z]l)[\w-]{{1,20}}{_VIDEO}",
            rf"我在(?:这里)?:|我在这里(?=[ :]*http)",
            rf"2(?<![\d.]2)[{_HAN}]{{2,12}}·[{_HAN}\w·()]{{2,24}}(?=\W*$)",
        ]
    ),
    re.MULTILINE,
)
# A user's name has no fixed start, so this is matched backwards from the words that follow it.
VIDEO_CREDIT = re.compile(_VIDEO)
NAME_BACKWARDS = re.compile(r"[\w-]{1,20}(?![\w-])")
PLACE = re.compile(rf"2(?<![\d.]2)([{_HAN}]{{2,12}})(?=[ ?]*$)", re.MULTILINE)
TOPIC = re.compile(r"#[^#\n]{1,64}#")
FACE = re.compile(rf"\[(?:[{_HAN}a-z]{{1,6}})\]")
HAS_HAN = re.compile(f"[{_HAN}]")

# jieba's tags (those of the People's Daily corpus), by their longest listed prefix. Idioms (i) and
# set phrases (l) mostly serve as predicates and as terms.
UNIVERSAL_TAGS = {
    prefix: tag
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


def segment(folded: Folded, spans: Spans, names: tuple[Ints, Ints]) -> Spans:
    """Join single characters into words and faces such as [哈哈], and flag Weibo's markup.

    `names` are the starts and ends of an entity's keywords, each of which is kept whole. That needs
    no change to jieba's dictionary, so one entity's keywords never affect another's tweets.
    """
    cell_flags, joined = _read_markup(folded)
    flags = spans.flags | cell_flags[spans.starts]
    is_han = flags & Flag.HAN.value != 0
    in_name = np.zeros(len(folded.cells), np.bool_)
    in_name[ranges(*names)] = True
    name_edges = np.zeros(len(folded.cells), np.bool_)
    name_edges[np.concatenate(names)] = True

    # A run is adjacent characters with the same flags, and no keyword's edge between them.
    continues = np.zeros(len(flags), np.bool_)
    continues[1:] = is_han[1:] & (flags[1:] == flags[:-1] & ~np.uint16(Flag.SPACE_BEFORE))
    continues[1:] &= spans.starts[1:] == spans.ends[:-1]
    continues &= ~name_edges[spans.starts]
    free = np.flatnonzero(is_han & ~in_name[spans.starts])
    continues[free] &= ~_word_starts(folded.cells[spans.starts[free]], ~continues[free])
    continues |= joined[spans.starts]

    firsts = np.flatnonzero(~continues)
    lasts = np.append(firsts[1:], len(flags)) - 1
    flags = flags[firsts]
    faces = np.flatnonzero(joined[spans.starts[lasts]])
    flags[faces] = flags[faces] & Flag.SPACE_BEFORE.value | Flag.EMOJI.value
    offsets = np.searchsorted(firsts, spans.offsets)
    return Spans(offsets, spans.starts[firsts], spans.ends[lasts], flags)


@lru_cache(maxsize=1 << 17)
def tag_of(word: str) -> int:
    """A word's part of speech in jieba's dictionary. An unlisted word is most likely a new term,
    unless jieba has only glued a function word to its neighbour (我要, 太难)."""
    import rjieba

    (first, label), *rest = rjieba.tag(word, False)
    if not rest:
        return UNIVERSAL_TAGS.get(label[:2], UNIVERSAL_TAGS.get(label[0], Tag.X)).value
    stop_words = lexicons.word_list("stop_words")
    return (Tag.X if first in stop_words or rest[-1][0] in stop_words else Tag.NOUN).value


def _word_starts(letters: Ints, starts_run: Bools) -> Bools:
    """Which characters start a word. jieba is called once, with a line for each run."""
    import rjieba

    places = np.arange(len(letters)) + np.cumsum(starts_run)
    lines = np.full(len(letters) + starts_run.sum(), END_CELL, np.int32)
    lines[places] = letters
    words = rjieba.cut(to_text(lines))
    is_start = np.zeros(len(lines) + 1, np.bool_)
    is_start[np.cumsum(np.fromiter(map(len, words), np.int64, len(words)))] = True
    return is_start[places]


def _read_markup(folded: Folded) -> tuple[Ints, Bools]:
    """For each cell, the flags that markup gives it, and whether it continues a face."""
    rows = np.flatnonzero(folded.has_han)
    places = ranges(folded.offsets[rows], folded.offsets[rows + 1])
    text = to_text(folded.cells[places])

    def cells_of(matches: list[tuple[int, int]]) -> Ints:
        return places[ranges(*np.array(matches, np.int64).reshape(-1, 2).T)]

    boilerplate = [found.span() for found in BOILERPLATE.finditer(text)]
    boilerplate += [found.span() for found in PLACE.finditer(text) if _is_place(found[1])]
    for found in VIDEO_CREDIT.finditer(text):
        name = NAME_BACKWARDS.match(text[max(found.start() - 21, 0) : found.start()][::-1])
        boilerplate.append((found.start() - (name.end() if name else 0), found.end()))
    topics = [found.span() for found in TOPIC.finditer(text) if HAS_HAN.search(found[0])]
    faces = [
        (found.start() + 1, found.end()) for found in FACE.finditer(text) if found[0] != "[超话]"
    ]

    flags = np.zeros(len(folded.cells), np.uint16)
    flags[cells_of([(start + 1, end - 1) for start, end in topics])] = Flag.HASHTAG.value
    flags[cells_of(boilerplate)] = Flag.BOILERPLATE.value
    joined = np.zeros(len(folded.cells), np.bool_)
    joined[cells_of(faces)] = True
    return flags, joined


def _is_place(words: str) -> bool:
    import rjieba

    first, label = rjieba.tag(words)[0]
    return len(first) > 1 and label.startswith(("ns", "nr"))
