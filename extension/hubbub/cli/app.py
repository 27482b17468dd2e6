"""Gathers the commands, and turns how one ends into a message and an exit code."""

import gc
import io
import logging
import os
import re
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated, NoReturn

import typer

from hubbub.cli.commands.demo import demo
from hubbub.cli.commands.import_files import import_files
from hubbub.cli.commands.report import report
from hubbub.cli.commands.serve import serve
from hubbub.cli.commands.sql import sql
from hubbub.cli.errors import USER_ERRORS, describe
from hubbub.cli.interrupts import EXIT_INTERRUPTED
from hubbub.cli.terminal import one_line, say
from hubbub.errors import HubbubError
from hubbub.version import __version__

EXIT_ERROR = 1
EXIT_CLOSED_PIPE = 141  # What a shell reports for a program that SIGPIPE ended.

app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
app.command()(demo)
app.command("import")(import_files)
app.command()(sql)
app.command()(report)
app.command()(serve)


@app.callback(invoke_without_command=True)
def overview(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """What people say about a brand, person or event, from tweets and weibos in DuckDB.

    New here? Run: hubbub demo
    """
    if version:
        print(f"hubbub {__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        print(context.get_help())


def main() -> NoReturn:
    # Results are UTF-8 whatever the locale, and a CSV field's own line breaks stay as they are.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
    gc.set_threshold(50_000)  # Importing makes many objects and no garbage.
    code = run(sys.argv[1:])
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # A late Ctrl-C must not change the exit code.
    gc.freeze()  # All is closed, and collecting numba's objects at exit takes a tenth of a second.
    sys.exit(code)


def run(arguments: Sequence[str]) -> int:
    """Run one command line, and return its exit code."""
    command = typer.main.get_command(app)
    try:
        with _showing_notes(), command.make_context("hubbub", _prepare(arguments)) as context:
            command.invoke(context)
        sys.stdout.flush()
    except typer.Exit as stop:
        return stop.exit_code
    except typer.TyperException as misuse:
        named = [name for name in arguments[:1] if name in getattr(command, "commands", ())]
        hint = " ".join(["hubbub", *named, "--help"])
        say(f"Error: {one_line(misuse.format_message())} See: {hint}")
        return misuse.exit_code
    except KeyboardInterrupt:
        say("Cancelled.")
        return EXIT_INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # For the flush at exit.
        return EXIT_CLOSED_PIPE
    except USER_ERRORS as error:
        say(describe(error))
        return EXIT_ERROR
    return 0


def _prepare(arguments: Sequence[str]) -> list[str]:
    if any(re.search(r"[\ud800-\udfff]", argument) for argument in arguments):
        raise HubbubError("An argument is not valid text. Set the terminal's encoding to UTF-8.")
    # SQL that opens with a comment is not an option.
    return [" " + each if re.match(r"--(\s.*|[^=]*)\n", each) else each for each in arguments]


class _NotePrinter(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(f"Note: {record.getMessage()}")


@contextmanager
def _showing_notes() -> Iterator[None]:
    """Procedures log why an answer is partial."""
    logger, printer = logging.getLogger("hubbub"), _NotePrinter(logging.WARNING)
    logger.addHandler(printer)
    try:
        yield
    finally:
        logger.removeHandler(printer)
