"""Where a store is. Errors never repeat a URL that could not be read: it may hold a password."""

import os
import re
from dataclasses import dataclass, field
from ipaddress import ip_address
from pathlib import Path

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from extractor.model.errors import SystemModelError

DEFAULT_FILE = ".system-model/evaluations.db"
TOKEN_VARIABLE = "SYSTEM_MODEL_TOKEN"

_SQLITE = "sqlite:///"
_POSTGRESQL = ("postgres", "postgresql", "postgresql+psycopg", "postgresql+psycopg2")
_FORMS = "Write sqlite:///FILE, postgresql://USER:PASSWORD@HOST/DATABASE or http://HOST:PORT."


@dataclass(frozen=True)
class Address:
    """A store's URL. As text it has no secret in it."""

    url: URL = field(repr=False)
    is_default: bool = False

    @property
    def file(self) -> Path | None:
        return Path(self.url.database or "") if self.url.drivername == "sqlite" else None

    @property
    def is_service(self) -> bool:
        return self.url.drivername in ("http", "https")

    def __str__(self) -> str:
        if self.file:
            return str(self.file)
        url = self.url
        scheme = url.drivername.partition("+")[0]
        return str(URL.create(scheme, host=url.host, port=url.port, database=url.database))

    def error(self, cause: object, remedy: str) -> SystemModelError:
        """An error about this store. `cause` may be a driver's words, which can quote the URL."""
        text = " ".join(str(cause).split()).rstrip(".")
        secrets = [self.url.password]
        for key, values in self.url.normalized_query.items():
            secrets += values if "password" in key.lower() else ()
        for secret in filter(None, secrets):
            text = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", "***", text)
        return SystemModelError(f"{self}: {text}{'' if text.endswith('?') else '.'} {remedy}")


def default_address(root: Path) -> Address:
    return Address(_file_url(root / DEFAULT_FILE), is_default=True)


def parse_address(text: str, origin: str, folder: Path) -> Address:
    """`origin` says where the text was written. A relative file name starts at `folder`."""
    text = text.strip()
    if text.startswith(_SQLITE):
        name = text.removeprefix(_SQLITE)
        if name in ("", ":memory:") or "?" in name or "\0" in name:
            raise SystemModelError(f"{origin}: a SQLite URL takes a file name only. {_FORMS}")
        return Address(_file_url(folder / os.path.expanduser(name)))

    # Read wrongly, these would turn part of a password into the host's name, which is printed.
    if re.search("[@?].*@", text, re.DOTALL):
        raise SystemModelError(
            f"{origin}: the URL is ambiguous. In a name or password write @ as %40 and ? as %3F."
        )
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        url = None
    if url and text.isprintable() and 0 <= (url.port or 0) < 2**16:
        if url.drivername in _POSTGRESQL:
            return Address(url.set(drivername="postgresql+psycopg"))
        if url.drivername in ("http", "https") and url.host:
            if url.username or url.password or url.query:
                raise SystemModelError(
                    f"{origin}: the URL of a `serve` takes no password or query. "
                    f"Put its token in {TOKEN_VARIABLE}."
                )
            return Address(url)
    raise SystemModelError(f"{origin}: not the URL of a store. {_FORMS}")


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _file_url(file: Path) -> URL:
    return URL.create("sqlite", database=str(file.absolute()))
