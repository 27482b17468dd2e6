import numpy as np
import pyarrow as pa

from hubbub_udfs.text.corpus import analyse
from hubbub_udfs.wikipedia.topics import TopicModel


def test_articles_on_one_planted_topic_are_alike():
    random = np.random.default_rng(0)
    letters = "bcdfghjklmnpqrstvwxz"
    subjects = np.arange(400) % 20
    texts = [
        " ".join(f"zo{letters[subject]}a{letters[word]}k" for word in random.integers(20, size=30))
        for subject in subjects
    ]
    model = TopicModel.fit(analyse(pa.array(texts[:360])), lambda: None)

    vectors = model.vectors(analyse(pa.array([*texts[360:], "nothing known"])))

    assert not vectors[-1].any()
    unit = vectors[:-1] / np.linalg.norm(vectors[:-1], axis=1, keepdims=True)
    is_same = subjects[360:, None] == subjects[360:]
    assert ((unit @ unit.T > 0.5) == is_same).all()
