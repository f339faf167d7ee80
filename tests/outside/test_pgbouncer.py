"""Both services behind a real PgBouncer, from their first migration to a delivered mail."""

from contextlib import ExitStack
from pathlib import Path

from assistant import book_over_http
from programs import HTTP, Office, Watcher, eventually
from receivers import EMAIL_CONTACT, Mailbox
from storage import PgBouncer, Postgres


def test_a_decision_reaches_the_mailbox_through_session_pools(
    open_folder: Path, tmp_path: Path, stack: ExitStack
) -> None:
    server = Postgres(open_folder, stack)
    for database in ["office", "watcher"]:
        server.create_database(database)
    pooler, mailbox = PgBouncer(server, stack), Mailbox()
    office = Office(tmp_path / "office", pooler.url("office"))
    watcher = Watcher(tmp_path / "watcher", pooler.url("watcher"))
    watcher.configure("email", smtp_url=mailbox.open(stack))
    watcher.follow(office)
    for program in [office, watcher]:
        stack.callback(program.kill)
        program.start()
    application = book_over_http(office, "auto")
    watch = watcher.watch(application, EMAIL_CONTACT)

    # Its next run gets server connections on which this one has prepared statements.
    watcher.kill()
    watcher.start()
    office.approve(application, "Enjoy.")

    watcher.wait_until_sent(watch)
    assert [application["reference"] in mail["Subject"] for mail in mailbox.mails] == [True]
    eventually("the receipt", lambda: office.show(application)["notice"] == "sent")
    for program in [office, watcher]:
        assert HTTP.get(f"{program.url}/readyz").status_code == 200
    assert "unsupported startup parameter" not in pooler.log.read_text()
