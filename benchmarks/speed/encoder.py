"""Viewpoints with MiniLM as the encoder: python -m benchmarks.speed.encoder DATA

BERTopic embeds every tweet before it clusters them, so the embedding alone bounds its time.
"""

from pathlib import Path

import hubbub
from benchmarks import common, peers

TWEETS = 100_000
EMBEDDED = 1_000


def main(folder: Path) -> None:
    """Both have loaded the model, and Hubbub its compiled code."""
    common.hide_notes()
    tweets = common.posts(folder, "covid", filters=[("lang", "=", "en")]).slice(0, TWEETS)
    texts = [common.cleaned(text) for text in tweets["text"].to_pylist()[:: TWEETS // EMBEDDED]]
    model = peers.minilm()
    theirs = common.seconds(lambda: model.encode(texts)) * TWEETS / EMBEDDED
    with hubbub.connect() as con:
        con.from_arrow(tweets).create("tweets")
        con.execute("CALL discover_viewpoints('vaccine', 'all', grain := NULL)").fetchall()
        con.execute("CALL use_encoder(?)", [peers.MINILM]).fetchall()
        call = "CALL discover_viewpoints('*', 'all', grain := NULL)"
        ours = common.seconds(lambda: con.execute(call).fetchall())
    header = ["seconds", "BERTopic's embedding alone, scaled up", "ratio"]
    common.print_table(header, [[f"{ours:.1f}", f"{theirs:.0f}", f"{theirs / ours:.0f} ×"]])


if __name__ == "__main__":
    main(common.data_parser(__doc__).parse_args().data)
