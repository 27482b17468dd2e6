"""Who gets in, and how much they may use."""

import socket
import time

import pymysql
import pytest

from hubbub.errors import HubbubError
from hubbub.server import listener
from hubbub.server.settings import Settings

ENDLESS = "SELECT sum(range) FROM range(1000000000000000)"


def packet(sequence, payload):
    return len(payload).to_bytes(3, "little") + bytes([sequence]) + payload


def everything_sent_to(connection):
    return b"".join(iter(lambda: connection.recv(4096), b""))


def test_listens_on_loopback_by_default(server):
    assert server.listener.server_address[0] == "127.0.0.1"


@pytest.mark.parametrize("login", [{"password": ""}, {"password": "wrong"}, {"user": "root"}])
def test_needs_the_user_and_password(server, login):
    with pytest.raises(pymysql.OperationalError) as raised:
        server.connect(**login)
    assert raised.value.args[0] == 1045


def test_a_failed_login_ends_the_connection(server):
    protocol_41 = (0x8200).to_bytes(4, "little")
    login = packet(1, protocol_41 + bytes(28) + b"hubbub\0\0")
    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as connection:
        connection.recv(4096)
        connection.sendall(login)
        assert b"Access denied" in connection.recv(4096)
        with pytest.raises((ConnectionError, EOFError)):
            connection.sendall(packet(0, b"\x03SELECT text FROM tweets"))
            assert everything_sent_to(connection) == b""
            raise EOFError


def test_a_silent_client_is_dropped(server, monkeypatch):
    monkeypatch.setattr(listener, "LOGIN_SECONDS", 0.1)
    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as connection:
        assert b"mysql_native_password" in everything_sent_to(connection)


@pytest.mark.parametrize(
    ("settings", "text"),
    [
        ({"host": "0.0.0.0"}, "TLS is required"),
        ({"host": "::"}, "TLS is required"),
        ({"password": ""}, "password is empty"),
    ],
)
def test_unsafe_settings_are_refused_before_listening(server, settings, text):
    with pytest.raises(HubbubError, match=text):
        Settings(**{"database": server.path, "password": "x"} | settings)


def test_start_up_errors_say_what_to_do(server, serve, tmp_path):
    with pytest.raises(HubbubError, match="Cannot load the certificate"):
        serve(certificate=tmp_path / "missing.pem")
    with pytest.raises(HubbubError, match="There is no folder"):
        serve("SELECT 1", watch=tmp_path / "missing")
    taken = Settings(database=tmp_path / "talk.duckdb", password="x", port=server.port)
    with pytest.raises(HubbubError, match="Choose another with --port"), listener.serving(taken):
        pass


def test_tls_is_required_once_there_is_a_certificate(serve, certificate):
    server = serve(**certificate)
    for _ in range(20):
        client = server.connect(ssl_ca=str(certificate["certificate"]), ssl_verify_cert=True)
        assert server.value("SELECT '武汉'", client=client) == "武汉"
    with pytest.raises(pymysql.OperationalError) as raised:
        server.connect(ssl_disabled=True)
    assert raised.value.args[0] == 3159


def test_connections_are_bounded(serve):
    server = serve(connections=2)
    first, _ = server.connect(), server.connect()
    with pytest.raises(pymysql.OperationalError, match="Too many connections"):
        server.connect()
    first.close()
    while True:
        try:
            assert server.value("SELECT 1") == 1
            break
        except pymysql.OperationalError:
            time.sleep(0.01)


def test_query_time_is_bounded(serve):
    server = serve(query_seconds=0.5)
    server.rows("SET max_execution_time = 99999999")
    code, message = server.error(ENDLESS)
    assert (code, "0.5 seconds" in message) == (3024, True)
    assert (
        server.error("SELECT * FROM range(1000000000000000) WHERE range % 9999999 < 999")[0] == 3024
    )
    assert server.value("SELECT 1") == 1


def test_a_client_may_shorten_its_time_limit(server):
    client = server.connect()
    server.rows("SET max_execution_time = 50", client=client)
    assert "0.05 seconds" in server.error(ENDLESS, client)[1]


def test_statement_size_is_bounded(server):
    assert server.error(f"SELECT '{'x' * 2_000_000}'", server.connect())[0] == 1153
