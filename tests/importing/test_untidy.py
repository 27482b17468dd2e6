"""Files as people, Windows and spreadsheets save them give the same rows as clean ones."""

import bz2
import csv
import gzip
import io
import json
import random
from datetime import datetime

import duckdb
import openpyxl
import pytest

from hubbub.importing import documents, readers

HEADER = ["id", "created_at", "text", "mood"]
ROWS = [
    ("1", "2020-03-02 10:00:00", 'It’s a "café", really; fine', "up"),
    ("2", "2020-03-03 11:00:00", "two\nlines", ""),
    ("3", "2020-03-04 12:00:00", "=1+1 | £5", "down"),
]
EXPECTED = [row[:3] for row in ROWS]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]


def table(rows=(HEADER, *ROWS), **dialect):
    stream = io.StringIO()
    csv.writer(stream, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return stream.getvalue()


CLEAN = table()
LINES = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)
UNTIDY = {
    "semicolons": table(delimiter=";"),
    "tabs": table(delimiter="\t"),
    "pipes": table(delimiter="|"),
    "all quoted": table(quoting=csv.QUOTE_ALL),
    "backslashes": CLEAN.replace('""', '\\"'),
    "Windows": table(lineterminator="\r\n"),
    "old Mac": CLEAN.replace("\n", "\r").replace("two\r", "two\n"),
    "mixed line ends": CLEAN.replace("up\n", "up\r\n"),
    "sep line": "sep=;\n" + table(delimiter=";"),
    "titles": "Tweets\nExported,2020-04-01\n\n" + CLEAN,
    "title with a field's name": "Text,all of it\n" + CLEAN,
    "header spelling": table([[" ID", "Created At ", "TEXT", "Mood"], *ROWS]),
    "empty rows": CLEAN.replace("up\n", "up\n\n,,,\n  \n") + ",,,\n",
    "trailing separator": table([[*row, ""] for row in (HEADER, *ROWS)]),
    "padded cells": table([HEADER, *([f" {cell} " for cell in row] for row in ROWS)]),
    "UTF-8 mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": table(delimiter="\t").encode("utf-16"),
    "UTF-16 without a mark": CLEAN.encode("utf-16-be"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "gzip": gzip.compress(CLEAN.encode()),
    "gzip of UTF-16": gzip.compress(CLEAN.encode("utf-16")),
    "bzip2": bz2.compress(CLEAN.encode()),
    "JSON Lines": LINES,
    "JSON Lines, marked": LINES.encode("utf-8-sig"),
    "JSON Lines, UTF-16": LINES.encode("utf-16"),
    "JSON Lines, gzip": gzip.compress(LINES.encode()),
    "JSON Lines, spaced": LINES.replace("\n", "\r\n\r\n"),
    "JSON run together": LINES.replace("\n", ""),
    "JSON array": json.dumps(RECORDS),
    "JSON keys in capitals": json.dumps([{k.upper(): v for k, v in r.items()} for r in RECORDS]),
}


@pytest.mark.parametrize("name", UNTIDY)
def test_same_rows_as_the_clean_file(bring, name):
    assert bring(UNTIDY[name], "export") == (3, 0, 0)
    assert bring.rows() == EXPECTED
    assert bring(CLEAN) == (0, 3, 0)


@pytest.mark.parametrize(
    ("encoding", "text"),
    [("gb18030", "今天的天气很好😀"), ("big5", "今天的天氣很好，我們去公園散步吧")],
)
def test_chinese_encodings(bring, encoding, text):
    bring(f"id,date,text\n1,2020-01-01,{text}".encode(encoding))
    assert bring.column("text") == [text]


def test_encoding_can_be_named(bring):
    bring("id,date,text\n1,2020-01-01,привет".encode("koi8-r"), encoding="koi8-r")
    assert bring.column("text") == ["привет"]
    assert "encoding :=" in bring.refusal(CLEAN, encoding="klingon")


def test_encoding_that_shows_only_late_in_the_file(bring):
    early = "".join(f"{n},2020-01-01,{'plain ' * 50}x\n" for n in range(2000))
    assert bring(f"id,date,text\n{early}a,2020-01-01,it’s a café".encode("cp1252")) == (2001, 0, 0)
    assert bring.column("text")[-1] == "it’s a café"


def test_a_damaged_byte_costs_only_its_record(bring):
    content = "id,date,text\n1,2020-01-01,今天的天气很好\n2,2020-01-01,".encode() + b"\xe4\xbb"
    assert bring(content) == (1, 0, 1)
    assert bring.column("text") == ["今天的天气很好"]


@pytest.mark.parametrize("text", ["un café", "it’s late", "天气很好"])
@pytest.mark.parametrize("damage", [b"\xe9", b"\xf0\x9f\x98"])
def test_utf8_with_a_bad_byte_is_never_read_as_a_code_page(bring, text, damage):
    content = f"id,date,text\n1,2020-01-01,{text}\n2,2020-01-01,a".encode() + damage + b" b\n"
    try:
        counts = bring(content)
    except duckdb.Error as refusal:
        assert "encoding := 'utf-8'" in str(refusal)
        counts = bring(content, encoding="utf-8")
    assert counts == (1, 0, 1)
    assert bring.column("text") == [text]


def test_stray_quotes_do_not_swallow_later_rows(bring):
    texts = ['"open', "plain", '"Quoted" he said', 'a 5" nail']
    rows = "".join(f"{n}\t2020-01-01\t{text}\n" for n, text in enumerate(texts))
    assert bring("id\tdate\ttext\n" + rows) == (4, 0, 0)
    assert bring.column("text") == texts


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize("text", ["a\rb", "a\r\rb"])
def test_an_unquoted_carriage_return_stays_in_its_text(bring, end, text):
    assert bring(f"id,date,text{end}1,2020-01-01,{text}{end}2,2020-01-01,c{end}") == (2, 0, 0)
    assert bring.column("text") == [text, "c"]


def test_json_lines_that_begin_in_the_middle_of_a_record(bring):
    assert bring(LINES[9:], "a.jsonl") == (2, 0, 1)


def test_rows_of_the_wrong_width_are_rejected(bring):
    content = CLEAN + "4,2020-01-01,a comma, unquoted,up\n5,2020-01-01,broken off\nhere,up\n"
    assert bring(content) == (3, 0, 3)
    assert bring.column("position", "import_rejects") == [4, 5, 6]
    assert bring.column("record", "import_rejects")[0] == "4,2020-01-01,a comma, unquoted,up"


@pytest.mark.parametrize("before", [1, 600])
def test_broken_json_line_and_half_an_emoji(bring, before):
    good = "".join(f'{{"id": {n}, "date": "2020-01-01", "text": "a"}}\n' for n in range(before))
    halved = '{"id": -1, "date": "2020-01-01", "text": "\\ud83d\\ude00 \\\\ud83d cut\\ud83d"}\n'
    assert bring(good + '{"id": 9, "text": \n' + halved, "a.jsonl") == (before + 1, 0, 1)
    assert bring.column("text")[-1] == "😀 \\ud83d cut"
    ((position, record),) = bring.rows("position, trim(record)", "import_rejects")
    assert (position, record) == (before + 1, '{"id": 9, "text":')


def test_json_array_that_was_cut_off(bring):
    assert bring(json.dumps(RECORDS, indent=1)[:-30], "a.json") == (2, 0, 1)


@pytest.mark.parametrize("block", [31, 64, 101])
@pytest.mark.parametrize("indent", [None, 0, 2])
def test_json_records_across_blocks(bring, monkeypatch, block, indent):
    monkeypatch.setattr(documents, "BLOCK_CHARACTERS", block)
    nested = [record | {"more": [{"a": 1.5}, {"b": None}]} for record in RECORDS]
    assert bring(json.dumps(nested, indent=indent), "a.json") == (3, 0, 0)


@pytest.mark.parametrize("name", ["a.xlsx", "a.csv", "a.json"])
def test_many_batches_keep_their_order(bring, monkeypatch, name):
    monkeypatch.setattr(readers, "BATCH_RECORDS", 200)
    rows = [HEADER, *([f"{n}", "2020-01-01", "a", "up"] for n in range(900))]
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(bring.folder / "a.xlsx")
    bring.write("a.csv", table(rows), "utf-16")
    bring.write("a.json", json.dumps([dict(zip(HEADER, row, strict=True)) for row in rows[1:]]))
    assert bring.call(bring.folder / name) == (900, 0, 0)
    assert bring.column("id") == [row[0] for row in rows[1:]]


def test_workbook_with_notes_titles_and_real_dates(bring):
    book = openpyxl.Workbook()
    book.active.append(["Notes on the export"])
    sheet = book.create_sheet("Tweets")
    for row in (["All tweets"], [], HEADER):
        sheet.append(row)
    for id, time, text, mood in ROWS[:2]:
        sheet.append([int(id), datetime.fromisoformat(time), text, mood])
    book.create_sheet("Empty")
    book.save(bring.folder / "book.xlsx")
    assert bring.call(bring.folder / "book.xlsx") == (2, 0, 0)
    assert bring.rows() == EXPECTED[:2]


@pytest.mark.parametrize("author", ["'ann' AS author", "{'screen_name': 'ann'} AS user"])
def test_parquet(bring, author):
    path = bring.folder / "year=1999" / "a.parquet"
    path.parent.mkdir()
    duckdb.sql(
        f"SELECT 7 AS id, TIMESTAMPTZ '2020-01-01 08:00:00+08' AS date, 'hi' AS text, {author}"
    ).write_parquet(str(path))
    assert bring.call(path) == (1, 0, 0)
    assert bring.rows("id, created_at::VARCHAR, author") == [("7", "2020-01-01 00:00:00", "ann")]
    assert bring(bz2.compress(path.read_bytes()), "for Python to read") == (0, 1, 0)


@pytest.mark.parametrize("seed", range(6))
def test_duckdb_and_python_read_any_text_alike(bring, seed):
    rng = random.Random(seed)
    pieces = [
        '"',
        '""',
        ",",
        ";",
        "\t",
        "\n",
        "\r\n",
        "\\",
        " ",
        "'",
        "#",
        "a",
        "武",
        "😀",
        "{",
        "\0",
    ]
    texts = ["x" + "".join(rng.choices(pieces, k=rng.randrange(9))) + "y" for _ in range(80)]
    rows = [(f"{n}", "2020-01-01", text, rng.choice(pieces)) for n, text in enumerate(texts)]
    path = bring.write(
        "a.csv", table([HEADER, *rows], delimiter=",;\t"[seed % 3], lineterminator="\r\n")
    )
    assert bring.call(path) == (80, 0, 0)
    assert bring.column("text") == texts
    assert bring(bz2.compress(path.read_bytes()), "for Python to read") == (0, 80, 0)


def damaged(content, rng):
    data = bytearray(content)
    for _ in range(rng.randint(1, 4)):
        at = rng.randrange(len(data))
        insert = rng.choice(
            [b"", b'"', b"\\", b"\0", b"\r", b"\n", b",", b"{", b"]", b"\xff", b"9" * 25]
        )
        data[at : at + rng.choice([0, 1, 9])] = insert
    return bytes(data)


@pytest.mark.parametrize("name", ["Windows", "UTF-16", "gzip", "JSON Lines", "JSON array"])
def test_random_damage_is_imported_or_refused_by_name(bring, name):
    rng = random.Random(name)
    content = UNTIDY[name] if isinstance(UNTIDY[name], bytes) else UNTIDY[name].encode()
    for _ in range(8):
        path = bring.write("export", damaged(content, rng))
        try:
            counts = bring.call(path)
        except duckdb.InvalidInputException as error:
            assert str(path) in str(error) and "Python exception" not in str(error)
        else:
            assert bring.call(path) == (0, counts[0] + counts[1], counts[2])


def test_headers_in_traditional_chinese(bring):
    bring("發佈時間,內容,用戶名稱\n2020/2/3 下午 02:05:00,天氣很好,甲\n")
    assert bring.rows("created_at::VARCHAR, author") == [("2020-02-03 06:05:00", "甲")]


def test_text_saved_as_python_bytes(bring):
    texts = ["café 😀\nit's", "a \\n \"b\" 'c'", "plain"]
    cells = [repr(text.encode()).replace('"', '""') for text in texts] + ["b is a letter"]
    bring("date,text\n" + "".join(f'2020-01-01,"{cell}"\n' for cell in cells))
    assert sorted(bring.column("text")) == sorted([*texts, "b is a letter"])
