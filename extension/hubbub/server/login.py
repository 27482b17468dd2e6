"""The connection phase: TLS when the server has a certificate, then the password."""

import hmac
import ssl
import struct
from hashlib import sha256

from mysql_mimic import packets
from mysql_mimic.auth import NativePasswordAuthPlugin
from mysql_mimic.charset import CharacterSet
from mysql_mimic.constants import DEFAULT_SERVER_CAPABILITIES
from mysql_mimic.types import Capabilities, ServerStatus
from mysql_mimic.utils import nonce

from hubbub.server.errors import ClientError, Code
from hubbub.server.settings import USER
from hubbub.server.variables import VERSION
from hubbub.server.wire import Wire

PLUGIN = NativePasswordAuthPlugin()
# The only one that MySQL 9's clients have built in. Its fast path is enough here.
SHA2_PLUGIN = "caching_sha2_password"
SHA2_SUCCESS = b"\x01\x03"
NONCE_BYTES = 20
CAPABILITIES = (
    DEFAULT_SERVER_CAPABILITIES & ~Capabilities.CLIENT_QUERY_ATTRIBUTES
    | Capabilities.CLIENT_LONG_FLAG
    | Capabilities.CLIENT_MULTI_RESULTS
    | Capabilities.CLIENT_MULTI_STATEMENTS
    | Capabilities.CLIENT_TRANSACTIONS
)


def log_in(
    wire: Wire, number: int, password: str, tls: ssl.SSLContext | None
) -> tuple[Capabilities, str | None]:
    """Return the agreed capabilities and the database asked for, or raise."""
    offered = CAPABILITIES | Capabilities.CLIENT_SSL if tls else CAPABILITIES
    challenge = nonce(NONCE_BYTES)
    wire.send(
        packets.make_handshake_v10(
            capabilities=offered,
            server_charset=CharacterSet.utf8mb4,
            server_version=VERSION,
            connection_id=number,
            auth_data=challenge + b"\0",
            status_flags=ServerStatus.SERVER_STATUS_AUTOCOMMIT,
            auth_plugin_name=PLUGIN.name,
        )
    )
    response = _read_response(wire, offered)
    if tls:
        if not isinstance(response, packets.SSLRequest):
            raise ClientError(Code.TLS_REQUIRED, "This server requires TLS. Turn on SSL.")
        wire.start_tls(tls)
        response = _read_response(wire, offered)
    if not isinstance(response, packets.HandshakeResponse41):
        raise ClientError(Code.ACCESS_DENIED, "This server has no certificate. Turn off SSL.")
    answer = response.auth_response
    uses_sha2 = response.client_plugin == SHA2_PLUGIN
    if response.client_plugin not in (None, PLUGIN.name):
        name = SHA2_PLUGIN if uses_sha2 else PLUGIN.name
        wire.send(packets.make_auth_switch_request(CharacterSet.utf8mb4, name, challenge + b"\0"))
        answer = wire.read()
    if uses_sha2:
        is_right = hmac.compare_digest(answer, _sha2_scramble(password, challenge))
    else:
        is_right = PLUGIN.verify_scramble(PLUGIN.create_auth_string(password), answer, challenge)
    if not is_right or response.username != USER:
        raise ClientError(
            Code.ACCESS_DENIED, f"Access denied. Log in as '{USER}' with the server's password."
        )
    if uses_sha2:
        wire.send(SHA2_SUCCESS)
    return response.capabilities, response.database


def _sha2_scramble(password: str, challenge: bytes) -> bytes:
    once = sha256(password.encode()).digest()
    mask = sha256(sha256(once).digest() + challenge).digest()
    return bytes(a ^ b for a, b in zip(once, mask, strict=True))


def _read_response(wire: Wire, offered: Capabilities) -> object:
    # The ninth byte names the client's collation. All text is read as UTF-8 whatever it says,
    # since terminals claim latin1 and send UTF-8.
    packet = wire.read()
    packet = packet[:8] + bytes([CharacterSet.utf8mb4]) + packet[9:]
    try:
        return packets.parse_handshake_response(offered, packet)
    except (ValueError, struct.error):
        raise ClientError(Code.MALFORMED_PACKET, "This is a MySQL server.") from None
