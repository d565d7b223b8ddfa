"""Open a database, bring it to the current format, and lend out transactions."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sqlalchemy import Connection, Engine, create_engine, event, inspect
from sqlalchemy.exc import DBAPIError, SQLAlchemyError

from extractor.model.errors import install_hint
from extractor.store.address import Address
from extractor.store.tables import FORMAT

MIGRATIONS = Path(__file__).with_name("migrations")
CONNECT_SECONDS = 10
LOCK_SECONDS = 60
_OLDEST_SQLITE = (3, 35)  # The first with RETURNING.
_WRITE_LOCK = int.from_bytes(b"sysmodel")


class Database:
    """A store of the current format. Its failures are SystemModelErrors."""

    def __init__(self, address: Address, engine: Engine) -> None:
        self.address = address
        self._engine = engine

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[Connection]:
        """A reader sees one state throughout. Writers take turns."""
        with self._begin(write=write) as connection:
            # A newer release may have migrated the store since it was opened.
            self._require_known(_format_of(connection), {FORMAT})
            yield connection

    def migrate(self) -> None:
        with self._begin(write=False) as connection:
            if _format_of(connection) == FORMAT:
                return

        from alembic import command
        from alembic.config import Config
        from alembic.script import ScriptDirectory

        config = Config()
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        known = {step.revision for step in ScriptDirectory.from_config(config).walk_revisions()}
        with self._begin(write=True) as connection:
            if found := _format_of(connection):
                self._require_known(found, known)
            elif inspect(connection).get_table_names():
                raise self.address.error(
                    "holds the tables of another program",
                    "Give the store a file, database or schema of its own.",
                )
            config.attributes["connection"] = connection
            command.upgrade(config, "head")

    def _require_known(self, found: str | None, known: set[str]) -> None:
        if found not in known:
            raise self.address.error(
                f"has format {found}, and this release knows formats up to {FORMAT}. "
                "A newer release wrote it, or another program",
                "Upgrade system-model, or use another store.",
            )

    @contextmanager
    def _begin(self, *, write: bool) -> Iterator[Connection]:
        try:
            with self._engine.begin() as connection:
                for statement in _opening_statements(self.address, write):
                    connection.exec_driver_sql(statement)
                yield connection
        except SQLAlchemyError as error:
            said = str(error.orig if isinstance(error, DBAPIError) else error)
            cause = said.partition("\nLINE ")[0]  # PostgreSQL goes on to quote our SQL.
            remedy = "Check the store's URL, and that the database is up and lets you in."
            if self.address.file:
                remedy = "Mend the file or its folder, or name another with --store."
            raise self.address.error(f"the store cannot be used: {cause}", remedy) from None


@contextmanager
def open_database(address: Address) -> Iterator[Database]:
    """Create or migrate the store as needed."""
    if address.is_service:
        raise address.error("a `serve` is read-only", "Give the URL of its database.")
    engine = _sqlite(address, address.file) if address.file else _postgresql(address)
    try:
        database = Database(address, engine)
        database.migrate()
        yield database
    finally:
        engine.dispose()


def _format_of(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()


def _opening_statements(address: Address, write: bool) -> list[str]:
    if address.file:
        return ["BEGIN IMMEDIATE" if write else "BEGIN"]
    if not write:
        return ["SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY"]
    return [
        # Whatever the server's default, a writer must see what was committed while it waited.
        "SET TRANSACTION ISOLATION LEVEL READ COMMITTED",
        f"SET LOCAL lock_timeout = '{LOCK_SECONDS}s'",
        # A CI machine that vanishes closes no connection, and would hold the lock for hours.
        f"SET LOCAL idle_in_transaction_session_timeout = '{LOCK_SECONDS // 2}s'",
        f"SELECT pg_advisory_xact_lock({_WRITE_LOCK})",
    ]


def _sqlite(address: Address, file: Path) -> Engine:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise address.error(
            f"the store needs SQLite 3.35 or newer, and this Python has {sqlite3.sqlite_version}",
            "Use a Python with a newer SQLite, or a PostgreSQL store.",
        )
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        if address.is_default:
            with suppress(FileExistsError), file.with_name(".gitignore").open("x") as ignore:
                ignore.write("*\n")
    except OSError as error:
        cause = f"its folder cannot be made: {error.strerror}"
        raise address.error(cause, "Mend that, or name another file with --store.") from error
    if file.exists() and not file.is_file():
        raise address.error("not a regular file", "Name a file with --store.")
    # The driver would begin transactions only at the first write, and never for a migration.
    options = {"isolation_level": None, "timeout": LOCK_SECONDS}
    engine = create_engine(address.url, connect_args=options)

    @event.listens_for(engine, "connect")
    def enforce_keys(connection: sqlite3.Connection, _: object) -> None:
        connection.execute("PRAGMA foreign_keys = ON")

    return engine


def _postgresql(address: Address) -> Engine:
    patience = os.environ.get("PGCONNECT_TIMEOUT", str(CONNECT_SECONDS))
    defaults = {"connect_timeout": patience, "client_encoding": "utf8"}
    url = address.url.set(query={**defaults, **address.url.query})
    try:
        # Prepared statements get one plan for all values, and break behind connection poolers.
        options = {"prepare_threshold": None}
        return create_engine(url, pool_pre_ping=True, use_native_hstore=False, connect_args=options)
    except ImportError:
        cause = "the PostgreSQL driver is missing"
        raise address.error(cause, f"To get it, {install_hint('postgres')}") from None
    except SQLAlchemyError as error:
        raise address.error(error, "Correct the store's URL.") from None
