"""MySQL's session variables. Drivers read and set these; none reaches DuckDB's settings."""

import re
from collections.abc import Iterable
from zoneinfo import ZoneInfo

from mysql_mimic.variables import SYSTEM_VARIABLES

from hubbub.server.dialect.dates import OFFSET
from hubbub.server.dialect.scope import Modes
from hubbub.server.errors import ClientError, Code
from hubbub.server.tokens import Kind, Token, Tokens, comma_separated, literal
from hubbub.server.wire import MAX_PACKET_BYTES

Value = str | int | None

# The MySQL release whose protocol and catalogue are imitated.
VERSION = "8.0.29-hubbub"
# Text compares by code point, and a space at the end counts.
COLLATION = "utf8mb4_0900_bin"
STRICT_MODES = "ONLY_FULL_GROUP_BY,STRICT_TRANS_TABLES,NO_ZERO_IN_DATE,NO_ZERO_DATE"
# These would change what a statement means.
REFUSED_MODES = re.compile(
    "no_backslash_escapes|high_not_precedence|time_truncate_fractional|pad_char_to_full_length"
)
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
    "default_week_format": 0,
    "div_precision_increment": 4,
    "lc_time_names": "en_US",
    "group_concat_max_len": 2**31 - 1,
    "max_allowed_packet": MAX_PACKET_BYTES,
    "max_join_size": 2**63 - 1,
    "query_cache_type": "OFF",
    "session_track_schema": 0,
    "session_track_system_variables": "",
    # Without ANSI_QUOTES, so that tools quote names with backticks, which none can misread.
    "sql_mode": f"PIPES_AS_CONCAT,{STRICT_MODES}",
    "sql_quote_show_create": 1,
    # Hubbub's own, so a session that sets it is no longer one that MySQL would hold.
    "superset_grains": 0,
    "system_time_zone": "UTC",
    "time_zone": "SYSTEM",
    "tx_isolation": "READ-COMMITTED",
    "version": VERSION,
    "version_comment": "Hubbub",
}
# These take effect, as do time_zone and sql_mode.
# Setting any other is accepted, as drivers need, and changes nothing.
EFFECTIVE = frozenset({"autocommit", "max_execution_time", "sql_select_limit", "superset_grains"})
LOST = Token(Kind.VARIABLE, "")
SWITCH = {"ON": 1, "TRUE": 1, "OFF": 0, "FALSE": 0}
CONSTANT = re.compile(r"NULL|TRUE|FALSE|-?[0-9.]+(E[-+]?[0-9]+)?")
UTF8 = re.compile(r"utf8(mb[34])?|default|null|binary")
# Another value of these would change answers.
FIXED = frozenset({"default_week_format", "div_precision_increment", "lc_time_names"})


class Variables:
    def __init__(self) -> None:
        self.values = dict(DEFAULTS)
        # DB-API's callproc passes its arguments as @variables.
        self._own: dict[str, Token] = {}

    def token(self, name: str) -> Token:
        if self._own.get(name.lower()) is LOST:
            raise ClientError(Code.NOT_SUPPORTED, f"{name} lasts only for the query that set it.")
        if name.startswith("@"):
            return self._own.get(name.lower(), literal(None))
        return literal(self.get(name))

    def lose(self, names: Iterable[str]) -> None:
        """A query assigns these, and their last values are not kept."""
        self._keep(dict.fromkeys(names, LOST))

    def get(self, name: str) -> Value:
        values = DEFAULTS if name.lower().startswith("global.") else self.values
        name = name.lower().removeprefix("global.")
        if name not in values:
            raise ClientError(Code.UNKNOWN_VARIABLE, f"Unknown system variable '{name}'.")
        return values[name]

    def modes(self) -> Modes:
        mode, zone = str(self.values["sql_mode"]), str(self.values["time_zone"])
        return Modes(
            zone, "ANSI_QUOTES" in mode, "PIPES" in mode, bool(self.number("superset_grains"))
        )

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
        self._keep({name: value})

    def _keep(self, values: dict[str, Token]) -> None:
        updated = self._own | values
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
        if name in FIXED and text not in ("default", str(DEFAULTS[name]).lower()):
            raise ClientError(Code.WRONG_VALUE_FOR_VARIABLE, f"{name} is always {DEFAULTS[name]}.")
        if name in ("time_zone", "sql_mode"):
            read = _time_zone if name == "time_zone" else _sql_mode
            given = " ".join(
                (self.token(token.value) if token.kind is Kind.VARIABLE else token).value
                for token in values
            )
            self.values[name] = DEFAULTS[name] if text == "default" else read(given)
        if name not in EFFECTIVE:
            return
        if text == "default":
            self.values[name] = DEFAULTS[name]
        elif text.upper() in SWITCH or re.fullmatch(r"[0-9]{1,20}", text):
            self.values[name] = SWITCH[text.upper()] if text.isalpha() else int(text)
        else:
            raise ClientError(Code.WRONG_VALUE_FOR_VARIABLE, f"{name} must be a whole number.")


def _time_zone(name: str) -> str:
    if name.upper() in ("SYSTEM", "UTC") or OFFSET.fullmatch(name):
        return name.upper()
    try:
        return ZoneInfo(name).key
    except (KeyError, ValueError, OSError):
        raise ClientError(
            Code.UNKNOWN_TIME_ZONE,
            f"Unknown time zone '{name}'. Write one such as 'Asia/Shanghai' or '+08:00'.",
        ) from None


def _sql_mode(given: str) -> str:
    """The modes that are followed, of those that the client asks for."""
    if found := REFUSED_MODES.search(given.lower()):
        raise ClientError(Code.WRONG_VALUE_FOR_VARIABLE, f"The mode {found[0]} is not supported.")
    words = set(re.findall(r"\w+", given.upper()))
    chosen = [mode for mode in ("PIPES_AS_CONCAT", "ANSI_QUOTES") if words & {mode, "ANSI"}]
    return ",".join([*chosen, STRICT_MODES])
