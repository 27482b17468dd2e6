import shlex
import shutil
import time
from pathlib import Path
from typing import Annotated

import typer
from duckdb import DuckDBPyConnection

from hubbub.cli.database import is_database, open_database
from hubbub.cli.interrupts import interruptible
from hubbub.cli.output import write_table
from hubbub.errors import HubbubError

_WIDEST = 120
_ASPECTS = "CALL discover_aspects('hyundai', '2013-03')"
_ASPECT_COLUMNS = "rank, aspect, lang, tweets, share, sentiment, peak_at::DATE AS peak"
_COMPLAINTS = "FROM top_complaints('hyundai', '2013-03', k := 3)"
_SPIKES = "CALL detect_spikes('hyundai', '2013-03')"
_SUMMARY = "CALL summarize_viewpoints('hyundai', '2013-03-05')"
_NEXT_STEPS = """\
The tweets and these results are in {path}. Try next:

  hubbub report {path} hyundai 2013-03 -o hyundai.html
  hubbub sql {path} "CALL compare_entities(['hyundai', 'voltaro'], '2013-Q1', k := 3)"
  hubbub sql {path}

With your own tweets:

  hubbub import my.duckdb exports/"""


def demo(
    database: Annotated[
        Path, typer.Argument(metavar="DB", help="Where to leave the database.")
    ] = Path("hubbub-demo.duckdb"),
) -> None:
    """Try Hubbub on generated posts.

    It finds a month's talking points, complaints and spikes, and summarises a day in two
    languages. The database stays, to explore. A second run reuses it, and no other file is ever
    overwritten.
    """
    from hubbub.demo.database import fill, holds_demo

    if database.exists() and not (is_database(database) and holds_demo(database)):
        raise HubbubError(
            f"{database} exists and is not the demo's, so it was left alone. "
            "Name a new file: hubbub demo another.duckdb"
        )
    with open_database(str(database), create=True) as connection:
        print("The posts in this demo are generated fiction, dated January to March 2013.")
        print("The first run after installing compiles Hubbub, which takes ten seconds or more.")
        interruptible(connection, lambda: fill(connection))
        _show(connection, "What do people say about Hyundai in March?", _ASPECTS, _ASPECT_COLUMNS)
        _show(connection, "What do they complain of?", _COMPLAINTS, "aspect, people, example")
        _show(connection, "What happened, and when?", _SPIKES, "starts_at, kind, tweets, drivers")
        _show(connection, "And on 5 March, in both languages?", _SUMMARY, "position, lang, text")
    print(f"\n{_NEXT_STEPS.format(path=shlex.quote(str(database)))}")


def _show(connection: DuckDBPyConnection, question: str, call: str, columns: str) -> None:
    print(f"\n{question}\n\n  {call};\n", flush=True)
    started = time.perf_counter()
    rows = interruptible(connection, lambda: connection.sql(call).materialize())
    seconds = time.perf_counter() - started
    write_table(rows.project(columns), min(shutil.get_terminal_size().columns, _WIDEST))
    print(f"({seconds:.1f} s)")
