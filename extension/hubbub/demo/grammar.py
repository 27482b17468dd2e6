"""Expands templates such as ``{Love|Like} the {new|latest} seats`` into sentences."""

import re
from collections.abc import Sequence
from functools import cache
from random import Random

_ALTERNATIVES = re.compile(r"\{([^{}]*)\}")


def expand(templates: Sequence[str], random: Random) -> str:
    """Pick one template, then one alternative from each pair of braces in it."""
    return "".join(pick(options, random) for options in _parse(pick(templates, random)))


def pick(options: Sequence[str], random: Random) -> str:
    """Like ``random.choice``, which does not promise the same picks in every Python version."""
    return options[int(random.random() * len(options))]


@cache
def _parse(template: str) -> list[list[str]]:
    return [part.split("|") for part in _ALTERNATIVES.split(template) if part]
