"""Read an expression by MySQL's grammar and precedence, with DuckDB's usual additions."""

import inspect
import re
from collections.abc import Callable, Sequence
from functools import partial

from hubbub.db.executor import identifier, literal
from hubbub.server.dialect import dates, functions, operators, patterns
from hubbub.server.dialect.aggregates import AGGREGATES, Call, Key, ordering
from hubbub.server.dialect.operators import COMPARISONS, as_duckdb, boolean
from hubbub.server.dialect.reader import END, QUERY_STARTS, Reader
from hubbub.server.dialect.scope import Scope
from hubbub.server.dialect.values import (
    NULL,
    Type,
    UnsupportedError,
    Value,
    as_condition,
    as_moment,
    as_text,
    as_time,
    chosen,
    comparable,
    for_duckdb,
    from_duckdb,
    number_literal,
    settled,
    text_literal,
)
from hubbub.server.errors import ClientError, Code
from hubbub.server.tokens import Kind, Token, Tokens, comma_separated, outermost, render, unescaped

OR, XOR, AND, NOT, COMPARE, BIT_OR, BIT_AND, SHIFT, ADD, MULTIPLY, BIT_XOR, JOIN, SIGN = range(13)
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
NUMBER = re.compile(r"\(?(-?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)\)?")
NOT_NAMES = frozenset(
    "ALL AND AS BY DISTINCT ELSE FROM INTO OR SELECT THEN WHEN WHERE".split()  # noqa: SIM905
)
BARE_CLOCKS = frozenset(name for name in dates.CLOCKS if "_" in name or "LOCAL" in name)
# The one column that the manual writes in double quotes, in a statement that MySQL could read.
QUOTED_IN_MANUAL = "procedure"
# Some translations repeat an argument, so that nesting them multiplies the text.
MOST_CHARACTERS = 2**23


def too_complex() -> ClientError:
    return ClientError(Code.SYNTAX, "The statement is too complex to translate.")


class Expressions(Reader):
    def __init__(self, tokens: Tokens, scope: Scope, query: Callable[[Tokens, Scope], str]) -> None:
        super().__init__(tokens)
        self.scope = scope
        self._query = query
        self._is_duckdb = scope.context.is_duckdb

    def _within(self, tokens: Tokens) -> "Expressions":
        return Expressions(tokens, self.scope, self._query)

    def whole(self) -> Value:
        value = self.expression()
        self.finish()
        return value

    def _either(self, as_mysql: Callable[[], Value | None], as_written: Callable[[], str]) -> Value:
        """MySQL's meaning if it has one. Where that cannot be given, DuckDB's SQL gets DuckDB's."""
        try:
            value = as_mysql()
        except UnsupportedError:
            if not self._is_duckdb:
                raise
            value = None
        value = value or self.scope.typed(as_written())
        if len(value.sql) > MOST_CHARACTERS:
            raise too_complex()
        return value

    def expression(self, least: int = OR) -> Value:
        """Read operators for as long as they bind at least this tightly."""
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

        return self._either(as_mysql, lambda: as_duckdb(COMPARISONS.get(key, key), left, right))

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
            inside = self._within(self.bracketed())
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
        query = self._query(tokens, self.scope)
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
            return self._either(
                lambda: operators.unary(key, operand), lambda: as_duckdb(key, operand)
            )
        value = self._primary()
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
                if self._is_duckdb and not name.startswith("utf8"):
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
        path = self._primary()

        def as_mysql() -> Value | None:
            if self._is_duckdb:
                return None
            found = functions.json_extract(value, path)
            return found if key == "->" else functions.json_unquote(found)

        return self._either(as_mysql, lambda: as_duckdb(key, value, path))

    def _primary(self) -> Value:
        token, after = self.peek(), self.peek(1)
        if token.key in ("(", "[", "{"):
            return self._bracket(token.key, self._within(self.bracketed()))
        if token.kind is Kind.SYMBOL or token.key in NOT_NAMES:
            raise self.error()
        self.next()
        if token.kind is Kind.VARIABLE:
            return self._variable(token.value.lower())
        if token.kind is Kind.STRING:
            text = self._text(token)
            while self.peek().kind is Kind.STRING:
                text += self._text(self.next())
            return text_literal(text)
        if token.kind is not Kind.NAME and (number := NUMBER.fullmatch(token.value)):
            return number_literal(number[1])
        if token.kind is Kind.SQL:
            return NULL if token.value == "NULL" else self.scope.typed(token.value)
        match token.key:
            case "NULL":
                return NULL
            case "TRUE" | "FALSE":
                return Value(token.key, Type.BOOLEAN)
            case "CASE":
                return self._case()
            case "INTERVAL":
                return self._interval()
            case "EXISTS":
                return boolean(f"EXISTS ({self._query(self.bracketed(), self.scope)})")
            case "DATE" | "TIMESTAMP" | "TIME" if after.kind is Kind.STRING:
                return self._typed_literal(token.key, self.next().value)
            case "TIMESTAMPTZ" if after.kind is Kind.STRING:
                return self.scope.typed(render([token, self.next()]))
            case key if key in BARE_CLOCKS and after.key != "(":
                return dates.clock(key, text_literal(self.scope.context.modes.time_zone))
            case key if re.match(r"[0-9]|_", key) and (key[0] != "_" or after.kind is Kind.STRING):
                raise ClientError(Code.SYNTAX, f"The literal {token.value} is not supported.")
        return self._named(token)

    def _variable(self, name: str) -> Value:
        """One that this statement assigns, as MariaDB's ODBC driver does to reuse a value."""
        if self.take(":="):
            value = self.expression()
            if value.type is Type.NULL:  # MySQL would make all its values binary.
                raise UnsupportedError(f"Assigning NULL to {name} in a query")
            self.scope.variables.pop(name, None)
            stored = value._replace(original="", assigns={})
            return stored._replace(assigns={**value.assigns, name: stored})
        if name not in self.scope.variables:
            raise UnsupportedError(f"Carrying {name} between rows", "Use a window function.")
        return self.scope.variables[name]

    def _typed_literal(self, name: str, text: str) -> Value:
        if name == "TIME":
            return as_time(text_literal(text))
        moment = as_moment(text_literal(text))
        if not moment.sql.startswith(name):
            return self.scope.typed(f"{name} {literal(text)}")
        return moment

    def _text(self, token: Token) -> str:
        """DuckDB's SQL keeps a backslash that escapes nothing. MySQL drops it."""
        return token.value if self._is_duckdb else unescaped(token)

    def _named(self, first: Token) -> Value:
        path = [first.value]
        while self.peek().key == "." and self.peek(1).kind in (Kind.WORD, Kind.NAME):
            self.next()
            path.append(self.next().value)
        if self.peek().key == "(":
            return self._call(path)
        is_name = self._is_duckdb or self.scope.context.modes.quotes_name
        if not first.source.startswith('"') or is_name:
            return self.scope.column(path)
        if column := self.scope.find(first.value):
            if first.value == QUOTED_IN_MANUAL:
                return column
            raise ClientError(
                Code.NOT_SUPPORTED,
                f"{first.source} is text in MySQL and a column in DuckDB. Write '{first.value}' or "
                f"`{first.value}`, or SET sql_mode = 'ANSI'.",
            )
        return text_literal(unescaped(first))

    def _bracket(self, opening: str, inside: "Expressions") -> Value:
        if opening == "(" and inside.peek().key in QUERY_STARTS:
            holder = self.scope.inner()
            holder.is_scalar = True
            query = self._query(inside.tokens, holder)
            if holder.quotient:
                return Value(
                    f"({query})", Type.DECIMAL, holder.quotient.scale, holder.quotient.held
                )
            found = self.scope.describe(query)[0][1]
            return from_duckdb(f"({query})", found, is_column=True)._replace(original="")
        keys = {token.key for _, token in outermost(inside.tokens)}
        if opening == "{":
            return Value(f"{{{render(inside.tokens)}}}", Type.OTHER)
        if opening == "[" and (not keys or "FOR" in keys):
            return Value(f"[{render(inside.tokens)}]", Type.OTHER)
        values = inside.listed(inside.expression)
        inside.finish()
        listed = ", ".join(map(for_duckdb, values))
        if opening == "[":
            return Value(f"[{listed}]", Type.OTHER)
        return Value(f"({listed})", Type.ROW, parts=values) if values[1:] else values[0]

    def _case(self) -> Value:
        subject = None if self.peek().key == "WHEN" else self.expression()
        conditions, results = [], []
        while self.take("WHEN"):
            conditions.append(self.expression())
            self.expect("THEN")
            results.append(self.expression())
        results.append(self.expression() if self.take("ELSE") else NULL)
        self.expect("END")
        pairs = [comparable([subject, each]) for each in conditions] if subject else []
        head, tests = "", [f"{left} = {right}" for left, right in pairs]
        if subject is None:
            tests = [as_condition(each) for each in conditions]
        elif len({left for left, _ in pairs}) == 1:  # The subject need be written only once.
            head, tests = pairs[0][0], [right for _, right in pairs]

        def write(parts: list[str]) -> str:
            cases = (f"WHEN {test} THEN {part}" for test, part in zip(tests, parts, strict=False))
            return f"CASE {head} {' '.join(cases)} ELSE {parts[-1]} END"

        return self._either(
            lambda: chosen(results, write), lambda: write([*map(for_duckdb, results)])
        )

    def _interval(self) -> Value:
        if self.peek().kind is Kind.STRING and re.search("[a-zA-Z]", self.peek().value):
            return Value(f"INTERVAL {render([self.next()])}", Type.OTHER)
        return dates.interval(self.expression(), self._unit())

    def _unit(self) -> str:
        unit = self.name().upper().removeprefix("SQL_TSI_").removesuffix("S")
        if unit not in dates.UNITS:
            raise ClientError(Code.SYNTAX, f"The unit {unit} is not supported.")
        return unit

    def _call(self, path: Sequence[str]) -> Value:
        name = path[0].upper() if len(path) == 1 else ""
        inside = self._within(self.bracketed())
        if special := inside._special(name):
            inside.finish()
            return special
        # Inside an aggregate, a column comes before an alias.
        preferred = self.scope.preferred
        self.scope.preferred = set() if name in AGGREGATES else preferred
        values, call = inside._arguments()
        call = call._replace(ending=self._ending())
        self.scope.preferred = preferred

        def as_written() -> str:
            written = identifier(*path) if path[1:] or not path[0].isidentifier() else path[0]
            order = [key._replace(nulls=key.nulls or "LAST") for key in call.order]
            return call._replace(order=order).write(written, *map(for_duckdb, values))

        return self._either(partial(self._mysql_call, name, values, call), as_written)

    def _mysql_call(self, name: str, values: Sequence[Value], call: Call) -> Value | None:
        if name in functions.REFUSED or (name.startswith("JSON_EXTRACT") and self._is_duckdb):
            raise UnsupportedError(f"{name}()")
        function: Callable[..., Value]
        if name in AGGREGATES:
            function = partial(AGGREGATES[name], call)
        elif name in functions.ZONED:
            zone = text_literal(self.scope.context.modes.time_zone)
            function = partial(functions.ZONED[name], zone)
        elif name in functions.FUNCTIONS and call == Call():
            function = functions.FUNCTIONS[name]
        else:
            return None
        if any(value.type is Type.OTHER for value in values) and name != "COUNT":
            return None
        try:
            inspect.signature(function).bind(*values)
        except TypeError:
            return None
        return function(*values)

    def _arguments(self) -> tuple[list[Value], Call]:
        is_distinct = self.take_any("DISTINCT", "ALL") == "DISTINCT"
        is_empty = self.peek() is END or self.peek().key == "ORDER"
        values = [] if is_empty else self.listed(self.argument)
        call = Call(is_distinct, self.keys() if self.take("ORDER", "BY") else ())
        if self.take("SEPARATOR"):
            call = call._replace(separator=self._primary().sql)
        self.finish()
        return values, call

    def argument(self) -> Value:
        if self.peek(1).key in (":=", "=>") and self.peek().kind is not Kind.VARIABLE:
            name = identifier(self.name())
            self.next()
            return Value(f"{name} := {for_duckdb(self.argument())}", Type.OTHER)
        if self.peek().key == "LAMBDA" and self.peek(1).kind is Kind.WORD:
            start = self.position
            while self.next().key != ":":
                pass
            self.position += len(comma_separated(self.tokens[self.position :])[0])
            return Value(render(self.tokens[start : self.position]), Type.OTHER)
        return Value("*", Type.OTHER) if self.take("*") else self.expression()

    def _ending(self) -> str:
        ending = ""
        if self.peek(1).key == "(" and self.take("FILTER"):
            inside = self._within(self.bracketed())
            inside.take("WHERE")
            ending += f" FILTER (WHERE {as_condition(inside.whole())})"
        self.take("RESPECT", "NULLS")
        if self.take("OVER"):
            ending += (
                f" OVER {self.window() if self.peek().key == '(' else identifier(self.name())}"
            )
        return ending

    def window(self) -> str:
        inside, sql = self._within(self.bracketed()), ""
        if inside.peek().key not in ("PARTITION", "ORDER", "ROWS", "RANGE", "GROUPS"):
            sql = "" if inside.peek() is END else identifier(inside.name())
        if inside.take("PARTITION", "BY"):
            values = inside.listed(inside.expression)
            sql += f" PARTITION BY {', '.join(settled(value).sql for value in values)}"
        if inside.take("ORDER", "BY"):
            sql += ordering(inside.keys())
        return f"({sql} {render(inside.rest())})"

    def keys(self, read: Callable[[], Value] | None = None) -> list[Key]:
        """What follows ORDER BY."""

        def key() -> Key:
            value = (read or self.expression)()
            if value.type is Type.JSON or value.pads:
                raise UnsupportedError("Ordering by JSON, or in a collation that ignores spaces,")
            direction = self.take_any("ASC", "DESC") or "ASC"
            nulls = self.take_any("FIRST", "LAST") if self.take("NULLS") else ""
            return Key(value, direction, nulls)

        return [found for found in self.listed(key) if found.value.type is not Type.NULL]

    def _special(self, name: str) -> Value | None:
        """The functions whose brackets hold more than a list of values."""
        keys = {token.key for _, token in outermost(self.tokens)}
        match name:
            case "CAST" | "CONVERT" | "TRY_CAST":
                value = self.expression()
                return self._cast(name, value)._replace(assigns=value.assigns)
            case "ROW" if not self._is_duckdb:
                return self._bracket("(", self)
            case "ARRAY" if self.peek().key in QUERY_STARTS:
                return Value(f"ARRAY({self._query(self.rest(), self.scope)})", Type.OTHER)
            case "EXTRACT":
                unit = self.name().upper()
                self.expect("FROM")
                value = self.expression()
                return self._either(
                    lambda: dates.extract(unit, value),
                    lambda: f"date_part({literal(unit)}, {for_duckdb(value)})",
                )
            case "TIMESTAMPADD" | "TIMESTAMPDIFF":
                unit = self._unit()
                first, second = self._after(","), self._after(",")
                if name == "TIMESTAMPDIFF":
                    return dates.timestampdiff(unit, first, second)
                return dates.shift(second, dates.interval(first, unit), "+")
            case "POSITION" if "IN" in keys:
                return functions.FUNCTIONS["LOCATE"](self.expression(BIT_OR), self._after("IN"))
            case "SUBSTRING" | "SUBSTR" if "FROM" in keys:
                values = [self.expression(), self._after("FROM")]
                return functions.FUNCTIONS[name](*values, *map(self._after, keys & {"FOR"}))
            case "TRIM" if "FROM" in keys:
                side = self.take_any("LEADING", "TRAILING", "BOTH") or "BOTH"
                unwanted = None if self.peek().key == "FROM" else self.expression()
                return functions.trim(side, self._after("FROM"), unwanted)
        return None

    def _after(self, key: str) -> Value:
        self.expect(key)
        return self.expression()

    def _cast(self, name: str, value: Value) -> Value:
        keyword = self.take_any("AS", ",", "USING")
        if not keyword:
            raise self.error()
        target = self.rest()
        words = " ".join(token.key for token in target)
        if keyword == "USING":
            words = f"CHAR CHARSET {words}"
        words = re.sub(" (CHARACTER SET|CHARSET) UTF8MB4$", "", words)
        found = re.fullmatch(r"([A-Z0-9 ]+?)(?: \( ([0-9]+(?: , [0-9]+)?) \))?", words)

        def as_mysql() -> Value | None:
            if re.search("CHARSET|CHARACTER SET|^N?CHAR .*[A-Z]", words):
                raise UnsupportedError("A character set other than utf8mb4")
            if not found or name == "TRY_CAST" or value.type is Type.OTHER:
                return None
            sizes = [int(size) for size in re.findall("[0-9]+", found[2] or "")]
            return operators.cast(value, found[1], sizes)

        function = "TRY_CAST" if name == "TRY_CAST" else "CAST"
        return self._either(
            as_mysql, lambda: f"{function}({for_duckdb(value)} AS {render(target)})"
        )
