"""The tweets that are timed: real ones while they last, and generated ones beyond that."""

from pathlib import Path

import numpy as np
import pyarrow as pa

from benchmarks.common import posts
from benchmarks.firehose import DAYS, FIRST_DAY, Generator, real_posts

LANGUAGES = {"en": "English", "zh": "Chinese", "es": "Spanish"}
SHORT = "short"
SMALL, LARGE, HUGE = 1_000, 100_000, 1_000_000


def sample(folder: Path, lang: str, size: int) -> pa.Table:
    """Posts on covid, or in Spanish on banks; or SHORT ones, of 140 characters at most.

    They are in order. A small sample falls on one day, and a larger one on 90.
    """
    if lang == SHORT:
        names = ("crises", "crises_typed", "airlines", "stocks")
        real = pa.concat_tables(posts(folder, name).select(["text"]) for name in names)
        real = real.append_column("author", pa.nulls(len(real)))
    elif lang == "es":
        real = posts(folder, "brands", filters=[("language", "=", lang)]).sort_by("created_at")
    else:
        real = posts(folder, "covid", filters=[("lang", "=", lang)]).sort_by("created_at")
    if size > len(real):
        table = pa.concat_tables(Generator(real_posts(folder, lang)).days(size))
    else:
        table = real.take(np.linspace(0, len(real) - 1, size).astype(np.int64))
    steps = np.arange(size) * (86_400 * (DAYS if size > SMALL else 1)) // size
    times = np.datetime64(FIRST_DAY, "us") + steps.astype("timedelta64[s]")
    columns = {name: table[name].cast(pa.string()) for name in ("text", "author")}
    return pa.table({"id": np.arange(size), "created_at": times} | columns)
