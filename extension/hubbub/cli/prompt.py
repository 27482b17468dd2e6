"""The interactive prompt of ``hubbub sql``."""

import re
import shutil
from contextlib import suppress

from duckdb import DuckDBPyConnection

from hubbub.cli import catalog
from hubbub.cli.errors import USER_ERRORS, describe
from hubbub.cli.output import write_table
from hubbub.cli.statements import is_complete, run_script
from hubbub.cli.table import wrap
from hubbub.cli.terminal import say
from hubbub.db.executor import Executor, read_query

_FORMATS = ("table", "csv", "json")
_HELP = """\
End SQL with a semicolon. Tab completes names, and Ctrl-C cancels.
  .tables                  list the tables and views
  .functions               list Hubbub's procedures and functions
  .help NAME               explain a table, procedure or function
  .format table|csv|json   choose how rows are printed
  .quit                    leave, as Ctrl-D does"""


def interact(connection: DuckDBPyConnection, output_format: str) -> None:
    _enable_line_editing(connection)
    say("Hubbub. End SQL with a semicolon, or type .help")
    while True:
        try:
            entry = _read_entry()
            match entry.rstrip("; ").split():
                case [".quit" | ".exit" | "quit" | "exit"]:
                    return
                case [".format", name] if name in _FORMATS:
                    output_format = name
                case [".tables"]:
                    run_script(connection, read_query("cli/tables"), output_format)
                case [".functions"]:
                    run_script(connection, read_query("cli/macros"), output_format)
                case [".help", name]:
                    _explain(connection, name.lower())
                case [word, *_] if _is_command(word):
                    say(_HELP)
                case _:
                    run_script(connection, entry, output_format)
        except EOFError:
            say()
            return
        except KeyboardInterrupt:
            say("\nCancelled.")
        except USER_ERRORS as error:
            say(describe(error))


def _explain(connection: DuckDBPyConnection, name: str) -> None:
    for entry in catalog.entries(connection):
        if entry.name.lower() == name:
            for paragraph in [*entry.signatures, entry.description]:
                say("\n".join(wrap(paragraph, shutil.get_terminal_size().columns)))
            if entry.kind == "table":
                write_table(connection.sql(read_query("cli/columns"), params={"name": name}))
            return
    say(f"Nothing is named {name}. Type .tables or .functions")


def _is_command(line: str) -> bool:
    return re.match(r"\s*(\.|(help|quit|exit)\s*;?\s*$)", line) is not None


def _read_entry() -> str:
    entry = input("hubbub> ")
    while not (_is_command(entry) or is_complete(entry)):
        entry += "\n" + input("   ...> ")
    return entry


def _enable_line_editing(connection: DuckDBPyConnection) -> None:
    with suppress(ImportError):  # Windows has no readline; its console edits lines by itself.
        import readline

        names = [name for (name,) in Executor(connection).rows("cli/names")]

        def complete(prefix: str, index: int) -> str | None:
            matches = [name for name in names if name.startswith(prefix.lower())]
            return matches[index] if index < len(matches) else None

        readline.set_completer(complete)
        is_libedit = "libedit" in (readline.__doc__ or "")
        readline.parse_and_bind("bind ^I rl_complete" if is_libedit else "tab: complete")
