"""Valid MySQL gets the answer that MySQL 8.4 gave to record_mysql.py, or an error."""

import json
import re

import pymysql
import pytest

from hubbub.server.dialect import functions, statement
from tests.server import mysql_cases
from tests.server.record_mysql import ANSWERS

RECORDED = json.loads(ANSWERS.read_text(encoding="utf-8"))
SHARED_FUNCTIONS = {name.upper() for name in RECORDED.pop("functions")}
TRANSLATED = {*functions.FUNCTIONS, *functions.ZONED, *statement.AGGREGATES}


@pytest.fixture(scope="module")
def answers(serve_module):
    cursor = serve_module(mysql_cases.TABLE.format(moment="TIMESTAMP")).connect().cursor()
    found = {}
    for sql in RECORDED:
        try:
            found[sql] = mysql_cases.answer(cursor, sql)
        except pymysql.MySQLError:
            continue
    return found


def test_no_answer_differs(answers):
    wrong = {
        sql: ours for sql, ours in answers.items() if not mysql_cases.agree(ours, RECORDED[sql])
    }
    assert not wrong


def test_few_statements_are_refused(answers):
    assert len(answers) > 0.9 * len(RECORDED)


def test_every_translated_function_gives_some_answer(answers):
    assert set(re.findall(r"\w+", " ".join(answers))) >= TRANSLATED


def test_no_function_of_mysqls_keeps_duckdbs_meaning():
    assert SHARED_FUNCTIONS - {"POSITION", "ROW"} <= TRANSLATED | functions.REFUSED
