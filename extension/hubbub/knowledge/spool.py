"""Dumps rewritten as Parquet files in one pass, which SQL can then join in little memory."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from hubbub.knowledge import wikitext
from hubbub.knowledge.dumps import Dump
from hubbub.results.call import Call
from hubbub.tweets.analysis import BATCH_TWEETS
from hubbub_udfs.text.corpus import analyse
from hubbub_udfs.text.folding import fold_name
from hubbub_udfs.wikipedia.mentions import mentions
from hubbub_udfs.wikipedia.names import name_key

# Rows in memory before they are written. A page carries its introduction, so fewer fit.
PAGE_ROWS = 4_096
LINK_ROWS = 65_536

TEXT = pa.string()
PAGES = {"lang": TEXT, "id": pa.int64(), "title": TEXT, "name": TEXT, "key": TEXT, "target": TEXT}
PAGES |= {"is_section": pa.bool_(), "lead": TEXT}
LINKS = dict.fromkeys(("lang", "key", "anchor", "target"), TEXT)
LANGUAGE_LINKS = {"lang": TEXT, "id": pa.int64()}
LANGUAGE_LINKS |= dict.fromkeys(("other_lang", "other_title", "other_name", "other_key"), TEXT)


class Spool:
    """A Parquet file that takes rows one at a time."""

    def __init__(self, path: Path, columns: dict[str, pa.DataType], batch_rows: int) -> None:
        self._schema = pa.schema(columns)
        self._writer = pq.ParquetWriter(path, self._schema, compression="zstd")
        self._batch_rows = batch_rows
        self._rows: list[tuple[Any, ...]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._writer:
            self._flush()

    def add(self, *row: Any) -> None:
        self._rows.append(row)
        if len(self._rows) == self._batch_rows:
            self._flush()

    def _flush(self) -> None:
        if self._rows:
            self._writer.write_table(pa.table([*zip(*self._rows, strict=True)], self._schema))
            self._rows = []


def spool_mentions(call: Call, batches: Iterable[pa.RecordBatch], path: Path) -> int:
    """Write the keys of all that these tweets might name, and return how many there were."""

    def keys(batch: pa.RecordBatch) -> pa.Table:
        found = mentions(analyse(batch["text"])).flatten().field("key")
        return pa.table({"key": pc.unique(found)})

    count = 0
    with pq.ParquetWriter(path, pa.schema({"key": TEXT})) as writer:
        for table in call.scanner.workers.map(keys, batches):
            writer.write_table(table, BATCH_TWEETS)
            count += len(table)
    return count


def spool_pages(call: Call, dumps: Iterable[Dump], pages_path: Path, links_path: Path) -> None:
    with Spool(pages_path, PAGES, PAGE_ROWS) as pages, Spool(links_path, LINKS, LINK_ROWS) as links:
        for dump in dumps:
            lang = dump.lang
            for page_id, title, redirect, markup in dump.pages(_reading(call, dump)):
                named = (lang, page_id, title, _page_name(lang, title), name_key(title))
                if redirect is not None:
                    is_section = wikitext.redirects_to_section(markup)
                    pages.add(*named, _page_name(lang, redirect), is_section, None)
                elif not wikitext.is_disambiguation(markup):
                    pages.add(*named, None, False, wikitext.lead(markup))
                    for anchor, target in wikitext.links(markup):
                        if key := name_key(anchor):
                            links.add(lang, key, anchor, _page_name(lang, target))


def spool_language_links(call: Call, dumps: Iterable[Dump], path: Path) -> None:
    with Spool(path, LANGUAGE_LINKS, LINK_ROWS) as links:
        for dump in dumps:
            lang = dump.other_lang
            for page_id, written in dump.language_links(_reading(call, dump)):
                if "#" not in written:  # A section is not the article's counterpart.
                    title = wikitext.page_title(written)
                    names = (title, _page_name(lang, title), name_key(title))
                    links.add(dump.lang, page_id, lang, *names)


@lru_cache(maxsize=1 << 16)
def _page_name(lang: str, target: str) -> str:
    """A title as it is looked up. The Chinese Wikipedia finds a page under either script."""
    title = wikitext.page_title(target)
    return fold_name(title) if lang == "zh" and not title.isascii() else title


def _reading(call: Call, dump: Dump) -> Callable[[int], None]:
    call.progress.stage(f"Reading {dump.path.name}", dump.path.stat().st_size)
    return lambda position: call.progress.advance(position - call.progress.done)
