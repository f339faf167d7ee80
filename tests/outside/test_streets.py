"""A weekly stand, on the pages from the first question to a moved date, and on its paper."""

import re
from datetime import date, timedelta

from inspector import Inspector
from receivers import EMAIL_CONTACT, text_of
from test_permit import download, poppler, scan
from town import Town
from visitor import visit

FIRST = date.today() + timedelta(days=26 - date.today().weekday())
SATURDAYS = [FIRST + timedelta(weeks=week) for week in range(40)]


def apply_on_the_pages(inspector: Inspector) -> None:
    visitor, page = inspector.visitor, inspector.page

    def answer(**fields: str) -> None:
        for name, value in fields.items():
            page.fill(f"[name={name}]", value)
        visitor.click("main form[method=post] button")

    page.check("[value=street_use]")
    answer()
    page.click("summary")
    inspector.look("street-dates", "[name=repeat_until]")
    answer(
        first_day=str(FIRST), until="14:00", repeat_until=str(SATURDAYS[-1]), **{"from": "08:00"}
    )
    inspector.look("street-area", "[name=area_m2]")
    answer(area_m2="12")
    page.check("[name='claims.non_profit']")
    inspector.look("street-claims", "text=A registered charity")
    answer()
    while not page.url.endswith("/place"):
        answer()
    page.fill("#q", "town centre market")
    visitor.click("[role=search] button")
    page.check("[type=radio] >> nth=0")
    answer()
    inspector.look("street-check", "text=12 m² × 40 days × €0.90")
    answer()
    for _ in range(2):
        page.fill("textarea", "A sample.")
        visitor.click("form[enctype] button")
    visitor.submit("/send")
    visitor.submit("/consent")
    visitor.click("a[href$='/pay']")
    visitor.submit("/pay")


def test_a_trader_applies_moves_a_date_and_is_told(town: Town) -> None:
    office = town.office
    office.run("parcels", "import", str(office.config.with_name("sample-parcels.geojson")))
    sunday = SATURDAYS[2] + timedelta(days=1)

    with visit(town) as citizen:
        page, inspector = citizen.page, Inspector(citizen, "en")
        page.goto(f"{office.url}/apply")
        citizen.sign_in("citizen")
        apply_on_the_pages(inspector)
        application = {"application_id": re.findall(r"app_\w+", page.url)[0]}
        town.watcher.watch(application, EMAIL_CONTACT)
        office.approve(application, "Keep the fountain clear.")
        assert "40 dates" in text_of(town.next_mail())

        page.goto(f"{office.url}/applications/{application['application_id']}")
        citizen.click("text=Change the plan")
        page.select_option("#occasion", str(SATURDAYS[2]))
        page.fill("#first_day", str(sunday))
        inspector.look("street-change", "#occasion")
        citizen.press("Continue")
        inspector.look("street-change-check", "text=Nothing more is to be paid")
        citizen.press("Ask for this change")
        inspector.look("street-change-asked", "text=A change is asked for")
        assert town.next_mail()["Subject"].startswith("Change received")
        citizen.click("text=Get the receipt")
        inspector.look("street-receipt", "text=€216.00")

    with visit(town) as clerk:
        inspector = Inspector(clerk, "en")
        clerk.page.goto(f"{office.url}/desk/{application['application_id']}")
        clerk.sign_in("clerk")
        inspector.look("street-desk-change", "text=Decision on the change")
        clerk.page.check("[name=decision][value=APPROVED]")
        clerk.press("Send the decision")
        told = town.next_mail()
        assert told["Subject"].startswith("Change approved")
        assert f"{sunday.day} {sunday:%B}" in text_of(told)

        permit = download(office, office.show(application))
        paper = poppler("pdftotext", "-layout", permit, "-")
        for day in {*SATURDAYS, sunday}:
            is_listed = f" {day.day} {day:%B %Y}, 08:00" in paper
            assert is_listed == (day != SATURDAYS[2]), day
        assert "12 m²" in paper and "Keep the fountain clear." in paper
        inspector.open(scan(permit))
        inspector.look("street-validity", "text=Today is not one of its days")
