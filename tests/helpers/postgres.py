"""A real PostgreSQL server on loopback, in a folder of its own."""

import os
import shutil
import subprocess
import tempfile
import uuid
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import quote

import pg8000.native

from tests.conftest import free_port

PASSWORD = "s3cr@t/w:rd+%#?"


class Postgres:
    def __init__(self, folder):
        found = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")), *filter(None, [shutil.which("initdb")])]
        assert found, "PostgreSQL is not installed; `make test` installs it"
        self._programs, self.folder, self.port = Path(found[-1]).parent, folder, free_port()
        self._user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root
        (folder / "password").write_text(PASSWORD)
        if self._user:
            for path in (folder, folder / "password"):
                shutil.chown(path, self._user)
        self._run("initdb", "-U", "station", "--pwfile=password", "-A", "scram-sha-256", "-E", "UTF8", "--no-sync")
        settings = f"listen_addresses='127.0.0.1'\nport={self.port}\nunix_socket_directories='{folder}'\nfsync=off\n"
        with (folder / "data/postgresql.conf").open("a") as file:
            file.write(settings)

    def start(self):
        self._run("pg_ctl", "start", "-l", "log")

    def crash(self):
        self._run("pg_ctl", "stop", "-m", "immediate")

    def new_database(self, options=""):
        name = f"pool_{uuid.uuid4().hex[:8]}"
        login = {"host": "127.0.0.1", "port": self.port, "password": PASSWORD, "database": "postgres"}
        with closing(pg8000.native.Connection("station", **login)) as connection:
            connection.run(f"CREATE DATABASE {name} {options}")
        return name

    def url(self, database):
        return f"postgres://station:{quote(PASSWORD, safe='')}@127.0.0.1:{self.port}/{database}"

    def _run(self, program, *words):
        command = [self._programs / program, "-D", "data", *words]
        env = {"PATH": os.environ["PATH"], "LC_ALL": "C"}
        done = subprocess.run(command, cwd=self.folder, user=self._user, env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr


@contextmanager
def postgres():
    # Not under pytest's folder, which another user may not enter, and whose path is too long for a socket.
    with tempfile.TemporaryDirectory(prefix="pool", dir="/tmp") as folder:
        server = Postgres(Path(folder))
        server.start()
        try:
            yield server
        finally:
            server.crash()
