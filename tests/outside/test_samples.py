"""Public collections of returned mail (Sisimai's) and of addresses (is_email's)."""

import csv
import json
import os
import subprocess
from pathlib import Path
from xml.etree import ElementTree

from programs import BINARIES, Watcher

BOUNCES = Path(os.environ["BOUNCE_SAMPLES"]).resolve()
ADDRESSES = Path(os.environ["ISEMAIL_TESTS"]).resolve()
# XML cannot hold control characters, so the file has their pictures, from U+2400 on.
CONTROLS = {0x2400 + code: code for code in range(32)}

# Model-labelled, from each report's status and diagnostic. No other failure may be final.
NO_MAILBOX = """
    lhost-amavis-01 lhost-amavis-02 lhost-amazonses-02 lhost-amazonses-05 lhost-amazonses-06
    lhost-courier-01 lhost-courier-02 lhost-messagingserver-01 lhost-messagingserver-06
    lhost-office365-09 lhost-office365-10 lhost-office365-11 lhost-office365-13 lhost-outlook-02
    lhost-postfix-14 lhost-postfix-16 lhost-postfix-57 lhost-receivingses-01
    lhost-receivingses-02 lhost-sendgrid-01 lhost-sendgrid-02 lhost-sendmail-01
    lhost-sendmail-03 lhost-sendmail-19 lhost-sendmail-28 lhost-sendmail-32 lhost-sendmail-37
    lhost-sendmail-40 lhost-sendmail-41 lhost-sendmail-45 lhost-sendmail-47 lhost-surfcontrol-01
    rfc3464-01 rfc3464-42 rfc3464-58 rhost-aol-04 rhost-apple-01 rhost-apple-04 rhost-apple-05
    rhost-facebook-04 rhost-gsuite-08 rhost-gsuite-09 rhost-gsuite-14 rhost-microsoft-03
    rhost-outlook-02 rhost-yahooinc-03 rhost-zoho-01
"""
RECIPIENT_OR_MESSAGE = """
    lhost-amazonses-03 lhost-amazonses-18 lhost-courier-04 lhost-messagingserver-02
    lhost-messagingserver-04 lhost-office365-12 lhost-outlook-01 lhost-postfix-52
    lhost-postfix-61 lhost-postfix-62 lhost-postfix-63 lhost-receivingses-04
    lhost-receivingses-05 lhost-receivingses-06 lhost-sendmail-05 lhost-sendmail-06
    lhost-sendmail-35 lhost-sendmail-42 lhost-sendmail-44 lhost-sendmail-46 lhost-x3-06
    rfc3464-59 rhost-aol-01 rhost-aol-02 rhost-aol-03 rhost-aol-05 rhost-apple-03
    rhost-facebook-03 rhost-gsuite-10 rhost-gsuite-15 rhost-iua-01 rhost-microsoft-02
    rhost-outlook-01
"""


def test_each_returned_mail_is_read_as_its_own_fields_say(tmp_path: Path) -> None:
    def read(file: Path) -> object:
        command = [str(BINARIES / "lasthop"), "bounce", "--dry-run", "--json"]
        return json.loads(subprocess.check_output(command, input=file.read_bytes(), cwd=tmp_path))

    rows = csv.DictReader((BOUNCES / "expected.tsv").read_text().splitlines(), delimiter="\t")
    expected = {row["file"]: {"kind": row["kind"], "status": row["status"] or None} for row in rows}

    assert expected and {file.name: read(file) for file in BOUNCES.glob("*.eml")} == expected


def test_a_bounce_is_final_only_on_clear_evidence(tmp_path: Path) -> None:
    command = [str(BINARIES / "lasthop"), "bounce", "--dry-run"]
    said = {
        file.stem: subprocess.check_output(command, input=file.read_bytes(), cwd=tmp_path).decode()
        for file in BOUNCES.glob("*.eml")
    }

    def files_with(verdict: str) -> set[str]:
        return {name for name, line in said.items() if verdict in line}

    dead, refused = set(NO_MAILBOX.split()), set(RECIPIENT_OR_MESSAGE.split())
    assert files_with("the mailbox does not exist") == dead
    assert files_with("the recipient or the message is at fault") == refused
    assert files_with("our own set-up") == files_with("failed") - dead - refused


def test_valid_addresses_are_accepted_and_broken_ones_refused(watcher: Watcher) -> None:
    watcher.start()
    cases, misjudged = ElementTree.parse(ADDRESSES).findall("test"), []

    for case in cases:
        person, category = case.attrib["id"], case.findtext("category")
        address = case.findtext("address", "").translate(CONTROLS)
        watcher.add(person)
        contact = {"email": address, "confirmed": True}
        status = watcher.request("POST", f"people/{person}/contacts", contact).status_code

        accepted, refused = 200 <= status < 300, status in (400, 422)
        valid = category in ("ISEMAIL_VALID_CATEGORY", "ISEMAIL_DNSWARN")
        if category == "ISEMAIL_ERR":
            right = refused
        elif valid and "." in address.rpartition("@")[2]:
            right = accepted
        else:
            right = accepted or refused
        if not right:
            misjudged.append((person, address, category, status))

    assert cases and misjudged == []
