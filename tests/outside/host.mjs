// A host on the official client, steered over stdin. Each line is an order in JSON, and gets a line
// in answer. Its model passes every document, and its person agrees to everything.

import { createInterface } from "node:readline";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

/** @type {Client} */
let client;
/** @type {string[]} */
let asked;

/** @type {import("@modelcontextprotocol/client").OAuthClientProvider} */
let authProvider;

/** @param {{ url: string, token?: string } | { command: string, args: string[] }} server */
function transportTo(server) {
  if ("command" in server) return new StdioClientTransport(server);
  const requestInit = { headers: { Authorization: `Bearer ${server.token}` } };
  return new StreamableHTTPClientTransport(new URL(server.url), server.token ? { requestInit } : { authProvider });
}

/** @type {Record<string, (details: any) => Promise<unknown>>} */
const orders = {
  // Gives the link that its person is to open.
  async beginSignIn({ url, redirectUrl, clientMetadataUrl }) {
    /** @type {Record<string, any>} */
    const kept = {};
    /** @param {string} name */
    const keep = (name) => (/** @type {unknown} */ value) => void (kept[name] = value);
    authProvider = {
      redirectUrl,
      clientMetadataUrl: clientMetadataUrl ?? undefined,
      clientMetadata: { client_name: "Sample assistant", redirect_uris: [redirectUrl] },
      clientInformation: () => kept.client,
      saveClientInformation: keep("client"),
      tokens: () => kept.tokens,
      saveTokens: keep("tokens"),
      codeVerifier: () => kept.verifier,
      saveCodeVerifier: keep("verifier"),
      discoveryState: () => kept.discovery,
      saveDiscoveryState: keep("discovery"),
      redirectToAuthorization: keep("link"),
    };
    await new Client({ name: "sample-host", version: "1" }).connect(transportTo({ url })).catch((error) => {
      if (!kept.link) throw error;
    });
    return kept.link;
  },

  async finishSignIn({ url, back }) {
    await new StreamableHTTPClientTransport(new URL(url), { authProvider }).finishAuth(new URL(back).searchParams);
    return true;
  },

  async connect({ server, mode, sampling, elicitation }) {
    const capabilities = { ...(sampling && { sampling: {} }), ...(elicitation && { elicitation: {} }) };
    client = new Client({ name: "sample-host", version: "1" }, { capabilities, versionNegotiation: { mode } });
    asked = [];
    if (sampling) {
      client.setRequestHandler("sampling/createMessage", async () => {
        asked.push("model");
        return { role: "assistant", content: { type: "text", text: "YES, it shows both." }, model: "scripted" };
      });
    }
    if (elicitation) {
      client.setRequestHandler("elicitation/create", async () => {
        asked.push("person");
        return { action: "accept", content: { agreed: true } };
      });
    }
    await client.connect(transportTo(server));
    // From here on, the client checks each result against the tool's output schema.
    await client.listTools();
    return client.getNegotiatedProtocolVersion();
  },

  call: (request) => client.callTool(request),

  async close() {
    await client.close();
    return asked;
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { order, ...details } = JSON.parse(line);
  const answer = await orders[order](details).then(
    (result) => ({ result }),
    (error) => ({ error: error.stack }),
  );
  console.log(JSON.stringify(answer));
}
