"""promtool judges the metrics and the alert rules, and axe-core the operator's page."""

import re
import subprocess
from pathlib import Path

from playwright.sync_api import expect

from assistant import book_over_http
from inspector import Inspector
from programs import HTTP, Program, eventually, free_port
from town import DETAIL, Town
from visitor import visit

HERE = Path(__file__).resolve().parent
ALERTS = HERE.parent.parent / "deploy/alerts.yml"
CONTACT = {"email": "sample.citizen@example.org", "confirmed": True}


def scrape(program: Program, *kind: str) -> str:
    key = program.run(*kind, "create", "prometheus", "--role", "metrics")
    answer = HTTP.get(f"{program.url}/metrics", headers={"Authorization": f"Bearer {key}"})
    return answer.raise_for_status().text


def test_promtool_accepts_the_metrics_and_each_alert_uses_one_that_exists(town: Town) -> None:
    application = book_over_http(town.office, "auto")
    watch = town.watcher.watch(application, CONTACT)
    town.office.approve(application, DETAIL)
    town.watcher.wait_until_sent(watch)

    scrapes = [scrape(town.watcher, "key"), scrape(town.office, "token")]

    for metrics in scrapes:
        subprocess.run(["promtool", "check", "metrics"], input=metrics, text=True, check=True)
    used = set(re.findall(r"\b(?:lasthop|permit_office)_\w+", ALERTS.read_text()))
    offered = set(re.findall(r"^\w+", "".join(scrapes), re.MULTILINE))
    assert used and not used - offered
    assert 'lasthop_subscriptions{health="healthy",source="office"} 1\n' in scrapes[0]


def test_promtool_accepts_the_alert_rules_and_sees_them_fire() -> None:
    subprocess.run(["promtool", "check", "rules", ALERTS], check=True)
    subprocess.run(["promtool", "test", "rules", HERE / "alerts_test.yml"], check=True)


def test_an_operator_finds_out_why_and_cancels_and_retries(town: Town) -> None:
    watcher, config = town.watcher, town.watcher.config.read_text()
    watcher.configure("email", smtp_url=f"smtp://127.0.0.1:{free_port()}")
    town.restart()
    application = book_over_http(town.office, "auto")
    watch = watcher.watch(application, CONTACT)
    town.office.approve(application, DETAIL)
    eventually("a failed attempt", lambda: any(watcher.deliveries(watch, "reason")))
    key = watcher.run("key", "create", "sample-operator", "--role", "operator")

    with visit(town, http_credentials={"username": "any", "password": key}) as visitor:
        page, inspector = visitor.page, Inspector(visitor, "en")
        inspector.open(f"{watcher.url}/operator?state=queued")
        inspector.look("operator", "text=1 waiting")
        page.fill("#who", application["reference"])
        visitor.press("Find out")
        inspector.look("operator-story", "text=Not yet. It is queued for")

        page.check("[name=id]")
        visitor.press("Cancel ticked")
        expect(page.locator(".panel.attention")).to_contain_text("an operator cancelled it")
        watcher.config.write_text(config)
        town.restart()
        page.check("[name=id]")
        visitor.press("Retry ticked")

    assert application["reference"] in town.next_mail()["Subject"]
