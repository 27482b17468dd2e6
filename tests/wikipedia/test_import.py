import bz2
import gzip

import duckdb
import pytest

import hubbub
from benchmarks.wikipedia_dumps import Page, write_pages

TABLES = ("wikipedia_anchors", "wikipedia_redirects", "wikipedia_titles", "wikipedia_articles")


def import_all(con, path):
    path = [str(part) for part in path] if isinstance(path, list) else str(path)
    return con.execute("CALL import_wikipedia(?, only_mentioned := false)", [path]).fetchall()


def contents(con):
    return [con.execute(f"FROM {table} ORDER BY ALL").fetchall() for table in TABLES]


def senses(con, key):
    query = "SELECT title, links, commonness FROM wikipedia_anchors WHERE key = ? ORDER BY 2 DESC"
    return con.execute(query, [key]).fetchall()


def test_counts_piped_links_through_redirects_but_not_comments_or_other_pages(wiki_con):
    assert senses(wiki_con, "jaguar") == [("Jaguar Cars", 3, 0.75), ("Jaguar", 1, 0.25)]


def test_link_trails_titles_and_double_redirects_are_anchors_and_red_links_are_not(wiki_con):
    assert senses(wiki_con, "cars") == [("Car", 1, 1.0)]
    assert senses(wiki_con, "volcano") == [("Volcano", 0, 1.0)]
    assert senses(wiki_con, "jagmotors") == [("Jaguar Cars", 0, 1.0)]
    assert senses(wiki_con, "unwritten") == senses(wiki_con, "loop") == []


def test_either_script_finds_a_chinese_page(wiki_con):
    assert senses(wiki_con, "捷豹") == [("捷豹汽車", 2, 2 / 3), ("美洲豹", 1, 1 / 3)]
    assert senses(wiki_con, "汽车") == [("汽車", 1, 1.0)]


def test_redirects_to_sections_are_no_other_titles(wiki_con):
    assert wiki_con.execute("SELECT redirect, title FROM wikipedia_redirects").fetchall() == [
        ("EWR", "Newark Airport"),
        ("Jaguar Motors", "Jaguar Cars"),
        ("積架", "捷豹汽車"),
    ]


@pytest.mark.parametrize("row_a_line", [True, False])
def test_reads_both_layouts_of_inserts(con, write_dumps, row_a_line):
    assert import_all(con, write_dumps(row_a_line))[0][:3] == ("en", 9, 2)
    assert con.execute("FROM wikipedia_titles").fetchall() == [
        ("Car", "汽車"),
        ("Jaguar", "美洲豹"),
        ("Jaguar Cars", "捷豹汽車"),
        ("O'Hare (airport)", '奥黑尔\'机场),("北"'),
    ]


def test_an_article_is_its_introduction_without_markup(wiki_con):
    text = wiki_con.execute("SELECT text FROM wikipedia_articles WHERE title = 'Jaguar Cars'")
    assert text.fetchall() == [("Jaguar Cars builds luxury cars and engines in factories.",)]


def test_keeps_what_the_tweets_mention_and_its_counterparts(con, dumps):
    con.execute("""
        CREATE TABLE tweets AS
        SELECT 1 AS id, TIMESTAMP '2024-01-01' AS created_at, 'I bought a new Jaguar today' AS text
    """)
    con.execute("CALL import_wikipedia(?)", [str(dumps / "*wiki-*")]).fetchall()
    assert senses(con, "jaguar") == [("Jaguar Cars", 3, 0.75), ("Jaguar", 1, 0.25)]
    assert con.execute("SELECT DISTINCT key FROM wikipedia_anchors").fetchall() == [("jaguar",)]
    titles = con.execute("SELECT title FROM wikipedia_articles ORDER BY 1").fetchall()
    assert titles == [("Jaguar Cars",), ("捷豹汽車",)]
    assert ("積架",) in con.execute("SELECT other_name FROM other_names('jaguar')").fetchall()


def test_decompressed_dumps_give_the_same_and_a_second_import_replaces_the_first(wiki_con, dumps):
    before = contents(wiki_con)
    for path in list(dumps.iterdir()):
        codec = bz2 if path.suffix == ".bz2" else gzip
        path.with_suffix("").write_bytes(codec.decompress(path.read_bytes()))
        path.unlink()
    import_all(wiki_con, dumps)
    assert contents(wiki_con) == before


@pytest.mark.parametrize("name", ["enwiki*xml.bz2", "*.sql.gz"])
def test_a_download_cut_short_changes_nothing(wiki_con, dumps, name):
    before = contents(wiki_con)
    (path,) = dumps.glob(name)
    path.write_bytes(path.read_bytes()[:-60])
    with pytest.raises(duckdb.InvalidInputException, match=r"Cannot read .*download it again"):
        import_all(wiki_con, dumps)
    assert contents(wiki_con) == before


def test_refuses_to_lose_a_language(wiki_con, dumps):
    with pytest.raises(duckdb.InvalidInputException, match="holds enwiki"):
        import_all(wiki_con, dumps / "zhwiki*")


def test_refuses_two_copies_of_one_dump(con, dumps):
    (path,) = dumps.glob("enwiki*xml.bz2")
    path.with_suffix("").write_bytes(bz2.decompress(path.read_bytes()))
    with pytest.raises(duckdb.InvalidInputException, match="same pages"):
        import_all(con, dumps)


def test_says_what_is_wrong_with_the_files(con, dumps, tmp_path):
    (tmp_path / "notes.txt").write_text("Nothing to see")
    german = write_pages(tmp_path, "de", [Page("Auto", "Ein Auto.")])
    for path, message in [
        (tmp_path / "missing.xml", "No dump found"),
        (tmp_path / "notes.txt", "neither a pages-articles"),
        (german, "dump of 'dewiki'"),
        (dumps / "*langlinks*", "pages-articles dump in the same call"),
        ([], "empty list"),
    ]:
        with pytest.raises(duckdb.InvalidInputException, match=message):
            import_all(con, path)
    with pytest.raises(duckdb.InvalidInputException, match="import_tweets"):
        con.execute("CALL import_wikipedia(?)", [str(dumps)]).fetchall()


def test_honours_enable_external_access(dumps):
    with hubbub.connect() as con:
        con.execute("SET enable_external_access = false")
        with pytest.raises(duckdb.InvalidInputException, match="enable_external_access"):
            import_all(con, dumps)


@pytest.mark.parametrize("pattern", ["", "*pages-articles*"])
def test_the_feed_that_announces_a_dump_is_skipped(con, dumps, pattern):
    (dumps / "enwiki-latest-pages-articles.xml.bz2-rss.xml").write_text("<rss><channel/></rss>")
    assert import_all(con, dumps / pattern)[0][:2] == ("en", 9)
