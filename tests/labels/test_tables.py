import duckdb
import pyarrow as pa
import pytest

from hubbub_udfs.aspects.scoring import shipped


def create(acme, name, **columns):
    acme.con.execute(f"DROP TABLE IF EXISTS {name}")
    acme.con.from_arrow(pa.table(columns)).create(name)


def test_labels_match_any_inflection_case_or_script(acme):
    create(
        acme,
        "mine",
        Phrase=["Batteries", " screen ", "電池", "price", "prices", "camera", "unicorn", None],
        Is_Aspect=["yes", "0", "TRUE", "true", "false", "", "1", "1"],
    )
    acme.train(labels="mine")
    assert acme.labels("labels") == {"battery": True, "screen": False, "电池": True, "price": None}
    assert "camera" in acme.labels("vote")
    assert "1 of 6 labels in 'mine', such as 'unicorn'" in acme.notes


@pytest.mark.parametrize("common_is_aspect", [True, False])
def test_the_model_follows_the_labels(acme, common_is_aspect):
    acme.con.execute(
        "CREATE TABLE mine AS SELECT phrase, (diversity >= 15) = ? AS is_aspect "
        "FROM aspect_candidates('acme', '2013-01')",
        [common_is_aspect],
    )
    acme.train(labels="mine")
    chances = acme.probabilities()
    assert (chances["battery"] > 0.5) == common_is_aspect
    assert (chances["speaker"] > 0.5) != common_is_aspect
    assert not acme.labels("vote")


def test_a_correction_outranks_labels_which_outrank_titles(acme):
    acme.con.execute("CALL label_aspect('acme', 'battery', false)").fetchall()
    create(acme, "mine", phrase=["battery", "screen"], is_aspect=[True, False])
    create(acme, "news", title=["Acme battery, screen and price compared"])
    acme.train(labels="mine", titles="news")
    assert acme.labels("correction") == {"battery": False}
    assert acme.labels("labels") == {"screen": False}
    assert acme.labels("titles")["price"]


def test_an_entity_column_picks_the_rows(acme):
    create(acme, "mine", entity=["ACME", "other"], phrase=["battery", "screen"], is_aspect=[1, 1])
    acme.train(labels="mine")
    assert acme.labels("labels") == {"battery": True}


def test_retraining_replaces_the_stored_labels(acme):
    create(acme, "mine", phrase=["battery"], is_aspect=[True])
    acme.train(labels="mine")
    acme.train()
    assert acme.value("SELECT count(DISTINCT run_id) FROM aspect_model_labels") == 1
    assert not acme.labels("labels")


def test_titles_need_five_in_fifty_with_the_name_and_every_word(acme):
    titles = [f"Acme recalls batteries, part {n}" for n in range(5)]
    titles += [f"Acme screen, part {n}" for n in range(4)] + ["Acme screen, part 1"]
    titles += [f"The price of eggs, part {n}" for n in range(60)]
    titles += [f"A camera that is great, says Acme, part {n}" for n in range(45)]
    create(acme, "news", title=[*titles, None])
    acme.train(titles="news")
    found = {phrase for phrase, label in acme.labels("titles").items() if label}
    assert found - {"great camera"} == {"battery", "camera"}
    assert "电池" in acme.labels("vote")
    assert "in Chinese" in acme.notes


def test_the_paper_searches_for_the_phrase_alone(acme):
    titles = [f"A long story on the great battery of the Acme, part {n}" for n in range(10)]
    titles += [f"Great battery {n}" for n in range(46)] + ["Acme's great screen"]
    create(acme, "news", title=titles)
    acme.train(titles="news", method="paper")
    labels = {phrase.split()[-1]: label for phrase, label in acme.labels("titles").items()}
    assert (labels["battery"], labels["screen"]) == (False, True)


def test_chinese_titles(acme):
    create(acme, "news", title=["頂點公司召回電池", "别家的屏幕获奖"])
    acme.train(titles="news")
    assert acme.labels("titles") == {"电池": True, "屏幕": False, "价格": False}


def test_labels_of_one_kind_are_pointed_out(acme):
    create(acme, "news", title=["Acme opens", "顶点开业"])
    acme.train(titles="news")
    assert "are not aspects, so the model has nothing to tell apart" in acme.notes


@pytest.mark.parametrize(
    ("columns", "arguments", "message"),
    [
        ({"x": [1]}, {"labels": "missing"}, "no table or view named 'missing'"),
        ({"x": [1]}, {"labels": "t; DROP TABLE tweets"}, "no table or view"),
        ({"phrase": ["a"]}, {"labels": "t"}, "needs phrase and is_aspect, but 't' has"),
        ({"headline": ["a"]}, {"titles": "t"}, "needs title"),
        ({"phrase": ["price"], "is_aspect": [0.3]}, {"labels": "t"}, "holds '0.3'"),
        ({"phrase": ["unicorn"], "is_aspect": [1]}, {"labels": "t"}, "None of the 1 labels"),
        ({"title": ["Eggs"]}, {"titles": "t"}, "None of the 1 titles in 't' names 'acme'"),
        ({"title": pa.array([], pa.string())}, {"titles": "t"}, "None of the 0 titles"),
        ({"x": [1]}, {"labels": 3}, "labels is 3; it must be text"),
    ],
)
def test_bad_tables_are_explained_and_keep_the_old_model(acme, columns, arguments, message):
    create(acme, "t", **columns)
    before = acme.train()
    with pytest.raises(duckdb.Error, match=message):
        acme.train(**arguments)
    assert acme.con.execute("FROM aspect_models ORDER BY component").fetchall() == before


def test_uncommitted_labels_are_noticed(acme):
    create(acme, "mine", phrase=["battery"], is_aspect=[True])
    acme.con.begin()
    assert acme.train(labels="mine")
    acme.con.execute("UPDATE mine SET is_aspect = false")
    with pytest.raises(duckdb.Error, match="COMMIT first"):
        acme.train(labels="mine")


def test_without_labels_the_trained_model_is_the_shipped_one(acme):
    acme.train()
    assert "has no labels" in acme.notes
    query = "SELECT list(intercept ORDER BY component) FROM aspect_models"
    assert acme.value(query) == shipped().intercepts.tolist()
