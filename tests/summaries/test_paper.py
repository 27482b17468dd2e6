from dataclasses import replace
from datetime import date

import numpy as np

from hubbub.results.call import call_on
from hubbub.viewpoints.chain import Chain
from hubbub.viewpoints.sampling import walk
from hubbub_udfs.summaries.coranking import corank
from hubbub_udfs.summaries.presets import DEFAULT, PAPER
from hubbub_udfs.summaries.selection import summarize
from hubbub_udfs.summaries.shown import Shown
from hubbub_udfs.summaries.spaces import TopicSpace

TODAY = date(2013, 3, 4)


def days(con, method):
    with call_on(con) as call:
        chain = Chain(call, "", "hyundai", "2013-03-01..2013-03-04", "day", {"method": method})
        return [(link.period.first_day, link.day) for link in walk(chain)]


def test_equations_7_to_10_match_a_dense_reading(week_con, dense_walk):
    *earlier, (_, day) = days(week_con, "paper")
    history = []
    for first_day, old in earlier:
        rows = np.flatnonzero(old.corpus.lang == 0)[:4]
        picks = old.corpus.take(rows), old.viewpoints[rows], old.entities[rows]
        history.append(Shown(first_day, *picks, old.shares))
    viewpoint = int(np.bincount(day.viewpoints[day.corpus.lang == 0]).argmax())
    rows = np.flatnonzero(day.viewpoints == viewpoint)

    def described(corpus, entities):
        return list(zip(day.profiles(corpus, viewpoint).astype(float), entities, strict=True))

    new = described(day.corpus.take(rows), day.entities[rows])
    old = [tweet for shown in history for tweet in described(shown.corpus, shown.entities)]
    norm = np.linalg.norm

    def eq_7(left, right):
        return np.array([[(e == f) * a @ b / norm(a) / norm(b) for b, f in right] for a, e in left])

    drift = [
        (TODAY - shown.first_day).days * abs(day.shares[viewpoint] - shown.shares.get(viewpoint, 0))
        for shown in history
        for _ in shown.entities
    ]
    eq_8 = drift * np.array([[norm(a - b) / norm(a) / norm(b) for b, _ in old] for a, _ in new])
    kappa = np.array([norm(profile) for profile, _ in new + old])

    graph = TopicSpace(day, TODAY, history).graph(viewpoint, rows, np.ones(len(rows)))

    assert np.allclose((graph.new @ graph.new.T).toarray(), eq_7(new, new))
    assert np.allclose((graph.new @ graph.old.T).toarray(), eq_7(new, old))
    assert np.allclose(graph.divergence, eq_8)
    assert np.allclose(graph.restart, kappa / kappa.sum() / len(kappa))
    for scores, across in zip(corank(graph), (eq_8, eq_7(new, old)), strict=True):
        expected = dense_walk(eq_7(new, new), eq_7(old, old), across, graph.restart)
        assert np.abs(scores - expected).sum() < min(2e-4, np.ptp(expected))


def test_an_aligned_pair_has_one_turn_in_a_round(week_con):
    preset = replace(DEFAULT, claim=PAPER.claim)
    _, day = days(week_con, "default")[-1]

    def order(pairs):
        aligned = replace(day, state=replace(day.state, pairs=pairs))
        picks = summarize(preset, aligned, TODAY, [], 600).picks
        return [int(day.viewpoints[pick.row]) for pick in picks]

    apart = order([])
    lang_of = dict(zip(day.viewpoints.tolist(), day.corpus.lang.tolist(), strict=True))
    pair = [next(v for v in apart if lang_of[v] == lang) for lang in (0, 1)]
    together = order([(*pair, 1.0)])
    assert together[0] in pair
    second_round = next(at for at, v in enumerate(together) if v in together[:at])
    first_round = together[: min(second_round, len(set(together)) - 1)]
    assert len(first_round) > 2
    assert len(set(pair) & set(first_round)) == 1
