"""`CALL import_wikipedia`: anchors, redirects, language links and articles from the dumps."""

from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa

from hubbub.core.executor import literal, template
from hubbub.core.session import Session
from hubbub.errors import HubbubError
from hubbub.tweets import source
from hubbub.tweets.fetching import BATCH_TWEETS
from hubbub.wikipedia import spool
from hubbub.wikipedia.files import find_dumps


def run(session: Session, path: str | list[str], only_mentioned: bool) -> pa.Table:
    if not all(map(find_spec, ("mwparserfromhell", "scipy"))):
        raise HubbubError(
            "Reading Wikipedia needs an extra. In Hubbub's folder: pip install '.[wikipedia]'."
        )
    from hubbub.wikipedia import articles

    session.require_writable()
    dumps = find_dumps(session, [path] if isinstance(path, str) else path)
    langs = sorted({dump.lang for dump in dumps})
    with TemporaryDirectory(prefix="hubbub-wikipedia-") as folder:
        names = ("mentions", "pages", "links", "language_links", "leads", "topics")
        files = {name: Path(folder, f"{name}.parquet") for name in names}

        session.stage("Finding what the tweets mention")
        if only_mentioned:
            source.select(session)
        tweets = session.batches("wikipedia/texts", BATCH_TWEETS) if only_mentioned else []
        if not spool.spool_mentions(session, tweets, files["mentions"]) and only_mentioned:
            raise HubbubError(
                "No tweet mentions anything yet, so nothing would be kept. "
                "CALL import_tweets('file') first, or pass only_mentioned := false."
            )
        of_pages = [dump for dump in dumps if dump.has_pages]
        of_links = [dump for dump in dumps if not dump.has_pages]
        spool.spool_language_links(session, of_links, files["language_links"])
        spool.spool_pages(session, of_pages, files["pages"], files["links"])

        session.stage("Following links and redirects")
        paths = {name: literal(str(file)) for name, file in files.items()}
        session.execute(template("wikipedia/read_spool", **paths))
        session.execute("wikipedia/count_links", everything=not only_mentioned)
        session.execute("wikipedia/resolve")
        session.execute("wikipedia/follow_language_links")
        session.execute("wikipedia/resolve")
        values = {"everything": not only_mentioned, "langs": langs, "leads": str(files["leads"])}
        session.execute("wikipedia/store_names", **values)
        articles.store_text(session, files["leads"])
        articles.store_topics(session, files["topics"])

    counts = session.table("wikipedia/counts", langs=langs)
    _explain(session, counts)
    return counts


def _explain(session: Session, counts: pa.Table) -> None:
    rows = counts.to_pylist()
    if not any(row["articles"] for row in rows):
        raise HubbubError(
            "These dumps hold no article to keep, so nothing was changed. Name all parts of a "
            "dump, or pass only_mentioned := false to keep what the tweets do not mention."
        )
    if not rows[0]["language_links"]:
        session.note(
            "No language link joins these articles to the other language. To compare English "
            "with Chinese, name a langlinks.sql.gz dump too."
        )
