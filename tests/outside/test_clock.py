"""The system's own clock is set back under the real programs, by libfaketime."""

from pathlib import Path

import pytest

from assistant import book_over_http
from programs import fake_time
from receivers import EMAIL_CONTACT
from sources import APPROVED, PENDING, Sources
from town import DETAIL, Town


def test_a_change_is_told_after_the_clock_is_set_back_an_hour(
    sources: Sources, tmp_path: Path
) -> None:
    server = sources.add("permits", "http", "status.py", tools=["check_status"])
    server.write("status", PENDING)
    offset, draft = tmp_path / "offset", tmp_path / "draft"
    offset.write_text("+0")
    sources.watcher.start(**fake_time(), FAKETIME_TIMESTAMP_FILE=str(offset), FAKETIME_NO_CACHE="1")
    sources.watcher.add("sample", EMAIL_CONTACT)
    status = {"tool": "check_status", "arguments": {}, "every": "1s", "pointer": "/decision"}
    watch = sources.watch(server, **status)

    draft.write_text("-3600")
    draft.replace(offset)
    # More than can have been queued before, so the sweep's schedule must have gone on too.
    server.wait_for_more("check_status", 4)
    server.write("status", APPROVED)

    assert "APPROVED" in sources.mailbox.take()["Subject"]
    sources.assert_no_more_mail(watch, notices=1)
    assert "the clock was set back" in sources.watcher.log.read_text()


def test_a_commands_decision_goes_out_though_the_office_starts_at_an_earlier_time(
    town: Town, monkeypatch: pytest.MonkeyPatch
) -> None:
    application = book_over_http(town.office, "auto")
    town.watcher.watch(application, EMAIL_CONTACT)
    town.office.kill()
    with monkeypatch.context() as ahead:
        # Less than the watcher's subscription lasts.
        for name, value in (fake_time() | {"FAKETIME": "+180"}).items():
            ahead.setenv(name, value)
        town.office.approve(application, DETAIL)

    town.office.start()

    assert application["reference"] in town.next_mail()["Subject"]
