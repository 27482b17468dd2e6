"""Japanese: words, parts of speech and readings from Sudachi, in the `japanese` extra."""

import re
import unicodedata
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from hubbub_udfs.compiled import Ints
from hubbub_udfs.text.characters import HAN
from hubbub_udfs.text.folding import Folded, restore_han
from hubbub_udfs.text.kinds import UNTAGGED, Flag, Tag
from hubbub_udfs.text.languages.record import Language
from hubbub_udfs.text.languages.unspaced import Lines, join_characters
from hubbub_udfs.text.tokenizer import Spans

if TYPE_CHECKING:
    from sudachipy import Dictionary, MorphemeList

# Sudachi refuses more than 48 kB at a time.
PIECE = re.compile(r"[^\n]{1,2000}")
# UniDic's parts of speech, by their longest listed prefix.
UNIVERSAL_TAGS = {
    tuple(prefix.split("-")): tag.value
    for tag, prefixes in {
        Tag.ADJ: "形容詞 形状詞",
        Tag.ADP: "助詞",
        Tag.ADV: "副詞",
        Tag.AUX: "助動詞 形状詞-助動詞語幹 名詞-助動詞語幹",
        Tag.CCONJ: "接続詞",
        Tag.DET: "連体詞",
        Tag.INTJ: "感動詞",
        Tag.NOUN: "名詞 接頭辞 接尾辞-名詞的",
        Tag.NUM: "名詞-数詞",
        Tag.PART: "接尾辞 助詞-終助詞",
        Tag.PRON: "代名詞",
        Tag.PROPN: "名詞-固有名詞",
        Tag.SCONJ: "助詞-接続助詞 助詞-準体助詞",
        Tag.VERB: "動詞",
    }.items()
    for prefix in prefixes.split()
}
NAME_KINDS = {"人名": "person", "地名": "place"}
# Unicode names kana in Kunrei's spelling. These changes give Hepburn's, without long vowels.
TO_HEPBURN = (
    (r"[sz]i-y?(?=[aeuo])", lambda found: "sh" if found[0][0] == "s" else "j"),
    (r"ti-y?(?=[aeuo])", "ch"),
    (r"(?<=h)u-(?=[aeio])", "f"),
    (r"[aeiou]-(?!tu)", ""),
    (r"-tu([a-z]?)", r"\1\1"),
    ("hf", "f"),
    ("si", "shi"),
    ("zi", "ji"),
    ("(?<![cs])hu", "fu"),
    ("tu", "tsu"),
    ("o[ou]", "o"),
    ("uu", "u"),
)


@cache
def _dictionary() -> "Dictionary":
    from sudachipy import Dictionary

    return Dictionary(dict="small")


def morphemes(text: str) -> "MorphemeList":
    return _dictionary().tokenizer().tokenize(text)


@cache
def _tag_of(part_of_speech: int) -> int:
    names = tuple(_dictionary().pos_of(part_of_speech) or ())
    return UNIVERSAL_TAGS.get(names[:2], UNIVERSAL_TAGS.get(names[:1], Tag.X.value))


def _segment(folded: Folded, rows: Ints, spans: Spans, names: tuple[Ints, Ints]) -> Spans:
    """Sudachi reads each text whole, since kana mean little out of their place."""
    restore_han(folded, rows)
    lines, tokenizer = Lines(folded, rows), _dictionary().tokenizer()
    starts, tags = [], []
    for piece in PIECE.finditer(lines.text):
        for morpheme in tokenizer.tokenize(piece[0]):
            starts.append(piece.start() + morpheme.begin())
            tags.append(_tag_of(morpheme.part_of_speech_id()))
    tag_at = np.full(len(folded.cells), UNTAGGED, np.uint8)
    tag_at[lines.places[starts]] = tags

    no_faces = np.zeros(len(folded.cells), np.bool_)
    words = join_characters(
        spans, names, lines.hashtag_flags(), no_faces, lambda cells, _: tag_at[cells] != UNTAGGED
    )
    is_han = words.flags & Flag.HAN.value != 0
    own = tag_at[words.starts[is_han]]
    # What a keyword leaves of a word has no tag.
    words.tags[is_han] = np.where(own == UNTAGGED, Tag.X.value, own)
    return words


def _base_form(word: str) -> str:
    first, *rest = morphemes(word)
    return word if rest else str(first.normalized_form())


def _kind_of_name(word: str) -> str | None:
    return NAME_KINDS.get(morphemes(word)[0].part_of_speech()[2])


def _romanise(name: str) -> str | None:
    """None for a name in katakana, which spell foreign words only roughly."""
    parts = list(morphemes(name))
    if any(_tag_of(each.part_of_speech_id()) != Tag.PROPN or each.is_oov() for each in parts):
        return None
    if any(each.surface() == each.reading_form() for each in parts):
        return None
    return " ".join(_in_romaji(each.reading_form()).capitalize() for each in parts)


def _in_romaji(katakana: str) -> str:
    """A small kana is first spelt after a hyphen."""
    names = (unicodedata.name(kana, "").split() for kana in katakana)
    spelled = "".join(
        "-" * ("SMALL" in name) + ("chi" if name[2:] == ["TI"] else name[-1].lower())
        for name in names
        if name[1:2] == ["LETTER"]
    ).replace("chi-y", "ti-y")
    for pattern, replacement in TO_HEPBURN:
        spelled = re.sub(pattern, replacement, spelled)
    return spelled


JAPANESE = Language(
    number=9,
    code="ja",
    name="Japanese",
    aliases=("jpn", "jp", "japanese", "日本語"),
    correlatives=("と", "そして", "また", "さらに", "それに"),
    adversatives=("けど", "けれど", "でも", "しかし", "ただ", "ただし"),
    script=HAN,
    long_tweet=55,
    sales_talk="フォロー.{0,3}(rt|リツイート|リポスト)|抽選で.{0,20}(当たる|プレゼント)|今すぐ(チェック|購入|登録)",
    base_form=_base_form,
    segment=_segment,
    keeps_han=True,
    extra=("japanese", "sudachipy", "sudachidict_small"),
    kind_of_name=_kind_of_name,
    romanise=_romanise,
)
