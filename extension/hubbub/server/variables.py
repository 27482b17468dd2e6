"""MySQL's session variables. Drivers read and set these; none reaches DuckDB's settings."""

import re

from mysql_mimic.variables import SYSTEM_VARIABLES

from hubbub.server.errors import ClientError, Code
from hubbub.server.tokens import Kind, Token, Tokens, comma_separated, literal
from hubbub.server.wire import MAX_PACKET_BYTES

Value = str | int | None

# The MySQL release whose protocol and catalogue are imitated.
VERSION = "8.0.29-hubbub"
COLLATION = "utf8mb4_bin"
IDLE_SECONDS = 8 * 3600
WRITE_SECONDS = 600

DEFAULTS: dict[str, Value] = {
    **{
        name: int(default) if isinstance(default, bool) else default
        for name, (_, default, _) in SYSTEM_VARIABLES.items()
    },
    **dict.fromkeys(["collation_connection", "collation_database", "collation_server"], COLLATION),
    **dict.fromkeys(["default_storage_engine", "default_tmp_storage_engine"], "DuckDB"),
    **dict.fromkeys(["interactive_timeout", "wait_timeout"], IDLE_SECONDS),
    **dict.fromkeys(["net_read_timeout", "net_write_timeout"], WRITE_SECONDS),
    **dict.fromkeys(["query_cache_size", "read_only", "sql_safe_updates", "tx_read_only"], 0),
    "group_concat_max_len": 2**31 - 1,
    "max_allowed_packet": MAX_PACKET_BYTES,
    "max_join_size": 2**63 - 1,
    "query_cache_type": "OFF",
    "session_track_schema": 0,
    "session_track_system_variables": "",
    # Without ANSI_QUOTES, so that tools quote names with backticks, which none can misread.
    "sql_mode": "PIPES_AS_CONCAT,ONLY_FULL_GROUP_BY,STRICT_TRANS_TABLES",
    "sql_quote_show_create": 1,
    "tx_isolation": "READ-COMMITTED",
    "version": VERSION,
    "version_comment": "Hubbub",
}
# These take effect. Setting any other is accepted, as drivers need, and changes nothing.
EFFECTIVE = frozenset({"autocommit", "max_execution_time", "sql_select_limit"})
SWITCH = {"ON": 1, "TRUE": 1, "OFF": 0, "FALSE": 0}
CONSTANT = re.compile(r"NULL|TRUE|FALSE|-?[0-9.]+(E[-+]?[0-9]+)?")
UTF8 = re.compile(r"utf8(mb[34])?|default|null|binary")
UTC = re.compile(r"utc|gmt|etc/utc|system|default|[+-]0?0:00")


class Variables:
    def __init__(self) -> None:
        self.values = dict(DEFAULTS)
        # DB-API's callproc passes its arguments as @variables.
        self._own: dict[str, Token] = {}

    def token(self, name: str) -> Token:
        if name.startswith("@"):
            return self._own.get(name.lower(), literal(None))
        return literal(self.get(name))

    def get(self, name: str) -> Value:
        name = name.lower().removeprefix("global.")
        if name not in self.values:
            raise ClientError(Code.UNKNOWN_VARIABLE, f"Unknown system variable '{name}'.")
        return self.values[name]

    def number(self, name: str) -> int:
        return int(self.values[name] or 0)

    def assign(self, tokens: Tokens) -> None:
        """Carry out what follows SET."""
        if any(token.key == "TRANSACTION" for token in tokens[:2]):
            return
        for item in comma_separated(tokens):
            words = item[1:] if item and item[0].key in ("SESSION", "LOCAL") else item
            match words:
                case [Token(key="NAMES" | "CHARSET"), value, *_] | [
                    Token(key="CHARACTER"),
                    Token(key="SET"),
                    value,
                ]:
                    self._assign("character_set_client", [value])
                case [name, Token(key="=" | ":="), *values] if name.value.startswith("@"):
                    self._remember(name.value.lower(), values)
                case [name, Token(key="=" | ":="), *values] if (
                    values and name.value.lower() in self.values
                ):
                    self._assign(name.value.lower(), values)
                case _:
                    raise ClientError(
                        Code.REFUSED, "Changing settings is not allowed through the server."
                    )

    def _remember(self, name: str, values: Tokens) -> None:
        is_text = len(values) == 1 and values[0].kind in (Kind.STRING, Kind.SQL)
        number = "".join(token.key or "?" for token in values)
        if not is_text and not CONSTANT.fullmatch(number):
            raise ClientError(Code.NOT_SUPPORTED, f"{name} can hold only a string or a number.")
        value = values[0] if is_text else Token(Kind.SQL, f"({number})")
        updated = self._own | {name: value}
        if sum(len(key) + len(token.value) for key, token in updated.items()) > MAX_PACKET_BYTES:
            raise ClientError(Code.NOT_SUPPORTED, "This connection's @variables are too large.")
        self._own = updated

    def _assign(self, name: str, values: Tokens) -> None:
        text = " ".join(token.value for token in values).lower()
        is_kept = values[0].kind is Kind.VARIABLE
        if name.startswith("character_set") and not (is_kept or UTF8.fullmatch(text)):
            raise ClientError(
                Code.UNKNOWN_CHARACTER_SET,
                f"The server speaks only UTF-8, not {text}. Use utf8mb4.",
            )
        if name == "time_zone" and not (is_kept or UTC.fullmatch(text)):
            raise ClientError(
                Code.WRONG_VALUE_FOR_VARIABLE,
                "The server's times are always UTC. Use CONVERT_TZ, or timezone := in a CALL.",
            )
        if name == "sql_mode" and "no_backslash_escapes" in text:
            raise ClientError(
                Code.WRONG_VALUE_FOR_VARIABLE, "A backslash in a string is always an escape."
            )
        if name not in EFFECTIVE:
            return
        if text == "default":
            self.values[name] = DEFAULTS[name]
        elif text.upper() in SWITCH or re.fullmatch(r"[0-9]{1,20}", text):
            self.values[name] = SWITCH[text.upper()] if text.isalpha() else int(text)
        else:
            raise ClientError(Code.WRONG_VALUE_FOR_VARIABLE, f"{name} must be a whole number.")
