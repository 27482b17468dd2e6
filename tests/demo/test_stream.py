from datetime import datetime, timedelta

import duckdb
import pytest

from hubbub.demo import ENTITIES, STORIES, generate


@pytest.fixture(scope="module")
def posts():
    return generate(labelled=True).to_pylist()


def test_the_seed_fixes_the_stream():
    assert generate(1, scale=0.1).equals(generate(1, scale=0.1))
    assert not generate(1, scale=0.1).equals(generate(2, scale=0.1))


def test_it_has_the_columns_of_a_tweets_table():
    columns = ["id", "created_at", "text", "author", "lang", "retweet_of"]
    assert generate(scale=0.01).column_names == columns


def test_it_covers_every_day_of_the_quarter_in_both_languages(posts):
    days = {(p["created_at"].date(), p["lang"]) for p in posts if p["entity"] == "hyundai"}
    assert len(days) == 2 * 90
    assert {day.strftime("%Y-%m") for day, _ in days} == {"2013-01", "2013-02", "2013-03"}


def test_no_template_notation_is_left(posts):
    assert [post["text"] for post in posts if set(post["text"]) & set("{|}$")] == []


def test_every_post_of_a_story_names_its_entity_and_phrase(posts):
    stories = {story.name: story for story in STORIES}
    for post in posts:
        if story := stories.get(post["story"]):
            assert ENTITIES[story.entity][post["lang"]] in post["text"]
            assert story.tellings[post["lang"]].phrase in post["text"]


def test_news_follows_its_breaking(posts):
    for story in (story for story in STORIES if story.breaks):
        times = [post["created_at"] for post in posts if post["story"] == story.name]
        assert story.breaks <= times[0] < datetime(2013, 4, 1)
        assert times[len(times) // 2] < story.breaks + timedelta(days=1)


def test_a_retweet_quotes_an_earlier_post(posts):
    by_id = {post["id"]: post for post in posts}
    retweets = [post for post in posts if post["retweet_of"]]
    assert len(retweets) > 500
    for retweet in retweets:
        assert retweet["retweet_of"] < retweet["id"]
        assert retweet["text"].endswith(by_id[retweet["retweet_of"]]["text"])


def test_original_posts_are_worded_differently():
    originals = duckdb.from_arrow(generate()).filter("retweet_of IS NULL")
    assert originals.aggregate("count(DISTINCT text) / count(*)").fetchall()[0][0] > 0.95
