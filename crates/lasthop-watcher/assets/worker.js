// Shows a push, opens its case on a click, sends an answer, and renews a subscription that the browser has changed.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

/** For a browser that has no Background Sync. It stops a worker after about half a minute. */
const SECONDS_BETWEEN_TRIES = [1, 3, 6, 15];

/**
 * @typedef {{ seen_url: string, answer_urls?: string[] }} Data
 * @typedef {{ action: string, title: string, navigate: string }} Action
 * @typedef {{ title: string, body: string, navigate: string, tag: string, lang: string, actions?: Action[], data: Data }} Declared
 * @typedef {{ sync?: { register(tag: string): Promise<void> } }} BackgroundSync
 */

worker.addEventListener("install", (event) => {
  event.waitUntil(worker.skipWaiting());
});

worker.addEventListener("push", (event) => {
  /** @type {{ notification: Declared } | undefined} */
  const message = event.data?.json();
  if (message) {
    const { title, body, navigate, tag, lang, actions: all = [], data } = message.notification;
    // A part of a question's choices would mislead.
    const actions = all.length > (/** @type {{ maxActions?: number }} */ (Notification).maxActions ?? Infinity) ? [] : all;
    const options = { body, tag, lang, icon: "logo", actions, data: { ...data, navigate, actions } };
    event.waitUntil(worker.registration.showNotification(title, options));
  }
});

worker.addEventListener("notificationclick", (event) => {
  /** @type {Data & { navigate: string, actions?: Action[] }} */
  const { navigate, seen_url, answer_urls, actions } = event.notification.data;
  const answerUrl = event.action ? answer_urls?.[Number(event.action)] : undefined;
  if (answerUrl) {
    event.notification.close();
    event.waitUntil(answer(answerUrl, navigate));
    return;
  }
  const button = actions?.find(({ action }) => action === event.action);
  if (button) {
    // The notice itself has not been opened, so it stays, and is not marked as seen.
    event.waitUntil(worker.clients.openWindow(button.navigate));
    return;
  }
  event.notification.close();
  const telling = fetch(seen_url, { method: "POST", keepalive: true });
  event.waitUntil(Promise.allSettled([worker.clients.openWindow(navigate), telling]));
});

worker.addEventListener("pushsubscriptionchange", (event) => {
  event.waitUntil(startRenewal());
});

// The browser fires it once it is online, and again later if the promise is rejected.
worker.addEventListener("sync", (event) => {
  /** @type {ExtendableEvent} */ (event).waitUntil(renewIfDue());
});

// Whatever else wakes the worker is one more chance.
for (const type of /** @type {const} */ (["activate", "message", "notificationclick", "push"])) {
  worker.addEventListener(type, (event) => {
    event.waitUntil(renewIfDue().catch(() => {}));
  });
}

/**
 * If the answer does not stand, the page says why, or takes it again.
 * @param {string} url
 * @param {string} page
 */
async function answer(url, page) {
  const response = await fetch(url, { method: "POST", keepalive: true }).catch(() => undefined);
  if (!response?.ok) {
    await worker.clients.openWindow(page);
  }
}

/** The browser says only once that the subscription has changed, so that is stored until the watcher knows. */
async function startRenewal() {
  await (await caches.open("push")).put("renewal-due", new Response());
  await /** @type {BackgroundSync} */ (worker.registration).sync?.register("renew").catch(() => {});
  for (const seconds of SECONDS_BETWEEN_TRIES) {
    try {
      return await renewIfDue();
    } catch {
      await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
    }
  }
  await renewIfDue().catch(() => {});
}

/** One at a time, so that each starts from the subscription that the watcher has. */
function renewIfDue() {
  return navigator.locks.request("renewal", async () => {
    const cache = await caches.open("push");
    if (await cache.match("renewal-due")) {
      await renew(cache);
      await cache.delete("renewal-due");
    }
  });
}

/**
 * Throws if it is worth another try.
 * @param {Cache} cache
 */
async function renew(cache) {
  /** @type {PushSubscriptionJSON | undefined} */
  const old = await (await cache.match("subscription"))?.json();
  if (!old) {
    return;
  }
  const subscription = (await worker.registration.pushManager.getSubscription()) ?? (await subscribe());
  const body = JSON.stringify({ old, new: subscription });
  const { ok, status } = await fetch("v1/push/renew", { method: "POST", body });
  if (ok) {
    await cache.put("subscription", Response.json(subscription));
  } else if (status !== 422) {
    throw new Error(`the watcher answered ${status}`);
  }
}

async function subscribe() {
  /** @type {{ public_key: string }} */
  const { public_key } = await (await fetch("v1/push/key")).json();
  return worker.registration.pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: public_key });
}
