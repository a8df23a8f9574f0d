import { setServerTime } from "./ui/time.js";

const TOKEN = "proxychain.token";
const TIMEOUT_MILLIS = 15_000;

/** A failed request. Its status is 0 if no reply came. */
export class ApiError extends Error {
  /**
   * @param {number} status
   * @param {string} message
   * @param {string} [field] the member or header at fault
   */
  constructor(status, message, field) {
    super(message);
    this.status = status;
    this.field = field;
  }
}

/** The token lives as long as the tab, and is sent only as a header. */
export const session = {
  token: () => sessionStorage.getItem(TOKEN),
  /** @param {string} token */
  begin: (token) => sessionStorage.setItem(TOKEN, token),
  end: () => sessionStorage.removeItem(TOKEN),
  /** Fires "refused" when the server no longer takes the token. */
  events: new EventTarget(),
};

/**
 * @template T
 * @param {string} method
 * @param {string} path below /v1/
 * @param {{body?: object, headers?: Record<string, string>, signal?: AbortSignal, token?: string}} [options]
 * @returns {Promise<T>}
 */
export async function request(method, path, { body, headers, signal, token } = {}) {
  const timeout = AbortSignal.timeout(TIMEOUT_MILLIS);
  // The path is relative, so that a proxy in front can put the console under a prefix.
  const response = await fetch(`v1/${path}`, {
    method,
    headers: {
      Authorization: `Bearer ${token ?? session.token()}`,
      ...(body && { "Content-Type": "application/json" }),
      ...headers,
    },
    body: body ? JSON.stringify(body) : null,
    mode: "same-origin",
    redirect: "error",
    signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
  }).catch(() => {
    const doubt = method === "GET" ? "" : " The change may or may not have been made.";
    throw new ApiError(0, `The server does not answer.${doubt}`);
  });
  setServerTime(response.headers.get("Date"));
  const json = await response.json().catch(() => null);
  if (response.ok && json) {
    return json;
  }
  if (response.status === 401 && !token) {
    session.events.dispatchEvent(new Event("refused"));
  }
  throw problemOf(response.status, json ?? {});
}

/**
 * @param {number} status
 * @param {{detail?: string, field?: string}} problem
 */
function problemOf(status, { detail, field }) {
  const text = detail ?? `The server's reply (status ${status}) cannot be read.`;
  const prefix = `${field}: `;
  return new ApiError(status, text.startsWith(prefix) ? text.slice(prefix.length) : text, field);
}

/**
 * @param {string} name
 * @param {string} field
 */
function segment(name, field) {
  // A browser resolves these however they are encoded, and would ask for something else.
  if (name === "" || name === "." || name === "..") {
    throw new ApiError(400, `A browser cannot address "${name}". Use the commands.`, field);
  }
  return encodeURIComponent(name.toWellFormed());
}

/** @param {string} realm */
export const realmPath = (realm) => `realms/${segment(realm, "realm")}`;

/** @param {AccountName} account */
export const accountPath = ({ realm, name }) =>
  `${realmPath(realm)}/users/${segment(name, "name")}`;

/** @param {unknown} thrown */
export const messageOf = (thrown) => (thrown instanceof Error ? thrown.message : String(thrown));
