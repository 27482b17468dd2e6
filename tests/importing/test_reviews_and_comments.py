"""Reviews, comments, listening suites' exports, and files whose names say nothing."""

import json

import pandas as pd
import pytest

UTC, ISO, EPOCH = "2021-05-06 07:08:09", "2021-05-06T07:08:09Z", 1620284889
DAY, BEIJING = "2021-05-06 00:00:00", "2021-05-06 15:08:09"
TWEET = str((EPOCH * 1000 - 1288834974657 << 22) + 77)
WEIBO = str((EPOCH - 515483463 << 22) + 77)
SAID = "The toaster burns one side"
COLUMNS = "if(id LIKE 'h%', NULL, id), created_at::VARCHAR, text, author"

TABLES = {
    "google-play-scraper": (
        f"reviewId,userName,content,score,at,replyContent,repliedAt\nr1,Kim,{SAID},2,{UTC},,",
        ("r1", UTC, SAID, "Kim"),
    ),
    "Play Console": (
        "Package Name,Review Submit Date and Time,Review Last Update Date and Time,Review Text\n"
        f"org.example,{ISO},2021-07-01T00:00:00Z,{SAID}",
        (None, UTC, SAID, None),
    ),
    "app-store-scraper": (
        f",date,review,rating,isEdited,title,userName\n0,{UTC},{SAID},2,False,Meh,Kim",
        (None, UTC, SAID, "Kim"),
    ),
    "Steam through pandas": (
        "recommendationid,author,review,timestamp_created,timestamp_updated\n"
        f"93,\"{{'steamid': '765', 'games': 3}}\",[h1]Toast[/h1][list][*]a[*]b[/list],{EPOCH},1",
        ("93", UTC, "Toast\na\nb", "765"),
    ),
    "Steam's page, in French": (
        f"Utile,Heures,Date,Commentaire\n0,3.2,6 mai 2021,{SAID}",
        (None, DAY, SAID, None),
    ),
    "Amazon": (
        f'reviewer,review_date,review_body\nKim,"Reviewed in Denmark on May 6, 2021",{SAID}',
        (None, DAY, SAID, "Kim"),
    ),
    "YouTube": (
        f"author,comment,likes,publishedAt\n@kim,It&#39;s <b>hot</b><br>&quot;ok&quot;,0,{ISO}",
        (None, UTC, 'It\'s hot\n"ok"', "@kim"),
    ),
    "Reddit comments": (
        f"post_id,comment_id,title,author,body,created_utc\np,c,Good?,[deleted],a,{EPOCH}.0",
        ("c", UTC, "a", None),
    ),
    "Xiaohongshu notes": (
        f"note_id,title,desc,time,nickname,note_url\n6f,烤箱,很好用#家电[话题]#,{EPOCH}000,金,u",
        ("6f", UTC, "烤箱\n\n很好用#家电#", "金"),
    ),
    "Xiaohongshu notes without a title of their own": (
        f"note_id,title,desc,time,note_url\n6f,很好用,很好用啊,{EPOCH}000,u",
        ("6f", UTC, "很好用啊", None),
    ),
    "MediaCrawler comments": (
        f"comment_id,create_time,note_id,content,user_id,nickname\n7a,{EPOCH}000,6f,好,5,金",
        ("7a", UTC, "好", "金"),
    ),
    "MediaCrawler weibos, whose times are eight hours late": (
        f"note_id,content,create_time,nickname\n{WEIBO},好,{EPOCH + 8 * 3600},金",
        (WEIBO, UTC, "好", "金"),
    ),
    "a Chinese shop": (
        f"商品ID,用户ID,评论内容,购买时间,评论时间\n9,5,很好用,2021-04-01 10:00:00,{BEIJING}",
        (None, UTC, "很好用", "5"),
    ),
    "Meltwater": (
        "Date\tHeadline\tURL\tOpening Text\tHit Sentence\tInfluencer\tTweet Id\tTwitter Id\n"
        f'06-May-2021 09:08AM\t\thttp://twitter.com/k/statuses/{TWEET}\t\ta\t@k\t"""{TWEET}"""\t5',
        (TWEET, "2021-05-06 07:08:00", "a", "@k"),
    ),
    "Brandwatch": (
        "Report:,Bulk Mentions Download\nFrom:,Thu May 06 00:00:00 UTC 2021\n\n"
        f"Query Name,Date,Title,Snippet,Author,Full Text,Resource Id\nq,{UTC}.0,t,s,k,a,ab",
        ("ab", UTC, "a", "k"),
    ),
    "Talkwalker": (
        f"url,indexed,published,content,extra_author_attributes.short_name\nu,2021-06-01,{UTC},a,k",
        (None, UTC, "a", "k"),
    ),
    "Sprinklr": (
        f"UniversalMessageId,SenderScreenName,Message,MessageType,CreatedTime\nT_1,k,a,Post,{UTC}",
        ("T_1", UTC, "a", "k"),
    ),
    "snscrape through pandas": (
        f"date,content,renderedContent,id,user\n{UTC}+00:00,a,a,{TWEET},"
        "\"{'username': 'kim', 'created': datetime.datetime(2012, 1, 1), 'label': None}\"",
        (TWEET, UTC, "a", "kim"),
    ),
    "twarc-csv with JSON texts": (
        f'id,created_at,text,__twarc.url\n1,"""{ISO}""","""caf\\u00e9\\n\\ud83d\\ude21 &amp;""",u',
        ("1", UTC, "café\n😡 &", None),
    ),
    "Weibo's markup in any column": (
        f'id,时间,说的话\n1,{BEIJING},"这台烤箱真不错<span><img alt=[笑] src=x /></span>"',
        ("1", UTC, "这台烤箱真不错[笑]", None),
    ),
    "R's and Excel's escapes": (
        f"date,text\n{UTC},a<U+0001F600> b_x000D_c <3 <you> R&D;",
        (None, UTC, "a😀 b\rc <3 <you> R&D;", None),
    ),
    "unknown names": (
        f"nr,wer,wann,updated,was\n1,Kim Lee,{UTC},2021-09-09,{SAID}",
        (None, UTC, SAID, None),
    ),
}

SNIPPET = {"textOriginal": SAID, "authorDisplayName": "kim", "publishedAt": ISO}
DOCUMENTS = {
    "Steam": (
        {
            "success": 1,
            "reviews": [{"recommendationid": "9", "review": SAID, "timestamp_created": EPOCH}],
        },
        [("9", UTC, SAID, None)],
    ),
    "App Store feed": (
        {
            "feed": {
                "entry": [
                    {"im:rating": {"label": "2"}, "author": {"name": {"label": "kim"}}}
                    | {"id": {"label": "9"}, "updated": {"label": ISO}, "content": {"label": SAID}}
                ]
            }
        },
        [("9", UTC, SAID, "kim")],
    ),
    "YouTube's threads": (
        {
            "items": [
                {
                    "id": "t",
                    "snippet": {"topLevelComment": {"id": "c", "snippet": SNIPPET}},
                    "replies": {"comments": [{"id": "c.r", "snippet": SNIPPET}]},
                }
            ]
        },
        [("c", UTC, SAID, "kim"), ("c.r", UTC, SAID, "kim")],
    ),
    "youtube-comment-downloader": (
        {"cid": "c", "text": SAID, "time": "2 years ago", "author": "kim", "time_parsed": EPOCH},
        [("c", UTC, SAID, "kim")],
    ),
    "a Reddit listing": (
        {
            "kind": "Listing",
            "data": {
                "children": [
                    {"data": {"id": "p", "title": "Why?", "selftext": "", "created_utc": EPOCH}},
                    {
                        "data": {"id": "c", "body": "a &gt; b", "created_utc": EPOCH}
                        | {"replies": {"data": {"children": [{"data": {"children": ["x"]}}]}}}
                    },
                ]
            },
        },
        [("p", UTC, "Why?", None), ("c", UTC, "a > b", None)],
    ),
    "lists under keys of their own, but not messages": (
        {"video 1": [{"text": "a", "date": ISO}], "messages": [{"text": "b", "date": ISO}]},
        [(None, UTC, "a", None)],
    ),
    "filed under their ids": (
        {"x": {"text": "a", "date": ISO}, "y": {"text": "b", "date": ISO}},
        [("x", UTC, "a", None), ("y", UTC, "b", None)],
    ),
    "posts that hold their comments": (
        {"id": "p", "text": "a", "date": ISO, "comments": [{"id": "c", "body": "b", "date": ISO}]},
        [("p", UTC, "a", None), ("c", UTC, "b", None)],
    ),
}


@pytest.mark.parametrize("name", TABLES)
def test_table(bring, name):
    content, expected = TABLES[name]
    assert bring(content) == (1, 0, 0)
    assert bring.rows(COLUMNS) == [expected]


@pytest.mark.parametrize("name", DOCUMENTS)
def test_document(bring, name):
    document, expected = DOCUMENTS[name]
    assert bring.lines(document) == (len(expected), 0, 0)
    assert bring.rows(COLUMNS) == expected


def test_meltwater_s_file_is_utf_16(bring):
    assert bring(TABLES["Meltwater"][0].encode("utf-16")) == (1, 0, 0)


def test_a_frame_whose_cells_are_printed_objects(bring):
    import hubbub

    frame = pd.DataFrame({"id": range(600), "date": UTC, "text": "a", "user": "{'username': 'k'}"})
    assert hubbub.import_frame(bring.con, frame) == (600, 0, 0)
    assert set(bring.column("author")) == {"k"}


def test_rows_that_hold_a_post_and_a_comment_give_both(bring):
    post = f"{WEIBO},博主,新烤箱到了,{BEIJING}"
    content = "id,用户昵称,微博正文,发布时间,评论人昵称,评论时间,评论内容\n"
    content += f"{post},甲,2021-05-06 16:00,好看\n{post},乙,2021-05-06 17:00,太贵\n"
    content += "8,博主,没人理,2021-05-07 08:00,,,\n"
    assert (bring(content), bring(content)) == ((4, 0, 0), (0, 4, 0))
    assert bring.rows("hour(created_at), text, author, extra ->> 'id'") == [
        (7, "新烤箱到了", "博主", None),
        (0, "没人理", "博主", None),
        (8, "好看", "甲", WEIBO),
        (9, "太贵", "乙", WEIBO),
    ]


def test_a_column_that_varies_with_the_comments_is_theirs(bring):
    rows = "".join(f"p,Ask me,{UTC},u{n},my answer is {n}x\n" for n in range(3))
    assert bring("id,post_text,date,author,comment\n" + rows) == (4, 0, 0)
    assert bring.rows("text, author")[:2] == [("Ask me", None), ("my answer is 0x", "u0")]


def test_a_forum_s_posts_with_their_titles_and_comments(bring):
    rows = [
        "p,Any good?,,kim,{0},c1,Yes,{0}",
        "p,Any good?,,kim,{0},c2,No,{0}",
        "q,Hot,Too,lee,{0},c3,Ha,{0}",
    ]
    header = (
        "post_id,post_title,post_body,post_author,post_date,comment_id,comment_body,comment_date"
    )
    assert bring("\n".join([header, *rows]).format(UTC)) == (5, 0, 0)
    assert bring.column("text") == ["Any good?", "Hot\n\nToo", "Yes", "No", "Ha"]


def test_a_parent_s_title_stays_out_of_its_comments(bring):
    bring(f"post_title,body,date\nAny good?,Yes,{UTC}\nAny good?,No,{UTC}")
    assert bring.column("text") == ["Yes", "No"]


def test_a_count_of_comments_is_no_comment(bring):
    rows = "".join(f"{n},{BEIJING},同样的话,{count}\n" for n, count in enumerate(["评论", 5, 7]))
    assert bring("id,发布时间,微博内容,评论\n" + rows) == (3, 0, 0)
    assert set(bring.column("text")) == {"同样的话"}


def test_the_time_of_replies_is_not_taken_for_the_comments(bring, caplog):
    rows = f"a,{UTC},,\n,,That is not so,{ISO}\nb,{UTC},,"
    assert bring("Comment,Time,Reply,Published\n" + rows) == (2, 0, 1)
    assert "'Reply' holds texts too" in caplog.text


@pytest.mark.parametrize("column", ["comment", "replyContent"])
def test_other_texts_that_are_not_imported_are_named(bring, caplog, column):
    assert bring(f"date,text,{column}\n{UTC},a,We are sorry to hear that") == (1, 0, 0)
    assert f"'{column}' holds texts too" in caplog.text


def test_seconds_since_1970_without_a_header_are_times_and_no_ids(bring):
    assert bring(f"{EPOCH},{SAID}\n{EPOCH},It is fine\n") == (2, 0, 0)
    assert bring.rows(COLUMNS) == [(None, UTC, SAID, None), (None, UTC, "It is fine", None)]


def test_one_message_lists_the_columns_and_all_that_is_missing(bring):
    message = bring.refusal(f"nr,pro,contra\n1,It heats up very fast,{SAID}")
    for part in ("'contra' or 'pro' could be the text", "created_at :=", "'nr', 'pro', 'contra'"):
        assert part in message
    assert "'von' or 'bis' could be the time" in bring.refusal(f"von,bis,text\n{UTC},{DAY},a")


@pytest.mark.parametrize("title", ["", "sep=,\n", "Our survey\nExported,2021-06-01\n\n", "A,,\n"])
def test_a_header_of_unknown_names_is_found_below_titles(bring, title):
    assert bring(f"{title}Kunde,Am,Meinung\nKim,{UTC},{SAID}\n") == (1, 0, 0)
    assert bring.rows("text, extra ->> 'Kunde'") == [(SAID, "Kim")]


def test_a_list_of_users_is_no_list_of_posts(bring):
    assert "text :=" in bring.refusal(f"id,created_at,description,followers\n1,{UTC},{SAID},7")


def test_undated_rows_take_one_date_and_like_ones_all_stay(bring):
    content = "videoId,text\nv,good\nv,good\nv,bad\n"
    assert "created_at := '2024-03-01'" in bring.refusal(content)
    assert bring(content, created_at="2021-05-06") == (3, 0, 0)
    assert bring(content, created_at="2021-05-06") == (0, 3, 0)
    assert bring("时间,内容\n3天前,好", created_at="2021-05-06") == (1, 0, 0)
    assert set(bring.column("created_at::VARCHAR")) == {DAY}
    bring(f"date,text\n{UTC},dated", created_at="2000-01-01")
    assert bring.column("created_at::VARCHAR")[-1] == UTC


def test_a_plain_list_of_texts_keeps_its_first_line(bring):
    lines = ["Too hot, too loud and too dear", SAID, "Fine", "I would buy it again"]
    assert bring("\n".join(lines), "a.txt", created_at="2021-05-06") == (4, 0, 0)
    assert bring.column("text") == lines


def test_a_flat_file_s_retweets_are_known_by_their_text(bring):
    texts = ["RT @kim: a", "RT @kim: a", "RT @kim: b", "RT if you agree", "a RT @kim: a"]
    bring("id,date,text\n" + "".join(f"{n},{UTC},{text}\n" for n, text in enumerate(texts)))
    first, second, other, *rest = bring.column("retweet_of")
    assert first == second != other and first and other and rest == [None, None]


def test_line_breaks_written_as_escapes(bring):
    bring(f"date,text\n{UTC},a\\nb\n{UTC},c\\n\\nd")
    assert bring.column("text") == ["a\nb", "c\n\nd"]


@pytest.mark.parametrize("keys", [1000, 1001])
def test_the_limit_on_keys_counts_every_key(bring, keys):
    record = {"id": 1, "date": UTC, "text": "a", "user": {"name": "k"}}
    line = json.dumps(record | {f"k{n}": n for n in range(keys - 4)})
    assert bring(line) == (1, 0, 0) if keys == 1000 else "1,000 columns" in bring.refusal(line)


def test_an_imported_brand_is_found_with_its_model_glued_on(bring):
    texts = ["QUORVO的烤箱不错", "QUORVONimboX2很快", "刚买了QUORVOWatch，很轻", "QUORVOX2很清楚"]
    bring("发布时间,微博正文\n" + "".join(f"{BEIJING},{text}\n" for text in texts))
    assert bring.con.sql("SELECT count(*) FROM entity_tweets('quorvo', 'all')").fetchall() == [(4,)]
