"""A sample server on `mcp-webhook-events`, to which every caller is the same principal."""

import json
import os
import threading
import time
from pathlib import Path

from mcp.server import MCPServer
from mcp_webhook_events import EventDefinition, McpEvents, SafeHttp

FOLDER = Path(os.environ["SAMPLE_FOLDER"])
ANY = {"type": "object"}

server = MCPServer("parcels", log_level="WARNING")
events = McpEvents(
    server,
    str(FOLDER / "events.db"),
    [EventDefinition("parcel.arrived", "A sample parcel has arrived.", ANY, ANY)],
    http=SafeHttp(allow_insecure_for_tests=True),
)
events.install()


def publish_each_arrival() -> None:
    arrival = FOLDER / "arrival"
    while True:
        if arrival.exists():
            data = json.loads(arrival.read_text())
            arrival.unlink()
            events.publish("parcel.arrived", data)
        events.deliver_pending()
        time.sleep(0.05)


if __name__ == "__main__":
    threading.Thread(target=publish_each_arrival, daemon=True).start()
    server.run("streamable-http", host="127.0.0.1", port=int(os.environ["SAMPLE_PORT"]))
