"""A throwaway PostgreSQL."""

import contextlib
import itertools
import os
import pwd
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

PASSWORD = "s3cret-pw"


def programs():
    """The folder of the server's programs: on the PATH, as conda has them, or where Debian puts them."""
    found = shutil.which("pg_ctl") or max(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"), default=None)
    return found and Path(found).resolve().parent


class Cluster(contextlib.AbstractContextManager):
    """`prefix` is a command to start it under, such as `ip netns exec`."""

    def __init__(self, host="127.0.0.1", *, durable=False, prefix=()):
        self.folder = Path(tempfile.mkdtemp(prefix="accord-pg-"))
        self.host, self.durable, self.prefix = host, durable, list(prefix)
        self.programs, self.environment = programs(), dict(os.environ)
        self.names = (f"test{number}" for number in itertools.count())
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]

    def __enter__(self):
        (self.folder / "password").write_text(PASSWORD)
        if os.geteuid() == 0:  # PostgreSQL will not run as root.
            os.chown(self.folder, pwd.getpwnam("nobody").pw_uid, -1)
            self.prefix += ["setpriv", "--reuid=nobody", "--clear-groups", f"--regid={pwd.getpwnam('nobody').pw_gid}"]
        self._run(
            "initdb", "--no-sync", "-U", "accord", "--pwfile=password", "-A", "trust", "-E", "UTF8", "--no-locale"
        )
        (self.folder / "data/pg_hba.conf").write_text("local all all trust\nhost all all all password\n")
        self.start()
        return self

    def __exit__(self, *_):
        with contextlib.suppress(AssertionError):
            self.stop()
        shutil.rmtree(self.folder)

    def start(self):
        options = f"-h {self.host} -p {self.port} -k {self.folder} -N 300 -c fsync={'on' if self.durable else 'off'}"
        self._run("pg_ctl", "start", "--wait", "--log=log", "-o", options)

    def stop(self):
        """As a crash would."""
        self._run("pg_ctl", "stop", "--wait", "--mode=immediate")

    def administer(self, statement, database="postgres"):
        import psycopg

        options = {"host": str(self.folder), "port": self.port, "user": "accord", "dbname": database}
        with psycopg.connect(**options, autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else []

    def new_database(self):
        name = next(self.names)
        self.administer(f"CREATE DATABASE {name}")
        return f"postgresql://accord:{PASSWORD}@{self.host}:{self.port}/{name}"

    def _run(self, program, *arguments):
        command = [*self.prefix, self.programs / program, "-D", "data", *arguments]
        done = subprocess.run(
            command, cwd=self.folder, env=self.environment, capture_output=True, text=True, stdin=subprocess.DEVNULL
        )
        assert done.returncode == 0, done.stdout + done.stderr
