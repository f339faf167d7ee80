"""An assistant on the official Python client sets a watch through the watcher's own MCP tools."""

from collections.abc import Awaitable, Callable
from typing import Any

import pytest
from mcp import Client

from assistant import REVISIONS, Mode, over_stdio, with_token
from programs import HTTP, Watcher
from receivers import ADDRESS
from sources import APPROVED, PENDING, Server, Sources, Transport

WATCH = {"source": "permits", "tool": "check_status", "every": "1s", "pointer": "/decision"}


class Assistant:
    def __init__(self, client: Client) -> None:
        self.client = client

    async def call(self, tool: str, /, **arguments: object) -> Any:
        result = await self.client.call_tool(tool, arguments)
        assert not result.is_error, result.content
        assert ADDRESS not in result.model_dump_json()
        return result.structured_content

    async def refusal(self, tool: str, /, **arguments: object) -> str:
        result = await self.client.call_tool(tool, arguments)
        assert result.is_error
        return result.model_dump_json()


def converse(
    watcher: Watcher,
    person: str,
    talk: Callable[[Assistant], Awaitable[Any]],
    transport: Transport = "http",
    mode: Mode = "auto",
) -> Any:
    async def connect(server: Any) -> Any:
        async with Client(server, mode=mode) as client:
            assert client.protocol_version == REVISIONS[mode]
            return await talk(Assistant(client))

    if transport == "stdio":
        return over_stdio(watcher, ["mcp", "--person", person], connect)
    key = watcher.call("POST", f"people/{person}/key")["key"]
    return with_token(f"{watcher.url}/mcp", key, connect)


@pytest.fixture
def permits(sources: Sources) -> Server:
    server = sources.add(
        "permits",
        "http",
        "legacy_status.mjs",
        description="Sample permits",
        open_to_assistants=True,
    )
    server.write("status", PENDING)
    return server


@pytest.mark.parametrize("mode", REVISIONS)
@pytest.mark.parametrize("transport", ["http", "stdio"])
def test_a_watch_set_in_conversation_outlives_it(
    sources: Sources, permits: Server, transport: Transport, mode: Mode
) -> None:
    sources.start()

    async def ask(assistant: Assistant) -> Any:
        tools = {tool.name for tool in (await assistant.client.list_tools()).tools}
        assert tools == {
            *[
                "list_sources",
                "watch",
                "list_watches",
                "pause_watch",
                "resume_watch",
                "cancel_watch",
            ],
            *["notify", "ask", "list_notices", "cancel_notice"],
        }
        [source] = (await assistant.call("list_sources"))["sources"]
        assert (source["name"], source["description"]) == ("permits", "Sample permits")
        assert [tool["name"] for tool in source["tools"]] == ["check_status"]
        assert "check_status" in await assistant.refusal("watch", source="permits", tool="pay")
        made = await assistant.call("watch", **WATCH)
        assert made["message"] and not made.get("signup_url") and not made.get("warning")
        return made["watch"]["id"]

    async def cancel(assistant: Assistant) -> None:
        [listed] = (await assistant.call("list_watches"))["watches"]
        assert (listed["id"], listed["state"]) == (made, "active")
        await assistant.call("cancel_watch", id=made)

    made = converse(sources.watcher, "sample", ask, transport, mode)
    sources.wait_for_state(f"watches/{made}", "active")

    permits.write("status", APPROVED)

    assert sources.mailbox.take()["Subject"] == "decision is now APPROVED (permits)"
    converse(sources.watcher, "sample", cancel, transport, mode)
    assert sources.read(f"watches/{made}")["state"] == "done"


def test_a_key_acts_for_its_own_person_only(sources: Sources, permits: Server) -> None:
    sources.add("private", "stdio", "library.mjs", "--offer=stream")
    sources.add("shared", "stdio", "library.mjs", "--offer=stream", open_to_assistants=True)
    sources.start()
    watch = sources.watch(permits, **WATCH)
    sources.watcher.add("neighbour")

    async def ask(assistant: Assistant) -> Any:
        assert (await assistant.call("list_watches"))["watches"] == []
        await assistant.refusal("cancel_watch", id=sources.read(watch)["id"])
        books = {"event": "book.ready", "arguments": {"card": "sample-7"}}
        await assistant.refusal("watch", source="private", **books)
        return await assistant.call("watch", source="shared", **books)

    made = converse(sources.watcher, "neighbour", ask)

    assert sources.read(watch)["state"] == "active"
    # The neighbour has no contact yet.
    assert "Email address" in HTTP.get(made["signup_url"]).raise_for_status().text


def test_a_watch_set_while_nothing_serves_warns_and_begins_later(
    sources: Sources, permits: Server
) -> None:
    watcher = sources.watcher
    watcher.run("person", "set", "sample", "--email", ADDRESS)
    permits.write("status", APPROVED)

    async def ask(assistant: Assistant) -> None:
        assert "lasthop serve" in (await assistant.call("list_sources"))["warning"]
        made = await assistant.call("watch", **WATCH, until="APPROVED")
        assert "lasthop serve" in made["warning"]

    converse(watcher, "sample", ask, "stdio")
    watcher.start()

    assert sources.mailbox.take()["Subject"] == "decision is now APPROVED (permits)"
