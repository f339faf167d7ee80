"""python bare_mcp.py PORT: the least that an MCP server in Python can do for check_status."""

import sys

from mcp.server import MCPServer
from starlette.requests import Request
from starlette.responses import Response

SAMPLE_STATUS = {"status": "UnderReview", "decision": "PENDING"}
server = MCPServer("bare", log_level="ERROR")


@server.tool()
async def check_status(application_id: str) -> dict[str, str]:
    """Gives the same sample status for every application."""
    return SAMPLE_STATUS


async def ready(_: Request) -> Response:
    return Response()


if __name__ == "__main__":
    server.custom_route("/readyz", methods=["GET"])(ready)
    server.run(
        "streamable-http",
        host="127.0.0.1",
        port=int(sys.argv[1]),
        stateless_http=True,
        json_response=True,
    )
