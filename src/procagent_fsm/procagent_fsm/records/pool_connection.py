"""From the URL in PROCAGENT_POOL to a database. No message repeats the URL, since it may hold a password."""

import getpass
import ssl
import struct
from typing import Any
from urllib.parse import unquote, urlsplit

import sqlalchemy as sa

from procagent_runtime.errors import InputError
from procagent_runtime.io.text import listed

from .database import Database, RecordsError, cause_of

SETTING = "PROCAGENT_POOL"
OPTIONS = ("host", "port", "user", "password", "dbname", "sslmode", "sslrootcert", "connect_timeout")
SSL_MODES = ("disable", "allow", "prefer", "require", "verify-ca", "verify-full")
SOCKET_FOLDER = "/var/run/postgresql"
TIMEOUT_S = 5
WRITERS_LOCK = 0x50524F43  # any number, by which the stations of a pool take turns
# The server ends the turn of a station that drops off the network in the middle of it.
TAKE_TURN = (
    f"SELECT set_config('idle_in_transaction_session_timeout', '15s', true), pg_advisory_xact_lock({WRITERS_LOCK})"
)


def pool_database(url: str) -> Database:
    """Raises InputError if the URL is bad. It does not connect."""
    given = _parse(url)
    host, user = given.get("host", SOCKET_FOLDER), given.get("user") or getpass.getuser()
    port, database = _number(given, "port", 5432), given.get("dbname", user)
    arguments: dict[str, Any] = {"user": user, "password": given.get("password", ""), "database": database}
    arguments |= {"timeout": _number(given, "connect_timeout", TIMEOUT_S), "ssl_context": _encryption(given)}
    if host.startswith("/"):
        arguments |= {"unix_sock": f"{host}/.s.PGSQL.{port}", "ssl_context": False}
    else:
        arguments |= {"host": host, "port": port}
    name = f"the pool at {host}:{port}/{database}"

    def connect() -> Any:
        import pg8000

        try:
            connection = pg8000.connect(**arguments, application_name="procagent")
        except ssl.SSLCertVerificationError as error:
            raise RecordsError(name, f"its certificate is not accepted: {error.verify_message}") from None
        except (LookupError, ValueError, struct.error):
            raise RecordsError(name, "no PostgreSQL server answers there") from None
        if connection.parameter_statuses["server_encoding"] != "UTF8":
            connection.close()
            raise RecordsError(name, "the database must be created with the encoding UTF8")
        return connection

    engine = sa.create_engine("postgresql+pg8000://", creator=connect, pool_pre_ping=True)

    @sa.event.listens_for(engine, "begin")
    def begin(connection: sa.Connection) -> None:
        writes = connection.get_execution_options().get("writes")
        connection.exec_driver_sql(TAKE_TURN if writes else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")

    @sa.event.listens_for(engine, "handle_error")
    def drop_broken_connection(context: Any) -> None:
        if isinstance(context.original_exception, OSError):  # pg8000 lets some of the socket's errors through
            context.is_disconnect = True

    return Database(engine, name)


def _parse(url: str) -> dict[str, str]:
    """The URL's parts that are not empty, under libpq's names."""
    malformed = InputError(
        f"{SETTING} must look like postgresql://user:password@host:5432/database, "
        "with any / ? # @ or % in the password percent-encoded"
    )
    try:
        parts = urlsplit(url.strip())
        port = "" if parts.port is None else str(parts.port)
    except ValueError:
        raise malformed from None
    # An @ further on means that a bare / or ? has cut the password, whose rest would be shown as the database.
    if not url.strip().startswith(("postgresql://", "postgres://")) or "#" in url or "@" in parts.path + parts.query:
        raise malformed
    given = {"host": parts.hostname, "port": port, "user": parts.username, "password": parts.password}
    given["dbname"] = parts.path[1:]
    for option in filter(None, parts.query.split("&")):
        name, _, given[name] = option.partition("=")  # not parse_qsl, which takes a + for a space
        if name not in OPTIONS:
            raise InputError(f"{SETTING} has an unknown option; the choices are {listed(OPTIONS, 'or')}")
    return {name: unquote(value) for name, value in given.items() if value}


def _number(given: dict[str, str], name: str, default: int) -> int:
    text = given.get(name, str(default))
    if not (text.isdecimal() and 0 < int(text) < 2**16):
        raise InputError(f"{SETTING}: {name} must be a whole number from 1 to 65535")
    return int(text)


def _encryption(given: dict[str, str]) -> ssl.SSLContext | bool | None:
    """pg8000's `ssl_context`: None encrypts if the server can, and True insists; neither checks who it is."""
    mode = given.get("sslmode", "prefer")
    if mode not in SSL_MODES:
        raise InputError(f"{SETTING}: sslmode must be {listed(SSL_MODES, 'or')}")
    authority = given.get("sslrootcert")
    if not (mode.startswith("verify") or (mode == "require" and authority)):
        return {"disable": False, "require": True}.get(mode)
    try:
        context = ssl.create_default_context(cafile=None if authority == "system" else authority)
    except OSError as error:
        raise InputError(f"{SETTING}: sslrootcert cannot be used: {cause_of(error)}") from None
    context.check_hostname = mode == "verify-full"
    return context
