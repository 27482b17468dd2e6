from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from hubbub.cli.commands.options import Database
from hubbub.cli.interrupts import interruptible
from hubbub.cli.snapshot import open_or_copy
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
        Literal["hour", "day", "week", "month"] | None,
        typer.Option(help="Of viewpoints and summaries. By default, it suits the period."),
    ] = None,
    timezone: Annotated[
        str | None, typer.Option(help="Where days begin. By default, as last analysed, or UTC.")
    ] = None,
    rivals: Annotated[
        list[str] | None,
        typer.Option("--rival", metavar="ENTITY", help="One to show side by side. Repeatable."),
    ] = None,
    baseline: Annotated[
        str | None,
        typer.Option(metavar="PERIOD", help="What to compare with. By default, the period before."),
    ] = None,
    mask_profanity: Annotated[
        bool, typer.Option("--mask-profanity", help="Star out swear words.")
    ] = False,
    mask_handles: Annotated[
        bool, typer.Option("--mask-handles", help="Hide authors and @names, but the entities' own.")
    ] = False,
) -> None:
    """Write a visual report as one HTML file that works offline.

    It runs the analyses that it needs, and stores their results in the database. If that is
    being served, it works on a copy.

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
    options: dict[str, Any] = {"rivals": rivals or (), "baseline": baseline}
    options |= {"mask_profanity": mask_profanity, "mask_handles": mask_handles}
    with open_or_copy(database) as connection:
        page = interruptible(
            connection, lambda: render(connection, entity, period, grain, timezone, **options)
        )
    output.write_text(page, encoding="utf-8", newline="\n")
    say(f"Wrote {output}.")


def _check_output(output: Path) -> None:
    """Refuse before the analyses, not after them."""
    if not output.parent.is_dir():
        raise HubbubError(f"There is no folder {output.parent}. Create it, or change -o.")
    if output.is_dir() or (output.is_file() and output.suffix.lower() not in (".html", ".htm")):
        raise HubbubError(f"{output} exists and is not an HTML file. Try: -o report.html")
