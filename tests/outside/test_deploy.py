"""The deploy guide works as it is written, from the .deb to a decision in an inbox."""

import json
import os
import re
import shlex
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest

from debian_server import Server
from programs import BINARIES, REGISTER
from reader import REPOSITORY

DEPLOY = REPOSITORY / "deploy"
GUIDE = (REPOSITORY / "docs" / "deploy.md").read_text()
OFFICE, WATCHER = "https://permits.example.org", "https://notify.example.org"
INBOX = "/var/mail/you"

# What the guide takes for granted: a mail account, and two names that lead to the server.
SURROUNDINGS = """
echo 127.0.0.1 localhost server permits.example.org notify.example.org > /etc/hosts
useradd --create-home you
cat > /etc/postfix/main.cf <<END
compatibility_level = 3.6
myhostname = example.org
mydestination = example.org
alias_maps = hash:/etc/aliases
inet_protocols = ipv4
local_recipient_maps =
END
cp /usr/share/postfix/master.cf.dist /etc/postfix/master.cf
: > /etc/aliases && newaliases
systemctl start postfix@-
# They only cost time.
rm -f /var/lib/apt/lists/*_* /var/lib/man-db/auto-update
"""
CERTIFICATE = """
mkdir -p /etc/letsencrypt/live/lasthop && cd /etc/letsencrypt/live/lasthop
new='openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes'
$new -subj /CN=authority -keyout ca.key -out ca.pem
$new -subj /CN=server -keyout privkey.pem -out fullchain.pem -CA ca.pem -CAkey ca.key \
    -addext basicConstraints=CA:FALSE \
    -addext subjectAltName=DNS:permits.example.org,DNS:notify.example.org
cat ca.pem >> /etc/ssl/certs/ca-certificates.crt
"""


@pytest.mark.parametrize("unit", sorted(one.name for one in DEPLOY.glob("*.service")))
def test_a_system_unit_is_exposed_by_at_most_one_and_a_half(unit: str) -> None:
    score = ["systemd-analyze", "security", "--offline=true", "--threshold=15"]
    subprocess.run([*score, DEPLOY / unit], check=True)


class Operator:
    def __init__(self, server: Server) -> None:
        self.server = server
        text = GUIDE.replace("smtps://USER:PASSWORD@HOST", "smtp://127.0.0.1:25")
        self.untyped: list[str] = re.findall(r"^```sh\n(.*?)^```$", text, re.DOTALL | re.MULTILINE)

    def take(self, words: str) -> str:
        """The guide's next block, which must be the one with these words."""
        assert words in self.untyped[0]
        return self.untyped.pop(0)

    def type(self, words: str) -> str:
        return self.server.run(self.take(words))


def test_the_deploy_guide(open_folder: Path, stack: ExitStack) -> None:
    """One story, because each step stands on those before it."""
    pack: list[str | Path] = [DEPLOY / "build-deb", "--binaries", BINARIES, "--out", open_folder]
    subprocess.run(pack, check=True, env=os.environ | {"DPKG_DEB_COMPRESSOR_TYPE": "none"})
    (open_folder / "our land.geojson").write_bytes(REGISTER.read_bytes())
    server = Server(open_folder, stack)
    server.run(SURROUNDINGS)
    operator = Operator(server)

    operator.type("apt-get install")
    the_package_is_sound(server)
    operator.type("send-test")
    server.wait_until(f"grep ^Subject: {INBOX}")
    operator.type("approve")
    server.wait_until(f"grep 'Music must end by 22:00' {INBOX}")
    the_services_are_two_users(server)
    admin_commands_reach_the_callers_files(server)

    operator.take("certbot")
    server.run(CERTIFICATE)
    operator.type("nginx.conf")
    the_proxy_keeps_secrets(server)
    uploads_and_streams_pass_the_proxy(server)

    operator.type("newaliases")
    a_bounce_comes_through_the_pipe(server)

    operator.type(".timer")
    only_the_newest_backups_are_kept(server)
    operator.type("backup office-copy.db")
    assert server.run("stat -c %a office-copy.db") == "600"
    assert "exists" in server.attempt("lasthop-admin backup office-copy.db").stderr
    server.run("permit-office-admin token create after-the-backup --role clerk")
    operator.type("restore")
    assert "after-the-backup" not in server.run("permit-office-admin token list")

    before = processes(server)
    operator.type("--reinstall")
    assert processes(server).isdisjoint(before)
    a_decision_arrives(server, 'Pay $5, ${HOME} and 100%n "more".')

    purging_keeps_the_data(server)
    the_user_unit_runs(server, operator.take("--user"))
    assert operator.untyped == []


def processes(server: Server) -> set[str]:
    found = set(server.run("systemctl show -P MainPID lasthop permit-office").split())
    assert len(found - {"0"}) == 2
    return found


def apply(server: Server, citizen: str) -> str:
    server.run(f"permit-office-admin token create {citizen} --role citizen > token")
    return server.run(f"/usr/share/lasthop/sample-application {OFFICE}/mcp < token")


def a_decision_arrives(server: Server, detail: str, person: str = "me") -> None:
    application = apply(server, "another-citizen")
    arguments = json.dumps({"application_id": application})
    watch = f"--person {person} --event permit.decision --arguments '{arguments}'"
    server.run(f"lasthop-admin watch add office {watch}")
    server.run(f"permit-office-admin decide {application} deny --detail {shlex.quote(detail)}")
    if person == "me":
        server.wait_until(f"grep -F {shlex.quote(detail)} {INBOX}")


def the_package_is_sound(server: Server) -> None:
    backups = "lasthop-backup@{lasthop,permit-office}.{service,timer}"
    assert (
        server.run(f"systemd-analyze verify {{lasthop,permit-office}}.service {backups} 2>&1") == ""
    )
    assert server.attempt("systemctl is-active lasthop permit-office").returncode != 0
    # A machine that is made for containers tells dpkg to leave out manuals.
    server.run("dpkg-deb --extract lasthop_*.deb /tmp/unpacked")
    share = "/tmp/unpacked/usr/share"
    assert "dry\\-run" in server.run(f"zcat {share}/man/man1/permit-office-parcels-import.1.gz")
    completion = f". {share}/bash-completion/completions/lasthop-admin; complete -p lasthop-admin"
    assert "lasthop-admin" in server.run(completion)
    notices = server.run(f"zcat {share}/doc/lasthop/third-party-licences.gz")
    assert "Bitstream Vera" in notices and "Tokio Contributors" in notices


def the_services_are_two_users(server: Server) -> None:
    users = server.run(f"ps -o uid= -p {','.join(processes(server))}")
    assert len(set(users.split()) - {"0"}) == 2
    office = server.run("systemctl show -P MainPID permit-office")
    user = server.run(f"ps -o uid= -p {office}")
    as_office = f"nsenter --mount --target {office} --setuid {user} --setgid {user}"
    server.run(f"{as_office} test -r /var/lib/permit-office/office.db")
    for path in ["/var/lib/lasthop/lasthop.db", "/etc/lasthop/secrets/smtp_url"]:
        server.run(f"test -f {path}")
        assert server.attempt(f"{as_office} test -r {path}").returncode == 1
    assert "you@example.org" not in server.run("journalctl -u 'lasthop*' -u 'permit-office*'")

    server.run("systemctl kill --signal KILL lasthop")
    server.wait_until("systemctl show -P NRestarts lasthop | grep 1 && systemctl is-active lasthop")


def admin_commands_reach_the_callers_files(server: Server) -> None:
    server.run("chmod 600 'our land.geojson'")
    server.run("permit-office-admin parcels import --name site_name 'our land.geojson'")
    assert "Longford Park" in server.run("permit-office-admin parcels list")
    [watch] = json.loads(server.run("lasthop-admin watch list --person me --json"))["watches"]
    server.run(f"permit-office-admin permit {watch['arguments']['application_id']} permit.pdf")
    assert server.run("head -c 4 permit.pdf") == "%PDF"

    assert server.attempt("permit-office-admin permit nothing none.pdf").returncode == 1
    assert server.attempt("permit-office-admin nonsense").returncode == 2
    assert server.run("find /var/tmp . -maxdepth 1 -name '*-admin.*' -o -name none.pdf") == ""
    assert server.attempt("runuser -u you lasthop-admin bounce").returncode == 75


def status(server: Server, request: str) -> str:
    return server.run(f"curl -sS --path-as-is -o /dev/null -w '%{{http_code}}' {request}")


def the_proxy_keeps_secrets(server: Server) -> None:
    for public, port, path in [
        (OFFICE, 8460, "metrics"),
        (WATCHER, 8470, "metrics"),
        (WATCHER, 8470, "operator"),
    ]:
        assert status(server, f"http://127.0.0.1:{port}/{path}") != "404"
        assert status(server, f"{public}/{path}") == "404"
    link = server.run("lasthop-admin person set me")
    assert link.startswith(WATCHER) and status(server, f"-L {link}") == "200"
    assert status(server, link.replace("https", "http")) == "308"
    logs = server.run("cat /var/log/nginx/*.log")
    assert "GET /signup 308" in logs and link.rsplit("/")[-1] not in logs


def uploads_and_streams_pass_the_proxy(server: Server) -> None:
    application = apply(server, "citizen-with-a-file")
    meta = {"protocolVersion": "2026-07-28", "clientCapabilities": {}}
    params = {
        "name": "permit.decision",
        "arguments": {"application_id": application},
        "_meta": {f"io.modelcontextprotocol/{key}": value for key, value in meta.items()},
    }
    request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "events/stream", "params": params})
    server.run(f"""
        curl -sSN {OFFICE}/mcp --json '{request}' -H "Authorization: Bearer $(cat token)" \
            -H 'Accept: application/json, text/event-stream' -H 'Mcp-Method: events/stream' \
            -H 'Mcp-Name: permit.decision' -H 'MCP-Protocol-Version: 2026-07-28' &> stream &
    """)
    server.wait_until("grep ^data: stream")
    server.run(f"permit-office-admin decide {application} more-info --need SITE_PLAN --detail Scan")
    server.wait_until("grep MORE_INFO stream")

    server.run("echo %PDF-1.7 > plan.pdf && truncate --size 10M plan.pdf")
    browser = f"-b cookies -c cookies -H 'Origin: {OFFICE}'"
    status(server, f'{browser} {OFFICE}/sign-in -d next=/ -d "token=$(cat token)"')
    upload = f"{OFFICE}/applications/{application}/documents -F kind=SITE_PLAN -F file=@plan.pdf"
    assert status(server, f"{browser} {upload}") == "303"
    revision = f"$(permit-office-admin show {application} --json | jq .revision)"
    send_on = f"{OFFICE}/applications/{application}/send -d revision={revision}"
    assert status(server, f"{browser} {send_on}") == "303"
    server.wait_until("grep UnderReview stream")


def a_bounce_comes_through_the_pipe(server: Server) -> None:
    return_path = 'return_path = "bounces@example.org"'
    server.run(f"sed -i '/^.email.$/a {return_path}' /etc/lasthop/lasthop.toml")
    server.run("systemctl restart lasthop; lasthop-admin person set gone --email gone@example.org")
    a_decision_arrives(server, "Nobody reads this.", "gone")
    key = server.run("lasthop-admin key create my-host")
    person = f"curl -sS -H 'Authorization: Bearer {key}' {WATCHER}/v1/people/gone"
    server.wait_until(f"{person} | grep dead")


def only_the_newest_backups_are_kept(server: Server) -> None:
    folder = "/var/lib/lasthop-backups/"
    [first] = server.run(f"ls {folder}").split()
    server.run(f"touch {folder}200001{{10..29}}T030000Z.db")
    server.run("systemctl start lasthop-backup@lasthop")
    kept = server.run(f"ls {folder}").split()
    assert len(kept) == 14 and first in kept and "20000129T030000Z.db" in kept

    server.run("mv /etc/lasthop/lasthop.toml .")
    assert server.attempt("systemctl start lasthop-backup@lasthop").returncode != 0
    assert server.run(f"mv lasthop.toml /etc/lasthop; ls {folder}").split() == kept


def purging_keeps_the_data(server: Server) -> None:
    secrets = server.run("cat /etc/lasthop/secrets/*")
    server.run("dpkg --purge lasthop")
    assert server.attempt("pgrep -x 'lasthop|permit-office'").returncode == 1
    assert server.run("find /etc/systemd/system -name '*lasthop*' -o -name 'permit*'") == ""
    server.run("dpkg --install lasthop_*.deb")
    assert server.run("cat /etc/lasthop/secrets/*") == secrets
    assert "Longford Park" in server.run("permit-office-admin parcels list")


def the_user_unit_runs(server: Server, commands: str) -> None:
    server.run("systemctl start user@$(id -u you)")
    script = f"{commands}systemd-analyze --user verify lasthop.service 2>&1"
    you = "runuser -u you -- env XDG_RUNTIME_DIR=/run/user/$(id -u you)"
    printed = server.run(f"{you} bash -ec {shlex.quote(script)}")
    assert printed == "/home/you/.config/lasthop/lasthop.toml"
    assert status(server, "http://127.0.0.1:8470/readyz") == "200"
