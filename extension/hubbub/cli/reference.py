"""Writes the reference page from the SQL comments."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

import hubbub
from hubbub.cli import catalog
from hubbub.db.executor import Executor

_INTRODUCTION = """\
# Reference

Every public procedure, function, table and view.
At the `hubbub sql` prompt, `.help NAME` shows the same text.

This page is generated from the comments in `sql/`.
Edit those, then run `python -m hubbub.cli.reference docs/reference.md`."""

_SECTIONS = {
    "procedure": ("Procedures", "Run one with `CALL name(...)`, or query its rows with `FROM`."),
    "table function": ("Table functions", "Query one with `FROM name(...)`. They store nothing."),
    "function": ("Functions", "Use one in any expression."),
    "table": ("Tables and views", "Any DuckDB client can read these, without Hubbub."),
}


def reference() -> str:
    with hubbub.connect() as connection:
        blocks = _blocks(Executor(connection), catalog.entries(connection))
        return "\n\n".join(blocks) + "\n"


def _blocks(executor: Executor, entries: list[catalog.Entry]) -> Iterator[str]:
    yield _INTRODUCTION
    for kind, (title, usage) in _SECTIONS.items():
        section = [entry for entry in entries if entry.kind == kind]
        yield f"## {title}"
        yield usage
        yield " · ".join(f"[{entry.name}](#{entry.name})" for entry in section)
        for entry in section:
            yield f"### {entry.name}"
            yield from (f"`{signature}`" for signature in entry.signatures)
            yield _escape(entry.description)
            if kind == "table":
                yield _column_table(executor.rows("cli/columns", name=entry.name))


def _column_table(columns: list[tuple[str, str, str]]) -> str:
    rows = [f"| `{name}` | {kind} | {_escape(meaning)} |" for name, kind, meaning in columns]
    return "\n".join(["| column | type | meaning |", "|---|---|---|", *rows])


def _escape(text: str) -> str:
    return re.sub(r"[*|<$]", r"\\\g<0>", text)


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(reference(), encoding="utf-8", newline="\n")
