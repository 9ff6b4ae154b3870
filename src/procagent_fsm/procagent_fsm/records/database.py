"""A database of run records: opening it, bringing its schema up to date, and its transactions."""

import errno
import fcntl
import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from procagent_runtime.errors import InputError

from .schema import VERSION

DATABASE_FILE = "runs.sqlite3"
_migrating = threading.Lock()  # Alembic keeps its context in a global


class RecordsError(InputError):
    """The records cannot be read or written. `cause` says why, in a few words."""

    def __init__(self, name: str, cause: str) -> None:
        super().__init__(f"{name}: {cause}")
        self.cause = cause


class Database:
    """One SQLite file or PostgreSQL database. Nothing is opened until the first transaction.

    Transactions that write take turns, so each sees all that came before it.
    """

    def __init__(self, engine: sa.Engine, name: str) -> None:
        self.engine, self.name = engine, name
        self._is_current = False

    @classmethod
    def of_station(cls, folder: Path, patience_s: float) -> "Database":
        """`patience_s` is how long it waits for another process that is writing."""
        path = folder / DATABASE_FILE
        engine = sa.create_engine(sa.URL.create("sqlite", database=str(path)), connect_args={"timeout": patience_s})

        @sa.event.listens_for(engine, "do_connect")
        def make_folder(*_: Any) -> None:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)

        @sa.event.listens_for(engine, "connect")
        def configure(connection: Any, _: Any) -> None:
            connection.isolation_level = None  # or the driver would leave migrations outside the transaction
            if connection.execute("PRAGMA journal_mode").fetchone() != ("wal",):
                _switch_to_log(connection, folder)
            for pragma in ("synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
                connection.execute(f"PRAGMA {pragma}")

        @sa.event.listens_for(engine, "begin")
        def begin(connection: sa.Connection) -> None:
            writes = connection.get_execution_options().get("writes")
            connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")

        return cls(engine, str(path))

    @classmethod
    def read_only(cls, folder: Path) -> "Database":
        """A station's file without its write-ahead log, whose index cannot be made on a full or read-only disk."""
        path = folder.absolute() / DATABASE_FILE
        address = f"{path.as_uri()}?immutable=1"
        return cls(sa.create_engine("sqlite://", creator=lambda: sqlite3.connect(address, uri=True)), str(path))

    @contextmanager
    def transaction(self, writes: bool = False) -> Iterator[sa.Connection]:
        """All of it takes effect, or none. Any failure of the database is a RecordsError."""
        try:
            if not self._is_current:
                self._migrate()
            with self.engine.execution_options(writes=writes).begin() as connection:
                yield connection
        except sa.exc.DBAPIError as error:
            raise RecordsError(self.name, cause_of(error.orig)) from None
        except OSError as error:
            raise RecordsError(self.name, cause_of(error)) from None

    def close(self) -> None:
        self.engine.dispose()

    def _migrate(self) -> None:
        with self.engine.begin() as connection:
            version = _version(connection)
        if version > VERSION:
            raise RecordsError(self.name, f"its schema has version {version}; this release reads up to {VERSION}")
        if version < VERSION:
            from alembic import command, config

            with _migrating, self.engine.execution_options(writes=True).begin() as connection:
                settings = config.Config(attributes={"connection": connection})
                folder = str(Path(__file__).with_name("migrations"))
                settings.set_main_option("script_location", folder.replace("%", "%%"))
                command.upgrade(settings, "head")
        self._is_current = True


def _switch_to_log(connection: sqlite3.Connection, folder: Path) -> None:
    """SQLite does not wait here: of two processes that create the file together, it would fail one."""
    turn = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(turn, fcntl.LOCK_EX)
        connection.execute("PRAGMA journal_mode=WAL")
    finally:
        os.close(turn)


def _version(connection: sa.Connection) -> int:
    if not sa.inspect(connection).has_table("alembic_version"):
        return 0
    return int(connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar() or 0)


def cause_of(error: BaseException | None) -> str:
    """An error of either driver, or of the system, in a few words."""
    if error and isinstance(error.__cause__, OSError):
        error = error.__cause__
    if isinstance(error, TimeoutError):
        return "it does not answer"
    if isinstance(error, OSError):
        return error.strerror or str(error)
    if error and error.args and isinstance(error.args[0], dict):
        return str(error.args[0].get("M"))  # the message, among the fields of PostgreSQL's answer
    # In the system's words, as the journal and the pictures report it, so that it counts as one problem.
    return os.strerror(errno.ENOSPC) if "disk is full" in str(error) else str(error)
