"""The permit as Poppler reads it and ZBar scans it, and the page that its QR code opens."""

import re
import subprocess
from datetime import date, timedelta
from pathlib import Path
from typing import Any

import pytest

from assistant import Host, over_http
from inspector import Inspector
from programs import HTTP, Office
from town import Town
from visitor import visit

# All of these are samples.
HOLDER = "Zoë Łukasiewicz-Nguyễn"
PURPOSE = "Fête de l\N{RIGHT SINGLE QUOTATION MARK}été, Γιορτή и праздник"
CONDITIONS = "Café stalls stay off the Straße.\nFirst aid is staffed by the niños of the office."


def approved(office: Office, conditions: str) -> Any:
    async def apply(server: Any) -> Any:
        async with Host().connect(server) as call:
            day = date.today() + timedelta(days=90)
            plan = {"starts_at": f"{day}T12:00", "ends_at": f"{day}T22:00", "attendees": 200}
            stated = {"holder": HOLDER, "purpose": PURPOSE, "setup_days": 2, "takedown_days": 1}
            await call("select_permit_type", permit_type="festival", **plan, **stated)
            park = (await call("search_location", query="Longford Park"))["locations"][0]
            application = await call("commit_location", parcel_id=park["parcel_id"])
            filed = [{"kind": kind, "text": "A sample."} for kind in application["checklist"]]
            await call("submit_documents", filed=filed)
            await call("acknowledge_fees")
            await call("pay", method_token="sandbox_ok")
            office.approve(application, conditions)
            return await call("check_status")

    return over_http(office, "sample-citizen", apply)


def download(office: Office, status: Any) -> Path:
    headers = {"Authorization": f"Bearer {office.token('sample-citizen', 'citizen')}"}
    file = office.config.with_name("permit.pdf")
    file.write_bytes(HTTP.get(status["permit_url"], headers=headers).raise_for_status().content)
    return file


def poppler(*command: str | Path) -> str:
    """It repairs a faulty file, and says so only on stderr."""
    done = subprocess.run(command, check=True, capture_output=True, text=True)
    assert not done.stderr
    return done.stdout


def scan(permit: Path) -> str:
    picture = permit.with_suffix("")
    poppler("pdftoppm", "-png", "-r", "100", "-singlefile", permit, picture)
    command = ["zbarimg", "--quiet", "--raw", "--nodbus", f"{picture}.png"]
    return subprocess.check_output(command, text=True).strip()


@pytest.mark.parametrize(("language", "holder"), [("en", "Holder"), ("de", "Erteilt an")])
def test_the_permit_can_be_read_and_its_code_opens_an_accessible_page(
    town: Town, language: str, holder: str
) -> None:
    town.office.configure("site", language=language)
    town.restart()
    status = approved(town.office, CONDITIONS)
    permit = download(town.office, status)

    text, url = poppler("pdftotext", "-layout", permit, "-"), scan(permit)

    assert re.search(f"{holder} +{HOLDER}", text)
    facts = [
        status["reference"],
        "Riverton",
        "Festival",
        "Longford Park",
        "12:00",
        "22:00",
        "23:59",
    ]
    for fact in [*facts, PURPOSE, *CONDITIONS.splitlines(), url]:
        assert fact in text
    assert "\N{REPLACEMENT CHARACTER}" not in text
    # It wrongly complains that `Suspects` is a boolean, so its stderr does not count.
    about = subprocess.check_output(["pdfinfo", permit], text=True)
    for line in [f"Title: .*{status['reference']}", "Tagged: +yes", "Pages: +1\n", r"\(A4\)"]:
        assert re.search(line, about)
    assert f"<rdf:li>{language}</rdf:li>" in poppler("pdfinfo", "-meta", permit)

    with visit(town, locale=language) as visitor:
        inspector = Inspector(visitor, language)
        inspector.open(url)
        inspector.look("validity", f"main:has-text('{status['reference']}') .panel h1")
        inspector.open(f"{url}0", 404)
        inspector.look("validity-unknown", "h1:has-text('code')")


def test_the_longest_conditions_go_on_over_pages_and_lose_nothing(office: Office) -> None:
    clauses = [f"§{number} " + "Lärm endet früh, même l'été. " * 9 for number in range(60)]
    conditions = "\n".join(["W" * 700, *clauses, "x" * 20_000])[:19_996] + " End"
    status = approved(office, conditions)
    permit = download(office, status)

    # Only what lies inside the margins and above the footer.
    inside = ["-x", "50", "-y", "50", "-W", "492", "-H", "720"]
    text = poppler("pdftotext", "-layout", *inside, permit, "-")

    assert "".join(text.split("Conditions")[1].split()) == "".join(conditions.split())
    assert len(re.findall(r"^\s*§\d+ Lärm", text, re.MULTILINE)) == len(clauses)
    pages = text.count("\f")
    assert pages > 3 and f"Page {pages} of {pages}" in poppler("pdftotext", permit, "-")
    assert HTTP.get(scan(permit)).is_success


def test_a_name_in_another_script_is_printed_in_a_font_of_the_system(office: Office) -> None:
    permit = download(office, approved(office, "Ask 王伟 at the gate."))

    text = " ".join(poppler("pdftotext", permit, "-").split())

    assert "Ask 王伟 at the gate." in text and "cannot be printed" not in text
    assert len([it for it in poppler("pdffonts", permit).splitlines() if "DejaVu" not in it]) > 2


def test_a_character_that_every_font_lacks_is_marked_and_can_still_be_copied(
    office: Office,
) -> None:
    unassigned = "\u0378"
    permit = download(office, approved(office, f"Ask at the {unassigned}.\x1b\tThen go."))

    text = " ".join(poppler("pdftotext", permit, "-").split())

    assert f"Ask at the {unassigned}. Then go." in text
    assert "\N{REPLACEMENT CHARACTER} stands for a character that cannot be printed" in text
