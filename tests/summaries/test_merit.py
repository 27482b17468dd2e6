import pyarrow as pa

from hubbub_udfs.summaries.merit import features, merits, shipped_weights
from hubbub_udfs.text.corpus import analyse

LINK = "https://example.com/a"


def test_a_reply_opens_with_a_mention_that_is_no_retweets():
    texts = [f"@shop look {LINK}", f"look @shop {LINK}", f"RT @shop: look {LINK}", "@shop look"]
    found = features(analyse(pa.array(texts)))
    assert found["link"].tolist() == [1, 1, 1, 0]
    assert found["link in a reply"].tolist() == [1, 0, 0, 0]
    assert found.keys() == shipped_weights().keys()


def test_detail_has_more_merit_than_chatter():
    texts = ["The kettle has not boiled water for 3 days despite a repair", "omg I love you! 😍"]
    detail, chatter = merits(analyse(pa.array(texts)), shipped_weights())
    assert detail > 0.5 > chatter
