// A sample server on the SDK of the legacy era, with one resource whose changes it announces.
// Over HTTP it wants a key. With `sse` it speaks only HTTP+SSE, and with a number it waits that many
// seconds before it starts.

import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { setTimeout } from "node:timers/promises";

import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { SSEServerTransport } from "@modelcontextprotocol/sdk/server/sse.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { SubscribeRequestSchema, UnsubscribeRequestSchema } from "@modelcontextprotocol/sdk/types.js";

import { read, record } from "./folder.mjs";

const uri = "notes://sample/todo.md";
const option = process.argv[2];

function newServer() {
  const notes = new McpServer({ name: "legacy-notes", version: "1" }, { capabilities: { resources: { subscribe: true } } });
  notes.registerResource("todo", uri, {}, () => ({ contents: [{ uri, text: read("notes") }] }));
  notes.registerTool("read_notes", { annotations: { readOnlyHint: true } }, () => ({
    content: [{ type: "text", text: read("notes") }],
  }));
  /** @type {NodeJS.Timeout | undefined} */
  let timer;
  notes.server.setRequestHandler(SubscribeRequestSchema, () => {
    let last = read("notes");
    timer = setInterval(() => {
      if (last !== (last = read("notes"))) notes.server.sendResourceUpdated({ uri }).catch(() => {});
    }, 50).unref();
    record("subscribe");
    return {};
  });
  notes.server.setRequestHandler(UnsubscribeRequestSchema, () => {
    clearInterval(timer);
    record("unsubscribe");
    return {};
  });
  return notes;
}

/** @type {Map<string, SSEServerTransport>} */
const streams = new Map();

/** @type {import("node:http").RequestListener} */
async function bySse(request, response) {
  const stream = streams.get(String(request.url?.split("sessionId=")[1]));
  if (stream) return stream.handlePostMessage(request, response);
  if (request.method !== "GET") return void response.writeHead(405).end();
  const transport = new SSEServerTransport("/messages", response);
  streams.set(transport.sessionId, transport);
  await newServer().connect(transport);
}

/** @type {Map<string, StreamableHTTPServerTransport>} */
const sessions = new Map();

/** @type {import("node:http").RequestListener} */
async function byStreamableHttp(request, response) {
  const id = request.headers["mcp-session-id"];
  let session = sessions.get(String(id));
  if (id && !session) return void response.writeHead(404).end();
  if (!session) {
    /** @type {StreamableHTTPServerTransport} */
    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (given) => void sessions.set(given, transport),
    });
    await newServer().connect((session = transport));
  }
  await session.handleRequest(request, response);
}

record("start");
await setTimeout(1000 * (Number(option) || 0));
if (process.env.SAMPLE_PORT) {
  createServer((request, response) => {
    if (request.headers["x-api-key"] !== "sample-secret-key") return void response.writeHead(401).end();
    (option === "sse" ? bySse : byStreamableHttp)(request, response);
  }).listen(Number(process.env.SAMPLE_PORT), "127.0.0.1");
} else {
  console.error(`Starting with ${process.env.SAMPLE_KEY}`);
  await newServer().connect(new StdioServerTransport());
}
