import itertools
import random
import subprocess
import sys
from datetime import timedelta

import duckdb
import pytest

import streams
from hubbub_udfs.text.languages import record
from streams import MARCH, column

FILLERS = {
    "es": """siempre nunca ahora todavía realmente bastante claramente lentamente rápidamente aquí
        totalmente finalmente normalmente últimamente sinceramente también quizás apenas""",
    "pt": """sempre nunca agora ainda realmente bastante claramente infelizmente já aqui também
        totalmente finalmente normalmente ultimamente sinceramente talvez então""",
}
FRAMES = {"es": "acme, {}: no me gusta {}, {}", "pt": "acme, {}: eu não gosto muito d{}, {}"}
SUBJECTS = {
    "volcano": {
        "en": "volcano lava eruption ash crater smoke",
        "es": "volcán lava erupción ceniza cráter humo",
        "de": "Vulkan Lava Ausbruch Asche Krater Rauch",
    },
    "football": {
        "es": "fútbol árbitro estadio entrenador jugador liga",
        "de": "Fußball Schiedsrichter Stadion Trainer Spieler Liga",
    },
    "music": {"en": "piano melody concert violin orchestra song"},
    "bank": {"de": "Bank Kredit Konto Zinsen Gebühr Geld"},
}


def posts(code, phrase, count, start=MARCH):
    rng = random.Random(f"{phrase}{start}")
    drawn = (rng.sample(FILLERS[code].split(), 8) for _ in range(count))
    texts = (FRAMES[code].format(" ".join(w[:4]), phrase, " ".join(w[4:])) for w in drawn)
    return [(start + timedelta(minutes=rng.randrange(1440)), text) for text in texts]


def test_an_aspect_pools_its_inflections_and_has_its_english(con):
    spellings = ["la tarjeta de crédito", "las tarjetas de crédito", "la tarjeta de credito"]
    rows = [posts("es", phrase, count) for phrase, count in zip(spellings, (20, 8, 6), strict=True)]
    streams.add(con, *rows, posts("es", "la puerta", 15))
    found = con.sql("SELECT aspect, aspect_en, lang, tweets FROM discover_aspects('acme', 'all')")
    assert set(found.fetchall()) == {
        ("tarjeta de crédito", "credit card", "es", 34),
        ("puerta", "door", "es", 15),
    }


def test_a_word_of_two_languages_is_two_aspects_that_keep_their_names(con):
    april = MARCH + timedelta(31)
    streams.add(con, posts("es", "el banco", 30), posts("es", "la puerta", 12))
    streams.add(con, posts("es", "el banco", 15, april), posts("pt", "o banco", 40, april))
    query = (
        "SELECT lang, aspect, aspect_en, aspect_id FROM discover_aspects('acme', ?) ORDER BY 1, 2"
    )
    first, _ = con.execute(query, ["2013-03"]).fetchall()
    spanish, portuguese = con.execute(query, ["2013-04"]).fetchall()
    assert spanish == first
    assert portuguese[:3] == ("pt", "banco (pt)", "bank")


def test_japanese_keeps_its_characters_in_aspects_and_corrections(con):
    ways = itertools.combinations(
        ["また", "まだ", "もう", "とても", "かなり", "やっぱり", "少し", "すぐ", "ずっと", "全然"],
        3,
    )
    texts = (
        f"acmeの{('電車', '飛行機')[n % 2]}が{'、'.join(w)}遅れている" for n, w in enumerate(ways)
    )
    streams.add(con, [(MARCH, text) for text in texts])
    assert set(column(con, "SELECT aspect FROM discover_aspects('acme', 'all')")) == {
        "電車",
        "飛行機",
    }
    con.execute("CALL label_aspect('acme', '電車', false)")
    assert column(con, "SELECT aspect FROM discover_aspects('acme', 'all')") == ["飛行機"]


def test_a_short_post_takes_its_authors_language_or_else_its_periods(con):
    english = [text for _, text in streams.posts("engine", 10)]
    spanish = [text for _, text in posts("es", "la puerta", 40)]
    rows = [*((t, "ann", 0) for t in english), *((t, "eva", 0) for t in spanish)]
    rows += [("acme no", "ann", 0), ("acme no!", "bob", 0), ("acme: this is the worst", "eva", 0)]
    rows += [*((t, "ann", 1) for t in english), ("acme no", "bob", 1)]
    con.execute("CREATE TABLE tweets (id INT, text TEXT, author TEXT, created_at TIMESTAMP)")
    values = [(n, text, who, MARCH + timedelta(day)) for n, (text, who, day) in enumerate(rows)]
    con.executemany("INSERT INTO tweets VALUES (?, ?, ?, ?)", values)
    con.execute("CALL discover_viewpoints('acme', 'all')")
    query = "SELECT lang FROM viewpoint_tweet_texts WHERE text NOT LIKE 'acme,%' ORDER BY tweet_id"
    assert column(con, query) == ["en", "es", "en", "en"]


def test_viewpoints_of_any_languages_share_a_subject(con):
    rows = [
        (subject, code, ", ".join(words))
        for subject, own in SUBJECTS.items()
        for code, listed in own.items()
        for words in itertools.combinations(listed.split(), 3)
    ]
    con.execute("CREATE TABLE tweets (subject TEXT, lang TEXT, text TEXT, id INT, created_at DATE)")
    values = [(*row, number, MARCH) for number, row in enumerate(rows)]
    con.executemany("INSERT INTO tweets VALUES (?, ?, ?, ?, ?)", values)
    con.execute("CALL discover_viewpoints('*', 'all', viewpoints := 3)")
    found = con.sql("""
        SELECT DISTINCT list(DISTINCT subject), list(DISTINCT tweets.lang ORDER BY tweets.lang)
        FROM viewpoints JOIN tweet_viewpoints USING (viewpoint_id) JOIN tweets ON id = tweet_id
        GROUP BY subject_id HAVING count(DISTINCT tweets.lang) > 1 ORDER BY 1
    """)
    assert found.fetchall() == [(["football"], ["de", "es"]), (["volcano"], ["de", "en", "es"])]
    assert column(con, "SELECT count(*) FROM viewpoint_alignments") == [0]


@pytest.mark.parametrize("method", ["default", "paper"])
def test_a_summary_gives_a_language_room_by_its_size(con, method):
    english = [
        row for noun in ("engine", "seat", "door") for row in streams.posts(noun, 100, hours=24)
    ]
    streams.add(con, english, posts("es", "la puerta", 40), posts("pt", "o banco", 1))
    call = "summarize_viewpoints('acme', 'all', method := ?)"
    query = f"SELECT lang FROM {call} GROUP BY 1 ORDER BY count(*) DESC"
    assert column(con, query, method) == ["en", "es"]


def test_a_few_stray_posts_are_counted_and_start_no_viewpoint(con):
    streams.add(con, streams.posts("engine", 400, hours=24), posts("es", "la puerta", 3))
    query = "SELECT label, tweets FROM discover_viewpoints('acme', 'all') WHERE lang = 'es'"
    assert con.sql(query).fetchall() == [("other", 3)]


@pytest.mark.parametrize("procedure", ["discover_aspects", "discover_viewpoints", "top_complaints"])
def test_a_stream_in_another_language_is_refused_for_that(con, procedure):
    streams.add(con, [(MARCH, f"acme опять потеряла мой багаж номер {n}") for n in range(30)])
    with pytest.raises(duckdb.Error, match=r"Error: All 30 tweets .* does not analyse"):
        con.execute(f"FROM {procedure}('acme', 'all')").fetchall()


def test_a_run_without_the_japanese_extra_says_so(acme, monkeypatch, caplog):
    monkeypatch.setattr(record, "find_spec", lambda _: None)
    streams.add(acme, [(MARCH, f"acmeの電車がまた{n}分も遅れている") for n in range(12)])
    assert set(column(acme, "SELECT lang FROM discover_aspects('acme', 'all')")) == {"en"}
    assert "12 tweets in Japanese, which needs: pip install 'hubbub[japanese]'" in caplog.text


def test_an_english_call_loads_no_other_language():
    script = """
import sys, hubbub, streams
opened = []
sys.addaudithook(lambda event, arguments: event == "open" and opened.append(str(arguments[0])))
with hubbub.connect() as con:
    streams.add_acme(con)
    con.execute("CALL discover_aspects('acme', 'all')")
    con.execute("CALL summarize_viewpoints('acme', '2013-03-02')")
folders = {path.split("/")[-2] for path in opened if "/text/data/" in path}
print(sorted(folders), sorted({"rjieba", "sudachipy"} & set(sys.modules)))
"""
    run = subprocess.run(
        [sys.executable, "-c", script],
        cwd=streams.__file__.rpartition("/")[0],
        capture_output=True,
        text=True,
        check=True,
    )
    assert run.stdout.splitlines()[-1] == "['data', 'en'] []"
