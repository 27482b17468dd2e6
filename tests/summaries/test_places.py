"""Who is owed a place in a summary, and what may not take a second."""

import itertools
import random

import pytest

SUBJECTS = {
    "battery": "battery charger drains charging overnight power cable percent socket voltage",
    "delivery": "parcel courier delivery warehouse tracking doorstep package shipping van depot",
    "camera": "camera photos lens zoom blurry portrait flash selfie focus pixels",
}
RECALL = "regulator orders kettle recall fires injuries investigation safety"
NONSENSE = " ".join(map("".join, itertools.product(*["bdgklmnprstv", "aeiou"] * 2)))
FILLER = (
    "and then it was what they had been about with that because we were still there after all "
    "of those who would have some more for you again but only when she does this or any other"
)
RAFFLE = "Win a golden suitcase in our raffle, follow us and shop now"
FIRE = (
    "Factory fire injures twelve workers in Leeds overnight",
    "A dozen employees hurt in a blaze at the Leeds plant last night",
)
SCREEN = "Cracked screens get repaired free at every store until the end of spring"


def generated(words, count, seed=0, size=5):
    chooser = random.Random(seed)
    return [" ".join(chooser.sample(words.split(), size)) for _ in range(count)]


def usual(seed):
    return [text for words in SUBJECTS.values() for text in generated(words, 60, seed)]


def rows(con, columns, day=1, words=200):
    query = f"SELECT {columns} FROM summarize_viewpoints('*', 'all', words := ?) WHERE period = ?"
    return con.execute(query, [words, f"2024-03-0{day}"]).fetchall()


@pytest.mark.parametrize("words", [100, 200])
def test_each_languages_largest_viewpoint_has_a_place(week_con, words):
    week_con.execute("CALL summarize_viewpoints('hyundai', 'all', words := ?)", [words]).fetchall()
    placed = week_con.sql("""
        SELECT max(tweets) = max(tweets) FILTER (position IS NOT NULL)
        FROM viewpoints LEFT JOIN summaries USING (period, lang, viewpoint_id)
        WHERE viewpoint_id > 0 GROUP BY period, lang HAVING max(tweets) >= 10
    """).fetchall()
    assert len(placed) >= 5
    assert set(placed) == {(True,)}


def test_a_small_new_story_has_a_place(con, post):
    post(1, usual(1))
    today = usual(2) + generated(RECALL, 8)
    padding = generated(FILLER, len(today), size=15)
    post(2, [f"{text} {more}" for text, more in zip(today, padding, strict=True)])
    shown = [text.split()[0] for (text,) in rows(con, "text", 2, words=50)]
    assert sorted(word in RECALL for word in shown) == [False, True]


def test_a_flood_is_shown_once_a_day_and_marked_even_if_it_is_spam(con, post):
    for day in (1, 2):
        post(day, usual(day))
        post(day, [RAFFLE] * 30 + [f"RT @bot: {RAFFLE}"] * 10, author="bot")
    for day in (1, 2):
        shown = rows(con, "text, copies, is_flood", day)
        assert [row for row in shown if row[2] or "raffle" in row[0]] == [(RAFFLE, 40, True)]
        assert len(shown) > 1 or day == 2


@pytest.mark.parametrize("days", [(1, 1), (1, 2)])
def test_a_story_retold_in_other_words_appears_once(con, post, days):
    for day, text in zip(days, FIRE, strict=True):
        post(day, [text] * 3)
    post(2, [SCREEN])
    shown = [text for day in (1, 2) for (text,) in rows(con, "text", day)]
    assert len(shown) == 2
    assert SCREEN in shown


CHORES = [
    "Fresh bread leaves the bakery ovens at dawn",
    "Storm warnings cover the northern coast tonight",
    "The orchestra rehearses a violin concerto downtown",
    "Interest rates fell and mortgage lenders cheered",
    "Our goalkeeper saved three penalties in the final",
    "Surgeons transplanted a kidney using small robots",
    "Tulips and roses bloom across the botanic garden",
    "Astronomers photographed a comet passing Jupiter",
]


@pytest.mark.parametrize("retweeted", [False, True])
def test_one_account_does_not_fill_it(con, post, retweeted):
    if retweeted:
        post(1, [f"RT @wire: {text}" for text in CHORES] * 5)
    else:
        post(1, CHORES, author="wire")
    post(1, usual(1))
    shown = [text.removeprefix("RT @wire: ") for (text,) in rows(con, "text")]
    assert len(shown) > 3
    assert len(set(shown) & set(CHORES)) <= 1


def test_an_accounts_own_archive_fills_it(con, post):
    post(1, CHORES, author="wire")
    assert len(rows(con, "text")) > len(CHORES) / 2


def test_a_large_period_is_sampled_without_losing_what_many_repeat(con, post):
    post(1, generated(NONSENSE, 1200) + [SCREEN] * 15)
    con.execute("ALTER TABLE tweets ADD COLUMN lang VARCHAR DEFAULT 'en'")
    con.execute("CALL discover_viewpoints('*', 'all', viewpoints := 1)").fetchall()
    assert (SCREEN, 15, False) in rows(con, "text, copies, is_flood")


def test_an_encoder_tells_what_is_retold(con, post, encoder):
    post(1, [SCREEN, "Zorble zorble zorble zorble zorble"] * 3)
    post(2, ["Battery battery battery battery"] * 3)
    assert len(rows(con, "text", 2)) == 1
    con.execute("CALL use_encoder('toy')").fetchall()
    assert rows(con, "text", 2) == []


def test_hours_added_one_by_one_equal_one_run(con, post):
    post(1, usual(1))
    call = "SELECT period, text, score FROM summarize_viewpoints('*', ?, grain := 'hour')"
    hours = [con.execute(call, [f"2024-03-01 0{hour}:00"]).fetchall() for hour in range(3)]
    con.execute("CALL drop_results('*')").fetchall()
    assert all(hours)
    assert con.execute(call, ["all"]).fetchall() == [row for rows in hours for row in rows]
