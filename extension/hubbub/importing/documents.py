"""JSON of any shape as a stream of single records."""

import ast
import json
import re
from collections.abc import Iterator
from typing import IO, Any

from hubbub.errors import HubbubError
from hubbub.importing.columns import USUAL, plain
from hubbub.importing.delimited import Broken
from hubbub.importing.layouts import NAMES
from hubbub.importing.limits import MAX_JSON_CHARACTERS

BLOCK_CHARACTERS = 1 << 20
# Before the JSON may stand comments, a code fence, or an archive's `window.YTD.tweets.part0 =`.
START = re.compile(
    r"""(?:[\s\ufeff]|//.*|```.*)*+(?:(?:var\s+)?[\w.]+\s*=\s*)?(?=\{\s*["'}/]|\[\s*[\[\]{/])"""
)
BETWEEN_RECORDS = re.compile(r"(?:[\s,;\[\]\ufeff\x1e]+|//[^\r\n]*|```\w*)*+")
# Fields lie no deeper than this, but for those that a layout names.
SAMPLE_DEPTH = 5
# An object with one of these is a tweet. Replies from servers have a `message` too.
TEXT_KEYS = frozenset(USUAL["text"]) - {"message"}
TIME_KEYS = frozenset(USUAL["created_at"])
WRAPPERS, REPLIES = (NAMES["keys"][kind].split() for kind in ("wrappers", "replies"))
DECODER = json.JSONDecoder(strict=False)


def is_json(head: str) -> bool:
    """Whether a file begins as JSON, or as JSON Lines after a damaged first line."""
    lines = head.split("\n", 20)[:20]
    objects = sum(line.startswith('{"') for line in lines)
    return bool(START.match(head)) or 2 * objects >= max(sum(map(bool, lines)), 1)


def read_values(name: str, stream: IO[str]) -> Iterator[Any]:
    """The objects in a file, whether on lines of their own, in arrays or run together."""
    text = stream.read(BLOCK_CHARACTERS)
    at = start.end() if (start := START.match(text)) else 0
    while gap := BETWEEN_RECORDS.match(text, at):
        try:
            if text[gap.end() : gap.end() + 1] != "{":
                raise json.JSONDecodeError("Expecting an object", "", gap.end())
            value, at = DECODER.raw_decode(text, gap.end())
        except (ValueError, RecursionError) as error:
            # The next record begins on a line that is indented no more than this one.
            before = text[max(gap.end() - 100, 0) : gap.end()]
            indent = len(before) - len(before.rstrip(" \t"))
            following = re.compile(rf"[\r\n][ \t]{{0,{indent}}}\{{")
            is_cut = not following.search(text, getattr(error, "pos", gap.end()))
            if is_cut and (more := stream.read(max(BLOCK_CHARACTERS, (len(text) - at) // 2))):
                text, at = text[at:] + more, 0
                if len(text) - len(more) > MAX_JSON_CHARACTERS:
                    raise HubbubError(
                        f"{name} holds a JSON value of more than {MAX_JSON_CHARACTERS:,} "
                        "characters. Save its tweets as JSON Lines, or as one top-level array."
                    ) from None
                continue
            if gap.end() == len(text):
                return
            at = found.start() if (found := following.search(text, gap.end())) else len(text)
            cause = getattr(error, "msg", "it is too deep or a number too long")
            value = Broken(text[gap.end() : at].rstrip(), f"not valid JSON: {cause}")
        yield value


def unwrap(value: Any) -> Iterator[Any]:
    """The records within a value: a page's tweets, a tweet and its replies, or the value itself."""
    waiting = [value]
    while waiting:
        value = waiting.pop()
        inner = _contents(value) if isinstance(value, dict) else None
        if inner is None:
            yield value
        waiting += reversed([*(inner or ()), *_replies(value)])


def is_plain(value: Any) -> bool:
    """Whether this is just one record, and its like are sure to be."""
    if not isinstance(value, dict) or _contents(value) is not None:
        return False
    return not any(isinstance(value.get(key), dict | list) for key in REPLIES)


def _replies(value: Any) -> list[dict[str, Any]]:
    lists = [value.get(key) for key in REPLIES] if isinstance(value, dict) else []
    pages = [each for each in lists if isinstance(each, dict) and _contents(each) is not None]
    return [reply for each in lists for reply in _objects(each)] + pages


def _contents(value: dict[str, Any]) -> list[Any] | None:
    """None if the object is itself a record."""
    if "columns" in value and isinstance(rows := value.get("data"), list):  # pandas, "split"
        return [dict(zip(value["columns"], row, strict=False)) for row in rows]
    if _has(value, TEXT_KEYS):
        return None
    if value and all(isinstance(part, dict) for part in value.values()):
        is_index = len(value) > 1 and all(_has(part, TEXT_KEYS) for part in value.values())
        if all(key.isdigit() for key in value) or (is_index and value.keys().isdisjoint(WRAPPERS)):
            return [{"id": key} | each for key, each in value.items()]  # filed under their ids
        rows = next(iter(value.values())).keys()
        if len(value) > 1 and all(part.keys() == rows for part in value.values()):  # "columns"
            return [{key: column[row] for key, column in value.items()} for row in rows]
    if wrappers := [value[key] for key in WRAPPERS if isinstance(value.get(key), dict | list)]:
        # Bluesky says beside a post who reposted it.
        beside = {k: v for k, v in value.items() if k == "reason" or not isinstance(v, dict | list)}
        records = [record for each in wrappers for record in _opened(each, beside)]
        return _expand_references(records, value)
    if _has(value, TIME_KEYS):
        return None
    # Under any other key, only what has a text and a time counts. Messages are private.
    listed = [v for k, v in value.items() if k not in REPLIES and "message" not in k.lower()]
    posts = [
        each
        for v in listed
        for each in _objects(v)
        if _has(each, TEXT_KEYS) and _has(each, TIME_KEYS)
    ]
    return posts if posts or any(isinstance(value.get(key), list) for key in REPLIES) else None


def _has(value: dict[str, Any], keys: frozenset[str]) -> bool:
    """Whether one of these holds a text, or, for a time, a number."""
    kinds = str if keys is TEXT_KEYS else str | int | float
    return any(isinstance(each, kinds) and plain(key) in keys for key, each in value.items())


def _opened(inner: Any, beside: dict[str, Any]) -> list[dict[str, Any]]:
    if isinstance(inner, list):
        return _objects(inner)
    return [inner if all(key.isdigit() for key in inner) and inner else beside | inner]


def _expand_references(records: list[Any], page: dict[str, Any]) -> list[Any]:
    """Give each tweet the author and the retweeted text that its page holds once for all."""
    includes = page["includes"] if isinstance(page.get("includes"), dict) else {}
    users, tweets = (
        {str(each.get("id")): each for each in _objects(includes.get(kind))}
        for kind in ("users", "tweets")
    )
    owner = page["user"].get("nickname") if isinstance(page.get("user"), dict) else None
    for record in records:
        if owner:
            record.setdefault("screen_name", owner)
        if user := users.get(str(record.get("author_id"))):
            record.setdefault("author", {key: user.get(key) for key in ("username", "protected")})
        for reference in _objects(record.get("referenced_tweets")):
            original = tweets.get(str(reference.get("id")), {})
            reference |= {key: original[key] for key in ("text", "note_tweet") if key in original}
    return records


def _objects(values: Any) -> list[dict[str, Any]]:
    return [each for each in values if isinstance(each, dict)] if isinstance(values, list) else []


def leaves(value: Any, prefix: str = "", depth: int = SAMPLE_DEPTH) -> Iterator[tuple[str, str]]:
    """A record's plain values by their dotted paths. Of a list, only the first item counts."""
    if not isinstance(value, dict | list):
        if prefix:
            yield prefix[:-1], "" if value is None else str(value)
    elif depth:
        for key, each in value.items() if isinstance(value, dict) else enumerate(value[:1]):
            yield from leaves(each, f"{prefix}{key}.", depth - 1)


def object_in(cell: str) -> Any:
    """The object that Python printed, or wrote as JSON, into a table's cell; or else the cell."""

    def read(node: ast.AST | None) -> Any:
        if isinstance(node, ast.Dict):
            return {str(read(k)): read(v) for k, v in zip(node.keys, node.values, strict=True)}
        if isinstance(node, ast.Name):
            return {"true": True, "false": False}.get(node.id)
        # Lists and calls, such as datetime(...), hold no field.
        return getattr(node, "value", None) if isinstance(node, ast.Constant) else None

    try:
        return json.loads(cell) if cell[:2] == '{"' else read(ast.parse(cell, mode="eval").body)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return cell
