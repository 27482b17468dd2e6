"""Numbers and lists in messages."""

from collections.abc import Sequence

SHOWN = 3


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(items[:-1]), items[-1])))


def first_few(items: Sequence[str], total: int | None = None) -> str:
    """`total` is their number, if only the first are given."""
    more = (total or len(items)) - SHOWN
    return ", ".join(items[:SHOWN]) + f" and {more:,} more" * (more > 0)
