"""With no assistant: from `/apply` to the mail in German, and from the counter to a letter."""

from datetime import date, timedelta

from playwright.sync_api import expect

from inspector import Inspector
from receivers import ADDRESS, text_of
from town import Town
from visitor import visit

DAY = date.today() + timedelta(days=60)


def answer_the_questions(inspector: Inspector, prefix: str) -> None:
    visitor, page = inspector.visitor, inspector.page

    def answer(question: str, **fields: str) -> None:
        for name, value in fields.items():
            page.fill(f"[name={name}]", value)
        # The counter has the same questions in another frame.
        if prefix == "apply" or question == "check":
            inspector.look(f"{prefix}-{question}", f"form[method=post][action$='/{question}']")
        visitor.click("main form[method=post] button")

    page.check("[value=festival]")
    answer("permit")
    answer("dates", first_day=str(date.today() + timedelta(days=2)))
    inspector.look(f"{prefix}-dates-error", ".problem")
    answer("dates", first_day=str(DAY), until="22:00", **{"from": "12:00"})
    answer("people", attendees="3000")
    answer("setup", setup_days="1")
    answer("holder", holder="Beispielverein 示例")
    answer("purpose", purpose="Ein Beispielfest.")
    answer("address", postal_address="Beispielweg 1\nRiverton")
    page.fill("#q", "longford park")
    visitor.click("[role=search] button")
    page.check("[type=radio] >> nth=0")
    answer("place")
    answer("check")
    for _ in range(4):
        page.fill("textarea", "Ein Beispiel.")
        visitor.click("form[enctype] button")
    inspector.look(f"{prefix}-documents", "form[action$='/send']")
    visitor.submit("/send")


def test_a_citizen_goes_from_the_front_page_to_the_mail_in_german(town: Town) -> None:
    office = town.office
    office.use_the_first_host()
    office.configure("site", contact="Permit office, Riverton", privacy="A sample notice.")
    town.watcher.follow(office)
    town.restart()

    # The browser asks for English, so only the switch makes it German.
    with visit(town, locale="en") as visitor:
        page, inspector = visitor.page, Inspector(visitor, "de")
        visitor.get_a_new_device()
        inspector.open(office.url)
        visitor.press("Deutsch")
        inspector.look("front", "text=Marktstand")
        visitor.click("a[href$='/apply']")
        inspector.look("apply-sign-in", "[data-passkey=create] button")
        visitor.click("[data-passkey=create] button")
        inspector.look("recovery-code", "#code")
        visitor.click("a.button")
        answer_the_questions(inspector, "apply")
        inspector.look("apply-fees", "text=1.950,00\xa0€")
        application = {"application_id": page.url.rsplit("/", 1)[1]}
        visitor.submit("/consent")
        page.goto(f"{office.url}/applications/{application['application_id']}/pay")
        visitor.submit("/pay")
        inspector.look("apply-paid", "form[action$='/signup']")
        visitor.submit("/signup")
        inspector.look("apply-signup", "#email")
        visitor.submit("/email", email=ADDRESS)
        visitor.follow(town.next_mail(), "/confirm/")
        visitor.click("main button")

        office.approve(application, "Die Musik endet um 22 Uhr.")
        mail = town.next_mail()
        assert "genehmigt" in mail["Subject"].lower()
        assert "Die Musik endet um 22 Uhr." in text_of(mail)
        assert f"{DAY.day}. " in text_of(mail)
        inspector.open(office.url)
        inspector.look("front-signed-in", "text=Genehmigt")


def test_a_clerk_goes_from_the_counter_to_a_letter(town: Town) -> None:
    office = town.office
    with visit(town) as visitor:
        page, inspector = visitor.page, Inspector(visitor, "en")
        inspector.open(office.run("clerk", "invite", "Sample clerk"))
        visitor.press("Make an account with a code alone")
        visitor.click("a.button")
        visitor.click("nav >> text=Counter")
        page.check("[value=de]")
        inspector.look("counter-language", "[value=de]")
        visitor.press("Continue")
        answer_the_questions(inspector, "counter")
        inspector.look("counter-consent", "#consent")
        visitor.click("#consent")
        inspector.look("counter-cash", "#cash")
        visitor.press("Record the cash")
        expect(page.locator("main")).to_contain_text("by Sample clerk, on the citizen’s behalf")
        case = page.url
        visitor.press("Print their slip")
        inspector.look("counter-slip", "article[lang=de] #code")

        inspector.open(case)
        page.check("[name=decision][value=APPROVED]")
        visitor.press("Send the decision")
        visitor.click("text=Print a letter")
        inspector.look("counter-letter", "article[lang=de] >> text=Beispielweg 1")
        visitor.press("I have posted this letter")
        expect(page.locator("main")).to_contain_text("Every decision has been seen or posted")

        inspector.open(case)
        visitor.click("dd a[href*='/desk/citizens']")
        inspector.look("data-request", "text=Erasure must wait")
    shown = office.show({"application_id": case.rsplit("/", 1)[1]})
    assert [(it["provider"], it["amount_minor"]) for it in shown["payments"]] == [("cash", 195_000)]
