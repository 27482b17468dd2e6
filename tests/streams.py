"""Generated tweets with known contents, for tests."""

import random
from datetime import datetime, timedelta

import pyarrow as pa

FILLERS = """really honestly quickly finally slowly barely nearly loudly gladly sadly oddly simply
mostly surely rarely lately openly calmly neatly boldly softly deeply freely warmly wisely kindly
plainly quietly rapidly happily angrily eagerly politely suddenly strangely patiently carefully
seriously obviously certainly instantly gradually privately publicly silently smoothly roughly
sharply brightly briefly broadly closely firmly fondly frankly gently keenly lazily lightly madly
merely mildly nicely poorly proudly purely rudely safely shyly solely sweetly tightly truly vainly
vastly weakly wholly widely wildly wrongly""".split()  # noqa: SIM905
MARCH = datetime(2013, 3, 1)


def posts(phrase, count, entity="acme", start=MARCH, hours=24 * 28, seed=0):
    """Differently worded tweets about an entity whose only noun phrase is the one given."""
    rng = random.Random(f"{seed}{phrase}{entity}{start}")
    rows = []
    for _ in range(count):
        words = rng.sample(FILLERS, 7)
        text = f"{entity}, {' '.join(words[:3])}: the {phrase} is good, {' '.join(words[3:])}"
        rows.append((start + timedelta(seconds=rng.randrange(hours * 3600)), text))
    return rows


def add(con, *row_lists):
    """Append (time, text) rows to `tweets`, creating it if need be."""
    con.execute("CREATE TABLE IF NOT EXISTS tweets (id BIGINT, created_at TIMESTAMP, text VARCHAR)")
    (first,) = column(con, "SELECT coalesce(max(id), 0) + 1 FROM tweets")
    times, texts = zip(*(row for rows in row_lists for row in rows), strict=True)
    ids = range(first, first + len(times))
    con.register("added", pa.table({"id": ids, "created_at": times, "text": texts}))
    con.execute("INSERT INTO tweets BY NAME FROM added")
    con.unregister("added")


def add_acme(con):
    add(con, posts("warranty", 40), posts("fuel cell", 30), posts("engine", 20), posts("tyre", 12))


def column(con, query, *parameters):
    return [row[0] for row in con.execute(query, parameters).fetchall()]
