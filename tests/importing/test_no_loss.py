"""Every record is imported, a duplicate or rejected, and different tweets never merge."""

import gzip
import hashlib
import random

import duckdb
import pytest

from hubbub.importing.limits import MAX_ROW_CHARACTERS, MAX_TEXT_BYTES

ID = 1234567890123456789


def export(*rows, header="id,date,text"):
    return "\n".join([header, *(f"{id},2020-01-01 10:00,{rest}" for id, rest in rows)]) + "\n"


def test_a_real_id_is_one_tweet_and_its_whole_text_wins(bring):
    assert bring(export((ID, "a b…"), (ID, "a b…"), (ID + 2, "a"))) == (2, 1, 0)
    assert bring(export((ID, "a b c"))) == bring(export((ID, "a…"))) == (0, 1, 0)
    assert bring.column("text") == ["a b c", "a"]


def test_another_text_under_a_real_id_is_kept_or_reported(bring, caplog):
    assert bring(export((ID, "first"), (ID, "second"))) == (2, 0, 0)
    assert bring(f"id,date,text\n{ID},2020-06-01,months later") == (1, 0, 0)
    assert not caplog.text
    assert bring(export((ID, "edited"))) == (0, 1, 0)
    assert "1 duplicate(s) have the id and the day" in caplog.text


@pytest.mark.parametrize("id", ["", "7", str(ID)])
def test_a_text_stored_with_its_escapes_is_still_a_duplicate(bring, id):
    bring(export((id, "a & b")))
    bring.con.execute(
        "UPDATE tweets SET text = 'a &amp; b', id = if(id LIKE 'h%', 'h' || repeat('0', 20), id)"
    )
    assert bring(export((id, "a &amp; b"))) == (0, 1, 0)


def test_a_post_stored_without_its_title_is_still_a_duplicate(bring):
    bring(export(("abc", "a")))
    assert bring(export(("abc", "a,Why?"), header="id,date,selftext,title")) == (0, 1, 0)


def test_a_tweet_stored_without_its_id_is_not_stored_again_with_it(bring):
    bring(export(("", "a")))
    assert bring(export((ID, "a"), (ID + 2, "a"))) == (1, 1, 0)


GROWING = {
    "ids": f'id,date,text\n{ID},2020-01-01,a\n{ID + 2},2020-01-12 10:30,"b &amp; c,\nd 武"\n',
    "row numbers": 'id,text,date,mood\n1,a,2020-01-01,up\n2,"b, c",2020-01-12 10:30,down\n',
    "no ids": "date,text\n2020-01-01,a\n2020-01-12,b c d\n",
    "JSON": '{"date": "2020-01-01", "text": "a"}\n{"date": "2020-01-12", "text": "b"}\n',
}


@pytest.mark.parametrize("name", GROWING)
def test_a_file_imported_while_it_grows_ends_as_if_imported_whole(bring, name):
    content = GROWING[name].encode()
    for size in [*range(len(content) - 14, len(content), 2), len(content)]:
        bring(content[:size])
    in_steps = bring.rows("*"), bring.rows("*", "import_rejects")
    bring.con.execute("DROP TABLE tweets")
    assert bring(content, "whole") == (2, 0, 0)
    assert in_steps == (bring.rows("*"), [])


def test_another_export_under_the_same_name_takes_nothing_back(bring):
    bring(export((1, "good")).rstrip())
    assert bring(export((2, "good and cheap"))) == (1, 0, 0)
    assert bring.column("text") == ["good", "good and cheap"]


@pytest.mark.parametrize(
    "id",
    [
        "5.40E+17",
        '"5,4E+17"',
        "540000000000000000",
        "570306133677761000",
        "570306133677760512",
        "4478000000000120",
        "1",
        "x",
        "",
    ],
)
def test_an_id_that_several_tweets_share_merges_none(bring, id):
    first, second = export((id, "a"), (id, "b"), (id, "a")), export((id, "c"), (id, "b"))
    assert bring(first) == (2, 1, 0)
    assert bring(second) == (1, 1, 0)
    assert (bring(first), bring(second)) == ((0, 3, 0), (0, 2, 0))
    assert bring.column("text") == ["a", "b", "c"]
    assert len(set(bring.column("id"))) == 3


def test_row_numbers_repeated_across_files_of_one_import(bring):
    bring.write("in/a.csv", export((1, "a"), (2, "b")))
    bring.write("in/b.csv", export((1, "c"), (2, "b")))
    assert bring.call(bring.folder / "in") == (3, 1, 0)
    assert bring.column("id")[:2] == ["1", "2"]
    assert bring.call(bring.folder / "in" / "*.csv") == (0, 4, 0)


@pytest.mark.parametrize("other", ["author", "place"])
def test_retweets_at_one_moment_stay_apart(bring, other):
    content = export(("5.4E+17", "RT a,x"), ("5.4E+17", "RT a,y"), header=f"id,date,text,{other}")
    assert (bring(content), bring(content)) == ((2, 0, 0), (0, 2, 0))


def test_a_spreadsheet_s_copy_of_an_imported_file_adds_nothing(bring):
    bring(export((ID, "a"), (ID + 2, "b")))
    assert bring(export(("1.23457E+18", "a"), ("1.23457E+18", "b"))) == (0, 2, 0)


@pytest.mark.parametrize("header", ["id,tweet_id", "tweet_id,id"])
def test_a_real_id_is_preferred_to_a_row_number(bring, header):
    bring(f"{header},date,text\n1,{ID},2020-01-01,a")
    assert bring.column("id") == [str(ID)]


@pytest.mark.parametrize("seed", range(4))
def test_overlapping_exports_in_any_order_give_each_tweet_once(bring, seed):
    rng = random.Random(seed)
    spell = [lambda n: ID + n, lambda n: n % 7, lambda n: "1.23E+18", lambda n: ""][seed]
    seen = set()
    for _ in range(4):
        numbers = rng.choices(range(60), k=30)
        imported, duplicates, _ = bring(export(*((spell(n), f"t{n}") for n in numbers)))
        assert (imported, imported + duplicates) == (len(set(numbers) - seen), 30)
        seen.update(numbers)
    assert sorted(bring.column("text")) == sorted(f"t{n}" for n in seen)
    assert len(set(bring.column("id"))) == len(seen)


def test_rejects_are_kept_once_with_file_position_and_reason(bring):
    content = export((1, "a"), (2, ""), (3, "x" * (MAX_TEXT_BYTES + 1)))
    assert (bring(content), bring(content)) == ((1, 0, 2), (0, 1, 2))
    assert bring.rows("file, position, reason", "import_rejects") == [
        (str(bring.folder / "export.csv"), 2, "no text"),
        (str(bring.folder / "export.csv"), 3, "the text is longer than 100,000 bytes"),
    ]
    assert bring.rows("imported, duplicates, rejected", "import_files") == [(1, 0, 2), (0, 1, 2)]


NOT_TWEETS = {
    "empty": "",
    "header only": "id,date,text\n",
    "prices": "date,open,close\n2020-01-01,1.5,2.5\n",
    "users": "id,created_at,tweets\n1,2020-01-01,250\n",
    "numbers": "2020-01-01,1.5,2.5\n",
    "prose": "Dear reader,\nthere is nothing here.\n",
    "web page": "<html><body>Sign in</body></html>",
    "settings": '{"theme": "dark"}',
    "empty list": "[]",
    "ids only": f"{ID}\n{ID + 1}\n",
    "noise": random.Random(0).randbytes(5000),
    "zeros": bytes(5000),
    "cut gzip": gzip.compress(export(*((n, n**9) for n in range(60_000))).encode())[:-5000],
    "broken Parquet": b"PAR1" + bytes(100),
    "broken workbook": b"PK\x03\x04" + bytes(100),
    "one endless line": "x" * (MAX_ROW_CHARACTERS + 1),
    "too wide": "id,date,text" + ",x" * 5000 + "\n1,2020-01-01,a" + ",x" * 5000,
    "deep nesting": '{"a":' * 100_000 + "1" + "}" * 100_000,
}


@pytest.mark.parametrize("name", NOT_TWEETS)
def test_a_file_without_tweets_is_refused_by_name_and_undoes_the_import(bring, name):
    bring.write("in/a.csv", export((1, "a")))
    bring.write("in/b.csv", NOT_TWEETS[name])
    with pytest.raises(duckdb.InvalidInputException, match=r"^Invalid Input Error: \S+b\.csv "):
        bring.call(bring.folder / "in")
    assert "tweets" not in bring.con.sql("SHOW TABLES").to_arrow_table()["name"].to_pylist()
    assert bring.rows("*", "import_files") == []


def test_a_folder_s_other_files_are_skipped_and_listed(bring, caplog):
    bring.write("in [1]/day/a.CSV.gz", gzip.compress(export((1, "a")).encode()))
    bring.write("in [1]/b.txt", export((2, "b")))
    for name in ("README.txt", "photo.jpg", ".DS_Store", "~$book.xlsx"):
        bring.write(f"in [1]/{name}", "Not an export.")
    assert bring.call(bring.folder / "in [1]") == (2, 0, 0)
    listed = bring.rows("parse_filename(file), read_as LIKE 'Skipped%'", "import_files")
    assert [name for name, skipped in listed if skipped] == ["README.txt", "photo.jpg"]
    assert "Skipped 2" in caplog.text


@pytest.mark.parametrize(
    "path", ["missing.csv", "missing/*.csv", "", "https://example.invalid/a.csv"]
)
def test_a_path_that_leads_nowhere(bring, path):
    with pytest.raises(duckdb.InvalidInputException, match=r"No file or folder|not a path"):
        bring.call(path)


def test_an_id_that_is_really_the_authors_merges_no_tweets(bring):
    rows = ["7012345678,2020-01-01,first", "7012345678,2020-01-02,second"]
    content = "\n".join(["id,created_at,text", *rows, rows[1]])
    assert bring(content) == (2, 1, 0)
    assert bring(content) == (0, 3, 0)
    assert bring.column("text") == ["first", "second"]


def test_ids_made_from_content_never_change(bring):
    """Databases already hold them, and find their duplicates by them."""
    rows = ["alone,1", "twice,1", "twice,2", "twice,2"]
    assert bring("date,text,n\n" + "".join(f"2020-01-01,{row}\n" for row in rows)) == (3, 1, 0)
    alone, twice = (
        "h" + hashlib.md5(f"1577836800000000  {text}".encode()).hexdigest()[:20]
        for text in ("alone", "twice")
    )
    assert sorted(bring.column("id")) == sorted([alone, twice, f"{twice}-2"])
