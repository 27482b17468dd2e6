"""Runs the scripts here. Each block is SQL, then `----` and its rows, or `---- error` and a part
of the message. A block without either must merely succeed. `tweets` starts as acme's stream.
"""

from pathlib import Path

import duckdb
import pytest

SCRIPTS = sorted(Path(__file__).parent.glob("*.test"))


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: path.stem)
def test_script(acme, script):
    for block in script.read_text(encoding="utf-8").strip().split("\n\n"):
        sql, marker, expected = block.partition("\n----")
        if expected.startswith(" error"):
            with pytest.raises(duckdb.Error) as raised:
                acme.execute(sql).fetchall()
            assert expected.removeprefix(" error").strip() in str(raised.value), sql
        else:
            rows = [" | ".join(map(str, row)) for row in acme.execute(sql).fetchall()]
            assert not marker or rows == expected.strip().splitlines(), sql
