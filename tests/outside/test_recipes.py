"""Each recipe of the guide for one person, made through `lasthop mcp` against a public server.

Each gives the message that the guide shows, and no other, amid changes that are only noise.
"""

import json
import os
import re
import subprocess
import sys
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import pytest

from programs import eventually, fake_time
from reader import HERE, REPOSITORY
from receivers import text_of
from sample_site import SampleSite
from sources import Sources
from test_watcher_tools import Assistant, converse

GUIDE = (REPOSITORY / "docs/for-you.md").read_text()
NODE_PROGRAMS = HERE / "node_modules/.bin"


class Recipe:
    def __init__(self, sources: Sources, site: SampleSite, folder: Path, heading: str) -> None:
        self.sources, self.watcher = sources, sources.watcher
        section = GUIDE.split(f"### {heading}\n")[1]
        section = section.replace("/srv/sample", str(folder))
        section = section.replace("https://shop.example", site.url)
        found = re.search(r"```json\n(.*?)```\n\n> (.*?)\n", section, re.DOTALL)
        assert found
        self.wish, self.subject = json.loads(found[1]) | {"every": "1s"}, found[2]
        self.watches: list[str] = []

    def make(self, *variations: Mapping[str, object]) -> Any:
        """Gives the last reply."""

        async def ask(assistant: Assistant) -> list[Any]:
            return [
                await assistant.call("watch", **self.wish | dict(one)) for one in variations or [{}]
            ]

        replies = converse(self.watcher, "sample", ask, "stdio")
        self.watches = [f"watches/{reply['watch']['id']}" for reply in replies]
        for watch in self.watches:
            self.sources.wait_for_state(watch, "active")
        return replies[-1]

    def checks(self) -> list[str]:
        return [self.sources.read(watch)["checked_at"] for watch in self.watches]

    def let_it_look(self) -> None:
        """A look that is under way may have begun before the change, so it waits for two."""
        for _ in range(2):
            eventually("a look", self.has_looked_since(self.checks()))

    def has_looked_since(self, earlier: list[str]) -> Callable[[], bool]:
        return lambda: all(old != new for old, new in zip(earlier, self.checks(), strict=True))

    def restart_later(self, wait: timedelta) -> None:
        self.watcher.kill()
        self.watcher.start(**fake_time(), FAKETIME=f"+{round(wait.total_seconds())}")

    def assert_silent(self) -> None:
        self.let_it_look()
        assert self.watcher.call("GET", "people/sample/notices")["notices"] == []

    def assert_told(self) -> str:
        """Gives the text of the one mail."""
        mail = self.sources.mailbox.take()
        assert mail["Subject"] == self.subject
        self.assert_told_no_more()
        return text_of(mail)

    def assert_told_no_more(self) -> None:
        assert len(self.watcher.call("GET", "people/sample/notices")["notices"]) == 1


Recipes = Callable[[str], Recipe]


@pytest.fixture
def folder(tmp_path: Path) -> Path:
    (tmp_path / "sample").mkdir()
    return tmp_path / "sample"


@pytest.fixture
def site(stack: ExitStack) -> SampleSite:
    return SampleSite(stack)


@pytest.fixture
def recipes(sources: Sources, site: SampleSite, folder: Path) -> Recipes:
    direct = {"no_proxy": "127.0.0.1", "NO_PROXY": "127.0.0.1"}
    servers: dict[str, dict[str, object]] = {
        "files": {"command": NODE_PROGRAMS / "mcp-server-filesystem", "args": [folder]},
        "git": {"command": sys.executable, "args": ["-m", "mcp_server_git"]},
        "web": {
            "command": sys.executable,
            "args": ["-m", "mcp_server_fetch", "--allow-private-ips", "--ignore-robots-txt"],
            # With Node on its path, it would install packages to read a page.
            "env": direct | {"PATH": str(Path(sys.executable).parent)},
        },
        "notion": {
            "command": NODE_PROGRAMS / "notion-mcp-server",
            "env": direct | {"NOTION_TOKEN": "sample", "BASE_URL": site.url},
        },
    }

    def begin(heading: str) -> Recipe:
        recipe = Recipe(sources, site, folder, heading)
        name = recipe.wish["source"]
        sources.watcher.configure("sources", name, **servers[name])
        sources.start()
        return recipe

    return begin


def test_a_new_file_in_a_folder(recipes: Recipes, folder: Path) -> None:
    inbox = folder / "inbox"
    inbox.mkdir()
    for number in range(42, 55):
        (inbox / f"invoice-{number}.pdf").touch()
    recipe = recipes("A new file in this folder")
    recipe.make()

    (inbox / "invoice-42.pdf").unlink()
    (inbox / "invoice-43.pdf").write_text("Sample")
    (inbox / "drafts").mkdir()
    recipe.assert_silent()
    (inbox / "invoice-55.pdf").touch()

    assert "invoice-54" not in recipe.assert_told()


def test_three_commits_between_two_looks(recipes: Recipes, folder: Path) -> None:
    def git(*arguments: str) -> str:
        who = ["-c", "user.name=Sample Author", "-c", "user.email=author@example.org"]
        command = ["git", "-C", str(folder / "app"), *who, *arguments]
        return subprocess.check_output(command, text=True).strip()

    (folder / "app").mkdir()
    git("init", "--quiet")
    for number in range(50):
        git("commit", "--quiet", "--allow-empty", "-m", f"Earlier work {number}")
    recipe = recipes("Each new commit")
    recipe.make()

    head = "HEAD"
    for message in ["Fix the login", "Add a test\n\nIt covers the login.", "Bump the version"]:
        head = git("commit-tree", "HEAD^{tree}", "-p", head, "-m", message)
    git("branch", "feature", head)
    recipe.assert_silent()
    git("merge", "--quiet", "--ff-only", "feature")

    text = recipe.assert_told()
    assert head in text and "It covers the login." in text and "Earlier work" not in text


def test_a_page_says_in_stock(recipes: Recipes, site: SampleSite) -> None:
    recipe = recipes('This page says "In stock"')
    recipe.make()
    site.stock = "Not in stock"
    recipe.assert_silent()

    site.stock = "In stock"

    recipe.assert_told()
    recipe.let_it_look()
    recipe.assert_told_no_more()


def test_a_price_falls(recipes: Recipes, site: SampleSite) -> None:
    recipe = recipes("The price falls below 50")
    site.price = "€50.00"
    recipe.make()
    site.price = "Sold out, back in 3 weeks"
    recipe.assert_silent()
    site.price = "€1,049.50"
    recipe.assert_silent()

    site.price = "€49.90 (was €59.90)"

    recipe.assert_told()
    site.price = "€45.00"
    recipe.let_it_look()
    recipe.assert_told_no_more()


def test_a_file_appears(recipes: Recipes, folder: Path) -> None:
    recipe = recipes("This file appears")
    recipe.make()
    (folder / "other.pdf").touch()
    recipe.assert_silent()

    (folder / "report.pdf").write_text("Sample")

    recipe.assert_told()
    assert recipe.sources.read(recipe.watches[0])["state"] == "done"


def test_thirty_tickets_in_one_mail_a_morning(recipes: Recipes, site: SampleSite) -> None:
    site.statuses = {f"ticket-{number}": "Open" for number in range(1, 31)}
    recipe = recipes("Any of 30 tickets changes, in one mail a morning")
    # A zone in which it is about noon, so that the morning does not come during the check.
    zone = f"Etc/GMT{datetime.now(ZoneInfo('UTC')).hour - 12:+}"
    recipe.watcher.run("person", "set", "sample", "--time-zone", zone)
    recipe.make(
        *(
            {"label": f"Ticket {n}", "arguments": {"page_id": f"ticket-{n}"}, "every": "3s"}
            for n in range(1, 31)
        )
    )

    site.statuses |= {"ticket-7": "Done", "ticket-23": "Blocked"}
    recipe.assert_silent()
    now = datetime.now(ZoneInfo(zone))
    recipe.restart_later(now.replace(hour=8, minute=0, second=1) + timedelta(days=1) - now)

    assert recipe.assert_told().count("(notion)") == 2


def test_a_nightly_job_has_not_run(recipes: Recipes, folder: Path) -> None:
    log = folder / "backup.log"
    log.touch()
    recipe = recipes("The nightly job has not run for a day")
    recipe.make()

    os.utime(log, (1e9, 1e9))
    recipe.restart_later(timedelta(hours=23))
    recipe.assert_silent()
    recipe.restart_later(timedelta(hours=46))
    # Someone reads the log.
    os.utime(log, (2e9, 1e9))
    recipe.assert_silent()
    recipe.restart_later(timedelta(hours=48))

    recipe.assert_told()


def test_a_status_becomes_done_through_429s(recipes: Recipes, site: SampleSite) -> None:
    site.statuses["launch-plan"] = "Not started"
    recipe = recipes("A Notion page's status becomes Done")
    recipe.make()
    site.statuses["launch-plan"] = "In progress"
    recipe.assert_silent()

    site.refusals_left = 3
    eventually(
        "the 429s", lambda: "429" in (recipe.sources.read(recipe.watches[0])["reason"] or "")
    )
    site.statuses["launch-plan"] = "Done"

    recipe.assert_told()
    assert site.refusals_left == 0
