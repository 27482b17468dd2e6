"""Every word that the page takes from the data passes through here, to be glossed and masked."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.resources import files
from typing import NamedTuple
from xml.sax.saxutils import unescape

from hubbub_udfs.text.glosses import Usage, gloss
from hubbub_udfs.text.languages import BY_CODE, PIVOT

LONGEST_POST = 1_000
HIDDEN = "•••"
# With an e-mail address, Mastodon's @name@host and Bluesky's @name.host.
_HANDLE = re.compile(r"(?:(?<![a-z0-9.+_-])[a-z0-9][a-z0-9.+_-]*)?[@＠][\w-]+(?:[.@][\w-]+)*", re.I)
_PROFILE = re.compile(
    r"\b((?<!pic\.)(?:twitter|x|instagram|facebook|weibo)\.com/(?:u/|n/)?|bsky\.app/profile/)[\w.-]+",
    re.I,
)


class Label(NamedTuple):
    text: str
    lang: str
    english: str | None
    """None if the text is English, or no gloss is sure."""

    def __str__(self) -> str:
        return f"{self.text} ({self.english})" if self.english else self.text


class Quoting:
    def __init__(
        self,
        own_names: Iterable[str],
        mask_profanity: bool,
        mask_handles: bool,
        usages: Mapping[str, Usage],
    ) -> None:
        self._usages = usages
        self._own_handles = {f"@{name.lstrip('@')}" for name in own_names}
        self.masks_profanity, self.masks_handles = mask_profanity, mask_handles

    def post(self, text: str | None, lang: str | None, longest: int = LONGEST_POST) -> str:
        """Twitter's exports spell & as &amp;. The result is plain text, for the page to escape."""
        text = self._masked(unescape(text or "")[: 2 * longest], lang)
        return text if len(text) <= longest else text[:longest].rstrip() + "…"

    def label(self, text: str, lang: str, english: str | None) -> Label:
        is_same = english == text.removesuffix(f" ({lang})")
        shown = self._masked(english, PIVOT.code) if english and not is_same else None
        return Label(self._masked(text, lang), lang, shown)

    def phrases(self, langs: Mapping[str, str | None], most: int | None = None) -> Label:
        """For phrases that come with a language but no gloss. Only sure glosses are given."""
        own = list(langs)[:most]
        glosses = (self._gloss(phrase, langs[phrase] or "") for phrase in own)
        english = ", ".join(dict.fromkeys(each for each in glosses if each and each not in own))
        return self.label(", ".join(own), next(filter(None, langs.values()), ""), english)

    def author(self, name: str | None) -> str | None:
        return None if self.masks_handles or not name else self._masked(name, None)

    def _masked(self, text: str, lang: str | None) -> str:
        if self.masks_handles:
            text = _HANDLE.sub(self._handle, _PROFILE.sub(rf"\1{HIDDEN}", text))
        if self.masks_profanity:
            text = _profanity(lang).sub(lambda word: word[0][0] + "*" * len(word[0][1:]), text)
        return text

    def _gloss(self, phrase: str, lang: str) -> str | None:
        return gloss(phrase, BY_CODE[lang], self._usages.get(lang)) if lang in BY_CODE else None

    def _handle(self, found: re.Match[str]) -> str:
        return found[0] if found[0].lower() in self._own_handles else f"@{HIDDEN}"


@cache
def _profanity(lang: str | None) -> re.Pattern[str]:
    """A language's own words, and English ones, which all borrow."""
    lists = tomllib.loads(files(__package__).joinpath("profanity.toml").read_text(encoding="utf-8"))
    words = f"{lists[PIVOT.code]} {lists.get(lang or '', '')}".split()
    # Only Latin letters join a word, since some scripts have no spaces.
    letter = "[a-zß-ÿ]"
    patterns = (
        f"(?<!{letter}){word.replace('*', f'{letter}*')}(?!{letter})" if word < "\u0250" else word
        for word in sorted(set(words), key=lambda word: (-len(word), word))
    )
    return re.compile("|".join(patterns), re.IGNORECASE)
