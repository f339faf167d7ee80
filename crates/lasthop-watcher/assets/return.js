// A browser that gets our notifications can show that it is itself, and so needs no link.
// That matters most on a Home Screen, which always starts at the same link, even once it has ended.

const form = document.querySelector("#return-form");
const registration = await navigator.serviceWorker?.getRegistration();
const subscription = await registration?.pushManager?.getSubscription();
if (form instanceof HTMLFormElement && subscription) {
  form.querySelector("[name=subscription]")?.setAttribute("value", JSON.stringify(subscription));
  form.hidden = false;
}

export {};
