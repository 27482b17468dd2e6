import numpy as np
import pyarrow as pa
import pytest
from scipy.special import expit, softmax

from hubbub_udfs.text import sentiment
from hubbub_udfs.text.corpus import analyse
from hubbub_udfs.text.sentiment import LABELS, labels, probabilities, towards, word_polarity
from hubbub_udfs.text.sentiment.network import MEMORY, SHIPPED
from hubbub_udfs.text.sentiment.reading import NUMBER, SOMEONE, UNKNOWN, read

TEXTS = [
    "I love the ferry, but its crew were rude",
    "The ferry leaves at 9",
    "氣死我了，服務太差了",
]


def corpus_of(texts, keywords=()):
    return analyse(pa.array(texts, pa.string()), keywords)


def plain_chances(corpus, start, end):
    """The network's equations, in doubles, for one text."""
    w, reading = SHIPPED.weights(), read(corpus, SHIPPED.words)
    vectors = np.concatenate([w.special_steps, reading.vectors], dtype=float)[reading.steps]
    sides = []
    for side, inputs in enumerate(np.split(vectors @ w.inputs + w.input_biases, 2, axis=1)):
        order, outputs, cell = -1 if side else 1, [np.zeros(MEMORY)], 0
        for given in inputs[::order]:
            i, f, g, o = np.split(given + outputs[-1] @ w.recurrent[side], 4)
            cell = expit(f) * cell + expit(i) * np.tanh(g)
            outputs.append(expit(o) * np.tanh(cell))
        sides.append(outputs[1:][::order])
    states = np.hstack(sides)
    saliences = states @ w.saliences
    places = expit(saliences[:, -1]).cumsum()
    distances = np.column_stack([places[start] - places, places - places[end - 1]]).clip(0)
    attention = softmax(saliences[:, :-1] - distances @ w.slopes, axis=0)
    features = np.append(attention.T @ states, states[start:end].mean(axis=0))
    hidden = features @ w.hidden + w.hidden_biases[int(end - start == len(states))]
    return softmax(hidden.clip(0) @ w.outputs + w.output_biases)


@pytest.mark.parametrize(("first", "last"), [(0, 0), (2, 3), (7, 7), (0, 9)])
def test_the_kernel_follows_the_plain_equations(first, last):
    corpus = corpus_of(TEXTS[:1])
    found = towards(corpus, *np.array([[0], [first], [last]]))
    np.testing.assert_allclose(found[0], plain_chances(corpus, first, last + 1), atol=1e-3)


def test_a_score_does_not_depend_on_the_batch(monkeypatch):
    monkeypatch.setattr(sentiment, "BATCH_TARGETS", 7)
    alone = np.concatenate([probabilities(corpus_of([text], ["ferry"])) for text in TEXTS])
    together = probabilities(corpus_of(TEXTS * 10, ["ferry"]))
    np.testing.assert_array_equal(together, np.tile(alone, (10, 1)))


def test_an_unknown_word_is_read_as_its_known_start_and_end():
    def vectors(text):
        reading = read(corpus_of([text]), SHIPPED.words)
        return reading.vectors[reading.steps - NUMBER - 1].tolist()

    assert vectors("#dreadfulbreakfast") == vectors("dreadful breakfast")
    steps = read(corpus_of(["RT @ann 73519 qzxqzx"]), SHIPPED.words).steps
    assert steps.tolist() == [SOMEONE, NUMBER, UNKNOWN]


def test_an_entitys_name_carries_no_opinion():
    texts = ["I went to Lovely today", "I went to Awful today"]
    first, second = probabilities(corpus_of(texts, ["lovely", "awful"])).tolist()
    assert first == second


def test_the_mood_is_towards_the_entity():
    corpus = corpus_of(["I love Zorvo, but Quill is a disgrace", "Quill is a disgrace"], ["zorvo"])
    assert [LABELS[label] for label in labels(probabilities(corpus))] == ["positive", "negative"]


def test_odd_texts_get_probabilities():
    texts = ["", None, "😡", "awful " * 50_000, "x" * 100_000, "差" * 20_000, "RT"]
    chances = probabilities(corpus_of(texts))
    np.testing.assert_allclose(chances.sum(axis=1), 1, rtol=1e-5)
    assert [LABELS[label] for label in labels(chances)[:4]] == [*["neutral"] * 2, *["negative"] * 2]
    assert probabilities(corpus_of([])).shape == (0, 3)


def test_a_wording_has_one_vote():
    moods, wordings = np.array([0, 0, 1, 1, 1, 2]), np.array([7, 3, 5, 5, 5, 5])
    np.testing.assert_allclose(sentiment.shares(moods, wordings), [2 / 3, 1 / 4, 1 / 12])


def test_word_polarity():
    vocabulary = corpus_of(["awful table wonderful the 糟糕"]).vocabulary
    assert word_polarity(vocabulary).tolist() == [0, 1, 2, 1, 0]
