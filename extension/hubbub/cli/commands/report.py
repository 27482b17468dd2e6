from pathlib import Path
from typing import Annotated, Literal

import typer

from hubbub.cli.commands.options import Database
from hubbub.cli.database import open_database
from hubbub.cli.interrupts import interruptible
from hubbub.cli.terminal import say
from hubbub.errors import HubbubError


def report(
    database: Database,
    entity: Annotated[str, typer.Argument(metavar="ENTITY", help="A name, or '*' for all tweets.")],
    period: Annotated[
        str, typer.Argument(metavar="PERIOD", help="Such as 2013-03, 2013-Q1 or all.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The HTML file to write.")],
    grain: Annotated[
        Literal["day", "week", "month"] | None,
        typer.Option(help="Of viewpoints and summaries. By default, it suits the period."),
    ] = None,
    timezone: Annotated[
        str | None, typer.Option(help="Where days begin. By default, as last analysed, or UTC.")
    ] = None,
) -> None:
    """Write a visual report as one HTML file that works offline.

    It runs the analyses that it needs, and stores their results in the database.

    \b
    hubbub report my.duckdb hyundai 2013-03 -o hyundai.html
    """
    _check_output(output)
    try:
        from hubbub.report import render
    except ModuleNotFoundError as error:
        raise HubbubError(
            f"The report needs {error.name}. Install Hubbub with its report extra: "
            "pip install '.[report]' in its folder."
        ) from None
    with open_database(database) as connection:
        page = interruptible(
            connection, lambda: render(connection, entity, period, grain, timezone)
        )
    output.write_text(page, encoding="utf-8", newline="\n")
    say(f"Wrote {output}.")


def _check_output(output: Path) -> None:
    """Refuse before the analyses, not after them."""
    if not output.parent.is_dir():
        raise HubbubError(f"There is no folder {output.parent}. Create it, or change -o.")
    if output.is_dir() or (output.is_file() and output.suffix.lower() not in (".html", ".htm")):
        raise HubbubError(f"{output} exists and is not an HTML file. Try: -o report.html")
