"""MySQL packets over a blocking socket.

mysql-mimic's own stream reads ahead, which swallows the start of a TLS handshake, and accepts a
packet of any size.
"""

import socket
import ssl
from collections.abc import Iterable
from contextlib import suppress

from hubbub.server.errors import ClientError, Code

LONGEST_FRAME = 0xFFFFFF
# Ample for SQL, and small enough that no statement takes long to parse.
MAX_PACKET_BYTES = 2**20
BUFFER_BYTES = 2**16


class Wire:
    def __init__(self, connection: socket.socket, timeout: float) -> None:
        connection.settimeout(timeout)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, True)
        self.socket = connection
        # Other threads use this handle, which TLS does not take over.
        self._plain = connection.dup()
        self._plain.setblocking(False)
        self._sequence = 0
        self._pending = bytearray()

    def read(self) -> bytes:
        size = self._read_header()
        if size <= MAX_PACKET_BYTES:
            return self._receive(size)
        # The client reads no answer until it has sent everything.
        while True:
            for start in range(0, size, BUFFER_BYTES):
                self._receive(min(size - start, BUFFER_BYTES))
            if size < LONGEST_FRAME:
                raise ClientError(
                    Code.PACKET_TOO_LARGE, f"A statement may have {MAX_PACKET_BYTES:,} bytes."
                )
            size = self._read_header()

    def _read_header(self) -> int:
        header = self._receive(4)
        self._sequence = (header[3] + 1) % 256
        return int.from_bytes(header[:3], "little")

    def _receive(self, size: int) -> bytes:
        data = bytearray()
        while len(data) < size:
            if not (chunk := self.socket.recv(min(size - len(data), BUFFER_BYTES))):
                raise ConnectionResetError
            data += chunk
        return bytes(data)

    def write(self, packets: Iterable[bytes]) -> None:
        """Queue packets until the next `flush`."""
        for packet in packets:
            while len(packet) >= LONGEST_FRAME:
                self._frame(packet[:LONGEST_FRAME])
                packet = packet[LONGEST_FRAME:]
            self._frame(packet)

    def _frame(self, payload: bytes) -> None:
        self._pending += (len(payload) | self._sequence << 24).to_bytes(4, "little")
        self._pending += payload
        self._sequence = (self._sequence + 1) % 256

    def flush(self) -> None:
        pending, self._pending = self._pending, bytearray()
        self.socket.sendall(pending)

    def flush_if_full(self) -> None:
        if len(self._pending) >= BUFFER_BYTES:
            self.flush()

    def send(self, packet: bytes) -> None:
        self.write([packet])
        self.flush()

    def start_tls(self, context: ssl.SSLContext) -> None:
        self.socket = context.wrap_socket(self.socket, server_side=True)

    def is_abandoned(self) -> bool:
        """Whether the client has gone. Safe from any thread, and never waits."""
        try:
            return not self._plain.recv(1, socket.MSG_PEEK)
        except BlockingIOError:
            return False
        except OSError:
            return True

    def hang_up(self) -> None:
        """End the connection from any thread."""
        with suppress(OSError):
            self._plain.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self.socket.close()
        self._plain.close()
