"""The pages on which an errand goes on without the assistant, in Chromium, judged by axe-core."""

from typing import Any

import pytest
from playwright.sync_api import expect

from assistant import Host, commit, over_http
from inspector import Inspector
from town import Town
from visitor import Visitor, visit

# A sample account.
ACCOUNT = {"holder": "Town of Riverton", "iban": "DE89 3704 0044 0532 0130 00", "bic": "SAMPLEBIC"}


class Errand(Inspector):
    def __init__(self, town: Town, visitor: Visitor, language: str, application: Any) -> None:
        super().__init__(visitor, language)
        self.office, self.application = town.office, application
        self.status_url = application["upload_url"].removesuffix("/documents")
        self.case_url = f"{town.office.url}/desk/{application['application_id']}"
        self.picture = b""

    def assert_status(self, status: str) -> None:
        assert self.office.show(self.application)["status"] == status

    def upload(self, kind: str, content: bytes = b"", text: str = "") -> None:
        form = f"form[enctype]:has([value={kind}])"
        if content:
            self.page.set_input_files(
                f"{form} [type=file]",
                {"name": "sample.png", "mimeType": "image/png", "buffer": content},
            )
        self.page.fill(f"{form} textarea", text)
        self.visitor.click(f"{form} button")

    def assert_downloads_the_picture(self) -> None:
        with self.page.expect_download() as download:
            self.page.click("a[href*='/documents/']")
        assert download.value.suggested_filename.endswith(".png")
        assert download.value.path().read_bytes() == self.picture

    def file_documents(self) -> None:
        self.open(self.application["upload_url"])
        self.visitor.sign_in("citizen")
        self.look("documents", "[type=file]")
        self.visitor.click("a[href$='=SITE_PLAN']")
        self.upload("SITE_PLAN", b"A sample that is no picture, whatever its name.")
        self.look("documents-error", "[type=file][aria-invalid]")
        self.open(self.application["upload_url"])
        for kind in self.application["checklist"]:
            self.upload(kind, text="A sample document.")
        self.look("documents-complete", "form[action$='/send']")
        self.visitor.click("a[href$='=IDENTITY']")
        self.look("documents-change", "[name=adds][value=true]")
        self.page.check("[name=adds][value=true]")
        self.upload("IDENTITY", text="The back of a sample card.")
        self.assert_status("ChecklistIssued")
        self.visitor.submit("/send")
        self.assert_status("FeesAssessed")

    def pay(self) -> None:
        self.look("consent", "form[action$='/consent']")
        self.visitor.submit("/consent")
        self.assert_status("AwaitingPayment")
        self.open(f"{self.status_url}/pay")
        self.look("pay", f"dd:has-text('{ACCOUNT['iban']}')")
        self.visitor.submit("/pay")
        expect(self.page).to_have_url(f"{self.status_url}/paid")
        self.look("paid", "form[action$='/signup']")
        self.assert_status("UnderReview")
        assert self.office.payments(self.application) == [(47_000, "succeeded")]

    def answer_the_clerk(self) -> None:
        question = ["more-info", "--detail", "Sample: mark the exits.", "--need", "SITE_PLAN"]
        self.office.run("decide", self.application["application_id"], *question)
        self.open(self.status_url)
        self.picture = self.page.screenshot(type="png", caret="initial")
        self.visitor.click("a[href$='/documents']")
        self.look("documents-more-info", "main:has-text('mark the exits') [type=file]")
        self.upload("SITE_PLAN", self.picture)
        self.visitor.submit("/send", answer="Sample: the exits are in red.")
        self.assert_status("UnderReview")
        self.look("application-history", ".rows li")
        self.assert_downloads_the_picture()

    def answer_after_the_sign_in_has_ended(self) -> None:
        question = ["more-info", "--detail", "Sample: is there a bar?"]
        self.office.run("decide", self.application["application_id"], *question)
        self.open(self.application["upload_url"])
        self.look("documents-question", "#answer")
        self.page.context.clear_cookies()
        self.visitor.submit("/send", answer="Sample: there is no bar.")
        self.look("sign-in-unsent", ".written:has-text('no bar')")
        self.visitor.sign_in("citizen")
        self.look("send-again", ".written:has-text('no bar')")
        self.visitor.submit("/send")
        self.assert_status("UnderReview")
        expect(self.page.locator("main")).to_contain_text("there is no bar")

    def reassess(self) -> None:
        self.open(self.case_url)
        self.visitor.sign_in("clerk")
        self.assert_downloads_the_picture()
        self.page.click("details:has(form[action$='/fees']) summary")
        self.page.click("details:has(form[action$='/transfer']) summary")
        self.look("case-forms", "#fees-reason")
        self.page.fill("#description-4", "Sample: stewards")
        self.page.fill("#amount-4", "thirty")
        self.visitor.submit("/fees", reason="Sample: the new plan needs stewards.")
        self.look("case-fees-error", ".problem")
        self.page.fill("#amount-4", "30")
        self.visitor.submit("/fees")
        self.assert_status("FeesAssessed")

    def pay_the_rest_by_transfer(self) -> None:
        self.open(self.status_url)
        self.look("consent-reassessed", "form[action$='/consent'] button:has-text('30')")
        self.visitor.submit("/consent")
        self.open(self.case_url)
        self.page.click("details:has(form[action$='/transfer']) summary")
        self.visitor.submit("/transfer", amount="3000", statement="SAMPLE-0001")
        surplus = {"en": "€2,970.00", "de": "2.970,00"}[self.language]
        self.look("transfer-question", f"main:has-text('{surplus}') [name=confirmed] ~ button")
        self.visitor.click(f"main a[href$='/desk/{self.application['application_id']}']")
        self.page.click("details:has(form[action$='/transfer']) summary")
        self.visitor.submit("/transfer", amount="30", statement="SAMPLE-0001")
        self.look("case-payments", ".rows li")
        self.assert_status("UnderReview")
        paid = [(47_000, "succeeded"), (3_000, "succeeded")]
        assert self.office.payments(self.application) == paid

    def withdraw(self) -> None:
        self.open(self.status_url)
        self.visitor.click("a[href$='/withdraw']")
        # All but the application fee of €120.
        self.look("withdraw", "main:has-text('380') form[action$='/withdraw']")
        self.visitor.submit("/withdraw")
        self.assert_status("Withdrawn")
        self.look("withdrawn", "main:not(:has(a[href$='/withdraw']))")
        self.open(self.case_url)
        self.look("case-refund-owed", "form[action$='/repaid']")

    def put_the_books_right(self) -> None:
        self.visitor.submit("/repaid")
        transfer = self.page.locator("li:has-text('SAMPLE-0001')")
        transfer.locator("summary").click()
        self.look("case-reversal", "details[open] form[action$='/reverse']")
        transfer.locator("[name=reason]").fill("Sample: it was for another application.")
        transfer.locator("button").click()
        self.visitor.click("a[href$='/discrepancies']")
        self.look("discrepancies", "form[action$='/discrepancies']")
        self.visitor.submit("/discrepancies", reason="Sample: it has been paid back.")
        self.look("discrepancies-none", "main:not(:has(form[action$='/discrepancies']))")


@pytest.mark.parametrize("language", ["en", "de"])
def test_the_errand_finishes_on_accessible_pages(town: Town, language: str) -> None:
    town.office.configure("payments", "transfer", **ACCOUNT)
    town.restart()

    async def begin(server: Any) -> Any:
        async with Host().connect(server) as call:
            return await commit(call)

    application = over_http(town.office, "sample-citizen", begin)

    with visit(town, locale=language) as visitor:
        errand = Errand(town, visitor, language, application)
        errand.file_documents()
        errand.pay()
        errand.answer_the_clerk()
        errand.answer_after_the_sign_in_has_ended()
        errand.reassess()
        errand.pay_the_rest_by_transfer()
        errand.withdraw()
        errand.put_the_books_right()
