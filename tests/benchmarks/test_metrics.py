import math

import numpy as np
import pytest

from benchmarks.quality import aspect_metrics, cluster_metrics


def test_a_phrase_matches_neighbouring_stems_outside_links():
    texts = ["Lost bags again", "my bag was lost", "https://example.com/lost-bag"]
    holds = aspect_metrics.indicators(["lost bag", "bags"], texts)
    assert holds.tolist() == [[True, True], [False, True], [False, False]]


def test_info_is_near_one_for_telling_phrases_and_zero_for_idle_ones():
    labels = ["late"] * 500 + ["rude"] * 500
    assert aspect_metrics.info(np.array([[x == "late"] for x in labels]), labels) > 0.95
    assert aspect_metrics.info(np.ones((1000, 1), bool), labels) == pytest.approx(0, abs=1e-6)


def test_a_hit_needs_a_label_and_tweets_of_its_own():
    rows = np.arange(100)
    labels = ["late"] * 20 + ["rude"] * 20 + ["other"] * 60
    late, again, rude = rows < 10, rows < 11, (rows >= 20) & (rows < 30)
    spread, rare = rows % 5 == 0, rows >= 96
    holds = np.column_stack([late, again, rude, spread, rare])
    assert aspect_metrics.hit(holds, labels) == 2 / 20


def test_ndcg_counts_each_highlight_once():
    highlights = [(str(n), "the Hunts") for n in range(4)] + [("0", "#ban"), ("1", "seal ban")]
    gains = aspect_metrics.gains(highlights, "seal")
    assert gains == {"hunt": 2, "ban": 1}
    found = aspect_metrics.ndcg(["ban", "bans", "hunt"], gains, "seal")
    assert found == pytest.approx((1 + 2 / 2) / (2 + 1 / math.log2(3)))


def test_weighted_precision_charges_for_empty_places():
    ratings = {"seat": 3, "gate": 1.5, "thing": 0}
    assert aspect_metrics.weighted_precision(["seat", "gate", "thing"], ratings, 2) == 2.25
    assert aspect_metrics.weighted_precision(["seat"], ratings, 4) == 0.75


def test_accuracy_lets_only_one_cluster_claim_a_label():
    labels, clusters = list("aaaaabbb"), [0, 0, 1, 1, 2, 2, 2, 2]
    assert cluster_metrics.purity(labels, clusters) == 7 / 8
    assert cluster_metrics.accuracy(labels, clusters) == 5 / 8
