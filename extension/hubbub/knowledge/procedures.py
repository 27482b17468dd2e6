"""`CALL import_wikipedia`: anchors, redirects, language links and articles from the dumps."""

from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa

from hubbub.db.executor import Sql, literal, template
from hubbub.errors import HubbubError
from hubbub.knowledge import spool
from hubbub.knowledge.files import find_dumps
from hubbub.results.call import Call
from hubbub.tweets import source
from hubbub.tweets.analysis import BATCH_TWEETS


def import_wikipedia(call: Call, path: str | list[str], only_mentioned: bool) -> pa.Table:
    if not all(map(find_spec, ("mwparserfromhell", "scipy"))):
        raise HubbubError(
            "Reading Wikipedia needs an extra. In Hubbub's folder: pip install '.[wikipedia]'."
        )
    from hubbub.knowledge import articles

    call.sql.require_writable()
    dumps = find_dumps(call, [path] if isinstance(path, str) else path)
    langs = sorted({dump.lang for dump in dumps})
    with TemporaryDirectory(prefix="hubbub-wikipedia-") as folder:
        names = ("mentions", "pages", "links", "language_links", "leads", "topics")
        files = {name: Path(folder, f"{name}.parquet") for name in names}

        call.progress.stage("Finding what the tweets mention")
        if only_mentioned:
            source.select(call.sql)
        tweets = (
            call.sql.batches(Sql("SELECT text FROM hubbub_internal.source()"), BATCH_TWEETS)
            if only_mentioned
            else []
        )
        if not spool.spool_mentions(call, tweets, files["mentions"]) and only_mentioned:
            raise HubbubError(
                "No tweet mentions anything yet, so nothing would be kept. "
                "CALL import_tweets('file') first, or pass only_mentioned := false."
            )
        of_pages = [dump for dump in dumps if dump.has_pages]
        of_links = [dump for dump in dumps if not dump.has_pages]
        spool.spool_language_links(call, of_links, files["language_links"])
        spool.spool_pages(call, of_pages, files["pages"], files["links"])

        call.progress.stage("Following links and redirects")
        paths = {name: literal(str(file)) for name, file in files.items()}
        call.sql.execute(template("wikipedia/read_spool", **paths))
        call.sql.execute("wikipedia/count_links", everything=not only_mentioned)
        call.sql.execute("wikipedia/resolve")
        call.sql.execute("wikipedia/follow_language_links")
        call.sql.execute("wikipedia/resolve")
        values = {"everything": not only_mentioned, "langs": langs, "leads": str(files["leads"])}
        call.sql.execute("wikipedia/store_names", **values)
        articles.store_text(call, files["leads"])
        articles.store_topics(call, files["topics"])

    counts = call.sql.table("wikipedia/counts", langs=langs)
    _explain(call, counts)
    return counts


def _explain(call: Call, counts: pa.Table) -> None:
    rows = counts.to_pylist()
    if not any(row["articles"] for row in rows):
        raise HubbubError(
            "These dumps hold no article to keep, so nothing was changed. Name all parts of a "
            "dump, or pass only_mentioned := false to keep what the tweets do not mention."
        )
    if not rows[0]["language_links"]:
        call.notes.add(
            "No language link joins these articles to the other language. To compare English "
            "with Chinese, name a langlinks.sql.gz dump too."
        )
