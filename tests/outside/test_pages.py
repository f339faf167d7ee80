"""Every mail, and every page on the way to a notice, in Chromium and judged by axe-core."""

from email.message import EmailMessage
from pathlib import Path
from typing import Any

import pytest

from assistant import book_over_http
from inspector import Inspector
from receivers import ADDRESS
from town import DETAIL, Town
from visitor import Visitor, html_of, visit

WIDE_LOGO = """<svg xmlns="http://www.w3.org/2000/svg" width="600" height="150">
<rect width="600" height="150" rx="24" fill="#fff"/><circle cx="75" cy="75" r="50" fill="#0b6a3b"/>
</svg>"""


class Tour(Inspector):
    def __init__(self, town: Town, visitor: Visitor, language: str, application: Any) -> None:
        super().__init__(visitor, language)
        self.town, self.application = town, application

    def read_mail(self, name: str) -> EmailMessage:
        mail = self.town.next_mail()
        self.page.goto("about:blank")
        self.page.set_content(html_of(mail))
        self.look(f"mail-{name}", "h1")
        return mail

    def sign_in(self) -> None:
        office, visitor = self.town.office, self.visitor
        self.open(f"{office.url}/applications")
        self.look("sign-in", "#token")
        visitor.submit("/sign-in", token="po_mistyped")
        self.look("sign-in-failed", "#token[aria-invalid]")
        visitor.sign_in("citizen")
        self.look("list", "dt a")
        visitor.click("dt a")
        self.look("application", "a[href$='/notify']")
        self.open(f"{office.url}/applications/unknown", 404)
        self.look("not-found", "h1")

    def redeem_tickets(self) -> None:
        self.open(self.application["notify_url"])
        self.look("notify", "form[action$='/signup']")
        self.ticket = self.page.input_value("[name=ticket]")
        self.town.office.kill()
        self.visitor.submit("/signup")
        self.look("ticket-unsure", "form[action$='/signup']")
        self.town.office.start()
        self.visitor.submit("/signup")
        self.look("signup", "#push-form")
        signup = self.page.url
        self.refuse_ticket("refused", self.ticket[::-1], 410)
        self.open(signup)

    def refuse_ticket(self, name: str, ticket: str, status: int) -> None:
        self.open(self.application["notify_url"])
        self.page.eval_on_selector("[name=ticket]", "(field, it) => field.value = it", ticket)
        with self.page.expect_response("**/signup") as answer:
            self.visitor.submit("/signup")
        assert answer.value.status == status
        self.look(f"ticket-{name}", "h1")

    def sign_up(self) -> None:
        visitor, signup = self.visitor, self.page.url
        visitor.submit("/email", email="sample.citizen")
        self.look("signup-error", "#email[aria-invalid]")
        visitor.submit("/email", email=ADDRESS)
        self.look("check-email", f"main:not(:has(form)):has-text('{ADDRESS}')")
        self.open(signup)
        self.page.click("summary")
        self.page.click("#push-form button")
        self.look("signup-contacts-push-blocked", "main:has(.rows) #push-form .error:not(:empty)")
        visitor.follow(self.read_mail("confirmation"), "/confirm/")
        self.look("confirm", "form[action*='/confirm/']")
        visitor.submit("/confirm/")
        self.look("confirmed", ".panel.good")

    def decide(self) -> None:
        office, visitor = self.town.office, self.visitor
        self.open(f"{office.url}/desk")
        visitor.sign_in("clerk")
        self.look("desk", "dt a")
        visitor.click("dt a")
        self.look("case", "#detail")
        self.page.check("[value=MORE_INFO]")
        visitor.submit("/desk/")
        self.look("case-error", ".problem")
        self.page.locator("[name=needs]").first.check()
        visitor.submit("/desk/", detail=DETAIL)
        self.town.wait_for_receipt(self.application, "sent")
        self.page.reload()
        self.look("case-decided", ".tag")
        visitor.click("a[href$='/desk']")
        self.look("desk-decided", ".tag")

    def read_notice(self) -> EmailMessage:
        mail = self.read_mail("notice")
        self.visitor.follow(mail, "/notice/")
        self.look("notice", "form[action*='/notice/']")
        self.visitor.submit("/notice/")
        self.look("notice-seen", ".panel.good")
        self.open(self.application["status_url"])
        self.look("application-decided", ".panel.attention")
        return mail

    def unsubscribe(self, mail: EmailMessage) -> None:
        self.visitor.follow(mail, "/unsubscribe/")
        self.look("unsubscribe-asking", "form:not([action$='/undo'])")
        self.visitor.submit("/unsubscribe/")
        self.look("unsubscribe-stopped", "form[action$='/undo']")
        self.visitor.submit("/undo")
        self.look("unsubscribe-resumed", "main:not(:has(form))")

    def manage(self, mail: EmailMessage) -> None:
        visitor = self.visitor
        visitor.follow(mail, "/manage/")
        self.look("manage", "#time_zone")
        visitor.submit("/preferences", quiet_from="22:00", quiet_until="")
        self.look("manage-error-quiet-hours", "#quiet-error:not(:empty)")
        self.page.select_option("#time_zone", "")
        visitor.submit("/preferences", quiet_until="08:00")
        self.look("manage-error-time-zone", "#time-zone-error:not(:empty)")
        visitor.submit("/email", email="sample.citizen")
        self.look("manage-error-email", "#email[aria-invalid]")
        visitor.submit("/test")
        self.look("manage-done", ".panel.good")
        visitor.follow(self.read_mail("test"), "/manage/")
        manage = self.page.url
        visitor.click("a[href$='/erase']")
        self.look("erase", "form[action$='/erase']")
        visitor.submit("/erase")
        self.look("erased", "main:not(:has(form))")
        self.open(manage, 404)
        self.look("bad-link", "h1")
        self.refuse_ticket("used", self.ticket, 409)
        self.open(self.town.watcher.url)
        self.look("front", "h1")


@pytest.mark.parametrize("language, logo", [("en", None), ("de", WIDE_LOGO)], ids=["en", "de-logo"])
def test_every_page_and_mail_is_accessible_and_fits_a_phone(
    town: Town, language: str, logo: str | None, tmp_path: Path
) -> None:
    if logo:
        (tmp_path / "logo.svg").write_text(logo)
        for program in [town.office, town.watcher]:
            program.configure("site", logo=tmp_path / "logo.svg", name="Stadtverwaltung Riverton")
        town.restart()
    application = book_over_http(town.office, "auto")

    with visit(town, locale=language, timezone_id="Europe/London", permissions=[]) as visitor:
        tour = Tour(town, visitor, language, application)
        tour.sign_in()
        tour.redeem_tickets()
        tour.sign_up()
        tour.decide()
        mail = tour.read_notice()
        tour.unsubscribe(mail)
        tour.manage(mail)
