"""The dumps that a call names, checked before hours are spent reading them."""

import glob
import re
import tempfile
from itertools import islice
from pathlib import Path

from hubbub.db.executor import Sql
from hubbub.db.files import check_access
from hubbub.errors import HubbubError
from hubbub.knowledge.dumps import Dump
from hubbub.results.call import Call

# What is read of a folder, which often holds indexes, checksums and unfinished downloads too.
DUMP_NAME = re.compile(r".*(pages-articles.*\.xml(-p\d+p\d+)?|langlinks\.sql)(\.bz2|\.gz)?")
# Wikimedia announces each dump in a feed named after it.
FEED_ENDING = "-rss.xml"


def find_dumps(call: Call, patterns: list[str]) -> list[Dump]:
    """Each pattern is a file, a folder or a glob."""
    if not patterns:
        raise HubbubError("path is an empty list. Name a pages-articles dump.")
    check_access(call.sql, [*patterns, tempfile.gettempdir()])
    paths = sorted({path.resolve() for pattern in patterns for path in _expand(pattern)})
    check_access(call.sql, [str(path) for path in paths])
    dumps = [Dump.identify(path) for path in paths]
    _refuse_copies([dump for dump in dumps if dump.has_pages])
    with_pages = {dump.lang for dump in dumps if dump.has_pages}
    for dump in dumps:
        if dump.lang not in with_pages:
            raise HubbubError(
                f"'{dump.path}' refers to pages by number. "
                f"Name {dump.lang}wiki's pages-articles dump in the same call."
            )
    for (lang,) in call.sql.rows(Sql("SELECT DISTINCT lang FROM main.wikipedia_articles")):
        if lang not in with_pages:
            raise HubbubError(
                f"An import replaces the one before, which holds {lang}wiki. Name both languages' "
                "dumps in one call, or DELETE FROM wikipedia_articles to let it go."
            )
    return dumps


def _refuse_copies(dumps: list[Dump]) -> None:
    """A dump beside its unpacked or older self would have each link counted twice."""
    seen: dict[tuple[str, int], Path] = {}
    for dump in dumps:
        for page in islice(dump.pages(lambda _: None), 1):
            if (other := seen.setdefault((dump.lang, page.id), dump.path)) != dump.path:
                raise HubbubError(f"'{other}' and '{dump.path}' hold the same pages. Name one.")


def _expand(pattern: str) -> list[Path]:
    path = Path(pattern).expanduser()
    if path.is_file():
        return [path]
    if pattern and path.is_dir():
        found = [file for file in path.iterdir() if DUMP_NAME.fullmatch(file.name)]
    else:
        found = list(map(Path, glob.glob(str(path), recursive=True)))  # noqa: PTH207
    if not (
        files := [file for file in found if file.is_file() and not file.name.endswith(FEED_ENDING)]
    ):
        raise HubbubError(
            f"No dump found at '{pattern}'. Download one from dumps.wikimedia.org and name it."
        )
    return files
