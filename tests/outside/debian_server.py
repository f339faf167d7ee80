"""A Debian server to deploy on: a throw-away copy of this machine, under a real systemd."""

import os
import subprocess
from contextlib import ExitStack
from pathlib import Path

from programs import as_root, eventually

SUDO = ["sudo", "--non-interactive"] if os.geteuid() else []
ENVIRONMENT = ["HOME=/root", "PATH=/usr/sbin:/usr/bin", "DEBIAN_FRONTEND=noninteractive"]


def child_of(process: str) -> str:
    """Its oldest child, or nothing."""
    found = subprocess.run(["pgrep", "-oP", process], capture_output=True, text=True)
    return found.stdout.strip()


class Server:
    def __init__(self, home: Path, stack: ExitStack) -> None:
        """`home` is its /root."""
        boot = [*SUDO, str(Path(__file__).parent / "boot"), str(home)]
        self.booted = stack.enter_context(subprocess.Popen(boot, stdin=subprocess.DEVNULL))
        stack.callback(self.shut_down)
        self.systemd = ""
        eventually("systemd to start", self.find_systemd)
        self.wait_until("systemctl is-active multi-user.target")

    def find_systemd(self) -> bool:
        assert self.booted.poll() is None, "the container did not boot"
        process = str(self.booted.pid)
        while process := child_of(process):
            name = subprocess.run(["ps", "-ocomm=", process], capture_output=True, text=True)
            if name.stdout.strip() == "systemd":
                self.systemd = process
                break
        return bool(self.systemd)

    def shut_down(self) -> None:
        if self.booted.poll() is None:
            as_root("kill", str(self.booted.pid))

    def attempt(self, script: str) -> subprocess.CompletedProcess[str]:
        enter = [*SUDO, "nsenter", "--all", "--target", self.systemd, "env", "-i", *ENVIRONMENT]
        shell = ["bash", "-euo", "pipefail", "-c", f"cd\n{script}"]
        return subprocess.run(
            [*enter, *shell], stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=300
        )

    def run(self, script: str) -> str:
        """Runs it as root, and gives what it printed. It fails if any of its commands does."""
        done = self.attempt(script)
        assert done.returncode == 0, f"{script}\n{done.stdout}{done.stderr}{self.journal()}"
        return done.stdout.strip()

    def wait_until(self, script: str) -> None:
        try:
            eventually(script, lambda: self.attempt(script).returncode == 0)
        except AssertionError as error:
            error.add_note(self.journal())
            raise

    def journal(self) -> str:
        return self.attempt("journalctl --lines 60").stdout
