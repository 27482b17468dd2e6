"""`discover_aspects` on generated streams with known talking points."""

import random
from datetime import date, datetime, timedelta

import duckdb
import pytest

from streams import FILLERS, MARCH, add, column, posts

FEBRUARY = datetime(2013, 2, 1)


def aspects(con, arguments="'acme', '2013-03'"):
    return column(con, f"SELECT aspect FROM discover_aspects({arguments})")


def test_the_planted_phrases_and_no_fragments(acme):
    rows = acme.execute("SELECT aspect, tweets, share FROM discover_aspects('acme', '2013-03')")
    planted = {"warranty": 40, "fuel cell": 30, "engine": 20, "tyre": 12}
    assert sorted(rows.fetchall()) == sorted((a, n, n / 102) for a, n in planted.items())
    assert column(acme, "SELECT rank FROM aspects ORDER BY score DESC") == [1, 2, 3, 4]
    assert column(acme, "SELECT bool_and(contains(example, aspect)) FROM aspects") == [True]
    assert "fewer than 20 distinct aspects" in column(acme, "SELECT notes FROM hubbub_runs")[0]


def test_inflections_are_one_aspect_and_lookalikes_are_not(con):
    words = ["delay", "delays", "customs", "customer"]
    add(con, *(posts(word, 15 - i) for i, word in enumerate(words)))
    rows = con.execute("SELECT aspect, tweets FROM discover_aspects('acme', '2013-03')").fetchall()
    assert ("delay", 29) in rows
    assert all(tweets < 14 for aspect, tweets in rows if aspect != "delay")


def test_no_spelling_of_the_entitys_name_is_an_aspect(con):
    names = ["SkyBlue", "sky blue", "#teamskyblue", "skyblue warranty", "Acme Motors", "motors"]
    add(con, posts("engine", 20, "@skyblue"), *(posts(name, 30, "@skyblue") for name in names))
    con.execute("CALL define_entity('air', ['@skyblue', 'acme motors'])").fetchall()
    assert sorted(aspects(con, "'air', '2013-03'")) == ["engine", "skyblue warranty"]


@pytest.mark.parametrize("changed_words", [0, 2, 5])
def test_a_giveaway_stays_out_and_an_afternoons_story_gets_in(demo_con, changed_words):
    rng = random.Random(0)
    demo_con.execute(
        "CREATE OR REPLACE TABLE tweets AS SELECT rowid AS id, created_at, text FROM tweets"
    )
    pitch = "follow hyundai to win the golden suitcase in our sweepstakes for holiday prizes"
    copies = [
        (
            MARCH + timedelta(minutes=9 * i),
            f"{pitch} {' '.join(rng.sample(FILLERS, changed_words))} {i}",
        )
        for i in range(2000)
    ]
    add(
        demo_con,
        copies,
        posts("lithium battery", 60, "hyundai", datetime(2013, 3, 20, 13), hours=4),
    )
    found = aspects(demo_con, "'hyundai', '2013-03'")
    assert "lithium battery" in found
    assert not {"suitcase", "sweepstakes", "prizes"} & set(" ".join(found).split())
    query = "SELECT burstiness > 3, peak_at::DATE FROM aspects WHERE aspect = 'lithium battery'"
    assert demo_con.execute(query).fetchall() == [(True, date(2013, 3, 20))]


def test_phrases_that_fill_the_same_template_are_not_one_talking_point(con):
    rng, parts = random.Random(1), ["battery life", "customer service", "price", "screen"]
    moods = ["great", "awful", "slow", "amazing", "poor"]
    texts = [
        f"The {part} on my Acme is {rng.choice(moods)} {' '.join(rng.sample(FILLERS[:12], 2))}"
        for part in parts * 100
    ]
    add(con, [(MARCH + timedelta(hours=hour), text) for hour, text in enumerate(texts)])
    assert sorted(aspects(con)) == parts


def test_one_prolific_account_adds_little(acme):
    acme.execute("ALTER TABLE tweets ADD author TEXT")
    acme.execute("UPDATE tweets SET author = if(text LIKE '%warranty%', 'bot', id::TEXT)")
    query = "SELECT diversity FROM aspect_candidates('acme', '2013-03') WHERE phrase = ?"
    assert column(acme, query, "warranty") == [6]  # Its 1st, 2nd, 4th... 32nd tweets.
    assert column(acme, query, "engine") == [20]


def test_a_phrase_that_others_use_more_sinks(demo_con):
    first = aspects(demo_con, "'hyundai', '2013-03'")[0]
    add_others = """INSERT INTO tweets (id, created_at, text)
        SELECT i, '2013-03-09', ? || ' ' || i FROM range(30000) t(i)"""
    demo_con.execute(add_others, [first])
    assert first not in aspects(demo_con, "'hyundai', '2013-03'")[:3]


@pytest.mark.parametrize("method", ["default", "paper"])
def test_the_macros_give_what_the_procedure_shows(demo_con, method):
    arguments = f"'hyundai', '2013-03', method := '{method}'"
    assert len(aspects(demo_con, arguments)) == 20
    rows = demo_con.execute(f"""
        SELECT (a.diversity, a.uniqueness, a.burstiness, a.tweets)
                = (c.diversity, c.uniqueness, c.burstiness, c.tweets),
            abs(aspect_score('Hyundai', c.diversity, c.uniqueness, c.burstiness)
                - probability) < 1e-12
        FROM aspects AS a JOIN aspect_candidates({arguments}) AS c
            ON (phrase, c.lang) = (aspect, a.lang)
    """).fetchall()
    assert [same for same, _ in rows] == [True] * 20
    # The default's model reads more than the three indicators.
    assert all(same for _, same in rows) == (method == "paper")


def test_the_papers_indicators_are_the_public_primitives(acme):
    add(
        acme,
        posts("engine", 7, "other"),
        posts("engines", 5, hours=1),
        [(MARCH, "acme engine")] * 9,
    )
    expected = acme.execute("""
        SELECT diversity(list(text)), uniqueness(count(*), count(*) + 7),
            burstiness(list(created_at))
        FROM entity_tweets('acme', '2013-03') WHERE text LIKE '%engine%'
    """).fetchall()
    paper = "('acme', '2013-03', method := 'paper') WHERE phrase = 'engine'"
    query = f"SELECT diversity, uniqueness, burstiness FROM aspect_candidates{paper}"
    assert acme.execute(query).fetchall() == expected
    query = f"SELECT entity_tweets, all_tweets, uniqueness FROM phrase_uniqueness{paper}"
    assert acme.execute(query).fetchall() == [(34, 41, 34 / 51)]


def test_a_model_trained_on_january_ranks_march(demo_con):
    parameters = "SELECT component, weight, coefficient_diversity, intercept FROM "
    trained = demo_con.execute(f"{parameters} train_aspect_model('hyundai', '2013-01')").fetchall()
    aspects(demo_con, "'hyundai', '2013-03'")
    used = "aspect_models WHERE period = '2013-03' AND trained_on = '2013-01' ORDER BY component"
    assert demo_con.execute(parameters + used).fetchall() == trained
    aspects(demo_con, "'hyundai', '2013-02', method := 'paper'")
    assert column(
        demo_con, "SELECT DISTINCT trained_on FROM aspect_models WHERE method = 'paper'"
    ) == ["2013-02"]
    differences = column(
        demo_con,
        """SELECT max(abs(probability
        - aspect_score(entity, diversity, uniqueness, burstiness, period := period)))
        FROM aspects WHERE period = '2013-02'""",
    )
    assert differences[0] < 1e-12


def test_trends_count_last_months_tweets_and_not_its_top_k(con):
    before = {"warranty": 40, "engine": 4, "tyre": 76}
    add(con, *(posts(phrase, count, start=FEBRUARY) for phrase, count in before.items()))
    add(
        con,
        *(posts(p, n) for p, n in {"warranty": 38, "engine": 40, "tyre": 15, "pump": 25}.items()),
    )
    aspects(con)
    assert con.execute(
        "SELECT aspect, previous_share, trend FROM aspect_trends ORDER BY 1"
    ).fetchall() == [
        ("engine", 4 / 120, "rising"),
        ("pump", 0, "new"),
        ("tyre", 76 / 120, "falling"),
        ("warranty", 40 / 120, "steady"),
    ]


def test_a_flood_of_copies_lowers_shares_but_sets_no_trend(con):
    add(con, posts("warranty", 80, start=FEBRUARY), posts("warranty", 80), posts("prize", 1) * 500)
    aspects(con)
    trends = "SELECT share, previous_share, trend FROM aspect_trends WHERE aspect = 'warranty'"
    assert con.execute(trends).fetchall() == [(80 / 580, 1, "steady")]


def test_a_grain_gives_each_period_its_own_result(demo_con):
    demo_con.execute("CALL define_entity('hyundai', ['hyundai', '现代汽车'])").fetchall()
    query = (
        "SELECT * EXCLUDE (run_id) FROM discover_aspects('hyundai', {}) WHERE period = '2013-03'"
    )
    monthly = demo_con.execute(
        query.format("'2012-12-20..2013-03-02', grain := 'month'")
    ).fetchall()
    assert (
        "1 of the 4 months of 2012-12-20..2013-03-02: 2012-12."
        in column(demo_con, "SELECT notes FROM hubbub_runs")[0]
    )
    mismatches = """FROM aspect_trends AS t JOIN aspects AS a USING (aspect, lang)
        WHERE a.period = previous_period"""
    assert set(column(demo_con, f"SELECT a.share = previous_share {mismatches}")) == {True}
    demo_con.execute("CALL drop_results('hyundai', '2013-02-15..2013-03')").fetchall()
    assert column(demo_con, "SELECT DISTINCT period FROM aspect_tweets ORDER BY 1") == [
        "2013-01",
        "2013-02",
    ]
    assert demo_con.execute(query.format("'2013-03'")).fetchall() == monthly
    assert column(demo_con, "SELECT DISTINCT lang FROM aspects ORDER BY 1") == ["en", "zh"]


def test_the_timeline_adds_up_in_the_runs_time_zone(con):
    add(con, posts("engine", 20, start=datetime(2013, 3, 5, 17), hours=2))
    aspects(con, "'acme', '2013-03-06', timezone := 'Asia/Shanghai'")
    query = "SELECT day, tweets, positive + neutral + negative FROM aspect_timeline"
    assert con.execute(query).fetchall() == [(date(2013, 3, 6), 20, 20)]


def test_sentiment_tells_praise_from_complaint(con):
    angry = [(t, s.replace("good", "awful, I hate it")) for t, s in posts("engine", 20)]
    add(con, angry, [(t, s.replace("good", "great, I love it")) for t, s in posts("warranty", 20)])
    query = "SELECT aspect, sentiment FROM discover_aspects('acme', 'all') ORDER BY 1"
    assert con.execute(query).fetchall() == [("engine", "negative"), ("warranty", "positive")]


@pytest.mark.parametrize("method", ["default", "paper"])
@pytest.mark.parametrize("entity", ["c++", "o'reilly", "$aapl", "*"])
def test_odd_names_texts_and_times(con, entity, method):
    name = entity.replace("*", "oh")
    odd = [None, "", "😀😀", f"{name} 😀", f"{name} " + "so very long " * 50_000, f"{name} \0"]
    add(con, posts("engine", 30, name), [(MARCH, text) for text in odd], [(None, name)])
    con.execute("ALTER TABLE tweets ALTER created_at TYPE DATE")
    query = "SELECT aspect FROM discover_aspects(?, 'all', method := ?)"
    assert "engine" in column(con, query, entity, method)
    con.execute("UPDATE tweets SET created_at = '2013-03-01' WHERE created_at IS NOT NULL")
    assert "engine" in column(con, query, entity, method)
    assert "1 row whose created_at is NULL" in column(con, "SELECT notes FROM hubbub_runs")[0]


def test_what_is_left_out_is_counted_and_explained(acme, caplog):
    russian = "acme совсем не та компания, которая нужна моей семье"
    add(acme, [(MARCH, russian)] * 3, [(MARCH, "acme $A $B $C $D")] * 2)
    for _ in range(2):  # A stored result says it again.
        caplog.clear()
        aspects(acme)
        assert "3 tweets in languages that Hubbub does not analyse" in caplog.text
        assert "2 tweets with more than 3 cashtags" in caplog.text
    assert acme.execute("SELECT tweets_used, tweets_left_out FROM hubbub_runs").fetchall() == [
        (102, 5)
    ]


def test_a_language_without_matches_gets_a_suggestion(con):
    add(con, posts("airport", 30, "paris"), [(MARCH, f"我在巴黎的第{i}天") for i in range(30)])
    aspects(con, "'paris', '2013-03'")
    (notes,) = column(con, "SELECT notes FROM hubbub_runs")
    assert "none of about 30 Chinese tweets" in notes
    assert "CALL define_entity('paris', ['paris', '巴黎'" in notes


def reworded(rows, old, new):
    return [(time, text.replace(old, new)) for time, text in rows]


def test_a_compound_is_whole_though_its_head_can_be_a_verb(con):
    add(con, posts("price drop", 20), posts("power cut", 20))
    assert sorted(aspects(con)) == ["power cut", "price drop"]


def test_an_everyday_word_is_an_aspect_where_it_names_a_product(con):
    add(con, posts("engine", 20), posts("Acme News", 20), posts("story", 20))
    assert sorted(aspects(con)) == ["acme news", "engine"]


def test_what_only_lengthens_the_name_does_not_rank(con):
    add(con, reworded(posts("x", 40), "the x is good", "I met Ada Acme"), posts("warranty", 15))
    assert aspects(con) == ["warranty"]


def test_aspects_have_different_examples(con):
    both = reworded(posts("engine", 10), "is good", "is good and the warranty is good")
    add(con, both, posts("engine", 20), posts("warranty", 20))
    examples = column(con, "SELECT example FROM discover_aspects('acme', '2013-03')")
    assert len(set(examples)) == 2


def test_a_row_loaded_twice_counts_once(acme):
    add(acme, posts("engine", 30, "rival"))
    query = "SELECT aspect, tweets, share FROM discover_aspects('acme', '2013-03') ORDER BY aspect"
    others = "SELECT phrase, other_tweets FROM aspect_candidates('acme', '2013-03')"
    before = [acme.execute(each).fetchall() for each in (query, others)]
    acme.execute("INSERT INTO tweets FROM tweets WHERE text LIKE 'acme%engine%'")
    assert [acme.execute(each).fetchall() for each in (query, others)] == before
    assert "more than once" in column(acme, "SELECT max_by(notes, run_id) FROM hubbub_runs")[0]
    viewpoints = "SELECT sum(tweets) FROM discover_viewpoints('acme', '2013-03', grain := NULL)"
    assert column(acme, viewpoints) == [102]


def test_a_period_that_has_lost_its_tweets_keeps_its_aspects(con):
    add(con, posts("engine", 20, start=FEBRUARY), posts("warranty", 20))
    assert aspects(con, "'acme', 'all', grain := 'month'") == ["engine", "warranty"]
    con.execute("DELETE FROM tweets WHERE created_at >= '2013-03-01'")
    with pytest.raises(duckdb.Error, match=r"stay until you CALL drop_results\('acme', '2013-03'"):
        aspects(con)
    aspects(con, "'acme', 'all', grain := 'month'")
    assert column(con, "SELECT period FROM aspects ORDER BY period") == ["2013-02", "2013-03"]


def test_a_noun_is_an_aspect_though_its_verb_is_commoner(con):
    verbs = reworded(posts("x", 40), "the x is good", "you should donate and buy")
    add(con, verbs, posts("donation", 12))
    rows = con.execute("SELECT aspect, tweets FROM discover_aspects('acme', '2013-03')").fetchall()
    assert rows == [("donation", 52)]


def test_a_run_keeps_only_its_own_entitys_notes(acme):
    add(acme, posts("engine", 30, "rival"))
    aspects(acme, "['acme', 'rival'], '2013-03'")
    notes = column(acme, "SELECT notes FROM hubbub_runs ORDER BY entity")
    assert [("'acme'" in each, "'rival'" in each) for each in notes] == [(1, 0), (0, 1)]


def test_a_period_that_never_had_aspects_is_not_called_an_orphan(acme, caplog):
    aspects(acme, "'acme', '2013-Q1', grain := 'month'")
    aspects(acme, "'acme', 'all', grain := 'month'")
    assert "still stored" not in caplog.text


@pytest.mark.parametrize("method", ["default", "paper"])
def test_the_rules_run_over_a_table_of_phrase_counts(acme, method):
    arguments = f"('acme', '2013-03', method := '{method}')"
    acme.execute(f"CREATE TABLE counts AS FROM phrase_counts{arguments}")
    own = "SELECT phrase, candidate_uniqueness(p) FROM counts AS p WHERE is_candidate(p) ORDER BY 1"
    shipped = f"SELECT phrase, uniqueness FROM aspect_candidates{arguments} ORDER BY 1"
    assert acme.execute(own).fetchall() == acme.execute(shipped).fetchall()
    assert "acme" in column(acme, "SELECT phrase FROM counts AS p WHERE NOT is_candidate(p)")


def test_the_procedure_runs_those_same_rules(acme):
    acme.execute("CREATE OR REPLACE MACRO is_candidate(p) AS p.tweets = 20")
    assert aspects(acme) == ["engine"]
