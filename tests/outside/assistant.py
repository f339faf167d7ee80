"""A citizen's assistant, on the official Python MCP client."""

import asyncio
import itertools
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import Any, Literal

import httpx2
from mcp import Client, StdioServerParameters, types
from mcp.client.streamable_http import streamable_http_client

from programs import Office, Program

Mode = Literal["legacy", "auto"]
# "auto" falls back to the legacy handshake in silence, so the revision is checked.
REVISIONS: dict[Mode, str] = {"legacy": "2025-11-25", "auto": "2026-07-28"}
Call = Callable[..., Awaitable[Any]]
# A booking holds its day, so each takes another.
FREE_DAYS = itertools.cycle(range(91, 360))


@dataclass
class Host:
    """Its model passes every document, and its person agrees to everything."""

    mode: Mode = "auto"
    sampling: bool = True
    elicitation: bool = True
    asked: list[str] = field(default_factory=list)

    async def model(self, context: object, params: object) -> types.CreateMessageResult:
        self.asked.append("model")
        answer = types.TextContent(type="text", text="YES, it shows both.")
        return types.CreateMessageResult(role="assistant", content=answer, model="scripted")

    async def person(self, context: object, params: object) -> types.ElicitResult:
        self.asked.append("person")
        return types.ElicitResult(action="accept", content={"agreed": True})

    @asynccontextmanager
    async def connect(self, server: Any) -> AsyncIterator[Call]:
        async with Client(
            server,
            mode=self.mode,
            sampling_callback=self.model if self.sampling else None,
            elicitation_callback=self.person if self.elicitation else None,
        ) as client:
            assert client.protocol_version == REVISIONS[self.mode]

            async def call(tool: str, **arguments: object) -> Any:
                result = await client.call_tool(tool, arguments)
                assert not result.is_error
                return result.structured_content

            # The client checks each result against the tool's output schema, refusals too.
            for tool in (await client.list_tools()).tools:
                assert (await call(tool.name, nonsense=1))["reasons"]
            yield call


def over_http(office: Office, citizen: str, talk: Callable[[Any], Awaitable[Any]]) -> Any:
    return with_token(f"{office.url}/mcp", office.token(citizen, "citizen"), talk)


def with_token(url: str, token: str, talk: Callable[[Any], Awaitable[Any]]) -> Any:
    headers = {"Authorization": f"Bearer {token}"}

    async def connect() -> Any:
        async with httpx2.AsyncClient(headers=headers, trust_env=False) as http:
            return await talk(streamable_http_client(url, http_client=http))

    return asyncio.run(connect())


def over_stdio(
    program: Program, arguments: list[str], talk: Callable[[Any], Awaitable[Any]]
) -> Any:
    command, *options = program.command

    async def connect() -> Any:
        return await talk(StdioServerParameters(command=command, args=[*options, *arguments]))

    return asyncio.run(connect())


def book_over_http(office: Office, mode: Mode, citizen: str = "sample-citizen") -> Any:
    return over_http(office, citizen, lambda server: book(server, mode))


def book_over_stdio(office: Office, mode: Mode) -> Any:
    arguments = ["stdio", "--citizen", "sample-citizen"]
    return over_stdio(office, arguments, lambda server: book(server, mode))


async def commit(call: Call, days_ahead: int = 90) -> Any:
    """Applies for a festival in Longford Park."""
    assert "festival" in [one["id"] for one in (await call("list_permit_types"))["permit_types"]]
    day = date.today() + timedelta(days=days_ahead)
    plan = {"starts_at": f"{day}T12:00:00", "ends_at": f"{day}T22:00:00", "attendees": 200}
    assert (await call("select_permit_type", permit_type="festival", **plan))["selected"]
    park = (await call("search_location", query="Longford Park", limit=5))["locations"][0]
    assert (park["name"], park["area_m2"]) == ("Longford Park", 291_222)
    assert (await call("check_eligibility", parcel_id=park["parcel_id"]))["eligible"]
    return await call("commit_location", parcel_id=park["parcel_id"])


async def file_documents(call: Call, application: Any) -> None:
    filed = [{"kind": kind, "text": "A sample document."} for kind in application["checklist"]]
    which = {"application_id": application["application_id"]}
    assert (await call("submit_documents", filed=filed, **which))["accepted"]
    assert (await call("get_fee_schedule", **which))["total_eur"] == 470


async def book(server: Any, mode: Mode) -> Any:
    """Applies, pays and disconnects. Gives the last status."""
    host = Host(mode)
    async with host.connect(server) as call:
        status = await apply_and_pay(call)
    assert host.asked == ["model", "person"]
    return status


async def apply_and_pay(call: Call) -> Any:
    application = await commit(call, next(FREE_DAYS))
    which = {"application_id": application["application_id"]}
    await file_documents(call, application)
    assert (await call("acknowledge_fees", **which))["status"] == "AwaitingPayment"
    receipt = await call("pay", method_token="sandbox_ok", **which)
    status = await call("check_status", **which)
    assert receipt["paid"] and status["notify_url"] == receipt["notify_url"]
    return status
