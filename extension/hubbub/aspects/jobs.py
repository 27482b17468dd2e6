"""One entity's share of a call: which of its periods to compute, and its answer."""

from collections import Counter
from collections.abc import Mapping, Sequence

import pyarrow as pa

from hubbub.aspects import candidates, corrections, models
from hubbub.aspects.identity import Names
from hubbub.aspects.presets import Preset
from hubbub.aspects.results import ASPECTS
from hubbub.errors import HubbubError
from hubbub.knowledge import suggestions, wikipedia
from hubbub.meaning.choice import meaning_of
from hubbub.results import explanations
from hubbub.results.call import Call
from hubbub.results.runs import Run
from hubbub.results.store import Inputs, Seal, Store, digest
from hubbub.tweets.entities import Entity
from hubbub.tweets.periods import Period
from hubbub.version import __version__
from hubbub_udfs.lazy import lazy

# A confirmed aspect has a place whatever its rank.
_PLACE = "row_number() OVER (PARTITION BY period ORDER BY NOT is_confirmed, rank)"


def teaching(call: Call, entity: Entity, preset: Preset) -> str:
    """A digest of all that an entity's aspects depend on besides its tweets."""
    trained = models.trained_rows(call.sql, entity, preset).to_pylist()
    taught = corrections.stored(call.sql, entity), trained, wikipedia.fingerprint(call.sql)
    return digest(__version__, taught, meaning_of(call).name)


class Job:
    """`store` each `stale` period, then take the `answer`."""

    def __init__(self, run: Run, preset: Preset, parts: Sequence[Period]) -> None:
        self.run, self._preset, self._parts = run, preset, list(parts)
        self._store = store = Store(run, ASPECTS)
        survey, entity = run.call.survey, run.entity
        shared = {
            "method": preset.name,
            "seed": run.arguments["seed"],
            "timezone": run.period.timezone,
            "definition": digest(entity),
            "model": teaching(run.call, entity, preset),
        }
        self.stale: dict[Period, Inputs] = {}
        for part in parts:
            seal, before = store.seals.get(part.text), survey.fingerprint(part.previous(), entity)
            inputs = shared | {
                # One reader's smaller k takes no rows from the others.
                "k": max(run.arguments["k"], seal.inputs["k"] if seal else 0),
                "judge_all": run.arguments.get("judge_all", seal and seal.inputs.get("judge_all")),
                "source": digest(survey.fingerprint(part, entity)),
                "source_before": digest(before) if before.tweets else None,
            }
            if store.changes(part, inputs) and not (
                part == parts[0] and store.is_cut(part, inputs)
            ):
                self.stale[part] = inputs

    @lazy
    def names(self) -> Names:
        """Read before any period is replaced, and only if one is."""
        return Names(self.run.call.sql, self.run.entity)

    def store(self, period: Period, tweets: Counter[str], rows: Mapping[str, pa.Table]) -> None:
        """Without rows, the period has too few tweets. If they were pruned, its result stays."""
        seal = Seal(self.stale[period], tweets)
        self.run.tweets += tweets
        if not rows and self._store.is_pruned(period, seal):
            self._parts.remove(period)
        else:
            self._store.replace(period, seal, rows)

    def flush(self) -> None:
        self._store.flush()

    def answer(self) -> pa.Table | HubbubError:
        """The top k of each period, with notes on what they lack; or why there are none."""
        run, k = self.run, self.run.arguments["k"]
        call, entity, tweets = run.call, run.entity, self._store.tweets(self._parts)
        rows = self._store.read(self._parts, f"true QUALIFY {_PLACE} <= {k}")
        explanations.note_left_out(call, entity, run.period, tweets)
        suggestions.note_missing_language(call, entity, run.period, tweets)
        if not len(rows):
            return candidates.too_few_error(
                call, entity, self._preset, run.period, tweets | run.tweets
            )
        sizes = Counter(rows["period"].to_pylist())
        answered = [part for part in self._parts if part.text in sizes]
        lack = f"Too few tweets about {entity.name!r} for aspects"
        explanations.note_periods(self._store, answered, lack)
        if min(sizes.values()) < k:
            where = "some periods" if run.arguments["grain"] else run.period.text
            note = f"{entity.name!r} has fewer than {k} distinct aspects in {where}."
            call.notes.add(note, about=entity.name)
        return rows
