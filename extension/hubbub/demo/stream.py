"""Generates a stream of fictional tweets and weibos for January to March 2013."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from random import Random

import pyarrow as pa

from hubbub.demo.grammar import expand, pick
from hubbub.demo.stories import ENTITIES, LANGUAGES, STORIES, Story, read_toml

START = datetime(2013, 1, 1)
DAYS = 90
GIVEAWAY_START = datetime(2013, 3, 13)
AUTHOR_PREFIX = "generated_"

_END = START + timedelta(days=DAYS)
_MOODS = ("positive", "neutral", "negative")
_WORDING = read_toml("wording.toml")
_FIRST_ID = 1_000_001
_AUTHORS = 4_000
_CHATTER_A_DAY = {"en": 30, "zh": 14}
_GIVEAWAY_COPIES = {"en": 300, "zh": 120}
_GIVEAWAY_DAYS = 3
_NEWS_LIFETIME_DAYS = 0.7
_RETWEET_DELAY_DAYS = 0.05


@dataclass(frozen=True, eq=False)
class _Post:
    created_at: datetime
    text: str
    author: str
    lang: str
    story: str
    entity: str | None = None
    mood: str = "neutral"
    original: "_Post | None" = None


def generate(seed: int = 0, scale: float = 1.0, labelled: bool = False) -> pa.Table:
    """Generate ``(id, created_at, text, author, lang, retweet_of)``, in time order.

    ``scale`` multiplies the number of posts, about 12,500. ``labelled`` adds what was planted:
    ``entity``, ``mood`` and ``story`` (a ``Story.name``, ``'giveaway'`` or ``'chatter'``).
    """
    random = Random(seed)
    posts: list[_Post] = []
    for lang in LANGUAGES:
        for story in STORIES:
            if lang in story.tellings:
                posts += _story_posts(story, lang, scale, random)
        posts += _giveaway(lang, scale, random)
        posts += _chatter(lang, scale, random)
    posts = sorted((p for p in posts if p.created_at < _END), key=lambda post: post.created_at)

    ids = {post: _FIRST_ID + row for row, post in enumerate(posts)}
    columns = {
        "id": pa.array(ids.values(), pa.int64()),
        "created_at": pa.array([post.created_at for post in posts], pa.timestamp("us")),
        **_text_columns(posts, "text", "author", "lang"),
        "retweet_of": pa.array([post.original and ids[post.original] for post in posts], "int64"),
    }
    if labelled:
        columns |= _text_columns(posts, "entity", "story", "mood")
    return pa.table(columns)


def _text_columns(posts: list[_Post], *names: str) -> dict[str, pa.Array]:
    return {name: pa.array([getattr(post, name) for post in posts], pa.string()) for name in names}


def _story_posts(story: Story, lang: str, scale: float, random: Random) -> Iterator[_Post]:
    retweeted = 0.3 if story.breaks else 0.08
    for created_at in _story_times(story, lang, scale, random):
        mood = story.mood if random.random() < 0.88 else pick(_MOODS, random)
        text = _opinion(story, lang, mood, random)
        post = _Post(created_at, text, _author(random), lang, story.name, story.entity, mood)
        yield post
        while random.random() < retweeted:
            yield _retweet(post, random)


def _story_times(story: Story, lang: str, scale: float, random: Random) -> Iterator[datetime]:
    daily = story.tellings[lang].daily
    if story.breaks:
        for _ in range(round(daily[0] * scale)):
            yield _after(story.breaks, random.expovariate(1 / _NEWS_LIFETIME_DAYS))
        return
    first, last = daily
    for day in range(DAYS):
        mean = scale * (first + (last - first) * day / (DAYS - 1))
        for _ in range(int(mean * random.uniform(0.6, 1.4) + random.random())):
            yield _after(START, day + random.random())


def _opinion(story: Story, lang: str, mood: str, random: Random) -> str:
    """A claim, with details if its author shares the story's mood, and some trimmings."""
    telling, wording = story.tellings[lang], _WORDING[lang]
    agrees = mood == story.mood
    claims = telling.claims if agrees and random.random() < 0.85 else wording["claims"][mood]
    sentences = [expand(claims, random)]
    if agrees:
        details = random.sample(telling.details, 2 if random.random() < 0.25 else 1)
        sentences += [expand([detail], random) for detail in details]
    text = _compose(sentences, lang, mood, random)
    name = ENTITIES[story.entity][lang]
    if lang == "en":
        name = pick(["", "", "", "", "", "", "#", "@"], random) + name
    if random.random() < (0.35 if story.breaks else 0.08):
        text += f" https://example.com/{random.getrandbits(24):06x}"
    return text.replace("$name", name).replace("$phrase", telling.phrase)


def _compose(sentences: list[str], lang: str, mood: str, random: Random) -> str:
    stop, space = (".", " ") if lang == "en" else ("。", "")
    parts = [sentence if sentence[-1] in "?？" else sentence + stop for sentence in sentences]
    if random.random() < 0.25:
        opener = pick(_WORDING[lang]["openers"], random)
        parts[0] = opener + space + parts[0][0].lower() + parts[0][1:]
    if random.random() < 0.35:
        parts.append(pick(_WORDING[lang]["closers"][mood], random))
    return space.join(parts)


def _retweet(post: _Post, random: Random) -> _Post:
    mark = f"RT @{post.author}: " if post.lang == "en" else f"转发微博 //@{post.author}:"
    created_at = _after(post.created_at, random.expovariate(1 / _RETWEET_DELAY_DAYS))
    return replace(
        post, created_at=created_at, text=mark + post.text, author=_author(random), original=post
    )


def _giveaway(lang: str, scale: float, random: Random) -> Iterator[_Post]:
    """Near-copies of one post: loud, but not a talking point."""
    for _ in range(round(_GIVEAWAY_COPIES[lang] * scale)):
        text = expand([_WORDING[lang]["giveaway"]], random)
        text = f"{text.replace('$name', ENTITIES['hyundai'][lang])} @{_author(random)}"
        created_at = _after(GIVEAWAY_START, random.random() * _GIVEAWAY_DAYS)
        yield _Post(created_at, text, _author(random), lang, "giveaway", "hyundai", "positive")


def _chatter(lang: str, scale: float, random: Random) -> Iterator[_Post]:
    for _ in range(round(_CHATTER_A_DAY[lang] * DAYS * scale)):
        mood = pick(_MOODS, random)
        sentences = [expand([each], random) for each in random.sample(_WORDING[lang]["chatter"], 2)]
        text = _compose(sentences, lang, mood, random)
        yield _Post(_after(START, random.random() * DAYS), text, _author(random), lang, "chatter")


def _author(random: Random) -> str:
    return f"{AUTHOR_PREFIX}{int(random.random() * _AUTHORS):04d}"


def _after(start: datetime, days: float) -> datetime:
    return start + timedelta(seconds=int(days * 86_400))
