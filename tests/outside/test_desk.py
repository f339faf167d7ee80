"""A clerk's day at the desk, in Chromium, judged by axe-core and read back by pdftotext."""

import subprocess
from datetime import date, timedelta
from typing import Any

import pytest
from playwright.sync_api import expect

from assistant import Host, file_documents, over_http
from inspector import Inspector
from town import Town
from visitor import Visitor, visit

HOLDER = "Zoë Muñoz-Dvořák (sample)"
ADDRESS = "1 Sample Lane\nRiverton"
QUESTION = "Sample: say when the music ends."
CONDITIONS = "Sample: the café closes at 22:00."
REVOCATION = "Sample: the meadow is flooded."
DAY = date.today() + timedelta(days=60)
POINTS_PER_MM = 72 / 25.4


async def apply_and_pay(server: Any) -> Any:
    async with Host().connect(server) as call:
        plan = {"starts_at": f"{DAY}T12:00", "ends_at": f"{DAY}T22:00", "attendees": 200}
        statement = {"holder": HOLDER, "purpose": "A sample fête.", "postal_address": ADDRESS}
        await call("select_permit_type", permit_type="festival", **plan, **statement)
        park = (await call("search_location", query="Longford Park", limit=1))["locations"][0]
        await file_documents(call, await call("commit_location", parcel_id=park["parcel_id"]))
        await call("acknowledge_fees")
        assert (await call("pay", method_token="sandbox_ok"))["paid"]
        return await call("check_status")


def text_of(pdf: bytes, *options: str) -> str:
    command = ["pdftotext", "-enc", "UTF-8", *options, "-", "-"]
    return " ".join(subprocess.check_output(command, input=pdf).decode().split())


class Desk(Inspector):
    def __init__(self, town: Town, visitor: Visitor, language: str, application: Any) -> None:
        super().__init__(visitor, language)
        self.office, self.application = town.office, application
        self.case_url = f"{town.office.url}/desk/{application['application_id']}"

    def assert_status(self, status: str) -> None:
        assert self.office.show(self.application)["status"] == status

    def find_the_case(self) -> None:
        self.open(f"{self.office.url}/desk")
        self.visitor.sign_in("clerk")
        self.look("queue", ".cases")
        self.visitor.submit("/desk", q="dvorak longford")
        self.visitor.click("dt a")
        self.look("case-under-review", "svg .land")

    def ask_for_more(self) -> None:
        expect(self.page.locator("#respond_by")).to_be_hidden()
        self.page.check("[value=MORE_INFO]")
        self.page.check("[value=NOISE_PLAN]")
        self.page.fill("#respond_by", str(date.today() + timedelta(days=10)))
        self.look("case-asking", "#respond_by")
        self.visitor.submit("/desk/", detail=QUESTION)
        assert self.office.show(self.application)["needs"] == ["NOISE_PLAN"]

    def post_the_letter(self, name: str, *expected: str) -> None:
        self.visitor.click("nav a[href$='/unseen']")
        self.look("unseen", ".cases")
        self.visitor.click("a[href$='/letter']")
        self.look(name, ".letter")
        printed = self.page.pdf(format="A4")
        assert all(words in text_of(printed) for words in expected)
        assert self.page.inner_text("main button") not in text_of(printed)
        window = {"-x": 20, "-y": 45, "-W": 90, "-H": 45}
        crop = [f for name, mm in window.items() for f in (name, str(round(mm * POINTS_PER_MM)))]
        assert text_of(printed, "-l", "1", *crop) == " ".join([HOLDER, *ADDRESS.split()])
        self.visitor.submit("/letter")
        self.look("unseen-none", ".panel.good")

    def refile(self) -> None:
        self.open(self.application["status_url"])
        self.visitor.sign_in("citizen")
        expect(self.page.locator("main")).to_contain_text(QUESTION)
        self.visitor.click("a[href$='/documents']")
        self.visitor.submit("/documents", text="Sample: the music ends at 21:30.")
        self.visitor.submit("/send")
        self.assert_status("UnderReview")

    def approve_after_a_colleague_has_acted(self) -> None:
        self.open(self.case_url)
        fee = ["--fee", "All fees=400", "--detail", "Sample: a rebate."]
        self.office.run("reassess", self.application["application_id"], *fee)
        self.page.check("[value=APPROVED]")
        self.visitor.submit("/desk/", detail=CONDITIONS)
        self.look("case-stale", ".problem:has-text('a rebate')")
        self.assert_status("UnderReview")
        self.visitor.submit("/desk/")
        self.assert_status("Approved")
        self.look("case-approved", "a[href$='/permit.pdf']")

    def read_the_permit(self) -> None:
        self.open(self.application["status_url"])
        self.look("application-approved", "a[href$='/permit.pdf']")
        link = self.page.locator("a[href$='/permit.pdf']").evaluate("link => link.href")
        permit = text_of(self.page.request.get(link).body())
        for words in [HOLDER, CONDITIONS, self.application["reference"], "Longford Park"]:
            assert words in permit

    def close_the_park(self) -> None:
        self.open(self.case_url)
        self.visitor.click("nav a[href$='/parcels']")
        self.visitor.submit("/parcels", q="longford park")
        self.look("parcels", ".rows a")
        self.visitor.click(".rows a")
        period = {"from": str(DAY + timedelta(days=2)), "until": str(DAY)}
        self.visitor.submit("/parcels/", reason="Sample: flooding", **period)
        self.look("parcel-error", ".problem")
        self.visitor.submit("/parcels/", **{"from": str(DAY - timedelta(days=2))})
        self.look("parcel-closed", ".rows .tag.attention")
        self.visitor.submit("/lift")
        self.look("parcel", "td.held")

    def revoke(self) -> None:
        self.visitor.click(".rows a")
        self.page.click("details:has(form[action$='/revoke']) summary")
        self.visitor.submit("/revoke", reason=REVOCATION)
        self.assert_status("Revoked")
        self.page.click("details:has(form[action$='/reopen']) summary")
        self.look("case-revoked", "#reopen-reason")
        self.post_the_letter("letter-revoked", REVOCATION, "You can appeal until")
        self.open(self.application["status_url"])
        self.look("application-revoked", ".panel.bad")

    def export(self) -> None:
        self.open(f"{self.office.url}/desk/export")
        self.look("export", "#from")
        for button in self.page.locator("main button").all():
            with self.page.expect_download() as download:
                button.click()
            assert self.application["reference"] in download.value.path().read_text()


@pytest.mark.parametrize("language", ["en", "de"])
def test_a_clerk_asks_for_more_and_approves_and_the_permit_can_be_read(
    town: Town, language: str
) -> None:
    application = over_http(town.office, "sample-citizen", apply_and_pay)

    with visit(town, locale=language) as visitor:
        desk = Desk(town, visitor, language, application)
        desk.find_the_case()
        desk.ask_for_more()
        desk.post_the_letter("letter-more-info", QUESTION, "Noise management plan")
        desk.refile()
        desk.approve_after_a_colleague_has_acted()
        desk.read_the_permit()
        desk.close_the_park()
        desk.revoke()
        desk.export()
