import duckdb
import pytest


def titles(con, text):
    links = con.execute("SELECT link_entities(?)", [text]).fetchall()[0][0]
    return [link["title"] for link in links]


def test_links_each_name_to_its_commonest_article(wiki_con):
    for text, expected in [
        ("My Jaguar broke down", ["Jaguar Cars"]),
        ("我的捷豹坏了", ["捷豹汽車"]),
        ("我買了一輛積架，很貴", ["捷豹汽車"]),
        ("Stuck at Newark Airport again", ["Newark Airport"]),
        ("Stuck at #NewarkAirport", ["Newark Airport"]),
        ("We live in Newark. Airport noise is bad", ["Newark"]),
        ("the cars are parked in Newark", ["Newark", "Car"]),
        ("I need your help with this", []),
        ("nothing known here https://example.com/jaguar", []),
        ("", []),
    ]:
        assert titles(wiki_con, text) == expected, text


def test_links_a_column_whatever_its_name(wiki_con):
    rows = wiki_con.execute("""
        SELECT link_entity(title), link_entity(key)
        FROM (VALUES (1, 'A Jaguar passed', 'I like EWR'), (2, NULL, 'no')) AS t (n, title, key)
        ORDER BY n
    """)
    assert rows.fetchall() == [("Jaguar Cars", "Newark Airport"), (None, None)]


def test_language_links_alone_let_chinese_be_linked(con, dumps):
    path = str(dumps / "enwiki*")
    con.execute("CALL import_wikipedia(?, only_mentioned := false)", [path]).fetchall()
    assert titles(con, "动物园里有美洲豹") == ["美洲豹"]


def test_other_names_come_from_redirects_and_language_links(wiki_con):
    names = wiki_con.execute("SELECT other_name, lang, source FROM other_names('JAGUAR')")
    assert names.fetchall() == [
        ("Jaguar Cars", "en", "title"),
        ("捷豹汽車", "zh", "language link"),
        ("Jaguar Motors", "en", "redirect"),
        ("積架", "zh", "redirect"),
    ]


@pytest.mark.parametrize("query", ["SELECT link_entity('Jaguar')", "FROM other_names('Jaguar')"])
def test_says_when_nothing_is_imported(con, query):
    with pytest.raises(duckdb.InvalidInputException, match="CALL import_wikipedia"):
        con.execute(query).fetchall()
