"""The service worker in Chromium.

No real push service can be reached, so the subscription is that of `receivers.Browser`, and what
the watcher sends there is decrypted and handed to the worker through the DevTools protocol.
"""

import hashlib
import json
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any

import pytest
from playwright.sync_api import Route, expect

from assistant import book_over_http
from programs import eventually
from push_services import PlainPushService
from receivers import Browser
from town import DETAIL, Town
from visitor import Visitor, visit

STUB_SUBSCRIBING = """(subscription) => {
    let current = null;
    PushManager.prototype.getSubscription = async () => current;
    PushManager.prototype.subscribe = async ({ userVisibleOnly, applicationServerKey }) => {
        if (!userVisibleOnly || applicationServerKey !== subscription.key) throw Error("refused");
        return (current = { toJSON: () => subscription.json });
    };
}"""
# A browser that has a subscription already, and gets the other only once it has given that up.
STUB_REPLACING = """([old, fresh]) => {
    const subscription = (json) => ({
        endpoint: json.endpoint,
        toJSON: () => json,
        unsubscribe: async () => { current = null; },
    });
    let current = subscription(old);
    PushManager.prototype.getSubscription = async () => current;
    PushManager.prototype.subscribe = async () => (current ??= subscription(fresh));
}"""
# The next request fails as it does offline. Without `timers`, only an event can lead to another.
GO_OFFLINE = """(timers) => new Promise((failed) => {
    const online = fetch;
    self.fetch = async () => { self.fetch = online; failed(); throw new TypeError("offline"); };
    if (!timers) self.setTimeout = () => {};
    SyncManager.prototype.register = async (tag) => { self.syncTag = tag; };
    const event = new PushSubscriptionChangeEvent("pushsubscriptionchange");
    event.waitUntil = () => {};
    dispatchEvent(event);
})"""
KEPT = """async () => (await (await caches.match("subscription")).json()).endpoint"""
SHOWN = """async () => (await registration.getNotifications())
    .map(({ title, body, tag, lang }) => ({ title, body, tag, lang }))"""
# Only the browser's own events may call the real `waitUntil`, or open a window.
DISPATCH = """async ([type, action]) => {
    const [notification] = await registration.getNotifications();
    const event = type === "notificationclick"
        ? new NotificationEvent(type, { notification, action })
        : new PushSubscriptionChangeEvent(type);
    const work = [], opened = [];
    event.waitUntil = (promise) => work.push(promise);
    clients.openWindow = async (url) => opened.push(url);
    dispatchEvent(event);
    await Promise.all(work);
    return opened;
}"""


class Device:
    """Chromium, once the citizen has pressed "Allow notifications"."""

    def __init__(self, town: Town, visitor: Visitor, application: Any) -> None:
        self.town, self.visitor, self.application = town, visitor, application
        visitor.begin_signup(application)
        visitor.page.evaluate(STUB_SUBSCRIBING, self.offer(town.browser))
        with visitor.context.expect_event("serviceworker") as started:
            visitor.press("Allow notifications")
        expect(visitor.page.get_by_role("status")).to_have_text("We will tell you there.")
        self.worker = started.value
        self.devtools = visitor.context.new_cdp_session(visitor.page)
        self.registrations: list[Any] = []
        self.displayed: list[Any] = []
        self.devtools.on(
            "ServiceWorker.workerRegistrationUpdated",
            lambda update: self.registrations.extend(update["registrations"]),
        )
        self.devtools.on(
            "BackgroundService.backgroundServiceEventReceived",
            lambda event: self.displayed.append(event),
        )
        self.devtools.send("ServiceWorker.enable")
        notifications = {"service": "notifications"}
        self.devtools.send("BackgroundService.startObserving", notifications)
        self.devtools.send("BackgroundService.setRecording", notifications | {"shouldRecord": True})
        self.wait_for("the registration", self.registrations)

    def wait_for(self, what: str, events: list[Any]) -> None:
        # Playwright hands over events only during a call.
        eventually(what, lambda: self.visitor.page.title() and events)

    def offer(self, browser: Browser) -> object:
        subscription = browser.subscription() | {"expirationTime": None}
        return {"key": self.town.server_key(), "json": subscription}

    def receive(self, browser: Browser) -> Any:
        eventually("a push", lambda: browser.service.posts)
        [plain] = browser.decrypted(self.town.server_key())
        message = {
            "registrationId": self.registrations[0]["registrationId"],
            "data": plain.decode(),
        }
        message["origin"] = self.town.watcher.url
        self.devtools.send("ServiceWorker.deliverPushMessage", message)
        # Asked for its notifications while one is on its way to the screen, Chromium forgets it.
        self.wait_for("a notification", self.displayed)
        return json.loads(plain)["notification"]

    def wait_until_it_keeps(self, browser: Browser) -> None:
        endpoint = browser.subscription()["endpoint"]
        eventually("the renewal", lambda: self.worker.evaluate(KEPT) == endpoint)

    def shown(self) -> Any:
        return self.worker.evaluate(SHOWN)


@pytest.fixture
def device(town: Town) -> Iterator[Device]:
    application = book_over_http(town.office, "auto")
    with visit(town, locale="en-GB", permissions=["notifications"]) as visitor:
        yield Device(town, visitor, application)


def test_a_push_is_shown_and_a_click_opens_the_case_and_counts_as_seen(
    town: Town, device: Device
) -> None:
    town.office.approve(device.application, DETAIL)

    sent = device.receive(town.browser)
    assert device.shown() == [{key: sent[key] for key in ["title", "body", "tag", "lang"]}]
    assert device.application["reference"] in sent["body"]
    town.wait_for_receipt(device.application, "sent")

    opened = device.worker.evaluate(DISPATCH, ["notificationclick"])
    assert opened == [sent["navigate"]] == [device.application["status_url"]]
    town.wait_for_receipt(device.application, "seen")
    eventually("the notification to close", lambda: not device.shown())


def test_pushes_follow_a_subscription_each_time_it_changes(
    town: Town, device: Device, stack: ExitStack
) -> None:
    services = [PlainPushService(), PlainPushService()]
    for service in services:
        stack.callback(service.stop)
        latest = Browser(service)
        device.worker.evaluate(STUB_SUBSCRIBING, device.offer(latest))
        device.worker.evaluate(DISPATCH, ["pushsubscriptionchange"])

    town.office.approve(device.application, DETAIL)

    assert device.application["reference"] in device.receive(latest)["body"]
    town.wait_for_receipt(device.application, "sent")
    assert town.push_service.posts == services[0].posts == []


def test_the_button_on_a_push_opens_the_settings_and_leaves_the_notice_unseen(
    town: Town, device: Device
) -> None:
    town.office.approve(device.application, DETAIL)
    device.receive(town.browser)
    buttons = "async () => (await registration.getNotifications())[0].actions.map((it) => it.title)"
    assert device.worker.evaluate(buttons) == ["Change how you are told"]

    [opened] = device.worker.evaluate(DISPATCH, ["notificationclick", "settings"])

    device.visitor.page.goto(opened)
    expect(device.visitor.page.locator("a[href$='/erase']")).to_be_visible()
    assert device.shown()
    town.wait_for_receipt(device.application, "sent")


def another_browser(stack: ExitStack) -> Browser:
    service = PlainPushService()
    stack.callback(service.stop)
    return Browser(service)


def test_a_renewal_that_fails_offline_is_tried_again(
    town: Town, device: Device, stack: ExitStack
) -> None:
    for occasion in ["a timer", "background sync", "a visit"]:
        latest = another_browser(stack)
        device.worker.evaluate(STUB_SUBSCRIBING, device.offer(latest))
        device.worker.evaluate(GO_OFFLINE, occasion == "a timer")

        if occasion == "background sync":
            sync = {
                "origin": town.watcher.url,
                "registrationId": device.registrations[0]["registrationId"],
                "tag": device.worker.evaluate("syncTag"),
                "lastChance": False,
            }
            device.devtools.send("ServiceWorker.dispatchSyncEvent", sync)
        elif occasion == "a visit":
            device.visitor.page.reload()

        device.wait_until_it_keeps(latest)

    town.office.approve(device.application, DETAIL)
    assert device.application["reference"] in device.receive(latest)["body"]


@pytest.mark.parametrize("mark", ["data-dead", "data-replace", None])
def test_the_page_replaces_a_subscription_only_if_it_is_marked_as_dead(
    town: Town, stack: ExitStack, mark: str | None
) -> None:
    old, fresh = town.browser, another_browser(stack)
    digest = hashlib.sha256(str(old.subscription()["endpoint"]).encode()).hexdigest()
    application = book_over_http(town.office, "auto")

    def add_the_mark(route: Route) -> None:
        page = route.fetch()
        marked = f'id="push-form" {mark}="{"0" * 64} {digest}"'
        route.fulfill(response=page, body=page.text().replace('id="push-form"', marked))

    with visit(town, locale="en-GB", permissions=["notifications"]) as visitor:
        visitor.begin_signup(application)
        both = json.dumps([old.subscription(), fresh.subscription()])
        visitor.page.add_init_script(f"({STUB_REPLACING})({both})")
        if mark:
            visitor.page.route(visitor.page.url, add_the_mark, times=1)
        visitor.page.reload(wait_until="commit" if mark == "data-replace" else "load")
        if mark != "data-replace":
            visitor.press("Allow notifications")
        expect(visitor.page.get_by_role("status")).to_have_text("We will tell you there.")

    town.office.approve(application, DETAIL)
    town.wait_for_receipt(application, "sent")
    assert [len(it.service.posts) for it in (old, fresh)] == ([0, 1] if mark else [1, 0])


def test_a_button_on_a_push_answers_and_opens_no_page(town: Town, device: Device) -> None:
    [person] = json.loads(town.watcher.run("why", device.application["reference"], "--json"))[
        "people"
    ]
    question = ["--person", person["person"], "--title", "Sample?", "--choices", "Yes", "No"]
    notice = town.watcher.run("ask", *question)
    device.receive(town.browser)

    assert device.worker.evaluate(DISPATCH, ["notificationclick", "1"]) == []

    assert town.watcher.call("GET", f"notices/{notice}")["answer"] == "No"
