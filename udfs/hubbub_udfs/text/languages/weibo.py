"""Weibo's markup: boilerplate, #topics# and faces such as [哈哈].

The patterns read folded text, with a line for each weibo. Pages copied from the web keep Weibo's
icon font as stray letters: O before a link, L before a video, 2 before a place, c after 展开全文.
"""

import re
from collections.abc import Iterator

import numpy as np

from hubbub_udfs.compiled import Bools, Ints
from hubbub_udfs.text.folding import Folded
from hubbub_udfs.text.kinds import Flag
from hubbub_udfs.text.languages.unspaced import Lines

# Every letter but the ASCII ones. A class of Chinese characters would be slow to compile.
NOT_ASCII = r"[^\W\x00-\x7f]"
# Each alternative starts with a literal, which lets `re` skip ahead quickly.
BOILERPLATE = re.compile(
    r"展开全文c?|收起全文d?|全文(?<=[.…:]全文)|o网页链接|网页链接|查看图片|评论配图|转发微博"
    r"|分享图片|分享视频|微博视频|秒拍视频|来自(?=@)|回复(?=@)|//(?=@)|\[超话\]"
    r"|我在(?:这里)?:|我在这里(?= ?http)"
)
READ_MORE = re.compile("展开全文|全文(?<=[.…]全文)")
GAP_BEFORE_READ_MORE = " .…?"
# A user's name has no fixed start, so it is matched backwards from the words that follow it.
VIDEO_CREDIT = re.compile("的(?:微博|秒拍|美拍|酷燃)(?:视频|直播|故事)")
MAX_NAME_LENGTH = 20
NAME_BACKWARDS = re.compile(rf"[\w-]+?l(?![a-z])|[\w-]{{1,{MAX_NAME_LENGTH}}}(?![\w-])")
PLACE = re.compile(rf"2(?<![\d.]2)({NOT_ASCII}{{2,12}})(·[\w·()]{{2,30}})?(?=[ ?]*\n)")
FACE = re.compile(r"\[(?!超话)([^\W\d]{1,6}\])")


def read_markup(folded: Folded, rows: Ints) -> tuple[Ints, Bools]:
    """For each cell, the flags that markup gives it, and whether it continues a face."""
    lines = Lines(folded, rows)
    flags = lines.hashtag_flags()
    flags[lines.cells_of(_boilerplate(lines.text))] = Flag.BOILERPLATE.value
    flags[lines.cells_of(_cuts(lines.text))] |= Flag.CUT_OFF.value
    continues_face = np.zeros(len(folded.cells), np.bool_)
    continues_face[lines.cells_of(found.span(1) for found in FACE.finditer(lines.text))] = True
    return flags, continues_face


def _boilerplate(text: str) -> Iterator[tuple[int, int]]:
    yield from (found.span() for found in BOILERPLATE.finditer(text))
    yield from (found.span() for found in PLACE.finditer(text) if found[2] or _is_place(found[1]))
    for found in VIDEO_CREDIT.finditer(text):
        before = text[max(found.start() - MAX_NAME_LENGTH - 1, 0) : found.start()]
        name = NAME_BACKWARDS.match(before[::-1])
        yield found.start() - (name.end() if name else 0), found.end()


def _cuts(text: str) -> Iterator[tuple[int, int]]:
    """The last character before each "read more"."""
    for found in READ_MORE.finditer(text):
        end = found.start()
        while end > 0 and text[end - 1] in GAP_BEFORE_READ_MORE:
            end -= 1
        if end > 0 and text[end - 1] != "\n":
            yield end - 1, end


def _is_place(words: str) -> bool:
    """Whether jieba knows the first word as a name. It lists some towns as people."""
    import rjieba

    first, label = rjieba.tag(words)[0]
    return len(first) > 1 and label.startswith(("ns", "nr"))
