"""Each family of exports, as small records written in its shape."""

import json
import zipfile

import pandas as pd
import pytest

ID = "1234567890123456789"  # Holds the time 2020-03-02 19:54:56 UTC.
V1_TIME = "Mon Mar 02 19:54:56 +0000 2020"
ISO = "2020-03-02T19:54:56.000Z"
UTC = "2020-03-02 19:54:56"
COLUMNS = "id, created_at::VARCHAR, text, author, lang, retweet_of"
URI = "at://did:plc:abc/app.bsky.feed.post/3k"

V1 = {"id": 1234567890123456800, "id_str": ID, "created_at": V1_TIME, "lang": "en"}
V1 |= {"user": {"screen_name": "ann", "created_at": "Mon Jan 01 00:00:00 +0000 2018"}}
ORIGINAL = {"id_str": "77", "text": "cut…", "extended_tweet": {"full_text": "whole"}}
ORIGINAL |= {"user": {"screen_name": "bob"}}
V2 = {"id": ID, "created_at": ISO, "author_id": "5", "lang": "en"}
INCLUDES = {"users": [{"id": "5", "username": "ann"}], "tweets": [{"id": "77", "text": "whole"}]}
RETWEET = V2 | {"text": "RT @bob: cut…", "referenced_tweets": [{"type": "retweeted", "id": "77"}]}
QUOTE = V2 | {"text": "mine", "referenced_tweets": [{"type": "quoted", "id": "77"}]}
SNSCRAPE = {"id": int(ID), "date": "2020-03-02T19:54:56+00:00", "renderedContent": "shown"}
SKEET = {"uri": URI, "author": {"handle": "ann"}, "indexedAt": "2021-01-01T00:00:00Z"}
SKEET |= {"record": {"createdAt": ISO, "text": "a &amp; b", "langs": ["en"]}}
COMMIT = {"collection": "app.bsky.feed.post", "rkey": "3k", "record": SKEET["record"]}
TOOT = {"id": "103755", "created_at": ISO, "account": {"acct": "ann"}, "language": "en"}
HTML = '<p>a &amp; b<br />it&#39;s <a href="x">#<span>hot</span></a></p><p>&lt;3</p>'
WEIBO = {"id": 4478000000000123, "created_at": "2020-03-03T03:54:56", "reposts_count": 0}
LONG_TWEET = {"rest_id": "77", "legacy": {"full_text": "cut…"}}
LONG_TWEET |= {"note_tweet": {"note_tweet_results": {"result": {"text": "whole"}}}}


def web_retweet(original):
    legacy = {"created_at": V1_TIME, "full_text": "RT @bob: cu…"}
    return {"rest_id": ID, "legacy": legacy | {"retweeted_status_result": {"result": original}}}


JSON_EXPORTS = {
    "v1 long": (
        V1 | {"text": "cut…", "extended_tweet": {"full_text": "a &amp; b"}},
        (ID, UTC, "a & b", "ann", "en", None),
    ),
    "v1 retweet": (
        V1 | {"text": "RT @bob: cut…", "retweeted_status": ORIGINAL},
        (ID, UTC, "RT @bob: whole", "ann", "en", "77"),
    ),
    "v1 search": ({"statuses": [V1 | {"full_text": "hi"}]}, (ID, UTC, "hi", "ann", "en", None)),
    "v2 page": (
        {"data": [RETWEET], "includes": INCLUDES},
        (ID, UTC, "RT @bob: whole", "ann", "en", "77"),
    ),
    "v2 stream": ({"data": QUOTE, "includes": INCLUDES}, (ID, UTC, "mine", "ann", "en", None)),
    "v2 long": (
        V2 | {"text": "cut…", "note_tweet": {"text": "whole"}, "author": {"username": "ann"}},
        (ID, UTC, "whole", "ann", "en", None),
    ),
    "v2 flattened": (
        RETWEET
        | {
            "referenced_tweets": [
                {"type": "retweeted", "id": "77", "text": "whole", "author": {"username": "bob"}}
            ]
        },
        (ID, UTC, "RT @bob: whole", "5", "en", "77"),
    ),
    "v2 without times": ({"data": [{"id": ID, "text": "hi"}]}, (ID, UTC, "hi", None, None, None)),
    "web client": (
        {
            "rest_id": ID,
            "legacy": {"created_at": V1_TIME, "full_text": "hi", "lang": "en"},
            "core": {"user_results": {"result": {"legacy": {"screen_name": "ann"}}}},
        },
        (ID, UTC, "hi", "ann", "en", None),
    ),
    "snscrape old": (
        SNSCRAPE | {"content": "hi", "user": {"username": "ann"}},
        (ID, UTC, "hi", "ann", None, None),
    ),
    "snscrape new": (
        SNSCRAPE
        | {
            "rawContent": "RT @bob: cut…",
            "user": {"username": "ann"},
            "retweetedTweet": {"id": 77, "rawContent": "whole", "user": {"username": "bob"}},
        },
        (ID, UTC, "RT @bob: whole", "ann", None, "77"),
    ),
    "bluesky search": (
        {"posts": [SKEET], "cursor": "x"},
        (URI, UTC, "a &amp; b", "ann", "en", None),
    ),
    "bluesky feed": ({"feed": [{"post": SKEET}]}, (URI, UTC, "a &amp; b", "ann", "en", None)),
    "jetstream": (
        {"did": "did:plc:abc", "kind": "commit", "commit": COMMIT},
        (URI, UTC, "a &amp; b", "did:plc:abc", "en", None),
    ),
    "mastodon": (
        TOOT | {"content": HTML},
        ("103755", UTC, "a & b\nit's #hot\n\n<3", "ann", "en", None),
    ),
    "mastodon boost": (
        TOOT
        | {
            "content": "",
            "reblog": {"id": "77", "content": "<p>whole</p>", "account": {"acct": "bob"}},
        },
        ("103755", UTC, "RT @bob: whole", "ann", "en", "77"),
    ),
    "outbox": (
        {
            "id": "outbox.json",
            "orderedItems": [
                {
                    "type": "Create",
                    "actor": "https://m.example/ann",
                    "object": {
                        "id": "https://m.example/1",
                        "published": ISO,
                        "content": "<p>hi</p>",
                    },
                }
            ],
        },
        ("https://m.example/1", UTC, "hi", "https://m.example/ann", None, None),
    ),
    "weibo-crawler": (
        {
            "user": {"id": "1"},
            "weibo": [WEIBO | {"text": "a<b 你好", "screen_name": "安", "retweet": {"id": 77}}],
        },
        ("4478000000000123", UTC, "a<b 你好", "安", None, "77"),
    ),
    "weiboSpider": (
        {
            "user": {"nickname": "安"},
            "weibo": [
                {
                    "id": "IwXyZ",
                    "content": "你好",
                    "publish_time": "2020-03-03 03:54",
                    "publish_tool": "无",
                }
            ],
        },
        ("IwXyZ", "2020-03-02 19:54:00", "你好", "安", None, None),
    ),
    "weibo mobile": (
        {
            "ok": 1,
            "data": {
                "cards": [
                    {
                        "mblog": WEIBO
                        | {
                            "created_at": "Tue Mar 03 03:54:56 +0800 2020",
                            "user": {"screen_name": "安"},
                            "text": '你好<span><img alt="[心]" src="x" /></span>',
                        }
                    }
                ]
            },
        },
        ("4478000000000123", UTC, "你好[心]", "安", None, None),
    ),
    "twitter-web-exporter": (
        {"id": ID, "created_at": "2020-03-03 03:54:56 +08:00", "full_text": "RT @bob: a &amp; b"}
        | {"screen_name": "ann", "retweeted_status": "77"},
        (ID, UTC, "RT @bob: a & b", "ann", None, "77"),
    ),
    "web client's retweet of a long tweet": (
        web_retweet(LONG_TWEET),
        (ID, UTC, "RT @bob: whole", None, None, "77"),
    ),
    "web client's retweet of a limited tweet": (
        web_retweet({"tweet": LONG_TWEET}),
        (ID, UTC, "RT @bob: whole", None, None, "77"),
    ),
    "weibo-crawler's bare repost": (
        WEIBO | {"text": "转发微博", "retweet": {"id": 77, "screen_name": "博", "text": "原文"}},
        ("4478000000000123", UTC, "RT @博: 原文", None, None, "77"),
    ),
    "bluesky post from a wrong clock": (
        SKEET | {"indexedAt": ISO, "record": {"createdAt": "2090-01-01T00:00:00Z", "text": "a"}},
        (URI, UTC, "a", "ann", None, None),
    ),
    "bluesky repost": (
        {"post": SKEET, "reason": {"by": {"handle": "cy"}, "indexedAt": "2022-02-02T02:02:02Z"}},
        (f"{URI}#reposted-by-cy", "2022-02-02 02:02:02", "RT @ann: a &amp; b", "cy", "en", URI),
    ),
    "mastodon warning and list": (
        TOOT | {"spoiler_text": "Gripe", "content": "<ol><li>a</li><li>b</li></ol><p>&#233;</p>"},
        ("103755", UTC, "Gripe\n\na\nb\n\né", "ann", "en", None),
    ),
    "dotted keys": (
        {"id": 1, "created_at": ISO, "text": "hi", "user.screen_name": "ann"},
        ("1", UTC, "hi", "ann", None, None),
    ),
}

TABLES = {
    "twarc-csv": (
        "id,conversation_id,referenced_tweets.retweeted.id,author_id,created_at,text,lang,"
        f"author.created_at,author.username\n{ID},1,77,5,{ISO},a\\nb,en,2018-01-01,ann",
        (ID, UTC, "a\nb", "ann", "en", "77"),
    ),
    "twarc-csv's retweet": (
        "id,referenced_tweets.retweeted.id,retweeted_username,created_at,text\n"
        f"{ID},77,bob,{ISO},a\\nb &amp; c",
        (ID, UTC, "RT @bob: a\nb & c", None, None, "77"),
    ),
    "twint": (
        "id,created_at,date,time,timezone,user_id,username,name,tweet,language,retweet_id\n"
        f"{ID},2020-03-03 01:24:56 IST,2020-03-03,01:24:56,+0530,5,ann,Ann,hi,en,",
        (ID, UTC, "hi", "ann", "en", None),
    ),
    "date and time apart": (
        "id\tdate\ttime\ttweet\n1\t2020-03-02\t19:54:56\thi",
        ("1", UTC, "hi", None, None, None),
    ),
    "TAGS from a spreadsheet": (
        "id_str,from_user,text,created_at,time,user_lang,status_url\n"
        f"1.23457E+18,ann,hi,{V1_TIME},02/03/2020 19:54:56,de,http://twitter.com/ann/statuses/{ID}",
        (ID, UTC, "hi", "ann", None, None),
    ),
    "GetOldTweets with undoubled quotes": (
        "username;date;retweets;text;geo;id;permalink\n"
        f'ann;2020-03-02 11:54;0;"a "b" c; d";;"{ID}";https://twitter.com/ann/status/{ID}',
        (ID, "2020-03-02 19:54:00", 'a "b" c; d', "ann", None, None),
    ),
    "rtweet": (
        "user_id,status_id,created_at,screen_name,text,retweet_status_id,retweet_text,"
        f"retweet_screen_name\n5,{ID},{UTC},ann,cut…,77,whole,bob",
        (ID, UTC, "RT @bob: whole", "ann", None, "77"),
    ),
    "Kaggle, with an index": (
        f",Datetime,Tweet Id,Text,Username\n0,{UTC}+00:00,{ID},hi,ann",
        (ID, UTC, "hi", "ann", None, None),
    ),
    "no header": (
        '"0","1467000001","Mon Mar 02 11:54:56 PST 2020","NO_QUERY","ann","hi there"',
        ("1467000001", UTC, "hi there", None, None, None),
    ),
    "weibo-crawler, whose own posts lack the last cells": (
        "\ufeffid,bid,正文,日期,工具,完整日期,是否原创,源微博id,源微博正文\n"
        "4478000000000123\t,IwXyZ,你好,2020-03-03,网页,2020-03-03 03:54:56,True",
        ("4478000000000123", UTC, "你好", None, None, None),
    ),
    "weiboSpider": (
        "\ufeff微博id,微博正文,发布位置,发布时间\nIwXyZ,你好,无,2020-03-03 03:54:56",
        ("IwXyZ", UTC, "你好", None, None, None),
    ),
}


@pytest.mark.parametrize("name", JSON_EXPORTS)
def test_json_export_on_a_line_and_indented(bring, name):
    record, expected = JSON_EXPORTS[name]
    assert bring.lines(record) == (1, 0, 0)
    assert bring.rows(COLUMNS) == [expected]
    assert bring(json.dumps([record], indent=2, ensure_ascii=False), "same.json") == (0, 1, 0)


@pytest.mark.parametrize("name", TABLES)
def test_table_export(bring, name):
    content, expected = TABLES[name]
    assert bring(content) == (1, 0, 0)
    assert bring.rows(COLUMNS) == [expected]


def test_notices_in_a_stream_are_rejected_and_kept(bring):
    notice = {"delete": {"status": {"id_str": "9"}}}
    assert bring.lines(notice, V1 | {"text": "hi"}, {"limit": {"track": 4}}) == (1, 0, 2)
    kept = bring.rows("position, reason, record", "import_rejects")
    assert kept[0] == (1, "a notice of deletion", json.dumps(notice))


@pytest.mark.parametrize("orient", ["records", "columns", "index", "split", "table"])
def test_json_written_by_pandas(bring, orient):
    frame = pd.DataFrame({"id": [7, 8], "date": pd.to_datetime([UTC] * 2), "tweet": ["a", "b"]})
    assert bring(frame.to_json(orient=orient, date_format="iso"), "frame.json") == (2, 0, 0)
    assert bring.rows() == [("7", UTC, "a"), ("8", UTC, "b")]


@pytest.mark.parametrize("zipped", [False, True])
def test_archive_gives_whole_tweets_and_no_private_messages(bring, zipped):
    tweet = {"id_str": ID, "created_at": V1_TIME, "full_text": "A long story that goes on…"}
    note = {"createdAt": ISO, "core": {"text": "A long story that goes on and ends."}}
    private = {"id": "3", "created_at": ISO, "text": "private"}
    parts = {
        "data/tweets.js": [{"tweet": tweet}],
        "data/tweets-part1.js": [
            {"tweet": tweet | {"id_str": "1234567890123456790", "full_text": "b"}}
        ],
        "data/community-tweet.js": [],
        "data/note-tweet.js": [{"noteTweet": note}],
        "data/account.js": [{"account": {"username": "ann"}}],
        "data/direct-messages.js": [private],
        "data/deleted-tweets.js": [{"tweet": private}],
        "assets/js/viewer.js": [],
    }
    with zipfile.ZipFile(bring.folder / "archive.zip", "w") as archive:
        for name, records in parts.items():
            content = f"window.YTD.some.part0 = {json.dumps(records, indent=2)}"
            archive.writestr(name, content)
            bring.write(f"archive/{name}", content)
    assert bring.call(bring.folder / ("archive.zip" if zipped else "archive")) == (2, 0, 0)
    assert sorted(bring.rows("text, author")) == [(note["core"]["text"], "ann"), ("b", "ann")]


def test_long_tweets_of_one_second_each_get_their_own_text(bring):
    start = "My long report on the new toaster, "
    wholes = [f"{start}page 1: a & b, and so on", f"{start}page 2: c and d, and so on"]
    cut = [f"{start}page 1: a &amp; b… https://t.co/x", f"@bob {start}page 2: c…", start.strip()]
    parts = {
        "tweets": [{"id_str": n, "created_at": V1_TIME, "full_text": t} for n, t in enumerate(cut)],
        "note-tweet": [{"noteTweet": {"createdAt": ISO, "core": {"text": t}}} for t in wholes],
    }
    for name, records in parts.items():
        bring.write(
            f"{name}.js", f"window.YTD.{name.replace('-', '_')}.part0 = {json.dumps(records)}"
        )
    bring.call(bring.folder / "tweets.js")
    assert bring.column("text") == [wholes[0], f"@bob {wholes[1]}", start.strip()]


def test_every_post_of_a_deep_bluesky_thread(bring):
    thread = {"post": SKEET | {"uri": f"{URI}0"}}
    for number in range(1, 30):
        thread = {"post": SKEET | {"uri": f"{URI}{number}"}, "replies": [thread]}
    assert bring.lines({"thread": thread | {"parent": {"post": SKEET}}}) == (31, 0, 0)


def test_other_columns_stay_reachable(bring):
    bring(f"id,date,text,Mood's {{score}}\n1,{UTC},hi,0.5")
    bring.lines({"id": 2, "date": UTC, "text": "ho", "Mood's {score}": 0.25})
    assert bring.column("extra ->> 'Mood''s {score}'") == ["0.5", "0.25"]


def test_arguments_name_columns(bring):
    content = f"nr,wann,was,wer,text\n1,{UTC},hi,ann,other"
    assert bring(content, id="nr", created_at="Wann", text="was", author="wer") == (1, 0, 0)
    assert bring.rows("id, text, author, extra ->> 'text'") == [("1", "hi", "ann", "other")]
    assert bring.lines({"id": 2, "date": UTC, "a": {"b": "deep"}}, text="a.b") == (1, 0, 0)
    assert "no column 'wo'" in bring.refusal(content, text="wo")
