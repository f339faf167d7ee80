"""A sample server on the official SDK with one resource, whose changes it announces.

It sleeps for as many seconds as its argument says before it starts.
"""

import asyncio
import json
import os
import sys
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from mcp.server import MCPServer
from mcp.server.subscriptions import InMemorySubscriptionBus
from mcp.shared.subscriptions import ResourceUpdated

FILE, URI = Path(os.environ["SAMPLE_FOLDER"]) / "notes", "notes://sample/todo.md"
bus = InMemorySubscriptionBus()


async def announce_changes() -> None:
    last = FILE.read_text()
    while True:
        await asyncio.sleep(0.05)
        if last != (last := FILE.read_text()):
            await bus.publish(ResourceUpdated(uri=URI))


@asynccontextmanager
async def lifespan(_: MCPServer[None]) -> AsyncIterator[None]:
    task = asyncio.create_task(announce_changes())
    yield
    task.cancel()


server = MCPServer("notes", log_level="WARNING", subscriptions=bus, lifespan=lifespan)


@server.resource(URI)
def todo() -> str:
    """The sample list."""
    return str(json.loads(FILE.read_text()))


time.sleep(sum(map(int, sys.argv[1:])))
if port := os.environ.get("SAMPLE_PORT"):
    server.run("streamable-http", host="127.0.0.1", port=int(port))
else:
    server.run("stdio")
