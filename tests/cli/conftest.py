from dataclasses import dataclass

import pytest

from hubbub.cli.app import run


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def error(self):
        """The one line of a command that failed."""
        assert self.code != 0
        (line,) = self.err.splitlines()
        return line


@pytest.fixture
def hubbub_cli(capsys, monkeypatch, tmp_path):
    """Runs the command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def command(*arguments):
        code = run(arguments)
        return Outcome(code, *capsys.readouterr())

    return command


@pytest.fixture
def sql(hubbub_cli):
    return lambda *arguments: hubbub_cli("sql", ":memory:", *arguments)
