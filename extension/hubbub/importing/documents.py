"""JSON of any shape as a stream of single records."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import IO, Any

from hubbub.errors import HubbubError
from hubbub.importing.files import ExportFile
from hubbub.importing.layouts import WRAPPERS
from hubbub.importing.limits import MAX_JSON_CHARACTERS, MAX_WRAPPERS
from hubbub.importing.mapping import USUAL, plain

BLOCK_CHARACTERS = 1 << 20
# Before the JSON may stand comments, a code fence, or an archive's `window.YTD.tweets.part0 =`.
START = re.compile(
    r"""(?:\s|//.*|```.*)*+(?:(?:var\s+)?[\w.]+\s*=\s*)?(?=\{\s*["'}/]|\[\s*[\[\]{/])""", re.ASCII
)
BETWEEN_RECORDS = re.compile(r"(?:[\s,;\[\]\ufeff\x1e]+|//[^\r\n]*|```\w*)*+")
# Fields lie no deeper than this, but for those that a layout names.
SAMPLE_DEPTH = 5
# An object with one of these is a tweet. Replies from servers have a `message` too.
TEXT_KEYS = frozenset(USUAL["text"]) - {"message"}
DECODER = json.JSONDecoder(strict=False)


@dataclass(frozen=True)
class Broken:
    """A stretch of the file that is not JSON."""

    raw: str
    fault: str


def is_json(head: str) -> bool:
    """Whether a file begins as JSON, or as JSON Lines after a damaged first line."""
    lines = head.split("\n", 20)[:20]
    objects = sum(line.startswith('{"') for line in lines)
    return bool(START.match(head)) or 2 * objects >= max(sum(map(bool, lines)), 1)


def read_values(name: str, stream: IO[str]) -> Iterator[Any]:
    """The objects in a file, whether on lines of their own, in arrays or run together."""
    text = stream.read(BLOCK_CHARACTERS)
    position = start.end() if (start := START.match(text)) else 0
    exhausted = False
    while True:
        gap = BETWEEN_RECORDS.match(text, position)
        assert gap is not None
        if exhausted and gap.end() == len(text):
            return
        value, end = _next_value(text, gap.end(), exhausted)
        if end is not None:
            yield value
            position = end
            continue
        text = text[position:]
        if len(text) > MAX_JSON_CHARACTERS:
            raise HubbubError(
                f"{name} holds a JSON value of more than {MAX_JSON_CHARACTERS:,} characters. "
                "Save its tweets as JSON Lines, or as one top-level array."
            )
        more = stream.read(max(BLOCK_CHARACTERS, min(len(text), MAX_JSON_CHARACTERS // 4)))
        text, position, exhausted = text + more, 0, not more


def _next_value(text: str, start: int, exhausted: bool) -> tuple[Any, int | None]:
    """The value at `start` and where it ends; no end if that depends on text not read yet."""
    try:
        value, end = DECODER.raw_decode(text, start)
    except RecursionError:
        fault = "the record is nested too deeply"
    except ValueError as error:
        fault = f"not valid JSON: {getattr(error, 'msg', 'a number is too long')}"
        is_cut = "Unterminated" in fault or getattr(error, "pos", 0) > len(text) - 20
        if is_cut and not exhausted:
            return None, None
    else:
        if isinstance(value, dict):
            return value, end
        fault = "not a JSON object"
    # The next record begins on a line that is indented no more than this one.
    before = text[max(start - 100, 0) : start]
    indent = len(before) - len(before.rstrip(" \t"))
    following = re.compile(rf"[\r\n][ \t]{{0,{indent}}}\{{").search(text, start)
    if following is None and not exhausted:
        return None, None
    end = following.start() if following else len(text)
    return Broken(text[start:end].rstrip(), fault), end


def unwrap(value: Any, depth: int = 0) -> Iterator[Any]:
    """The records within a value: a page's tweets, a list's items, or the value itself."""
    inner = _contents(value) if depth < MAX_WRAPPERS else None
    if inner is None:
        yield value
    else:
        for each in inner:
            yield from unwrap(each, depth + 1)


def is_wrapper(value: Any) -> bool:
    return _contents(value) is not None


def _contents(value: Any) -> list[Any] | None:
    if isinstance(value, list):
        return value
    if not isinstance(value, dict):
        return None
    if "columns" in value and isinstance(rows := value.get("data"), list):  # pandas, "split"
        return [dict(zip(value["columns"], row, strict=False)) for row in rows]
    if any(isinstance(each, str) and plain(key) in TEXT_KEYS for key, each in value.items()):
        return None
    parts = list(value.values())
    is_grid = bool(parts) and all(isinstance(part, dict) for part in parts)
    if is_grid and len(parts) > 1 and not any(key.isdigit() for key in value):
        labels = parts[0].keys()
        if all(part.keys() == labels for part in parts):  # pandas, "columns"
            return [{key: column[row] for key, column in value.items()} for row in labels]
    for key in WRAPPERS:
        if isinstance(inner := value.get(key), dict):
            beside = {k: v for k, v in value.items() if not isinstance(v, dict | list)}
            inner = [beside | inner]
        if isinstance(inner, list):
            _expand_references(inner, value)
            return inner
    if is_grid and all(key.isdigit() for key in value):  # filed under their ids or row numbers
        return [{"id": key} | each for key, each in value.items()]
    return None


def _expand_references(records: list[Any], page: dict[str, Any]) -> None:
    """Give each tweet the author and the retweeted text that its page holds once for all."""
    users, tweets = (_by_id(page.get("includes"), kind) for kind in ("users", "tweets"))
    owner = page["user"].get("nickname") if isinstance(page.get("user"), dict) else None
    for record in _objects(records):
        if owner:
            record.setdefault("screen_name", owner)
        if user := users.get(str(record.get("author_id"))):
            record.setdefault("author", {"username": user.get("username")})
        for reference in _objects(record.get("referenced_tweets")):
            original = tweets.get(str(reference.get("id")), {})
            reference |= {key: original[key] for key in ("text", "note_tweet") if key in original}


def _by_id(includes: Any, kind: str) -> dict[str, dict[str, Any]]:
    listed = includes.get(kind) if isinstance(includes, dict) else None
    return {str(each.get("id")): each for each in _objects(listed)}


def _objects(values: Any) -> list[dict[str, Any]]:
    return [each for each in values if isinstance(each, dict)] if isinstance(values, list) else []


def read_records(file: ExportFile, encoding: str) -> Iterator[Any]:
    """Every record of a JSON file, as an object or as `Broken`."""
    with file.open_text(encoding) as stream:
        records = (each for value in read_values(file.name, stream) for each in unwrap(value))
        yield from _complete_archive(file, records) if file.suffix == ".js" else records


def _complete_archive(file: ExportFile, tweets: Iterator[Any]) -> Iterator[Any]:
    """An archive keeps its owner's name, and the whole text of long tweets, in other files."""

    def beside(name: str) -> list[dict[str, str]]:
        sibling = file.sibling(name)
        if sibling is None:
            return []
        with sibling.open_text("utf-8") as stream:
            return [dict(leaves(value)) for value in read_values(sibling.name, stream)]

    owner = next((account.get("account.username") for account in beside("account.js")), None)
    # A note does not name its tweet, but was written in the same second and begins alike.
    notes: dict[str, list[str]] = {}
    for note in beside("note-tweet.js"):
        if (text := note.get("noteTweet.core.text")) and (at := note.get("noteTweet.createdAt")):
            second = f"{datetime.fromisoformat(at):%d %H:%M:%S +0000 %Y}"
            notes.setdefault(second, []).append(text)
    for tweet in tweets:
        if isinstance(tweet, dict):
            tweet.setdefault("screen_name", owner)
            for text in notes.get(str(tweet.get("created_at"))[len("Mon Nov ") :], ()):
                if re.split("[&<>]", text)[0][:20] in str(tweet.get("full_text")):
                    tweet["full_text"] = text
        yield tweet


def leaves(value: Any, prefix: str = "", depth: int = SAMPLE_DEPTH) -> Iterator[tuple[str, str]]:
    """A record's plain values by their dotted paths. Of a list, only the first item counts."""
    if not isinstance(value, dict | list):
        if prefix:
            yield prefix[:-1], "" if value is None else str(value)
    elif depth:
        for key, each in value.items() if isinstance(value, dict) else enumerate(value[:1]):
            yield from leaves(each, f"{prefix}{key}.", depth - 1)
