"""A PostgreSQL server for the tests, reached only through a socket in its own temporary folder."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

import pytest

PASSWORD = "s3cret@pass/word"


class Postgres:
    def __init__(self, binaries, folder):
        self._binaries, self._folder = binaries, folder
        self.url = f"postgresql://tester@/postgres?host={quote(str(folder), safe='')}"

    def psql(self, script, cwd=None):
        command = [self._binaries / "psql", "-XqAt", "-v", "ON_ERROR_STOP=1", "-h", self._folder, "postgres", "tester"]
        environment = {"PGPASSWORD": PASSWORD, "PGCLIENTENCODING": "UTF8"}
        done = subprocess.run(command, input=script.encode(), capture_output=True, cwd=cwd, env=environment)
        assert done.returncode == 0, done.stderr
        return done.stdout.decode().removesuffix("\n")


@contextmanager
def running_postgres():
    found = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")), shutil.which("initdb")]
    if found[0] is None:
        pytest.skip("needs PostgreSQL (Debian: postgresql)")
    binaries = Path(found[0]).parent
    owner = "postgres" if os.geteuid() == 0 else None  # the server refuses to run as root
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        folder = Path(name)
        (folder / "password").write_text(PASSWORD)
        if owner:
            shutil.chown(folder, owner)
            shutil.chown(folder / "password", owner)

        def run(program, *arguments):
            command = [binaries / program, "-D", "data", *arguments]
            subprocess.run(command, cwd=folder, user=owner, env={}, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "-U", "tester", "--pwfile=password", "-A", "scram-sha-256", "-E", "UTF8", "--no-locale", "-N")
        run("pg_ctl", "-l", "log", "-o", f"-k {folder} -c listen_addresses= -c fsync=off", "-w", "start")
        try:
            yield Postgres(binaries, folder)
        finally:
            run("pg_ctl", "-m", "immediate", "stop")
