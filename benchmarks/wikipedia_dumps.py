"""Writing generated dumps in Wikimedia's published formats."""

import bz2
import gzip
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from xml.sax.saxutils import escape, quoteattr

PAGES_A_STREAM = 100
ROWS_AN_INSERT = 1_000

_SITE = """<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11" \
xml:lang="{lang}">
  <siteinfo>
    <sitename>Wikipedia</sitename>
    <dbname>{lang}wiki</dbname>
    <case>first-letter</case>
    <namespaces><namespace key="0" case="first-letter" /></namespaces>
  </siteinfo>
"""
_PAGE = """  <page>
    <title>{title}</title>
    <ns>{namespace}</ns>
    <id>{id}</id>{redirect}
    <revision>
      <id>{revision}</id>
      <timestamp>2024-01-01T00:00:00Z</timestamp>
      <contributor><username>Example</username><id>7</id></contributor>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="{size}" xml:space="preserve">{text}</text>
    </revision>
  </page>
"""
_TABLE = """-- MariaDB dump 10.19
--
-- Host: localhost    Database: {lang}wiki
-- ------------------------------------------------------

DROP TABLE IF EXISTS `langlinks`;
CREATE TABLE `langlinks` (
  `ll_from` int(8) unsigned NOT NULL DEFAULT 0,
  `ll_lang` varbinary(35) NOT NULL DEFAULT '',
  `ll_title` varbinary(255) NOT NULL DEFAULT '',
  PRIMARY KEY (`ll_from`,`ll_lang`)
) ENGINE=InnoDB DEFAULT CHARSET=binary;

"""


class Page(NamedTuple):
    title: str
    text: str
    namespace: int = 0


def redirect(title: str, target: str) -> Page:
    return Page(title, f"#REDIRECT [[{target}]]")


def write_pages(folder: Path, lang: str, pages: Iterable[Page]) -> Path:
    """A multistream pages-articles dump. Pages are numbered from 1."""
    path = folder / f"{lang}wiki-20240101-pages-articles-multistream.xml.bz2"
    elements = (_element(number, page) for number, page in enumerate(pages, 1))
    with path.open("wb") as file:
        file.write(bz2.compress(_SITE.format(lang=lang).encode()))
        while stream := "".join(islice(elements, PAGES_A_STREAM)):
            file.write(bz2.compress(stream.encode(), 1))
        file.write(bz2.compress(b"</mediawiki>\n"))
    return path


def write_language_links(
    folder: Path, lang: str, links: Iterable[tuple[int, str, str]], row_a_line: bool = True
) -> Path:
    """A langlinks dump of (page number, language, title)."""
    path = folder / f"{lang}wiki-20240101-langlinks.sql.gz"
    rows = (f"({number},'{other}','{_escaped(title)}')" for number, other, title in links)
    opening, between = ("\n", ",\n") if row_a_line else (" ", ",")
    with gzip.open(path, "wt", encoding="utf-8") as file:
        file.write(_TABLE.format(lang=lang))
        while values := between.join(islice(rows, ROWS_AN_INSERT)):
            file.write(f"INSERT INTO `langlinks` VALUES{opening}{values};\n")
    return path


def _element(number: int, page: Page) -> str:
    target = page.text.removeprefix("#REDIRECT [[").removesuffix("]]").partition("#")[0]
    return _PAGE.format(
        title=escape(page.title),
        namespace=page.namespace,
        id=number,
        redirect=f"\n    <redirect title={quoteattr(target)} />"
        * page.text.startswith("#REDIRECT"),
        revision=number + 1_000_000,
        size=len(page.text.encode()),
        text=escape(page.text),
    )


def _escaped(title: str) -> str:
    return title.replace("\\", "\\\\").replace("'", "\\'").replace('"', '\\"')
