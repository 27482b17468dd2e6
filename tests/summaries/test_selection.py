import duckdb
import pytest

BATTERY = "The battery in my new phone drains completely within three hours of charging"
SCREEN = "Cracked screens get repaired free at every store until the end of spring"
CAMERA = "Night photos from this camera look sharper than anything my friends can take"
DRAINS = (
    "overnight while sitting idle beside my bed",
    "during short walks in cold winter weather",
    "after yesterday's software update was installed",
)
DELIVERY = "这家公司的快递速度太慢，包裹等了两个星期还没有送到家里"
PRICE = "新款手机价格上涨很多，普通学生根本买不起这种产品"


def texts(con, period="all", arguments=""):
    query = f"SELECT text FROM summarize_viewpoints('*', ? {arguments})"
    return [text for (text,) in con.execute(query, [period]).fetchall()]


@pytest.mark.parametrize("method", ["default", "paper"])
@pytest.mark.parametrize("words", [60, 200])
def test_every_day_is_within_budget_and_has_both_languages(week_con, method, words):
    call = "CALL summarize_viewpoints('hyundai', 'all', words := ?, method := ?)"
    returned = week_con.execute(call, [words, method]).fetchall()
    assert returned == week_con.execute("FROM summaries ORDER BY period, position").fetchall()
    days = week_con.execute("""
        SELECT sum(words), count(DISTINCT s.lang), max(position) = count(*),
            count(DISTINCT tweet_id) = count(*), bool_and(s.text = t.text OR is_excerpt)
        FROM summaries AS s
        JOIN tweet_viewpoints USING (entity, period, tweet_id, viewpoint_id)
        JOIN tweets AS t ON t.id::VARCHAR = tweet_id
        GROUP BY period
    """).fetchall()
    assert len(days) == 6
    assert all(used <= words and rest == [2, True, True, True] for used, *rest in days)
    english = week_con.execute("SELECT text, words FROM summaries WHERE lang = 'en'").fetchall()
    assert all(len(text.split()) == counted for text, counted in english)


def test_the_largest_viewpoint_comes_first(con, post):
    post(1, [SCREEN, CAMERA, *[BATTERY] * 9])
    assert texts(con)[0] == BATTERY


def test_leaves_out_fragments_spam_and_repeats(con, post):
    unfit = [
        "thanks!",
        "@shop 2/3 and the replacement charger melted inside the kitchen socket overnight",
        "RT @news: Regulators opened a formal inquiry into misleading adverts about wirel…",
        "Huge gains coming this week for patient traders watching charts $AA $BB $CC $DD",
        "Lovely sunset walk along the quiet river bank #a1 #sun #walk #love #happy #photo",
        "Amazing leather cases in seven bright colours, buy now while stocks last",
        "保暖护膝发热理疗神器券后只要48元还包邮，冬天值得拥有",
    ]
    post(1, [*unfit * 4, BATTERY, f"RT @ann: {BATTERY}", SCREEN, DELIVERY])
    post(2, [f"RT @ann: {BATTERY}", SCREEN.replace("spring", "summer, they promised"), CAMERA])
    assert sorted(texts(con, "2024-03-01")) == [SCREEN, BATTERY, DELIVERY]
    assert texts(con, "2024-03-02") == [CAMERA]


def test_a_stray_fragment_does_not_speak_for_its_language(con, post):
    post(1, [*[BATTERY, SCREEN, DELIVERY] * 20, "电池"])
    assert sorted(texts(con, "2024-03-01")) == [SCREEN, BATTERY, DELIVERY]


def test_many_authors_outweigh_one_account_repeating_itself(con, post):
    post(1, [SCREEN] * 20, author="bot")
    post(1, [CAMERA] * 5)
    con.execute("CALL discover_viewpoints('*', 'all', viewpoints := 1)").fetchall()
    assert texts(con, arguments=", words := 14") == [CAMERA]


def test_a_small_language_has_room(con, post):
    post(1, [*[BATTERY, SCREEN, CAMERA] * 30, PRICE])
    assert PRICE in texts(con, arguments=", words := 40")


@pytest.mark.parametrize(
    ("earlier", "today", "words", "shown", "why"),
    [
        ([], ["great phone"], 200, ["great phone"], "no tweet reads well on its own"),
        ([], ["$AA $BB $CC up"], 200, [], "looks like spam"),
        ([BATTERY], [BATTERY], 200, [], "already said"),
    ],
)
def test_a_thin_summary_is_explained_each_time(
    con, post, caplog, earlier, today, words, shown, why
):
    post(1, [SCREEN, *earlier])
    post(2, today)
    texts(con, "2024-03-01")
    for _ in range(2):
        caplog.clear()
        assert texts(con, "2024-03-02", f", words := {words}") == shown
        assert "English, 2024-03-02: " in caplog.text
        assert why in caplog.text


@pytest.mark.parametrize("method", ["default", "paper"])
def test_survives_tweets_without_words(con, post, method):
    post(1, ["", "!!!", "https://example.com", "🙂"])
    post(2, [BATTERY, "..."])
    post(3, ["the", "the"])
    chosen = texts(con, arguments=f", method := '{method}'")
    assert BATTERY in chosen
    assert "" not in chosen


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (", words := 0", "from 1 to 5,000"),
        (", method := 'best'", "Unknown method"),
    ],
)
def test_refuses_bad_arguments(con, post, arguments, message):
    post(1, [BATTERY])
    with pytest.raises(duckdb.InvalidInputException, match=message):
        texts(con, arguments=arguments)


def test_a_stray_tweet_does_not_stand_for_a_viewpoint(con, post):
    post(1, [BATTERY])
    post(2, [f"Phone battery drains {how}" for how in DRAINS] + [SCREEN])
    con.execute("CALL discover_viewpoints('*', 'all', viewpoints := 1)").fetchall()
    chosen = texts(con, "2024-03-02")
    assert chosen
    assert SCREEN not in chosen


def test_tweets_need_no_ids(con, post):
    post(1, [BATTERY])
    con.execute("UPDATE tweets SET id = NULL")
    assert texts(con) == [BATTERY]


def test_the_paper_says_when_nothing_fits(con, post, caplog):
    post(1, [BATTERY])
    assert texts(con, arguments=", words := 3, method := 'paper'") == []
    assert "no tweet fits" in caplog.text
