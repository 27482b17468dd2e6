import sys
from pathlib import Path
from typing import Annotated

import typer

from hubbub.cli.commands.options import Database, Format
from hubbub.cli.database import open_database
from hubbub.cli.prompt import interact
from hubbub.cli.statements import run_script, starts_a_database
from hubbub.errors import HubbubError

BYTE_ORDER_MARK = "\ufeff"


def sql(
    database: Database,
    statements: Annotated[
        str | None, typer.Argument(metavar="SQL", help="Statements, separated by semicolons.")
    ] = None,
    file: Annotated[
        Path | None, typer.Option("--file", "-f", help="Read the SQL from a file.")
    ] = None,
    output_format: Format = "table",
    bom: Annotated[
        bool, typer.Option("--bom", help="Mark CSV as UTF-8, so that Excel reads Chinese.")
    ] = False,
    create: Annotated[
        bool, typer.Option("--create", help="Start a new database if DB does not exist.")
    ] = False,
    read_only: Annotated[
        bool, typer.Option("--read-only", help="Change nothing; share DB with other readers.")
    ] = False,
) -> None:
    """Run SQL, with Hubbub's procedures and functions.

    Without SQL, it reads standard input, or opens a prompt in a terminal. DB can be :memory:.

    \b
    hubbub sql my.duckdb "CALL discover_aspects('hyundai', '2013-03')"
    hubbub sql my.duckdb "FROM summaries" --format csv > summaries.csv
    """
    if file and statements is not None:
        raise typer.BadParameter("Give SQL or --file, not both.")
    if bom and output_format != "csv":
        raise typer.BadParameter("--bom needs --format csv.")
    script = _read_script(statements, file)
    with open_database(
        database, create or starts_a_database(script or ""), read_only
    ) as connection:
        if script is None:
            interact(connection, output_format)
        else:
            sys.stdout.write(BYTE_ORDER_MARK * bom)
            run_script(connection, script, output_format)


def _read_script(statements: str | None, file: Path | None) -> str | None:
    """The SQL to run, or None if the user is there to type it."""
    if statements not in (None, "-"):
        return statements
    if file is None and statements is None and sys.stdin.isatty():
        return None
    try:
        return (file.read_bytes() if file else sys.stdin.buffer.read()).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise HubbubError(f"{file or 'The SQL'} is not in UTF-8. Save it as UTF-8.") from None
