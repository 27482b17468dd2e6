"""`CALL train_aspect_model`: label an entity's phrases and fit its model to them by EM (Das and
Kannan, sections 2.4 and 2.3.2).
"""

import pyarrow as pa

from hubbub.arguments import within
from hubbub.aspects import candidates, models, subjects
from hubbub.aspects.labels import tables, web
from hubbub.aspects.labels.sheet import Sheet
from hubbub.aspects.presets import preset_named
from hubbub.errors import HubbubError
from hubbub.results import explanations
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
    loaded = subjects.load(call, wanted, preset, whole)
    counts = {subject.entity: subject.explain(call, whole) for subject in loaded}
    measured = candidates.measure(call, loaded, whole)
    answers = {found.subject.entity: candidates.or_error(call, found, whole) for found in measured}
    sheets = [Sheet(found) for found in explanations.skip_failures(call, answers).values()]
    call.sql.connection.rollback()

    for sheet in sheets:
        if labels is not None:
            tables.apply_labels(call, sheet, labels, label_rows)
        if titles is not None:
            tables.apply_titles(call, sheet, titles, title_rows)
        if server:
            web.apply(call, sheet, server, searches)
        _check_labels(call, sheet)

    sources = {"labels": labels, "titles": titles, "search_url": server and server.url}
    arguments = {"method": preset.name, "seed": seed, **sources, "searches": server and searches}
    trained = []
    with call.transaction():
        for sheet in sheets:
            record = Run(
                call, "train_aspect_model", sheet.entity, whole, arguments, counts[sheet.entity]
            )
            trained.append(_fit_and_store(record, sheet, seed))
    return pa.concat_tables(trained)


def _check_labels(call: Call, sheet: Sheet) -> None:
    known = sheet.is_aspect[sheet.is_known]
    if not len(known):
        raise HubbubError(f"Every label for {sheet.entity.name!r} is tied between true and false.")
    if known.all() or not known.any():
        call.notes.add(
            f"All {len(known):,} labelled phrases of {sheet.entity.name!r} are "
            f"{'' if known.all() else 'not '}aspects, so the model has nothing to tell apart. "
            "See aspect_model_labels."
        )


def _fit_and_store(record: Run, sheet: Sheet, seed: int) -> pa.Table:
    call, period, method = record.call, record.period, sheet.found.subject.preset.name
    call.progress.stage("Fitting the model")
    model = models.fit(record, sheet, seed)
    key = {"entity": sheet.entity.name, "method": method}
    call.sql.execute("aspects/clear_trained_model", **key)
    call.sql.execute("labels/clear", **key)
    components = models.rows(model, method=method, is_trained=True, trained_on=period.text)
    record.insert("main.aspect_models", record.labelled(period, components))
    record.insert("main.aspect_model_labels", record.labelled(period, sheet.as_table()))
    record.finish()
    return call.sql.table("aspects/trained_model", **key)
