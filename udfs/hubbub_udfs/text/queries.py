"""Boolean queries, as listening tools write them. Their terms match as keywords do."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple, NoReturn

import numpy as np

from hubbub_udfs.compiled import Bools, Ints
from hubbub_udfs.text.characters import ALPHANUMERIC, CODE, HAN
from hubbub_udfs.text.folding import Folded, Texts, fold_name, fold_slices
from hubbub_udfs.text.matching import find_keywords

MAX_DEPTH = 50
MAX_DISTANCE = 1_000
_TOKEN = re.compile(
    r"""(?P<open>[(（]) | (?P<close>[)）]) | (?P<minus>-(?=[\w"“(（\#@$]))
    | ["“”「](?P<phrase>[^"“”」]*)["“”」](?P<star>\*?)
    | (?P<word>[^\s()（）"“”「]+) | (?P<quote>\S)""",
    re.VERBOSE,
)
_NEAR = re.compile(r"NEAR/(\d{1,4})")
# What other tools give a meaning to, and what to write here.
_FOREIGN = {
    r"(?i)and|or|not": "write it in capitals, or put the words in quotes",
    r"(?i)o?near(/.*)?": "write NEAR/5 for at most five words between, or put it in quotes",
    r"[&|!+,]+|.*,|[!+].+": "write AND, OR or NOT",
    r"~.*|.*~\d*": "write NEAR/5 for at most five words between",
    r"[A-Za-z_]+:(?!//).*": "a field goes in filter :=, as in filter := 'lang = ''en'''",
    r".*(\*.|\?).*": "the only wildcard is a final *",
}


class Node(NamedTuple):
    """A `TERM` has a text. The others have parts, and `NEAR` also a distance."""

    operator: str
    parts: tuple["Node", ...] = ()
    text: str = ""
    distance: int = 0

    def terms(self, wanted: bool = True) -> Iterator[str]:
        """Those that count for a match; with `wanted` false, those that count against one."""
        if self.operator == "TERM" and wanted:
            yield self.text
        for part in self.parts:
            yield from part.terms(wanted != (self.operator == "NOT"))

    def needs_a_term(self) -> bool:
        """Whether a text must hold one of `terms` to match."""
        needs = [part.needs_a_term() for part in self.parts]
        return {"NOT": False, "AND": any(needs)}.get(self.operator, all(needs))


class _Token(NamedTuple):
    kind: str
    text: str
    place: int


@lru_cache(maxsize=256)
def parse(query: str) -> Node:
    """NEAR binds tightest, then NOT, AND (which may be left out) and OR. Raises ValueError."""
    parser = _Parser(query)
    node = parser.alternatives(0)
    if parser.next.kind != "end":
        parser.fail("this bracket closes none")
    return node


def matches(texts: Texts, query: Node) -> Bools:
    return np.concatenate([_holds(folded, query) for folded in fold_slices(texts)])


class _Parser:
    def __init__(self, query: str) -> None:
        self._query = query
        self._tokens = [_Token("end", "", len(query))]
        self._tokens += reversed([self._token(found) for found in _TOKEN.finditer(query)])

    @property
    def next(self) -> _Token:
        return self._tokens[-1]

    def fail(self, problem: str, place: int | None = None) -> NoReturn:
        place = self.next.place if place is None else place
        shown = f"{self._query[max(0, place - 25) : place]}▶{self._query[place : place + 25]}"
        raise ValueError(f"at character {place + 1} ({shown}): {problem}")

    def alternatives(self, depth: int) -> Node:
        parts = [self._conjunction(depth)]
        while self._take("OR"):
            parts.append(self._conjunction(depth))
        return Node("OR", tuple(parts)) if parts[1:] else parts[0]

    def _conjunction(self, depth: int) -> Node:
        parts = [self._negation(depth)]
        while self._take("AND") or self.next.kind in ("term", "open", "NOT"):
            parts.append(self._negation(depth))
        return Node("AND", tuple(parts)) if parts[1:] else parts[0]

    def _negation(self, depth: int) -> Node:
        if depth > MAX_DEPTH:
            self.fail(f"it nests more than {MAX_DEPTH} deep, the limit")
        if self._take("NOT"):
            return Node("NOT", (self._negation(depth + 1),))
        node = self._operand(depth)
        while near := self._take("NEAR"):
            node = Node("NEAR", (node, self._operand(depth := depth + 1)), distance=int(near.text))
            if not all(map(_has_a_place, node.parts)) or depth > MAX_DEPTH:
                self.fail("NEAR joins terms, or groups of them with OR or NEAR", near.place)
        return node

    def _operand(self, depth: int) -> Node:
        if term := self._take("term"):
            return Node("TERM", text=term.text)
        if not (opening := self._take("open")):
            self.fail("a word, a phrase in quotes or a bracket must come here")
        node = self.alternatives(depth + 1)
        if not self._take("close"):
            self.fail("this bracket is never closed", opening.place)
        return node

    def _take(self, kind: str) -> _Token | None:
        return self._tokens.pop() if self.next.kind == kind else None

    def _token(self, found: re.Match[str]) -> _Token:
        place, word = found.start(), found["word"]
        if found["quote"]:
            self.fail("this quote is never closed", place)
        if found.lastgroup in ("open", "close", "minus"):
            return _Token("NOT" if found["minus"] else found.lastgroup, "", place)
        if word in ("AND", "OR", "NOT"):
            return _Token(word, "", place)
        if word and (near := _NEAR.fullmatch(word)) and int(near[1]) <= MAX_DISTANCE:
            return _Token("NEAR", near[1], place)
        for pattern, advice in _FOREIGN.items() if word else ():
            if re.fullmatch(pattern, word):
                self.fail(advice, place)
        term = fold_name(word or found["phrase"] + found["star"])
        if not term.strip("*- "):
            self.fail("a term needs a word", place)
        return _Token("term", term, place)


def _has_a_place(node: Node) -> bool:
    return node.operator not in ("AND", "NOT") and all(map(_has_a_place, node.parts))


def _holds(folded: Folded, node: Node) -> Bools:
    if node.operator == "NOT":
        return ~_holds(folded, node.parts[0])
    if _has_a_place(node):
        owners = np.searchsorted(folded.offsets, _spans(folded, node)[0], "right") - 1
        return np.bincount(owners, minlength=len(folded.has_han)) > 0
    each = [_holds(folded, part) for part in node.parts]
    return np.asarray(np.all(each, axis=0) if node.operator == "AND" else np.any(each, axis=0))


def _spans(folded: Folded, node: Node) -> tuple[Ints, Ints]:
    """The first cell of each match, and the cell after its last."""
    if node.operator == "NEAR":
        return _near(folded, _spans(folded, node.parts[0]), _spans(folded, node.parts[1]), node)
    terms = [part.text for part in node.parts or [node] if part.operator == "TERM"]
    found = [find_keywords(folded, terms)]
    found += [_spans(folded, part) for part in node.parts if part.operator != "TERM"]
    starts, ends = map(np.concatenate, zip(*found, strict=True))
    return starts, ends


def _near(
    folded: Folded, first: tuple[Ints, Ints], second: tuple[Ints, Ints], node: Node
) -> tuple[Ints, Ints]:
    """Each match of one side with the nearest of the other that follows it, if that is near."""
    words = _word_starts(folded.cells)
    pairs = []
    for (starts, ends), (other_starts, other_ends) in (first, second), (second, first):
        order = np.argsort(other_starts, kind="stable")
        following = np.searchsorted(other_starts[order], ends)
        has_one = following < len(order)
        starts, ends, other = starts[has_one], ends[has_one], order[following[has_one]]
        between = np.searchsorted(words, other_starts[other]) - np.searchsorted(words, ends)
        owners = np.searchsorted(folded.offsets, [starts, other_starts[other]], "right")
        is_near = (between <= node.distance) & (owners[0] == owners[1])
        pairs.append((starts[is_near], other_ends[other[is_near]]))
    starts, ends = map(np.concatenate, zip(*pairs, strict=True))
    return starts, ends


def _word_starts(cells: Ints) -> Ints:
    """Each Han character counts as a word, and what follows an apostrophe as none."""
    is_han = cells & HAN != 0
    in_word = (cells & ALPHANUMERIC != 0) & ~is_han
    joins = in_word | ((cells & CODE == ord("'")) & np.roll(in_word, 1))
    return np.flatnonzero(is_han | (in_word & ~np.roll(joins, 1)))
