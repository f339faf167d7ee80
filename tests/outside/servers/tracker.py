"""A sample server on the official SDK, which takes only the access tokens of SAMPLE_ISSUER."""

import os
from pathlib import Path

import jwt
from mcp.server import MCPServer
from mcp.server.auth.middleware.auth_context import get_access_token
from mcp.server.auth.provider import AccessToken
from mcp.server.auth.settings import AuthSettings
from mcp.types import ToolAnnotations

FOLDER, PORT = Path(os.environ["SAMPLE_FOLDER"]), int(os.environ["SAMPLE_PORT"])
ISSUER, URL = os.environ["SAMPLE_ISSUER"], f"http://127.0.0.1:{PORT}/mcp"
KEYS = jwt.PyJWKClient(f"{ISSUER}/jwks")


class Verifier:
    async def verify_token(self, token: str) -> AccessToken | None:
        try:
            key = KEYS.get_signing_key_from_jwt(token)
            claims = jwt.decode(token, key, ["RS256"], audience=URL, issuer=ISSUER)
        except jwt.PyJWTError:
            return None
        scopes = claims["scope"].split()
        return AccessToken(token=token, client_id=claims["sub"], scopes=scopes, resource=URL)


settings = {"issuer_url": ISSUER, "resource_server_url": URL, "required_scopes": ["tickets"]}
auth = AuthSettings.model_validate(settings | {"validate_token_resource": True})
server = MCPServer("tracker", log_level="WARNING", token_verifier=Verifier(), auth=auth)


@server.tool(annotations=ToolAnnotations(read_only_hint=True))
def my_ticket(number: int) -> dict[str, str]:
    """Tells how one of the caller's sample tickets stands."""
    caller = get_access_token()
    assert caller
    with (FOLDER / "calls").open("a") as calls:
        print("my_ticket", file=calls)
    status = (FOLDER / "status").read_text().strip('"') if number == 1 else "open"
    return {"owner": caller.client_id, "status": status}


server.run("streamable-http", host="127.0.0.1", port=PORT)
