"""Storing the kept articles' text and topic vectors."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from hubbub.core.session import Session
from hubbub.wikipedia.wikitext import plain_text
from hubbub_udfs.text.corpus import analyse
from hubbub_udfs.wikipedia.topics import PASSES, TOPICS, TopicModel

BATCH_ARTICLES = 2_048
# The topics are learnt from this many articles, then applied to all.
TRAINING_ARTICLES = 2_000

TOPIC_COLUMNS = pa.schema({"title": pa.string(), "topics": pa.list_(pa.float32(), TOPICS)})


def store_text(session: Session, leads: Path) -> None:
    with pq.ParquetFile(leads) as file:
        session.stage("Reading the articles' markup", file.metadata.num_rows)
        for batch in file.iter_batches(BATCH_ARTICLES):
            texts = []
            for lead in batch["lead"].to_pylist():
                texts.append(plain_text(lead))
                session.advance()
            rows = pa.table({"lang": batch["lang"], "title": batch["title"], "text": texts})
            session.insert("main.wikipedia_articles", rows)


def store_topics(session: Session, spool: Path) -> None:
    """Of the English articles: Ren et al. read a Chinese one through its English counterpart."""
    sample = session.table("wikipedia/sample_articles", articles=TRAINING_ARTICLES)
    if not len(sample):
        return
    session.stage("Learning the articles' topics", PASSES)
    model = TopicModel.fit(analyse(sample["text"]), session.advance)
    session.stage("Finding each article's topics")
    with pq.ParquetWriter(spool, TOPIC_COLUMNS) as writer:
        for batch in session.batches("wikipedia/english_articles", BATCH_ARTICLES):
            vectors = model.vectors(analyse(batch["text"])).astype(np.float32)
            topics = pa.FixedSizeListArray.from_arrays(vectors.ravel(), TOPICS)
            writer.write_table(pa.table([batch["title"], topics], TOPIC_COLUMNS))
            session.check_cancelled()
    session.execute("wikipedia/store_topics", topics=str(spool))
