"""A database of run records: opening it, bringing its schema up to date, and its transactions."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from procagent_runtime.errors import InputError

from .schema import VERSION

DATABASE_FILE = "runs.sqlite3"
MIGRATION_LOCK = 0x50524F43  # any number, by which the stations of a pool take turns


class RecordsError(InputError):
    """The records cannot be read or written. `cause` says why, in a few words."""

    def __init__(self, name: str, cause: str) -> None:
        super().__init__(f"{name}: {cause}")
        self.cause = cause


class Database:
    """One SQLite file or PostgreSQL database. Nothing is opened until the first transaction."""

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
            for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
                connection.execute(f"PRAGMA {pragma}")

        @sa.event.listens_for(engine, "begin")
        def begin(connection: sa.Connection) -> None:
            writes = connection.get_execution_options().get("writes")
            connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")

        return cls(engine, str(path))

    @contextmanager
    def transaction(self, writes: bool = False) -> Iterator[sa.Connection]:
        """All of it takes effect, or none. Any failure of the database is a RecordsError."""
        try:
            if not self._is_current:
                self._migrate()
            with self.engine.execution_options(writes=writes).begin() as connection:
                yield connection
        except sa.exc.DBAPIError as error:
            raise RecordsError(self.name, _cause(error.orig)) from None
        except OSError as error:
            raise RecordsError(self.name, error.strerror or str(error)) from None

    def close(self) -> None:
        self.engine.dispose()

    def _migrate(self) -> None:
        with self.engine.begin() as connection:
            version = _version(connection)
        if version > VERSION:
            raise RecordsError(self.name, f"its schema has version {version}; this release reads up to {VERSION}")
        if version < VERSION:
            from alembic import command, config

            with self.engine.execution_options(writes=True).begin() as connection:
                if connection.dialect.name == "postgresql":
                    connection.execute(sa.select(sa.func.pg_advisory_xact_lock(MIGRATION_LOCK)))
                settings = config.Config(attributes={"connection": connection})
                folder = str(Path(__file__).with_name("migrations"))
                settings.set_main_option("script_location", folder.replace("%", "%%"))
                command.upgrade(settings, "head")
        self._is_current = True


def _version(connection: sa.Connection) -> int:
    if not sa.inspect(connection).has_table("alembic_version"):
        return 0
    return int(connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar() or 0)


def _cause(error: BaseException | None) -> str:
    # In the system's words, as the journal and the pictures report it, so that it counts as one problem.
    return os.strerror(errno.ENOSPC) if "disk is full" in str(error) else str(error)
