"""Arguments that several commands share."""

from typing import Annotated, Literal

import typer

Database = Annotated[str, typer.Argument(metavar="DB", help="A DuckDB file, such as my.duckdb.")]
Format = Annotated[
    Literal["table", "csv", "json"], typer.Option("--format", help="How to print rows.")
]
