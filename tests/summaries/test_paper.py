from dataclasses import replace
from datetime import datetime

import numpy as np

from hubbub.results.call import call_on
from hubbub.tweets import entities
from hubbub.viewpoints.chain import Chain
from hubbub.viewpoints.sampling import walk
from hubbub_udfs.summaries.coranking import corank
from hubbub_udfs.summaries.paper import TopicSpace, summarize
from hubbub_udfs.summaries.summary import Pick, Task

NAMES = ("hyundai", "现代汽车")
TODAY = datetime(2013, 3, 4)


def days(con, method):
    with call_on(con) as call:
        chain = Chain(
            call,
            "",
            entities.look_up(call.sql, "hyundai"),
            "2013-03-01..2013-03-04",
            "day",
            {"method": method},
        )
        return [(link.period.start, link.day) for link in walk(chain)]


def test_equations_7_to_10_match_a_dense_reading(week_con, dense_walk):
    *earlier, (_, day) = days(week_con, "paper")
    history, quoted = [], []
    for start, old in earlier:
        rows = np.flatnonzero(old.corpus.lang == 0)[:4]
        history += Task(old, start, [], 200).shown([Pick(row, 0, 0, 0) for row in rows])
        quoted.append((old.corpus.take(rows), old.entities[rows]))
    viewpoint = int(np.bincount(day.viewpoints[day.corpus.lang == 0]).argmax())
    rows = np.flatnonzero(day.viewpoints == viewpoint)

    def described(corpus, entities):
        return list(zip(day.profiles(corpus, viewpoint).astype(float), entities, strict=True))

    new = described(day.corpus.take(rows), day.entities[rows])
    old = [tweet for each in quoted for tweet in described(*each)]
    norm = np.linalg.norm

    def eq_7(left, right):
        return np.array([[(e == f) * a @ b / norm(a) / norm(b) for b, f in right] for a, e in left])

    drift = [
        (TODAY - shown.start).days * abs(day.shares[viewpoint] - shown.shares.get(viewpoint, 0))
        for shown in history
    ]
    eq_8 = drift * np.array([[norm(a - b) / norm(a) / norm(b) for b, _ in old] for a, _ in new])
    kappa = np.array([norm(profile) for profile, _ in new + old])

    graph = TopicSpace(Task(day, TODAY, history, 200, NAMES)).graph(viewpoint, rows)

    assert np.allclose((graph.vectors @ graph.vectors.T).toarray(), eq_7(new + old, new + old))
    assert np.allclose(graph.similarity, eq_7(new, old))
    assert np.allclose(graph.divergence, eq_8)
    assert np.allclose(graph.restart, kappa / kappa.sum() / len(kappa))
    for scores, across in zip(corank(graph), (eq_8, eq_7(new, old)), strict=True):
        expected = dense_walk(eq_7(new, new), eq_7(old, old), across, graph.restart)
        assert np.abs(scores / len(rows) - expected).sum() < min(2e-4, np.ptp(expected))


def test_an_aligned_pair_has_one_turn_in_a_round(week_con):
    _, day = days(week_con, "paper")[-1]

    def order(pairs):
        aligned = replace(day, state=replace(day.state, pairs=pairs))
        picks = summarize(Task(aligned, TODAY, [], 600)).picks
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
