"""Every procedure and function, through Python, the command line and the server.

python -m benchmarks.speed.calls DATA [--sizes N ...] [--languages CODE ...] [--insights]
"""

import subprocess
import sys
from collections.abc import Callable, Iterator
from datetime import timedelta
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import pyarrow.parquet as pq

import hubbub
from benchmarks import common
from benchmarks.common import in_new_process, peak_megabytes, print_table, seconds
from benchmarks.firehose import DAYS, FIRST_DAY
from benchmarks.speed.samples import HUGE, LANGUAGES, LARGE, SMALL, sample
from benchmarks.speed.server import server
from benchmarks.speed.wikipedia import pages
from benchmarks.wikipedia_dumps import write_pages

WARM_UP_TWEETS = 1_500
WIKIPEDIA_PAGES = 200


class Statement(NamedTuple):
    name: str
    sql: str
    is_served: bool = True

    def on(self, folder: Path) -> list[str]:
        return self.sql.replace("FOLDER", str(folder)).split("; ")


def over_tweets(name: str, expression: str) -> Statement:
    return Statement(name, f"SELECT {expression} FROM tweets")


IMPORT = Statement(
    "`import_tweets`", "CALL import_tweets('FOLDER/tweets.parquet')", is_served=False
)
# None finds another's result stored: the viewpoints have a grain of their own.
STATEMENTS = [
    IMPORT,
    Statement("`discover_aspects`", "CALL discover_aspects('*', 'all')"),
    Statement("`discover_aspects`, repeated", "CALL discover_aspects('*', 'all')"),
    Statement("`summarize_viewpoints`", "CALL summarize_viewpoints('*', 'all')"),
    Statement("`summarize_viewpoints`, repeated", "CALL summarize_viewpoints('*', 'all')"),
    Statement(
        "`discover_viewpoints`, by the week",
        "CALL discover_viewpoints('*', 'all', grain := 'week')",
    ),
    Statement("`train_aspect_model`", "CALL train_aspect_model('*', 'all')"),
    Statement(
        "`aspect_candidates`, `aspect_score`",
        "SELECT max(aspect_score('*', diversity, uniqueness, burstiness)) "
        "FROM aspect_candidates('*', 'all')",
    ),
    Statement("`phrase_uniqueness`", "SELECT count(*) FROM phrase_uniqueness('*', 'all')"),
    Statement(
        "`define_entity`, `entity_tweets`",
        "CALL define_entity('china', ['china', '中国']); "
        "SELECT count(*) FROM entity_tweets('china', 'all')",
    ),
    Statement(
        "`label_aspect`, `merge_aspects`, `forget_corrections`",
        "CALL label_aspect('china', 'mask', true); CALL merge_aspects('china', ['mask', '口罩']); "
        "CALL forget_corrections('china')",
    ),
    Statement(
        "`use_tweets`, `drop_results`",
        "CALL use_tweets('tweets'); CALL drop_results('*')",
        is_served=False,
    ),
    over_tweets(
        "`simhash`, `simhash_distance`", "max(simhash_distance(simhash(text), simhash('a b')))"
    ),
    over_tweets("`diversity`", "diversity(list(text))"),
    over_tweets(
        "`burstiness`, `burst_levels`",
        "burstiness(list(created_at)), len(burst_levels(list(created_at)))",
    ),
    over_tweets("`noun_phrases`", "sum(len(noun_phrases(text)))"),
    over_tweets("`pos_tags`", "sum(len(pos_tags(string_split(text, ' '))))"),
    over_tweets("`sentiment`", "max(sentiment(text))"),
    over_tweets("`sentiment_score`", "avg(sentiment_score(text))"),
    Statement(
        "`import_wikipedia`, `link_entities`",
        "CALL import_wikipedia('FOLDER/wiki', false); "
        "SELECT sum(len(link_entities(text))) FROM tweets",
        is_served=False,
    ),
]
# Each beside `discover_aspects` on the same entities.
RIVALS = {
    "en": ["covid19", "coronavirus"],
    "zh": ["武汉", "肺炎"],
    "es": ["bancolombia", "santander"],
}
LATER_HALF = f"{FIRST_DAY + timedelta(DAYS // 2)}..{FIRST_DAY + timedelta(DAYS - 1)}"
INSIGHTS = [
    IMPORT,
    Statement("`discover_aspects`, two entities", "CALL discover_aspects(RIVALS, 'all')"),
    Statement("`compare_entities`", "CALL compare_entities(RIVALS, 'all')"),
    Statement("`entity_volumes`", "SELECT * FROM entity_volumes(RIVALS, 'all')"),
    Statement("`discover_aspects`, every tweet", "CALL discover_aspects('*', 'all')"),
    Statement("`detect_spikes`", "CALL detect_spikes('*', 'all')"),
    Statement(
        "`explain_change`, between two halves",
        f"CALL explain_change('*', '{LATER_HALF}')",
    ),
    *(
        Statement(f"`{name}`", f"SELECT * FROM {name}('*', 'all')")
        for name in ("top_complaints", "top_mentions", "top_authors")
    ),
]

Cells = dict[str, str]
"""By the statement's name."""


def timed(run: Callable[[str], object], statement: Statement, folder: Path) -> str:
    return f"{seconds(lambda: [run(sql) for sql in statement.on(folder)]):.2f}"


def through_python(folder: Path, statements: list[Statement]) -> Cells:
    """Meant for a process of its own, in which a few other tweets first load the compiled code."""
    common.hide_notes()
    cells = {}
    for place in (folder / "warm-up", folder):
        with hubbub.connect(place / "python.duckdb") as con:
            con.execute("SET enable_progress_bar_print = false")
            for statement in statements:
                Path("/proc/self/clear_refs").write_text("5")  # Resets this process's peak.
                taken = timed(lambda sql: con.execute(sql).fetchall(), statement, place)
                cells[statement.name] = f"{taken} ({peak_megabytes():,.0f})"
    return cells


def through_command_line(folder: Path, statements: list[Statement]) -> Cells:
    """Each is a new process, whose start-up counts."""
    hubbub.connect(database := folder / "cli.duckdb").close()

    def run(statement: Statement) -> None:
        sql = "; ".join(statement.on(folder))
        command = [sys.executable, "-m", "hubbub", "sql", str(database), sql]
        if (done := subprocess.run(command, capture_output=True, text=True)).returncode:
            sys.exit(f"{sql} failed: {done.stderr}")

    return {each.name: f"{seconds(partial(run, each)):.2f}" for each in statements}


def through_server(folder: Path, statements: list[Statement]) -> Cells:
    """A new server and PyMySQL, so the first calls include loading the compiled code."""
    with hubbub.connect(database := folder / "server.duckdb") as con:
        con.execute(*IMPORT.on(folder)).fetchall()
    with server(database) as connect, connect() as client, client.cursor() as cursor:
        return {
            each.name: timed(cursor.execute, each, folder) if each.is_served else "refused"
            for each in statements
        }


def write_inputs(data: Path, lang: str, size: int, folder: Path) -> None:
    (folder / "wiki").mkdir(parents=True)
    pq.write_table(sample(data, lang, size), folder / "tweets.parquet")
    write_pages(folder / "wiki", "en", pages(WIKIPEDIA_PAGES))


def measure(
    data: Path, lang: str, size: int, statements: list[Statement]
) -> Iterator[tuple[str, Cells]]:
    # A small sample falls on one day.
    statements = [each for each in statements if size > SMALL or LATER_HALF not in each.sql]
    with TemporaryDirectory() as name:
        folder = Path(name)
        write_inputs(data, lang, size, folder)
        write_inputs(data, lang, WARM_UP_TWEETS, folder / "warm-up")
        yield f"{size:,}: Python", in_new_process(through_python, folder, statements)
        yield "CLI", through_command_line(folder, statements)
        yield "server", through_server(folder, statements)


def main() -> None:
    parser = common.data_parser(__doc__)
    parser.add_argument("--sizes", nargs="+", type=int, default=[SMALL, LARGE, HUGE])
    parser.add_argument("--languages", nargs="+", choices=LANGUAGES, default=LANGUAGES)
    parser.add_argument("--python-only", action="store_true", help="skip the CLI and the server")
    parser.add_argument("--insights", action="store_true", help="time those statements instead")
    arguments = parser.parse_args()
    interfaces = 1 if arguments.python_only else None
    common.hide_notes()
    for lang in arguments.languages:
        statements = [
            each._replace(sql=each.sql.replace("RIVALS", str(RIVALS[lang])))
            for each in (INSIGHTS if arguments.insights else STATEMENTS)
        ]
        columns = [
            column
            for size in arguments.sizes
            for column in islice(measure(arguments.data, lang, size, statements), interfaces)
        ]
        print_table(
            [f"{LANGUAGES[lang]}: seconds (peak MB)", *(title for title, _ in columns)],
            [[s.name, *(cells.get(s.name, "") for _, cells in columns)] for s in statements],
        )


if __name__ == "__main__":
    main()
