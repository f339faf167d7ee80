"""A citizen with three applications, from sign-up to erasure, in Chromium."""

import json
from typing import Any

from playwright.sync_api import expect

from assistant import book_over_http
from inspector import Inspector
from receivers import ADDRESS
from town import DETAIL, Town
from visitor import Visitor, visit

MASKED = "s•••@example.org"


class Citizen(Inspector):
    def __init__(self, town: Town, visitor: Visitor, applications: list[Any]) -> None:
        super().__init__(visitor, "en")
        self.town, self.applications = town, applications
        self.main = self.page.locator("main")

    def come_from(self, application: Any) -> None:
        self.open(application["notify_url"])
        self.visitor.press("Continue")

    def follow_next_mail(self, subject: str, route: str) -> None:
        mail = self.town.next_mail()
        assert subject in mail["Subject"]
        self.visitor.follow(mail, route)

    def sign_up(self) -> None:
        first, second, third = self.applications
        self.visitor.begin_signup(first)
        self.visitor.submit("/email", email=ADDRESS)
        self.page.reload()
        expect(self.main).to_contain_text("Check your email")
        first_tab = self.page.url
        self.come_from(second)
        self.visitor.submit("/email", email=ADDRESS)
        self.follow_next_mail("Confirm", "/confirm/")
        self.visitor.press("Confirm")
        self.open(first_tab)
        self.look("signed-up-link-spent", "h1:has-text('You are signed up')")

        self.come_from(third)
        self.look("signup-again", "h1:has-text('You are signed up')")
        for application in self.applications:
            expect(self.main).to_contain_text(application["reference"])
        self.visitor.click("a[href*='/manage/']")
        self.look("manage-by-ticket", f"text={MASKED}")
        expect(self.main).not_to_contain_text(ADDRESS)
        expect(self.page.get_by_role("link", name="Download my data")).to_have_count(0)

    def refuse_an_addition(self) -> None:
        self.visitor.submit("/email", email="other.sample@example.org")
        self.look("manage-waiting", ".panel.attention")
        self.visitor.click("a[href$='/afresh']")
        self.look("afresh", "form[action$='/afresh']")
        self.follow_next_mail("Approve a new way", "/approve")
        self.look("approve", "text=other.sample@example.org")
        self.visitor.press("No, remove it")
        expect(self.main).not_to_contain_text("other.sample")

    def change_settings(self) -> None:
        visitor, stopped = self.visitor, self.applications[1]["reference"]
        self.page.select_option("#time_zone", "Europe/London")
        visitor.submit("/preferences", quiet_from="10 pm", quiet_until="7")
        expect(self.page.get_by_label("From", exact=True)).to_have_value("22:00")
        visitor.press(f"Stop Permit application {stopped}")
        self.look("manage-stopped", ".tag.attention")
        visitor.press(f"Start again Permit application {stopped}")
        visitor.press(f"Remove {ADDRESS}")
        self.look("remove-last", "button.warning")
        visitor.click("text=No, keep it")

    def download(self) -> Any:
        with self.page.expect_download() as download:
            self.page.click("text=Download my data")
        return json.loads(download.value.path().read_text())


def test_three_applications_are_one_person(town: Town) -> None:
    applications = [book_over_http(town.office, "auto") for _ in range(3)]
    with visit(town, locale="en-GB") as visitor:
        citizen = Citizen(town, visitor, applications)
        citizen.sign_up()
        citizen.refuse_an_addition()
        citizen.change_settings()
        for application in applications[:2]:
            town.office.approve(application, DETAIL)
            citizen.follow_next_mail(application["reference"], "/manage/")
        assert len(citizen.download()["watches"]) == 3

        visitor.click("a[href$='/erase']")
        visitor.submit("/erase")
        visitor.page.reload()
        expect(citizen.main).to_contain_text("Your data has been erased")

    town.office.approve(applications[2], DETAIL)
    for wanted in [ADDRESS, *(application["reference"] for application in applications)]:
        assert json.loads(town.watcher.run("why", wanted, "--json"))["people"] == []
    assert town.mailbox.mails == []
