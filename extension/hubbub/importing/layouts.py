"""What each family of exports calls a tweet's fields. This file is data; `mapping` applies it.

Names are compared without case, spaces or punctuation, so `Tweet Id` is `tweet_id`, and the
column `user.screen_name` of a flattened table is the same as that path into a JSON record.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

BEIJING = "Asia/Shanghai"

# The usual names of each field in any export, best first.
NAMES: Mapping[str, str] = {
    "id": """
        id_str idstr tweet_id_str tweet_id status_id weibo_id 微博id mid post_id id rest_id
        tweet.id _id text_id message_id 推文id bid mblogid
    """,
    "created_at": """
        created_at full_created_at 完整日期 tweet_created_at tweet_created timestamp_utc
        date_time tweet_timestamp tweet_time tweet_date tweet_datetime created_time create_time
        publish_time publish_date published_at posted_at posted_time post_time post_date
        date_created creation_date created_utc date_utc utc_date time_utc timestamp timestamp_ms
        created published posted date tweet_at created_at.$date time
        微博发布时间 发布时间 发表时间
        发博时间 创建时间 发布日期 日期 时间 day
    """,
    "text": """
        full_text text_raw raw_content tweet_text text tweet tweet_content content original_tweet
        rendered_content status_text post_text post_content tweet_body message body tweets
        embedded_text post 微博正文 微博中文内容 微博内容 正文 博文 博文内容 内容
        文本 推文
    """,
    "author": """
        user.screen_name screen_name author.username user.username author.handle author.screen_name
        from_user handle username author user user.nick_name nick_name author_name 用户昵称
        发布人账号 用户名 用户名称 博主昵称 昵称 博主 发布者 作者 name author.name user.name
        author_id user_id 用户id
    """,
    "lang": "lang language tweet_language iso_language_code",
    "retweet_of": """
        retweet_of retweeted_status.id_str retweeted_status.id referenced_tweets.retweeted.id
        retweeted_tweet.id retweet_status_id retweeted_id retweet_id retweet_tweet_id retweet.id
        源微博id
    """,
}
# Columns that may hold a link to the tweet itself, which keeps the id that a spreadsheet rounds.
LINK_NAMES = "permalink status_url tweet_url twitter_url tweet_link link url"
# Columns that may hold the time of day, beside a column of dates.
CLOCK_NAMES = "time tweet_time time_utc hour 时间"
# Keys under which a JSON object holds a tweet, or a list of them.
WRAPPERS = (
    "data", "statuses", "tweets", "posts", "feed", "orderedItems", "weibo", "weibos", "results",
    "items", "records", "list", "cards", "card_group", "mblog", "tweet", "post", "_source", "doc",
)  # fmt: skip


@dataclass(frozen=True)
class Layout:
    """A family of exports that needs more than the usual names.

    It applies to a file that has any of the `markers`. Each field lists templates, of which the
    first that can be filled is taken, and the usual names come last. In a template, `{path}` is a
    value, `{path|filter}` a value passed through the macro `hubbub_<filter>`, and `{path=word}` a
    condition.
    """

    name: str
    markers: str
    templates: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    timezone: str | None = None


_V1_TEXTS = ("extended_tweet.full_text", "full_text", "text")
_V2_TEXTS = ("note_tweet.text", "text")
_V2_REFERENCES = ("referenced_tweets.0", "referenced_tweets.1")

LAYOUTS = (
    Layout(
        "Weibo",
        markers="""
            mblogid reposts_count attitudes_count publish_tool weibo_id weibo_url origin_weibo
            微博id 微博正文 微博内容 微博中文内容 微博发布时间 发布时间 发布工具
            博文 正文 转发数 点赞数 用户昵称 时间 日期 发布日期 发表时间 发博时间 创建时间
        """,
        templates={"text": ("{longText.longTextContent}", "{text_raw}", "{text|weibo_html}")},
        timezone=BEIJING,
    ),
    Layout(
        "Twitter API v1.1",
        markers="id_str user.screen_name extended_tweet.full_text retweeted_status.id_str "
        "display_text_range.0",
        templates={
            "text": (
                *(
                    f"RT @{{retweeted_status.user.screen_name}}: {{retweeted_status.{path}|xml}}"
                    for path in _V1_TEXTS
                ),
                *(f"{{{path}|xml}}" for path in _V1_TEXTS),
            ),
            "retweet_of": ("{retweeted_status.id_str}", "{retweeted_status.id}"),
        },
    ),
    Layout(
        "twarc-csv",
        markers="referenced_tweets.retweeted.id __twarc.url",
        templates={"text": ("{text|escaped_lines}",)},
    ),
    Layout(
        "Twitter API v2",
        markers="edit_history_tweet_ids.0 referenced_tweets.0.type author.username "
        "public_metrics.like_count note_tweet.text",
        templates={
            "text": (
                *(
                    f"{{{tweet}.type=retweeted}}{start}{{{tweet}.{path}|xml}}"
                    for tweet in _V2_REFERENCES
                    for start in (f"RT @{{{tweet}.author.username}}: ", "{text|retweet_prefix}")
                    for path in _V2_TEXTS
                ),
                *(f"{{{path}|xml}}" for path in _V2_TEXTS),
            ),
            "retweet_of": tuple(
                f"{{{tweet}.type=retweeted}}{{{tweet}.id}}" for tweet in _V2_REFERENCES
            ),
        },
    ),
    Layout(
        "Twitter web client",
        markers="legacy.full_text",
        templates={
            "id": ("{rest_id}",),
            "created_at": ("{legacy.created_at}",),
            "text": (
                "{legacy.full_text|retweet_prefix}"
                "{legacy.retweeted_status_result.result.legacy.full_text|xml}",
                "{note_tweet.note_tweet_results.result.text}",
                "{legacy.full_text|xml}",
            ),
            "author": (
                "{core.user_results.result.legacy.screen_name}",
                "{core.user_results.result.core.screen_name}",
            ),
            "lang": ("{legacy.lang}",),
            "retweet_of": ("{legacy.retweeted_status_result.result.rest_id}",),
        },
    ),
    Layout(
        "snscrape",
        markers="renderedContent rawContent",
        templates={
            "text": (
                "RT @{retweetedTweet.user.username}: {retweetedTweet.rawContent|xml}",
                "RT @{retweetedTweet.user.username}: {retweetedTweet.content|xml}",
                "{rawContent|xml}",
                "{content|xml}",
            ),
            "retweet_of": ("{retweetedTweet.id}",),
        },
    ),
    Layout(
        "rtweet",
        markers="retweet_text",
        templates={"text": ("RT @{retweet_screen_name}: {retweet_text|xml}", "{text|xml}")},
    ),
    Layout(
        "Bluesky",
        markers="record.createdAt value.createdAt",
        templates={
            "id": ("{uri}",),
            "created_at": ("{record.createdAt}", "{value.createdAt}"),
            "text": ("{record.text}", "{value.text}"),
            "lang": ("{record.langs.0}", "{value.langs.0}"),
        },
    ),
    Layout(
        "Bluesky Jetstream",
        markers="commit.rkey",
        templates={
            "id": ("at://{did}/{commit.collection}/{commit.rkey}",),
            "created_at": ("{commit.record.createdAt}",),
            "text": ("{commit.record.text}",),
            "author": ("{did}",),
            "lang": ("{commit.record.langs.0}",),
        },
    ),
    Layout(
        "Mastodon",
        markers="account.acct spoiler_text reblogs_count",
        templates={
            "text": ("RT @{reblog.account.acct}: {reblog.content|html}", "{content|html}"),
            "author": ("{account.acct}",),
            "lang": ("{language}", "{reblog.language}"),
            "retweet_of": ("{reblog.id}",),
        },
    ),
    Layout(
        "ActivityPub outbox",
        markers="object.attributedTo object.content",
        templates={
            "id": ("{object.id}",),
            "created_at": ("{object.published}",),
            "text": ("{object.content|html}",),
            "author": ("{actor}",),
        },
    ),
)
