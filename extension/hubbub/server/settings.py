"""What the owner of a server chooses."""

import ipaddress
import socket
import ssl
from dataclasses import dataclass, field
from pathlib import Path

from hubbub.errors import HubbubError
from hubbub.importing.options import Options

USER = "hubbub"


@dataclass(frozen=True, kw_only=True)
class Settings:
    database: Path
    password: str = field(repr=False)
    host: str = "127.0.0.1"
    port: int = 3306
    certificate: Path | None = None
    key: Path | None = None
    connections: int = 64
    query_seconds: float = 60
    call_seconds: float = 3600
    memory_gb: float | None = None
    watch: Path | None = None
    timezone: str | None = None
    date_format: str | None = None
    year: int | None = None
    refresh: tuple[str, ...] = ()
    refresh_seconds: float = 300

    def __post_init__(self) -> None:
        if not self.password:
            raise HubbubError("The password is empty. Set HUBBUB_PASSWORD.")
        if self.watch and not self.watch.is_dir():
            raise HubbubError(f"There is no folder {self.watch} to watch. Create it first.")
        if self.import_options() != Options() and not self.watch:
            raise HubbubError("--timezone, --date-format and --year describe exports. Add --watch.")
        if self.key and not self.certificate:
            raise HubbubError("--tls-key needs its certificate. Add --tls-cert FILE.")
        if not self.certificate and not ipaddress.ip_address(self.address()[1]).is_loopback:
            raise HubbubError(
                f"Other machines can reach '{self.host}', so TLS is required. "
                "Add --tls-cert FILE --tls-key FILE, or leave out --host."
            )

    def import_options(self) -> Options:
        return Options(timezone=self.timezone, date_format=self.date_format, year=self.year)

    def address(self) -> tuple[socket.AddressFamily, str]:
        try:
            found = socket.getaddrinfo(self.host, self.port, type=socket.SOCK_STREAM)
        except (OSError, UnicodeError):
            raise HubbubError(f"'{self.host}' is not an address. Try --host 127.0.0.1.") from None
        family, *_, address = min(found, key=lambda entry: entry[0] != socket.AF_INET)
        return family, str(address[0])

    def tls(self) -> ssl.SSLContext | None:
        if not self.certificate:
            return None
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        try:
            context.load_cert_chain(self.certificate, self.key)
        except OSError as error:
            raise HubbubError(
                f"Cannot load the certificate {self.certificate} with its key ({error}). "
                "Give both as PEM files, with --tls-cert and --tls-key."
            ) from None
        return context
