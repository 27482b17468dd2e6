"""Streaming readers of Wikimedia's pages-articles XML and langlinks SQL dumps."""

import bz2
import gzip
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BufferedIOBase
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from hubbub.errors import HubbubError

LANGUAGES = {"enwiki": "en", "zhwiki": "zh"}
ARTICLE_NAMESPACE = "0"
# Both kinds of dump name their wiki within their first lines.
HEAD_BYTES = 8192

_DATABASE = re.compile(rb"<dbname>(\w+)</dbname>|^-- Host:.*Database: (\w+)", re.MULTILINE)
_ROW = re.compile(rb"\((\d+),'([^']*)','((?:[^'\\]|\\.)*)'\)")
_ESCAPE = re.compile(rb"\\(.)")


class Page(NamedTuple):
    """An article, or a redirect to the title `redirect`."""

    id: int
    title: str
    redirect: str | None
    wikitext: str


@dataclass(frozen=True)
class Dump:
    """One file of a dump: of pages, or else of language links."""

    path: Path
    lang: str
    has_pages: bool

    @classmethod
    def identify(cls, path: Path) -> "Dump":
        """Tell a dump's kind and language from its first lines."""
        with _open(path) as (stream, _):
            head = stream.read(HEAD_BYTES)
        has_pages = b"<mediawiki" in head
        if not has_pages and b"`langlinks`" not in head:
            raise HubbubError(
                f"'{path}' is neither a pages-articles XML dump nor a langlinks SQL dump. "
                "Name files such as enwiki-latest-pages-articles.xml.bz2 and "
                "enwiki-latest-langlinks.sql.gz."
            )
        named = _DATABASE.search(head)
        wiki = (named[1] or named[2]).decode() if named else path.name.split("-")[0]
        if wiki not in LANGUAGES:
            raise HubbubError(
                f"'{path}' is a dump of '{wiki}'. Name dumps of enwiki or zhwiki, the English "
                "and Chinese Wikipedias."
            )
        return cls(path, LANGUAGES[wiki], has_pages)

    @property
    def other_lang(self) -> str:
        return "zh" if self.lang == "en" else "en"

    def pages(self, on_read: Callable[[int], None]) -> Iterator[Page]:
        """The articles and their redirects. `on_read` hears how much of the file has been read."""
        with _open(self.path) as (stream, position):
            events = ElementTree.iterparse(stream, events=("start", "end"))
            _, root = next(events)
            prefix = root.tag.removesuffix("mediawiki")
            for event, element in events:
                if event == "end" and element.tag == prefix + "page":
                    if element.findtext(prefix + "ns") == ARTICLE_NAMESPACE:
                        yield _page(element, prefix)
                    root.clear()
                    on_read(position())

    def language_links(self, on_read: Callable[[int], None]) -> Iterator[tuple[int, str]]:
        """(page id, its title in the other language).

        Older dumps hold thousands of rows on each INSERT's line, newer ones one row a line.
        """
        other = self.other_lang.encode()
        is_whole = True
        with _open(self.path) as (stream, position):
            for line in stream:
                if line.startswith((b"INSERT INTO `langlinks`", b"(")):
                    for page_id, lang, title in _ROW.findall(line):
                        if lang == other and title:
                            # MediaWiki cuts titles at 255 bytes, even inside a character.
                            yield int(page_id), _ESCAPE.sub(rb"\1", title).decode(errors="replace")
                    is_whole = line.rstrip().endswith(b");")
                    on_read(position())
            if not is_whole:
                raise EOFError("it ends inside an INSERT")


def _page(element: ElementTree.Element, prefix: str) -> Page:
    redirect = element.find(prefix + "redirect")
    revisions = element.findall(prefix + "revision")
    return Page(
        int(element.findtext(prefix + "id", "")),
        element.findtext(prefix + "title", ""),
        None if redirect is None else redirect.get("title", ""),
        revisions[-1].findtext(prefix + "text", "") if revisions else "",
    )


@contextmanager
def _open(path: Path) -> Iterator[tuple[BufferedIOBase, Callable[[], int]]]:
    """The decompressed bytes, and a function that gives the position in the file itself."""
    try:
        with path.open("rb") as file:
            # Not by the name: browsers unpack downloads without renaming them.
            if file.peek().startswith(b"BZh"):
                yield bz2.BZ2File(file), file.tell
            elif file.peek().startswith(b"\x1f\x8b"):
                yield gzip.GzipFile(fileobj=file), file.tell
            else:
                yield file, file.tell
    except (OSError, EOFError, ValueError, zlib.error, ElementTree.ParseError) as error:
        raise HubbubError(
            f"Cannot read '{path}': {error}. Nothing was imported. "
            "If the download was cut short, download it again."
        ) from error
