"""What happens behind `CALL`: the macro's arguments go to a procedure, and its rows come back.

A procedure gets a `Call`, and arguments that were checked against its annotations. It runs in one
transaction, and returns its rows as an Arrow table or a list of dicts.
"""

import importlib
import json
from contextlib import nullcontext
from typing import Any

import duckdb
import pyarrow as pa

from hubbub import arguments
from hubbub.db.database import Database
from hubbub.errors import HubbubError, first_line
from hubbub.functions import Udf
from hubbub.results.call import Caller, open_call

# Where each is. A module is imported when one of its procedures is first called.
MODULES = {
    "compare_entities": "insights.comparisons",
    "define_entity": "definitions.procedures",
    "detect_spikes": "insights.spikes",
    "discover_aspects": "aspects.procedures",
    "discover_viewpoints": "viewpoints.procedures",
    "drop_results": "results.procedures",
    "entity_volumes": "insights.volumes",
    "explain_change": "insights.changes",
    "forget_corrections": "aspects.corrections",
    "forget_quotes": "results.procedures",
    "import_tweets": "importing.procedures",
    "import_wikipedia": "knowledge.procedures",
    "label_aspect": "aspects.corrections",
    "merge_aspects": "aspects.corrections",
    "phrase_counts": "aspects.procedures",
    "split_aspect": "aspects.corrections",
    "summarize_viewpoints": "viewpoints.procedures",
    "top_by_mood": "insights.leaders",
    "top_mentions": "insights.leaders",
    "train_aspect_model": "aspects.training",
    "use_encoder": "meaning.choice",
    "use_tweets": "definitions.procedures",
}


def answer(database: Database, request: str) -> str:
    """Run the procedure that `hubbub_internal.call` asks for. JSON in, JSON out.

    Errors return as a value for the macro to raise, which spares them DuckDB's long prefix about
    Python exceptions.
    """
    try:
        rows = _run(database, **json.loads(request))
    except (duckdb.Error, OSError) as error:
        message = str(error) if isinstance(error, HubbubError) else first_line(error)
        return json.dumps({"error": message})
    listed = rows.to_pylist() if isinstance(rows, pa.Table) else rows
    return json.dumps({"rows": listed}, default=str)


def _run(
    database: Database,
    procedure: str,
    given: dict[str, Any],
    seen: dict[str, Any] | None,
    caller: dict[str, Any],
) -> pa.Table | list[dict[str, Any]]:
    if procedure not in MODULES:
        raise HubbubError(f"There is no procedure named {procedure!r}.")
    run = getattr(importlib.import_module(f"hubbub.{MODULES[procedure]}"), procedure)
    checked = arguments.check(run, given)
    with (
        open_call(database, Caller(**caller, seen=seen)) as call,
        nullcontext() if hasattr(run, "has_own_transaction") else call.transaction(),
    ):
        return run(call, **checked)


FUNCTIONS = [
    Udf(
        "hubbub_call",
        answer,
        ["VARCHAR"],
        "VARCHAR",
        arrow=False,
        takes_database=True,
        volatile=True,
    )
]
