"""Storing the kept articles' text and topic vectors."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from hubbub.db.executor import Sql
from hubbub.knowledge.wikitext import plain_text
from hubbub.results.call import Call
from hubbub_udfs.text.corpus import analyse
from hubbub_udfs.wikipedia.topics import PASSES, TOPICS, TopicModel

BATCH_ARTICLES = 2_048
# The topics are learnt from this many articles, then applied to all.
TRAINING_ARTICLES = 2_000

TOPIC_COLUMNS = pa.schema({"title": pa.string(), "topics": pa.list_(pa.float32(), TOPICS)})


def store_text(call: Call, leads: Path) -> None:
    with pq.ParquetFile(leads) as file:
        call.progress.stage("Reading the articles' markup", file.metadata.num_rows)
        for batch in file.iter_batches(BATCH_ARTICLES):
            texts = []
            for lead in batch["lead"].to_pylist():
                texts.append(plain_text(lead))
                call.progress.advance()
            rows = pa.table({"lang": batch["lang"], "title": batch["title"], "text": texts})
            call.sql.insert("main.wikipedia_articles", rows)


def store_topics(call: Call, spool: Path) -> None:
    """Of the English articles: Ren et al. read a Chinese one through its English counterpart."""
    sample = call.sql.table("wikipedia/sample_articles", articles=TRAINING_ARTICLES)
    if not len(sample):
        return
    call.progress.stage("Learning the articles' topics", PASSES)
    model = TopicModel.fit(analyse(sample["text"]), call.progress.advance)
    call.progress.stage("Finding each article's topics")
    with pq.ParquetWriter(spool, TOPIC_COLUMNS) as writer:
        for batch in call.sql.batches(
            Sql("SELECT title, text FROM main.wikipedia_articles WHERE lang = 'en'"), BATCH_ARTICLES
        ):
            vectors = model.vectors(analyse(batch["text"])).astype(np.float32)
            topics = pa.FixedSizeListArray.from_arrays(vectors.ravel(), TOPICS)
            writer.write_table(pa.table([batch["title"], topics], TOPIC_COLUMNS))
            call.progress.check_cancelled()
    call.sql.execute("wikipedia/store_topics", topics=str(spool))
