// node web_push.mjs PACKAGE_FOLDER PORT CONTACT
// The small handler that one would write around npm's web-push: it acknowledges, and then sends.

import { createServer } from "node:http";
import { Agent } from "node:https";
import { createRequire } from "node:module";
import process from "node:process";
import { json } from "node:stream/consumers";

/**
 * @typedef {object} WebPush
 * @property {() => {publicKey: string, privateKey: string}} generateVAPIDKeys
 * @property {(contact: string, publicKey: string, privateKey: string) => void} setVapidDetails
 * @property {(to: object, payload: string, options: {agent: Agent}) => Promise<unknown>} sendNotification
 */

const [packageFolder, port, contact] = process.argv.slice(2);
/** @type {WebPush} */
const webPush = createRequire(import.meta.url)(packageFolder);
const { publicKey, privateKey } = webPush.generateVAPIDKeys();
webPush.setVapidDetails(contact, publicKey, privateKey);
// Without it, a burst would pay for a TLS handshake with most messages.
const agent = new Agent({ keepAlive: true, maxSockets: 32 });

const server = createServer(async (request, response) => {
  if (request.method !== "POST") {
    response.end();
    return;
  }
  try {
    const push = /** @type {{subscription: object, payload: object}} */ (await json(request));
    response.writeHead(202, { "content-length": 0 }).end();
    await webPush.sendNotification(push.subscription, JSON.stringify(push.payload), { agent });
  } catch (error) {
    console.error(String(error));
  }
});
server.keepAliveTimeout = 60_000;
server.listen(Number(port), "127.0.0.1");
