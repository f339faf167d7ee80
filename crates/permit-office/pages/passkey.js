// Has the browser make or use a passkey, and sends its answer with the form.
// Bytes are converted by hand, since `toJSON` on credentials is missing from phones still in use.

/** @param {string} text */
function bytes(text) {
  const binary = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
  return Uint8Array.from(binary, (character) => character.charCodeAt(0));
}

/** @param {ArrayBuffer} buffer */
function base64url(buffer) {
  const padded = btoa(String.fromCharCode(...new Uint8Array(buffer)));
  return padded.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** @param {PublicKeyCredentialCreationOptionsJSON} options */
function create(options) {
  const held = options.excludeCredentials ?? [];
  const publicKey = {
    ...options,
    challenge: bytes(options.challenge),
    user: { ...options.user, id: bytes(options.user.id) },
    excludeCredentials: held.map(({ id }) => ({ id: bytes(id), type: "public-key" })),
  };
  return navigator.credentials.create({ publicKey: /** @type {PublicKeyCredentialCreationOptions} */ (publicKey) });
}

/** @param {PublicKeyCredentialRequestOptionsJSON} options */
function get({ challenge, rpId, timeout }) {
  return navigator.credentials.get({
    publicKey: { challenge: bytes(challenge), rpId, timeout, userVerification: "required" },
  });
}

/** @param {Credential | null} credential */
function written(credential) {
  if (!(credential instanceof PublicKeyCredential)) throw new Error("no passkey was given");
  const { id, rawId, type } = credential;
  const fields = ["clientDataJSON", "attestationObject", "authenticatorData", "signature", "userHandle"];
  const given = fields.map((name) => [name, Reflect.get(credential.response, name)]).filter(([, value]) => value);
  const response = Object.fromEntries(given.map(([name, value]) => [name, base64url(value)]));
  return JSON.stringify({ id, rawId: base64url(rawId), type, response, extensions: {} });
}

/** @param {HTMLFormElement} form */
async function answer(form) {
  const begun = await fetch(form.dataset.begin ?? "", { method: "POST" });
  // No account can be made today, and the form's own answer says so.
  if (begun.status === 429) return form.submit();
  const { options, state } = await begun.json();
  form.credential.value = written(await (form.dataset.passkey === "create" ? create : get)(options));
  form.ceremony.value = state;
  form.submit();
}

/** @param {HTMLFormElement} form */
function offer(form) {
  const button = /** @type {HTMLButtonElement} */ (form.querySelector("button"));
  const error = /** @type {HTMLElement} */ (form.querySelector(".error"));
  form.hidden = false;
  addEventListener("pageshow", () => (button.disabled = false));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    // A second tap would make a second passkey, and an account that nobody sees.
    button.disabled = true;
    error.textContent = "";
    answer(form).catch(() => {
      error.textContent = error.dataset.text ?? "";
      button.disabled = false;
      button.focus();
    });
  });
}

for (const form of document.forms) {
  if (form.dataset.origin === location.origin && "PublicKeyCredential" in window) offer(form);
}
