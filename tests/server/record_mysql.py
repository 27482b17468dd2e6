"""Record a real MySQL's answers to the statements of mysql_cases.py, in mysql_answers.json.

    python -m tests.server.record_mysql PORT [SEED ROUNDS]

It needs a throwaway MySQL 8.4 on this machine, with its time zone tables loaded and no password
for root. More rounds, or another seed, make a wider test.
"""

import json
import sys
from pathlib import Path

import pymysql

from hubbub.server import guard
from hubbub.server.variables import COLLATION, DEFAULTS
from tests.server import mysql_cases

ANSWERS = Path(__file__).with_name("mysql_answers.json")
UNKNOWN_FUNCTION = (1305, 1630)
SYNTAX = 1064


def is_mysqls(cursor, name):
    for arguments in ("", "1", "1, 1", "1, 1, 1", "1, INTERVAL 1 DAY"):
        for ending in ("", " OVER ()"):
            try:
                cursor.execute(f"SELECT {name}({arguments}){ending}")
            except pymysql.MySQLError as error:
                if error.args[0] in (SYNTAX, *UNKNOWN_FUNCTION):
                    continue
            return True
    return False


def record(port, seed=0, rounds=3):
    with pymysql.connect(host="127.0.0.1", port=port, user="root", collation=COLLATION) as client:
        cursor = client.cursor()
        cursor.execute("SET sql_mode = %s, time_zone = '+00:00'", [DEFAULTS["sql_mode"]])
        cursor.execute(f"CREATE DATABASE hubbub_recording COLLATE {COLLATION}")
        try:
            client.select_db("hubbub_recording")
            for sql in mysql_cases.TABLE.format(moment="DATETIME(6)").split(";"):
                cursor.execute(sql)
            names = sorted(name for name in guard.FUNCTIONS if name.isidentifier())
            recorded = {"functions": [name for name in names if is_mysqls(cursor, name)]}
            for sql in mysql_cases.statements(seed, rounds):
                try:
                    recorded[sql] = mysql_cases.answer(cursor, sql)
                except pymysql.MySQLError:
                    continue  # It is not valid MySQL.
        finally:
            cursor.execute("DROP DATABASE hubbub_recording")
    lines = (json.dumps({key: value}, ensure_ascii=False)[1:-1] for key, value in recorded.items())
    ANSWERS.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    record(*map(int, sys.argv[1:]))
