"""Databases that can be taken away from a running service, and given back."""

import errno
import os
import shutil
import socket
import sqlite3
import subprocess
import threading
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import pytest

from programs import as_root, eventually, free_port, is_listening


class SmallDisk:
    """SQLite on a tmpfs. Once it is full, what is stored can still be read."""

    def __init__(self, folder: Path, stack: ExitStack) -> None:
        as_root("mount", "-t", "tmpfs", "-o", f"size=16m,uid={os.geteuid()}", "tmpfs", folder)
        stack.callback(as_root, "umount", folder)
        self.file = folder / "service.db"
        self.url = f"sqlite://{self.file}"
        self.ballast = folder / "ballast"

    def fail(self) -> None:
        eventually("a full disk and an empty log", self.fill)

    def fill(self) -> bool:
        """False if a background job has written to the log meanwhile."""
        self.ballast.unlink(missing_ok=True)
        # Or the service could go on for a while in the room that its log has already.
        with closing(sqlite3.connect(self.file)) as database:
            truncate = "PRAGMA wal_checkpoint(TRUNCATE)"
            eventually("an empty log", lambda: not database.execute(truncate).fetchone()[0])
        with self.ballast.open("wb", buffering=0) as ballast, pytest.raises(OSError) as error:
            for _ in range(5000):
                ballast.write(bytes(4096))
        assert error.value.errno == errno.ENOSPC
        return Path(f"{self.file}-wal").stat().st_size == 0

    def recover(self) -> None:
        self.ballast.unlink()


class Postgres:
    SCRIPT = Path(__file__).resolve().parents[1] / "postgres"

    def __init__(self, folder: Path, stack: ExitStack) -> None:
        self.cluster, self.port = folder / "postgres", free_port()
        self.url = f"postgres://lasthop@127.0.0.1:{self.port}/postgres"
        stack.callback(self.fail)
        self.recover()

    def fail(self) -> None:
        subprocess.run([self.SCRIPT, "stop", self.cluster], check=True)

    def recover(self) -> None:
        subprocess.run([self.SCRIPT, "start", self.cluster, str(self.port)], check=True)

    def create_database(self, name: str) -> None:
        command = ["psql", "--no-psqlrc", "--quiet", "--command", f"CREATE DATABASE {name}"]
        subprocess.run([*command, self.url], check=True)

    def add_file(self, name: str, content: bytes) -> None:
        file, owner = self.cluster / name, self.cluster.stat()
        file.write_bytes(content)
        file.chmod(0o600)
        shutil.chown(file, owner.st_uid, owner.st_gid)

    def standby(self, stack: ExitStack) -> "Postgres":
        """A copy as of now, which gets nothing newer."""
        folder = self.cluster.with_name("standby")
        folder.mkdir()
        self.fail()
        self.add_file("standby.signal", b"")
        subprocess.run(["cp", "--archive", self.cluster, folder], check=True)
        (self.cluster / "standby.signal").unlink()
        self.recover()
        return Postgres(folder, stack)

    def offer_tls(self, key_and_certificate: bytes) -> None:
        self.fail()
        self.add_file("server.pem", key_and_certificate)
        settings = b"ssl = on\nssl_cert_file = 'server.pem'\nssl_key_file = 'server.pem'\n"
        self.add_file("postgresql.auto.conf", settings)
        self.recover()


class PgBouncer:
    """In session mode, and otherwise with its defaults."""

    def __init__(self, server: Postgres, stack: ExitStack) -> None:
        folder, port = server.cluster.parent, free_port()
        self.port = port
        self.log, users, config = (folder / f"pgbouncer.{kind}" for kind in ["log", "users", "ini"])
        users.write_text('"lasthop" ""\n')
        settings = [
            "[databases]",
            f"* = host=127.0.0.1 port={server.port}",
            "[pgbouncer]",
            "pool_mode = session",
            "listen_addr = 127.0.0.1",
            f"listen_port = {port}",
            "unix_socket_dir =",
            "auth_type = trust",
            f"auth_file = {users}",
        ]
        config.write_text("".join(f"{line}\n" for line in settings))
        for file in [users, config]:
            file.chmod(0o644)
        # It refuses to run as root.
        user = None if os.geteuid() else "postgres"
        with self.log.open("w") as log:
            process = subprocess.Popen(["/usr/sbin/pgbouncer", config], stderr=log, user=user)
        stack.enter_context(process)
        stack.callback(process.kill)
        eventually("PgBouncer to start", lambda: process.poll() is not None or is_listening(port))
        assert process.poll() is None, self.log.read_text()

    def url(self, database: str) -> str:
        return f"postgres://lasthop@127.0.0.1:{self.port}/{database}"


class Address:
    """A port that leads to one server or another, as a name does in a failover."""

    def __init__(self, server: Postgres, stack: ExitStack) -> None:
        self.server, self.port = server, free_port()
        self.url = f"postgres://lasthop@127.0.0.1:{self.port}/postgres"
        self.clients: list[socket.socket] = []
        self.listener = stack.enter_context(socket.create_server(("127.0.0.1", self.port)))
        stack.callback(self.listener.shutdown, socket.SHUT_RDWR)
        threading.Thread(target=self.accept, daemon=True).start()

    def point_at(self, server: Postgres) -> None:
        self.server, cut, self.clients = server, self.clients, []
        for client in cut:
            with suppress(OSError):
                client.shutdown(socket.SHUT_RDWR)

    def accept(self) -> None:
        with suppress(OSError):
            while True:
                client, _ = self.listener.accept()
                self.clients.append(client)
                server = socket.create_connection(("127.0.0.1", self.server.port))
                for ends in [(client, server), (server, client)]:
                    threading.Thread(target=self.forward, args=ends, daemon=True).start()

    @staticmethod
    def forward(source: socket.socket, target: socket.socket) -> None:
        with suppress(OSError):
            target.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while data := source.recv(65536):
                target.sendall(data)
            target.shutdown(socket.SHUT_RDWR)
        source.close()


Storage = SmallDisk | Postgres
