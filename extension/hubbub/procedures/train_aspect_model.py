"""`CALL train_aspect_model`: label an entity's phrases and fit its model to them by EM (Das and
Kannan, sections 2.4 and 2.3.2).
"""

import pyarrow as pa

from hubbub import entities
from hubbub.aspects import candidates, models, subjects
from hubbub.aspects.presets import preset_named
from hubbub.core.arguments import within
from hubbub.core.runs import Run
from hubbub.core.session import Session
from hubbub.errors import HubbubError
from hubbub.labels import tables, web
from hubbub.labels.sheet import Sheet
from hubbub.tweets import survey

# Searching can take minutes. It holds no lock, and what it has found outlives an interruption.
OWN_TRANSACTION = True


def run(
    session: Session,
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
    server = None if search_url is None else web.connect(session, search_url, search_rate)

    session.begin()
    whole = survey.resolve(session, period, timezone)
    wanted = entities.look_up_all(session, entity)
    session.require_writable()
    label_rows = None if labels is None else tables.read_labels(session, labels, labels_seen)
    title_rows = None if titles is None else tables.read_titles(session, titles, titles_seen)
    loaded = subjects.load(session, wanted, preset, whole)
    counts = [subject.explain(session, whole) for subject in loaded]
    measured = candidates.measure(session, loaded, whole)
    sheets = [Sheet(candidates.require(session, found, whole)) for found in measured]
    session.connection.rollback()

    for sheet in sheets:
        if labels is not None:
            tables.apply_labels(session, sheet, labels, label_rows)
        if titles is not None:
            tables.apply_titles(session, sheet, titles, title_rows)
        if server:
            web.apply(session, sheet, server, searches)
        _check_labels(session, sheet)

    sources = {"labels": labels, "titles": titles, "search_url": server and server.url}
    arguments = {"method": preset.name, "seed": seed, **sources, "searches": server and searches}
    trained = []
    with session.transaction():
        for sheet, tweets in zip(sheets, counts, strict=True):
            record = Run(session, "train_aspect_model", sheet.entity, whole, arguments, *tweets)
            trained.append(_fit_and_store(record, sheet, seed))
    return pa.concat_tables(trained)


def _check_labels(session: Session, sheet: Sheet) -> None:
    known = sheet.is_aspect[sheet.is_known]
    if not len(known):
        raise HubbubError(f"Every label for {sheet.entity.name!r} is tied between true and false.")
    if known.all() or not known.any():
        session.note(
            f"All {len(known):,} labelled phrases of {sheet.entity.name!r} are "
            f"{'' if known.all() else 'not '}aspects, so the model has nothing to tell apart. "
            "See aspect_model_labels."
        )


def _fit_and_store(record: Run, sheet: Sheet, seed: int) -> pa.Table:
    session, period, method = record.session, record.period, sheet.found.subject.preset.name
    session.stage("Fitting the model")
    model = models.fit(record, sheet, seed)
    key = {"entity": sheet.entity.name, "method": method}
    session.execute("aspects/clear_trained_model", **key)
    session.execute("labels/clear", **key)
    models.store(record, period, model, method=method, is_trained=True, trained_on=period.text)
    record.store("main.aspect_model_labels", period, sheet.as_table())
    record.finish()
    return session.table("aspects/trained_model", **key)
