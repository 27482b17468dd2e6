"""The default summary: co-rank each viewpoint's tweets, then cover the period with the best."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from hubbub_udfs.compiled import Floats, Ints
from hubbub_udfs.summaries.candidates import FRAGMENT, Candidates, candidates
from hubbub_udfs.summaries.coranking import LEAST_DEGREE, Graph, corank
from hubbub_udfs.summaries.merit import merits
from hubbub_udfs.summaries.selection import Draft, Ranking
from hubbub_udfs.summaries.settings import Settings
from hubbub_udfs.summaries.shown import gists
from hubbub_udfs.summaries.summary import Summary, Task
from hubbub_udfs.summaries.terms import content_stems, products, tf_idf


def summarize(task: Task, settings: Settings | None = None) -> Summary:
    settings = settings or Settings()
    tweets, shown = candidates(task.day), gists(task.history, task.names, task.meaning)
    stems, merit = content_stems(tweets.corpus), merits(tweets.corpus, settings.weights)

    viewpoints = np.append(tweets.viewpoints, [each.viewpoint for each in task.history])
    vectors = tf_idf(stems, len(tweets.rows), [each.stems for each in shown])
    graph = word_graph(vectors, viewpoints, tweets.voices * merit)
    novelty, coverage = corank(graph)

    ranking = Ranking(_without_strays(tweets, graph), stems, shown, graph, novelty, coverage, merit)
    return Draft(task, ranking, settings).finish()


def word_graph(vectors: csr_array, viewpoints: Ints, pull: Floats) -> Graph:
    """The walk over TF-IDF vectors, which restarts at each new tweet as often as its `pull`.

    Eq. 7's few topics would leave it nothing to tell apart.
    """
    similarity = products(vectors, len(pull))
    is_old = np.arange(len(viewpoints)) >= len(pull)
    blocks = 2 * np.unique(viewpoints, return_inverse=True)[1] + is_old
    restart = np.append(pull, np.ones(is_old.sum()))
    restart /= np.bincount(blocks, restart)[blocks]
    return Graph(vectors, similarity, abs(1 - similarity), restart, blocks, by_votes=True)


def _without_strays(tweets: Candidates, graph: Graph) -> Candidates:
    """'other' stands for no one, and is a last resort. So is a lone tweet that shares no word
    with its viewpoint, which would win as the only novel one."""
    is_linked = graph.degrees > LEAST_DEGREE
    is_apart = ~is_linked & (np.bincount(graph.blocks, is_linked)[graph.blocks] > 0)
    is_stray = is_apart[: len(tweets.rows)] & (tweets.copies == 1) | (tweets.viewpoints < 0)
    return replace(
        tweets, grades=np.where(is_stray, tweets.grades.clip(max=FRAGMENT), tweets.grades)
    )
