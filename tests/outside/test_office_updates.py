"""A host that is still connected hears of a decision from the office, on the official clients."""

import asyncio
import json
import subprocess
import warnings
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import pytest
from mcp import Client, MCPDeprecationWarning, MCPError, types
from mcp.shared.subscriptions import ResourceUpdated

from assistant import REVISIONS, Mode, book_over_http, over_http
from programs import Office, eventually, free_port
from town import DETAIL

SUBSCRIBER = Path(__file__).parent / "subscriber.mjs"


@pytest.mark.parametrize("delivery", ["webhook", "push", "poll"])
def test_the_npm_client_receives_the_decision(
    office: Office, delivery: str, tmp_path: Path, stack: ExitStack
) -> None:
    office.configure("network", allow=["127.0.0.1"])
    office.kill()
    office.start()
    application = book_over_http(office, "auto")
    arguments = {"application_id": application["application_id"]}
    settings = {
        "url": f"{office.url}/mcp",
        "token": office.token("sample-citizen", "citizen"),
        "callbackPort": free_port(),
        "subscription": {"name": "permit.decision", "arguments": arguments, "delivery": delivery},
    }
    output = tmp_path / "received"
    command = ["node", str(SUBSCRIBER), json.dumps(settings)]
    client = stack.enter_context(
        subprocess.Popen(command, stdout=stack.enter_context(output.open("w")))
    )
    stack.callback(client.kill)

    def received() -> list[Any]:
        assert client.poll() is None
        return [json.loads(line) for line in output.read_text().split("\n")[:-1]]

    eventually("the subscription", received)
    assert received() == [{"revision": "2026-07-28", "mode": delivery}]

    office.approve(application, DETAIL)

    eventually("the event", lambda: received()[1:])
    [_, event] = received()
    assert event["name"] == "permit.decision"
    expected = {"reference": application["reference"], "decision": "APPROVED", "detail": DETAIL}
    assert expected.items() <= event["data"].items()


async def read(client: Client, uri: str) -> Any:
    [content] = (await client.read_resource(uri)).contents
    assert isinstance(content, types.TextResourceContents)
    assert content.mime_type == "application/json"
    return json.loads(content.text)


@pytest.mark.parametrize("mode", REVISIONS)
def test_the_application_is_a_resource_that_tells_of_its_update(office: Office, mode: Mode) -> None:
    application = book_over_http(office, mode)
    uri = f"permit://applications/{application['application_id']}"
    updates: asyncio.Queue[str] = asyncio.Queue()

    async def on_message(message: object) -> None:
        if isinstance(message, types.ResourceUpdatedNotification):
            updates.put_nowait(message.params.uri)

    async def follow(server: Any) -> None:
        async with (
            asyncio.timeout(60),
            Client(server, mode=mode, message_handler=on_message) as client,
        ):
            assert client.protocol_version == REVISIONS[mode]
            assert client.server_capabilities.resources
            assert client.server_capabilities.resources.subscribe
            assert [one.uri for one in (await client.list_resources()).resources] == [uri]
            [template] = (await client.list_resource_templates()).resource_templates
            assert template.uri_template == "permit://applications/{application_id}"
            for_the_model = {"reasons": [], "next": application["next"]}
            assert await read(client, uri) | for_the_model == application

            if mode == "legacy":
                with warnings.catch_warnings(action="ignore", category=MCPDeprecationWarning):
                    await client.subscribe_resource(uri)
                await asyncio.to_thread(office.approve, application, DETAIL)
                assert await updates.get() == uri
            else:
                async with client.listen(resource_subscriptions=[uri]) as subscription:
                    await asyncio.to_thread(office.approve, application, DETAIL)
                    assert await anext(subscription) == ResourceUpdated(uri=uri)

            decided = await read(client, uri)
            assert (decided["decision"], decided["detail"]) == ("APPROVED", DETAIL)

    async def pry(server: Any) -> None:
        async with Client(server, mode=mode) as client:
            assert (await client.list_resources()).resources == []
            with pytest.raises(MCPError):
                await client.read_resource(uri)

    over_http(office, "sample-citizen", follow)
    over_http(office, "sample-neighbour", pry)
