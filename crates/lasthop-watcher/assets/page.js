// The one part of the pages that needs a script: subscribing this browser to Web Push.

for (const field of document.querySelectorAll("input[data-own-time-zone]")) {
  field.setAttribute("value", Intl.DateTimeFormat().resolvedOptions().timeZone);
}

// The worker may have a renewal left over from when it was offline.
if ("serviceWorker" in navigator) {
  navigator.serviceWorker.getRegistration(import.meta.url).then(
    (registration) => registration?.active?.postMessage("renew"),
    () => {},
  );
}

const form = document.querySelector("#push-form");
if (form instanceof HTMLFormElement && "serviceWorker" in navigator && "PushManager" in window) {
  document.querySelector("#push-unsupported")?.remove();
  form.hidden = false;
  const start = () => {
    allow(form).catch(() => {
      complain(form, form.dataset.failed);
    });
  };
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    start();
  });
  // The person has just pressed the button, and the subscription that it posted was dead.
  if ("replace" in form.dataset && Notification.permission === "granted") {
    start();
  }
}

/** @param {HTMLFormElement} form */
async function allow(form) {
  // First of all, because Safari asks only in direct answer to a tap.
  if ((await Notification.requestPermission()) !== "granted") {
    complain(form, form.dataset.blocked);
    return;
  }
  await navigator.serviceWorker.register(new URL("worker.js", import.meta.url));
  const { pushManager } = await navigator.serviceWorker.ready;
  const subscription = JSON.stringify(await liveSubscription(pushManager, form));
  // The worker needs it to renew, because not every browser tells it which subscription has ended.
  const cache = await caches.open("push");
  await cache.put(new URL("subscription", import.meta.url), new Response(subscription));
  form.querySelector("[name=subscription]")?.setAttribute("value", subscription);
  form.submit();
}

/**
 * A browser can keep a subscription that its push service has long given up.
 * @param {PushManager} pushManager
 * @param {HTMLFormElement} form
 */
async function liveSubscription(pushManager, form) {
  const { dead = "", key, replace } = form.dataset;
  const old = await pushManager.getSubscription();
  if (old && replace === undefined && !(dead && dead.includes(await sha256(old.endpoint)))) {
    return old;
  }
  await old?.unsubscribe();
  const fresh = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: key });
  // Posting it would bring this page back, again and again.
  if (old && fresh.endpoint === old.endpoint) {
    throw new Error("the browser kept its dead subscription");
  }
  return fresh;
}

/** @param {string} text */
async function sha256(text) {
  const hash = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text));
  return Array.from(new Uint8Array(hash), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * @param {HTMLFormElement} form
 * @param {string | undefined} message
 */
function complain(form, message) {
  form.querySelector(".error")?.replaceChildren(message ?? "");
}
