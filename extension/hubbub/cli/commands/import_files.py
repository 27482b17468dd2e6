import re
from contextlib import ExitStack
from typing import Annotated, Any

import duckdb
import typer

from hubbub.cli.commands.options import Database, Format
from hubbub.cli.database import open_database
from hubbub.cli.interrupts import interruptible, uninterrupted
from hubbub.cli.statements import WRITERS
from hubbub.cli.terminal import say
from hubbub.db.executor import Executor, Sql, literal, read_query
from hubbub.errors import HubbubError


def _column(meaning: str) -> Any:
    return typer.Option(metavar="COLUMN", help=f"The column that holds {meaning}.")


def import_files(
    database: Database,
    files: Annotated[list[str], typer.Argument(metavar="FILE", help="Files, folders or globs.")],
    id: Annotated[str | None, _column("the tweet's id")] = None,
    created_at: Annotated[str | None, _column("its time; or one date for undated rows")] = None,
    text: Annotated[str | None, _column("its text")] = None,
    author: Annotated[str | None, _column("its author")] = None,
    lang: Annotated[str | None, _column("its language")] = None,
    retweet_of: Annotated[str | None, _column("the id of the tweet it retweets")] = None,
    encoding: Annotated[str | None, typer.Option(help="Such as gb18030 or cp1252.")] = None,
    timezone: Annotated[
        str | None, typer.Option(help="Of times without an offset, such as Asia/Shanghai.")
    ] = None,
    date_format: Annotated[str | None, typer.Option(help="Such as '%d/%m/%Y %H:%M'.")] = None,
    year: Annotated[int | None, typer.Option(help="Of dates without one.")] = None,
    output_format: Format = "table",
) -> None:
    """Add exported tweets to a database, new or old.

    The layout of each file is worked out; an error names the option to give if it cannot be. All
    the files are imported, or none, and tweets that are already there are not added again.

    \b
    hubbub import my.duckdb exports/
    hubbub import my.duckdb weibo.csv --year 2020
    """
    options = {
        "id": id,
        "created_at": created_at,
        "text": text,
        "author": author,
        "lang": lang,
        "retweet_of": retweet_of,
        "encoding": encoding,
        "timezone": timezone,
        "date_format": date_format,
        "year": year,
    }
    arguments = [f"[{', '.join(map(literal, files))}]"] + [
        f"{name} := {literal(value) if isinstance(value, str) else value}"
        for name, value in options.items()
        if value is not None
    ]
    statement = f"CALL import_tweets({', '.join(arguments)})"
    with ExitStack() as after_closing, open_database(database, create=True) as connection:
        earlier = Executor(connection).value(Sql("SELECT count(*) FROM main.import_files"))
        try:
            interruptible(connection, lambda: connection.execute(statement).fetchall())
            after_closing.enter_context(uninterrupted())
        except duckdb.Error as error:
            raise HubbubError(_with_flags(str(error), list(options))) from None
        except KeyboardInterrupt:
            # However the statement ended, only the database knows whether it had committed.
            after_closing.enter_context(uninterrupted())
            if Executor(connection).value(Sql("SELECT count(*) FROM main.import_files")) == earlier:
                raise
            say("It was too late to cancel: the import is complete.")
        WRITERS[output_format](connection.sql(read_query("cli/imported"), params=[earlier]))


def _with_flags(message: str, names: list[str]) -> str:
    """Advice such as `year := 2020` is for SQL; here the user types `--year 2020`."""
    argument = re.compile(rf"\b({'|'.join(names)}) :=")
    return argument.sub(lambda match: "--" + match[1].replace("_", "-"), message)
