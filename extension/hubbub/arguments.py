"""Checking a procedure's SQL arguments against the annotations of its `run` function."""

import json
from collections.abc import Callable, Mapping
from types import NoneType, UnionType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

from hubbub.errors import HubbubError

Choice = TypeVar("Choice")

MAX_SEED = 2**63 - 1

_WANTED = {str: "text in single quotes", int: "a whole number", float: "a number"}
_WANTED |= {bool: "true or false", list[str]: "a list of text without NULLs, as in ['a', 'b']"}


def check(run: Callable[..., Any], arguments: dict[str, Any]) -> dict[str, Any]:
    hints = get_type_hints(run)
    checked = {name: _check(name, value, hints[name]) for name, value in arguments.items()}
    if "seed" in checked:
        within("seed", checked["seed"], 0, MAX_SEED)
    return checked


def within(name: str, value: int | None, least: int, most: int) -> None:
    if value is not None and not least <= value <= most:
        raise HubbubError(f"{name} is {value:,}; it must be from {least:,} to {most:,}.")


def choose(name: str, value: str, choices: Mapping[str, Choice]) -> Choice:
    if (key := value.strip().lower()) not in choices:
        raise HubbubError(f"Unknown {name} {value!r}. Use one of {', '.join(map(repr, choices))}.")
    return choices[key]


def _check(name: str, value: Any, hint: Any) -> Any:
    kinds = get_args(hint) if isinstance(hint, UnionType) else (hint,)
    if int in kinds and isinstance(value, float) and value.is_integer():
        value = int(value)
    if bool in kinds and value in (0, 1):  # MySQL's drivers have no other booleans.
        value = bool(value)
    if any(_is(value, kind) for kind in kinds):
        return value
    wanted = " or ".join(_WANTED.get(kind, str(kind)) for kind in kinds if kind is not NoneType)
    given = "NULL" if value is None else json.dumps(value, ensure_ascii=False)[:60]
    example = ", as in '2013-03' (without quotes, 2013-03 is a subtraction)" * (name == "period")
    raise HubbubError(f"{name} is {given}; it must be {wanted}{example}.")


def _is(value: Any, kind: Any) -> bool:
    if get_origin(kind) is list:
        return isinstance(value, list) and all(_is(item, get_args(kind)[0]) for item in value)
    return kind is Any or type(value) is kind or (kind is float and type(value) is int)
