"""`text_similarity`, and what `use_encoder` changes and keeps."""

import sys

import duckdb
import numpy as np
import pyarrow as pa
import pytest
from scipy.sparse import csr_array

import hubbub
from hubbub.meaning.choice import meaning_of
from hubbub.results.call import call_on
from hubbub_udfs.meaning import encoded
from hubbub_udfs.meaning.ridge import ridge
from hubbub_udfs.text.corpus import analyse


def similarity(con, first, second):
    return con.execute("SELECT text_similarity(?, ?)", [first, second]).fetchall()[0][0]


@pytest.mark.parametrize(
    ("text", "near", "far"),
    [
        ("my suitcase never arrived", "they lost my luggage", "the soup was cold"),
        ("the battery is dead", "电池没电了", "这家餐厅很好吃"),
    ],
)
def test_similarity_follows_meaning_across_languages(con, text, near, far):
    assert similarity(con, text, text) == 1
    assert similarity(con, text, near) == similarity(con, near, text) > 0.4
    assert abs(similarity(con, text, far)) < 0.25


@pytest.mark.parametrize("nothing", [None, "", " ", "https://example.com/a"])
def test_a_text_that_says_nothing_is_like_no_other(con, nothing):
    assert similarity(con, nothing, "battery") is None


def test_a_similarity_does_not_depend_on_the_other_rows(demo_con):
    query = "SELECT text, text_similarity(text, 'fuel economy') FROM tweets ORDER BY hash(id)"
    for text, among_all in demo_con.sql(query).fetchall()[:10]:
        assert similarity(demo_con, text, "fuel economy") == among_all


def test_an_encoder_gives_the_meaning_until_it_is_put_away(con, encoder):
    shipped = similarity(con, "zorble", "battery")
    assert con.execute("CALL use_encoder('toy')").fetchall() == [("toy", 96)]
    assert similarity(con, "zorble", "battery") == 1
    assert abs(similarity(con, "camera", "battery")) < 0.3  # The common part is taken out.
    con.execute("CALL use_encoder(NULL)")
    assert similarity(con, "zorble", "battery") == shipped < 0.5


def test_nothing_is_encoded_twice_by_one_model(tmp_path, encoder):
    path = tmp_path / "kept.duckdb"
    with hubbub.connect(path) as con:
        con.execute("CALL use_encoder('toy')")
        before = similarity(con, "red camera", "blue camera")
        con.execute("CALL use_encoder('another')")
        assert similarity(con, "red camera", "blue camera") != before
        con.execute("CALL use_encoder('toy')")
    assert encoder.texts.count("red camera") == 2
    encoder.texts.clear()
    with hubbub.connect(path, read_only=True) as con:
        assert similarity(con, "red camera", "blue camera") == before
        assert similarity(con, "red camera", "green camera") > 0.2
    assert encoder.texts == ["green camera"]


def test_a_model_that_has_changed_loses_its_embeddings(con, encoder, tmp_path):
    con.execute("CALL use_encoder(?)", [str(tmp_path)])
    before = similarity(con, "red camera", "blue camera")
    encoder.revision += 1
    con.execute("CALL use_encoder(?)", [str(tmp_path)])
    assert similarity(con, "red camera", "blue camera") != before


def test_a_model_that_cannot_be_had_leaves_the_old_choice(con, encoder, monkeypatch):
    con.execute("CALL use_encoder('toy')")
    with pytest.raises(duckdb.Error, match="'missing' cannot be loaded"):
        con.execute("CALL use_encoder('missing')")
    assert similarity(con, "zorble", "battery") == 1
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(duckdb.Error, match="encoder extra"):
        con.execute("CALL use_encoder('another')")


def test_a_database_closed_to_files_loads_no_model(con, encoder):
    con.execute("CALL use_encoder('toy'); SET enable_external_access = false")
    for statement in ("CALL use_encoder('another')", "SELECT text_similarity('new', 'words')"):
        with pytest.raises(duckdb.Error, match="enable_external_access"):
            con.execute(statement).fetchall()


def test_a_sample_teaches_the_rest_of_a_stream(con, encoder, monkeypatch):
    words = "zorble battery camera lens parcel courier music album".split()  # noqa: SIM905
    random = np.random.default_rng(0)
    texts = [" ".join(random.choice(words, 4, replace=False)) for _ in range(1000)]
    monkeypatch.setattr(encoded, "MOST_READ", 100)
    con.execute("CALL use_encoder('toy')")
    with call_on(con) as call:
        meaning = meaning_of(call)
        taught = meaning.of_tweets(analyse(pa.array(texts)))
        assert len(set(encoder.texts) & set(texts)) <= 100
        assert (taught * meaning.of_phrases(texts)).sum(axis=1).mean() > 0.95


@pytest.mark.parametrize("form", [np.asarray, csr_array])
def test_ridge_equals_the_closed_form(form):
    random = np.random.default_rng(0)
    features, targets = random.standard_normal((50, 6)), random.standard_normal((50, 3))
    expected = np.linalg.solve(features.T @ features + 2 * np.eye(6), features.T @ targets)
    assert np.allclose(ridge(form(features), targets, 2.0), expected, atol=1e-6)
