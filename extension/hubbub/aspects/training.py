"""`CALL train_aspect_model`: label an entity's phrases and fit its model to them by EM (Das and
Kannan, sections 2.4 and 2.3.2).
"""

import pyarrow as pa

from hubbub.arguments import within
from hubbub.aspects import candidates, models
from hubbub.aspects.labels import tables, web
from hubbub.aspects.labels.examples import Examples
from hubbub.aspects.presets import preset_named
from hubbub.errors import HubbubError
from hubbub.results.call import Call, own_transaction
from hubbub.results.runs import Run
from hubbub.tweets import entities


# Searching can take minutes. It holds no lock, and what it has found outlives an interruption.
@own_transaction
def train_aspect_model(
    call: Call,
    entity: str | list[str],
    period: str,
    method: str,
    labels: str | None,
    titles: str | None,
    search_url: str | None,
    seed: int,
    timezone: str,
    searches: int,
    search_rate: float,
    labels_seen: str | None,
    titles_seen: str | None,
) -> pa.Table:
    preset = preset_named(method)
    within("searches", searches, 1, web.MAX_SEARCHES)
    if titles is not None and search_url is not None:
        raise HubbubError("Pass titles or search_url, not both: each labels the same phrases.")
    server = None if search_url is None else web.connect(call, search_url, search_rate)

    call.begin()
    whole = call.survey.resolve(period, timezone)
    wanted = entities.look_up_all(call.sql, entity)
    call.sql.require_writable()
    label_rows = None if labels is None else tables.read_labels(call.sql, labels, labels_seen)
    title_rows = None if titles is None else tables.read_titles(call.sql, titles, titles_seen)
    labelled = [Examples(found) for found in candidates.of_period(call, wanted, preset, whole)]
    call.sql.connection.rollback()

    for examples in labelled:
        if labels is not None:
            tables.apply_labels(call, examples, labels, label_rows)
        if titles is not None:
            tables.apply_titles(call, examples, titles, title_rows)
        if server:
            web.apply(call, examples, server, searches)
        _check_labels(call, examples)

    sources = {"labels": labels, "titles": titles, "search_url": server and server.url}
    arguments = {"method": preset.name, "seed": seed, **sources, "searches": server and searches}
    trained = []
    with call.transaction():
        for examples in labelled:
            census = examples.found.subject.census
            run = Run(call, "train_aspect_model", examples.entity, whole, arguments, census)
            call.progress.stage("Fitting the model")
            models.store_trained(run, examples, models.fit(run, examples))
            run.finish()
            trained.append(models.trained_rows(call.sql, examples.entity, preset))
    return pa.concat_tables(trained)


def _check_labels(call: Call, examples: Examples) -> None:
    known = examples.is_aspect[examples.weights() > 0]
    if not len(known) and examples.is_known.all():
        call.notes.add(
            f"{examples.entity.name!r} has no labels, so its model is the shipped one. Pass "
            "labels, titles or search_url to teach it."
        )
    elif not len(known):
        raise HubbubError(
            f"Every label for {examples.entity.name!r} is tied between true and false."
        )
    elif known.all() or not known.any():
        call.notes.add(
            f"All {len(known):,} labelled phrases of {examples.entity.name!r} are "
            f"{'' if known.all() else 'not '}aspects, so the model has nothing to tell apart. "
            "See aspect_model_labels."
        )
