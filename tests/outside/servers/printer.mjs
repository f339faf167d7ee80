// A sample print shop on the official server's Tasks extension, with one job under way.

import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { InMemoryTaskStore, TasksExtension } from "@modelcontextprotocol/server/ext/tasks";

import { listen, record, whenWritten } from "./folder.mjs";

const store = new InMemoryTaskStore({ createTaskId: () => "sample-job" });
const { taskId } = await store.create({ ttlMs: null, pollIntervalMs: 200 });
whenWritten("result", (result) => store.handle(taskId).complete(result));
whenWritten("question", async (requests) => {
  const answers = await store.handle(taskId).requireInput(requests);
  await store.handle(taskId).complete({ content: [{ type: "text", text: JSON.stringify(answers) }] });
});

const tasks = new TasksExtension(store);
const mcp = createMcpHandler(
  () => new McpServer({ name: "printer", version: "1" }, { extensions: [tasks] }),
);

listen((request) => {
  record(request.headers.get("Mcp-Method") ?? request.method);
  return mcp.fetch(request);
});
