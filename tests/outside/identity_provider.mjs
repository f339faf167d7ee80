// oidc-provider with two sample accounts and no passwords. Anyone may register a client, PKCE is
// required, and an access token is a JWT for the resource that was asked for. A refresh token works
// once, and a second use revokes its grant. `/counts` says how often each has happened.

import { generateKeyPairSync, randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import Provider from "oidc-provider";

/** @type {{ port: number, issuer: string, scope: string, clients: import("oidc-provider").ClientMetadata[], tokenSeconds?: number }} */
const { port, issuer, scope, clients, tokenSeconds = 3600 } = JSON.parse(process.argv[2]);

// The provider's own page for development loads a font from a third party.
const LOGIN_PAGE = `<!doctype html><title>Sample provider</title><link rel="icon" href="data:,">
<form method="post"><label>Account <input name="account"></label><button>Log in</button></form>`;

/** @param {string} account */
const claimsOf = (account) => ({
  email: `${account}@riverton.example`,
  realm_access: { roles: account === "sample-clerk" ? ["resident", "clerk"] : ["resident"] },
});

const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
const provider = new Provider(issuer, {
  clients,
  jwks: { keys: [privateKey.export({ format: "jwk" })] },
  cookies: { keys: [randomUUID()] },
  scopes: ["openid", "offline_access", scope],
  claims: { openid: ["sub", "email", "realm_access"] },
  conformIdTokenClaims: false,
  rotateRefreshToken: true,
  pkce: { required: () => true },
  findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...claimsOf(sub) }) }),
  extraTokenClaims: (_, token) => ("accountId" in token ? claimsOf(token.accountId) : undefined),
  features: {
    devInteractions: { enabled: false },
    revocation: { enabled: true },
    registration: { enabled: true },
    resourceIndicators: {
      enabled: true,
      getResourceServerInfo: (_, audience) => ({ scope, audience, accessTokenFormat: "jwt", accessTokenTTL: tokenSeconds }),
    },
  },
});

/** Asks who it is, and takes their consent for granted. @type {import("node:http").RequestListener} */
async function interact(request, response) {
  const { prompt, params, session } = await provider.interactionDetails(request, response);
  if (prompt.name === "consent") {
    const grant = new provider.Grant({ accountId: session?.accountId, clientId: String(params.client_id) });
    grant.addOIDCScope(String(params.scope));
    if (params.resource) grant.addResourceScope(String(params.resource), scope);
    await provider.interactionFinished(request, response, { consent: { grantId: await grant.save() } });
  } else if (request.method === "POST") {
    const accountId = String(new URLSearchParams(await text(request)).get("account"));
    await provider.interactionFinished(request, response, { login: { accountId } });
  } else {
    response.writeHead(200, { "Content-Type": "text/html" }).end(LOGIN_PAGE);
  }
}

const counts = { refreshed: 0, refused: 0, revoked: 0 };
provider.on("refresh_token.consumed", () => counts.refreshed++);
provider.on("grant.error", () => counts.refused++);
provider.on("grant.revoked", () => counts.revoked++);

const protocol = provider.callback();
createServer((request, response) => {
  if (request.url === "/counts") return void response.end(JSON.stringify(counts));
  (request.url?.startsWith("/interaction/") ? interact : protocol)(request, response);
}).listen(port, "127.0.0.1");
