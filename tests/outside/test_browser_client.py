"""An MCP client in Chromium, on a page of another origin."""

from contextlib import ExitStack
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

from identity_provider import IdentityProvider
from programs import free_port
from town import Town
from visitor import visit

CLIENT = """async ({ mcp, token }) => {
    const headers = {
        "accept": "application/json, text/event-stream",
        "content-type": "application/json",
        "mcp-protocol-version": "2025-11-25",
    };
    const post = (message) => {
        const body = JSON.stringify({ jsonrpc: "2.0", ...message });
        return fetch(mcp, { method: "POST", headers, body });
    };
    const clientInfo = { name: "sample page", version: "1" };
    const params = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo };
    const hello = { id: 1, method: "initialize", params };

    const refusal = await post(hello).catch(() => null);
    if (!refusal) return "blocked";
    const [, url] = refusal.headers.get("www-authenticate").match(/resource_metadata="(.*?)"/);
    const { resource } = await (await fetch(url, { headers })).json();
    headers.authorization = `Bearer ${token}`;
    headers["mcp-session-id"] = (await post(hello)).headers.get("mcp-session-id");
    await post({ method: "notifications/initialized" });
    const call = await post({ id: 2, method: "tools/call", params: { name: "list_permit_types" } });
    const hasTypes = (await call.text()).includes("festival");
    const ended = await fetch(mcp, { method: "DELETE", headers });
    return [resource, hasTypes, ended.status];
}"""


def serve_page(folder: Path, stack: ExitStack) -> str:
    # A page that names no icon makes Chromium ask for one, and log the 404 at a time of its own.
    (folder / "index.html").write_text('<!doctype html><link rel="icon" href="data:,">')
    port, files = free_port(), partial(SimpleHTTPRequestHandler, directory=folder)
    server = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", port), files))
    Thread(target=server.serve_forever).start()
    stack.callback(server.shutdown)
    return f"http://127.0.0.1:{port}"


def test_a_page_uses_the_office_only_from_an_origin_that_the_operator_names(
    town: Town, tmp_path: Path, stack: ExitStack
) -> None:
    office, mcp = town.office, f"{town.office.url}/mcp"
    named, other = serve_page(tmp_path, stack), serve_page(tmp_path, stack)
    provider = IdentityProvider(office, stack)
    office.configure("mcp", allowed_origins=[named])
    town.restart()
    settings = {"mcp": mcp, "token": provider.tokens("sample-resident", mcp)["access_token"]}

    with visit(town) as visitor:
        visitor.page.goto(named)
        assert visitor.page.evaluate(CLIENT, settings) == [mcp, True, 204]
        visitor.page.goto(other)
        assert visitor.page.evaluate(CLIENT, settings) == "blocked"
        assert any("blocked by CORS policy" in fault for fault in visitor.faults)
        visitor.faults.clear()
