// A host on the official client with its Tasks extension. It asks, leaves, and waits for the task in
// a new connection. Its arguments are the URL and the key.

import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { TasksClientExtension } from "@modelcontextprotocol/client/ext/tasks";

const [url = "", key] = process.argv.slice(2);

async function connect() {
  const tasks = new TasksClientExtension();
  const client = new Client({ name: "sample-host", version: "1" }, { extensions: [tasks], versionNegotiation: { mode: "auto" } });
  const requestInit = { headers: { Authorization: `Bearer ${key}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }));
  return tasks;
}

/**
 * @param {TasksClientExtension} tasks
 * @param {string} title
 */
async function ask(tasks, title) {
  const outcome = await tasks.callTool({ name: "ask", arguments: { title, choices: ["Now", "Monday"] } });
  if (outcome.kind !== "task") throw new Error(JSON.stringify(outcome));
  return outcome.task.taskId;
}

const first = await connect();
const [dropped, kept] = [await ask(first, "Dropped"), await ask(first, "Kept")];
await first.cancel(dropped);
await first.client.close();

const second = await connect();
console.log(JSON.stringify([await second.get(dropped), await second.waitFor(kept)]));
await second.client.close();
