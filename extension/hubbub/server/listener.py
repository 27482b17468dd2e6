"""The server: a thread for each client, a watchdog, and the refresher."""

import socket
import socketserver
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import count

from hubbub.errors import HubbubError
from hubbub.server.database import ServedDatabase
from hubbub.server.errors import ClientError, Code
from hubbub.server.login import log_in
from hubbub.server.protocol import Conversation
from hubbub.server.refresh import Refresher
from hubbub.server.session import Session
from hubbub.server.settings import Settings
from hubbub.server.wire import Wire

WATCHDOG_SECONDS = 0.1
# MySQL's connect_timeout.
LOGIN_SECONDS = 10


class Listener(socketserver.ThreadingTCPServer):
    allow_reuse_address = True
    request_queue_size = 128

    def __init__(self, database: ServedDatabase) -> None:
        self.database = database
        self.settings = database.settings
        self.tls = self.settings.tls()
        self.sessions: dict[int, Session] = {}
        self._login_deadlines: dict[Wire, float] = {}
        self._numbers = count(1)
        self._places = threading.Semaphore(self.settings.connections)
        self.address_family, host = self.settings.address()
        try:
            super().__init__((host, self.settings.port), socketserver.BaseRequestHandler)
        except OSError as error:
            raise HubbubError(
                f"Cannot listen on {host}, port {self.settings.port}: {error.strerror}. "
                "Choose another with --port."
            ) from None

    @property
    def port(self) -> int:
        return int(self.server_address[1])

    def verify_request(self, request: socket.socket, client_address: object) -> bool:  # type: ignore[override]
        if self._places.acquire(blocking=False):
            return True
        error = ClientError(
            Code.TOO_MANY_CONNECTIONS,
            f"Too many connections: the server takes {self.settings.connections} (--connections).",
        )
        with suppress(OSError), closing(Wire(request, LOGIN_SECONDS)) as wire:
            wire.send(error.packet())
        return False

    def finish_request(self, request: socket.socket, client_address: object) -> None:  # type: ignore[override]
        with suppress(OSError), ExitStack() as stack:
            stack.callback(self._places.release)
            wire = stack.enter_context(closing(Wire(request, LOGIN_SECONDS)))
            try:
                self._talk(wire, stack)
            except ClientError as error:
                wire.send(error.packet())

    def _talk(self, wire: Wire, stack: ExitStack) -> None:
        number = next(self._numbers)
        self._login_deadlines[wire] = time.monotonic() + LOGIN_SECONDS
        try:
            capabilities, database_name = log_in(wire, number, self.settings.password, self.tls)
        finally:
            del self._login_deadlines[wire]
        session = self.sessions[number] = Session(number, wire, self.database, self.sessions)
        stack.callback(session.engine.close)
        stack.callback(self.sessions.pop, number)
        session.use(database_name or "main")
        Conversation(session, capabilities).hold()

    def service_actions(self) -> None:
        """The watchdog, which `serve_forever` calls between connections."""
        for wire, deadline in self._login_deadlines.copy().items():
            if time.monotonic() > deadline:
                wire.hang_up()
        for session in self.sessions.copy().values():
            if session.statement and session.wire.is_abandoned():
                session.engine.stop()
            session.engine.check()

    def dismiss_clients(self) -> None:
        """Cancel every statement and wait for every client's thread to give up its place."""
        for _ in range(self.settings.connections):
            while not self._places.acquire(timeout=WATCHDOG_SECONDS):
                for wire in self._login_deadlines.copy():
                    wire.hang_up()
                for session in self.sessions.copy().values():
                    session.wire.hang_up()
                    session.engine.stop()


@contextmanager
def serving(settings: Settings) -> Iterator[Listener]:
    """Serve in the background for the length of the block."""
    with (
        closing(ServedDatabase(settings)) as database,
        Listener(database) as listener,
        Refresher(database),
    ):
        thread = threading.Thread(target=listener.serve_forever, args=[WATCHDOG_SECONDS])
        thread.start()
        try:
            yield listener
        finally:
            listener.shutdown()
            thread.join()
            listener.dismiss_clients()
