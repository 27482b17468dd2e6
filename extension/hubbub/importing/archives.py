"""X's archive keeps its owner's name, and the whole text of long tweets, in other files."""

import html
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any

from hubbub.importing.documents import leaves, read_values
from hubbub.importing.files import ARCHIVE_POSTS, ExportFile

OTHER_PART = re.compile(r"\W*window\.YTD\.(?!(tweets?|community_tweet)\.)")
MENTIONS = re.compile(r"(@\w+ )*")


def is_private_part(file: ExportFile, head: str) -> bool:
    """Messages, likes and deleted tweets are known even apart from their archive."""
    return bool(OTHER_PART.match(head)) and not ARCHIVE_POSTS.fullmatch(file.path.name)


def complete(file: ExportFile, tweets: Iterator[Any]) -> Iterator[Any]:
    owner = next((each.get("account.username") for each in _beside(file, "account.js")), None)
    notes = defaultdict(set)
    for note in _beside(file, "note-tweet.js"):
        with suppress(KeyError, ValueError):
            second = int(datetime.fromisoformat(note["noteTweet.createdAt"]).timestamp())
            notes[second].add(note["noteTweet.core.text"])
    for tweet in tweets:
        if isinstance(tweet, dict):
            tweet.setdefault("screen_name", owner)
            with suppress(KeyError, TypeError, ValueError):
                written = datetime.strptime(tweet["created_at"], "%a %b %d %H:%M:%S %z %Y")
                near = (notes.get(int(written.timestamp()) + gap, set()) for gap in (-1, 0, 1))
                tweet["full_text"] = _whole(tweet["full_text"], set().union(*near))
        yield tweet


def _whole(text: str, notes: set[str]) -> str:
    """A note does not name its tweet. It is the one of that moment that begins with all of it."""
    start = text.rpartition("…")[0] or (text if len(text) > 250 else "")
    words = _words(html.unescape(start))
    fitting = [note for note in notes if words and _words(note).startswith(words)]
    if len(fitting) != 1:
        return text
    # The note of a reply leaves out the names that it answers.
    answered = (
        "" if fitting[0].startswith("@") else text[: len(text) - len(MENTIONS.sub("", text, 1))]
    )
    return answered + html.escape(fitting[0], quote=False)


def _words(text: str) -> str:
    return re.sub(r"https?://\S+|@\w+|\W", "", text)


def _beside(file: ExportFile, name: str) -> list[dict[str, str]]:
    if not (path := file.path.with_name(name)).is_file():
        return []
    with path.open(encoding="utf-8", errors="replace") as stream:
        return [dict(leaves(value)) for value in read_values(name, stream)]
