"""Read an expression's operators by MySQL's precedence, with DuckDB's usual additions."""

import re

from hubbub.db.executor import identifier
from hubbub.server.dialect import functions, operators, patterns, terms
from hubbub.server.dialect.grammar import (
    ADD,
    AND,
    BIT_AND,
    BIT_OR,
    BIT_XOR,
    COMPARE,
    JOIN,
    MULTIPLY,
    NOT,
    OR,
    SHIFT,
    SIGN,
    XOR,
    Grammar,
)
from hubbub.server.dialect.operators import COMPARISONS, as_duckdb, boolean
from hubbub.server.dialect.reader import QUERY_STARTS
from hubbub.server.dialect.values import (
    Type,
    UnsupportedError,
    Value,
    as_condition,
    as_text,
    comparable,
    for_duckdb,
    from_duckdb,
)
from hubbub.server.errors import ClientError, Code
from hubbub.server.tokens import Tokens, render

PRECEDENCE = {
    "XOR": XOR,
    **dict.fromkeys(COMPARISONS, COMPARE),
    "|": BIT_OR,
    "&": BIT_AND,
    **dict.fromkeys(["<<", ">>"], SHIFT),
    **dict.fromkeys(["+", "-"], ADD),
    **dict.fromkeys(["*", "/", "%", "DIV", "MOD", "//"], MULTIPLY),
    **dict.fromkeys(["^", "**"], BIT_XOR),
    "||": JOIN,
}
PREDICATES = frozenset({"BETWEEN", "ILIKE", "IN", "LIKE", "REGEXP", "RLIKE"})


class Expressions(Grammar):
    def expression(self, least: int = OR) -> Value:
        value = self._prefixed()
        while True:
            key = self.peek().key
            if key == "OR" and least <= OR:
                value = self._chain(value, XOR, "OR")
            elif key in ("AND", "&&") and least <= AND:
                value = self._chain(value, NOT, "AND", "&&")
            elif key == "IS" and least <= COMPARE:
                value = self._is(value)
            elif self.peek(key == "NOT").key in PREDICATES and least <= COMPARE:
                value = self._negatable(value)
            elif PRECEDENCE.get(key, -1) >= least:
                value = self._infix(self.next().key, value)
            else:
                return value

    def _chain(self, first: Value, least: int, *keys: str) -> Value:
        values = [first]
        while self.take_any(*keys):
            values.append(self.expression(least))
        return boolean(f" {keys[0]} ".join(map(as_condition, values)))

    def _infix(self, key: str, left: Value) -> Value:
        if key in COMPARISONS and self.peek(1).key == "(" and self.take_any("ANY", "SOME", "ALL"):
            quantifier = "ALL" if self.peek(-1).key == "ALL" else "ANY"
            return self._against_query(left, f"{COMPARISONS[key]} {quantifier}", self.bracketed())
        right = self.expression(PRECEDENCE[key] + 1)
        right = self._with_predicate(right) if key in COMPARISONS else right

        def as_mysql() -> Value | None:
            if key == "||" and not self.scope.context.modes.pipes_join:
                raise UnsupportedError("|| without PIPES_AS_CONCAT", "Write OR or CONCAT.")
            is_foreign = key in ("//", "**") or Type.OTHER in (left.type, right.type)
            return None if is_foreign else operators.binary(key, left, right)

        return self.either(as_mysql, lambda: as_duckdb(COMPARISONS.get(key, key), left, right))

    def _is(self, value: Value) -> Value:
        self.expect("IS")
        negation = "NOT " * self.take("NOT")
        if self.take_any("NULL", "UNKNOWN"):
            return boolean(f"{value.sql} IS {negation}NULL")
        if self.take("DISTINCT", "FROM"):
            same = operators.compare("<=>", value, self.expression(BIT_OR))
            return same if negation else operators.unary("NOT", same)
        if not (truth := self.take_any("TRUE", "FALSE")):
            raise self.error()
        return boolean(f"{as_condition(value)} IS {negation}{truth}")

    def _with_predicate(self, value: Value) -> Value:
        follows = self.peek(self.peek().key == "NOT").key in PREDICATES
        return self._negatable(value) if follows else value

    def _negatable(self, value: Value) -> Value:
        is_negated = self.take("NOT")
        result = self._predicate(self.next().key, value)
        return operators.unary("NOT", result) if is_negated else result

    def _predicate(self, key: str, value: Value) -> Value:
        if key == "IN" and self.peek().key == "(":
            inside = self.within(self.bracketed())
            if inside.peek().key in QUERY_STARTS:
                return self._against_query(value, "IN", inside.tokens)
            choices = inside.listed(inside.expression)
            inside.finish()
            return operators.is_in(value, choices)
        other = self.expression(BIT_OR)
        if key == "BETWEEN":
            self.expect("AND")
            return operators.between(value, other, self._with_predicate(self.expression(BIT_OR)))
        if key in ("REGEXP", "RLIKE"):
            return patterns.regexp_like(value, other)
        if key == "IN":
            return boolean(as_duckdb(key, value, other))
        escape = self.expression(SIGN) if self.take("ESCAPE") else None
        return operators.like(key, value, other, escape)

    def _against_query(self, value: Value, operator: str, tokens: Tokens) -> Value:
        query = self.query(tokens, self.scope)
        columns = self.scope.describe(query)
        if value.type is Type.ROW or len(columns) > 1:
            raise ClientError(Code.SYNTAX, "Compare one column with a subquery, or use EXISTS.")
        left, right = comparable([value, from_duckdb("compared", columns[0][1], is_column=True)])
        return boolean(f"{left} {operator} (SELECT {right} FROM ({query}) AS rows_(compared))")

    def _prefixed(self) -> Value:
        if self.take("NOT"):
            return operators.unary("NOT", self.expression(NOT))
        if key := self.take_any("-", "+", "!", "~", "BINARY"):
            operand = self.expression(SIGN)
            return self.either(
                lambda: operators.unary(key, operand), lambda: as_duckdb(key, operand)
            )
        value = terms.term(self)
        while self.peek().key in ("COLLATE", "::", "[", ".", "->", "->>"):
            value = self._suffixed(value)
        return value

    def _suffixed(self, value: Value) -> Value:
        if self.peek().key == "[":
            return self.scope.typed(f"({for_duckdb(value)})[{render(self.bracketed())}]")
        key = self.next().key
        if key == "COLLATE":
            name = self.name().lower()
            if not re.fullmatch(r"utf8(mb[34])?(_0900)?_bin", name):
                if self.is_duckdb and not name.startswith("utf8"):
                    return Value(f"({value.sql} COLLATE {identifier(name)})", Type.OTHER)
                raise UnsupportedError(f"The collation {name}", "Compare LOWER() of each side.")
            return Value(as_text(value), Type.TEXT, 0, 0, value.constant, pads="0900" not in name)
        if key == "::":
            start = self.position
            self.next()
            while self.peek().key in ("(", "["):
                self.bracketed()
            target = render(self.tokens[start : self.position])
            return self.scope.typed(f"CAST({for_duckdb(value)} AS {target})")
        if key == ".":
            field = identifier(self.name())
            arguments = f"({render(self.bracketed())})" if self.peek().key == "(" else ""
            return self.scope.typed(f"({for_duckdb(value)}).{field}{arguments}")
        path = terms.term(self)

        def as_mysql() -> Value | None:
            if self.is_duckdb:
                return None
            found = functions.json_extract(value, path)
            return found if key == "->" else functions.json_unquote(found)

        return self.either(as_mysql, lambda: as_duckdb(key, value, path))
