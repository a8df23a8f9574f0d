import { relative } from "../ui/time.js";
import { some } from "../ui/words.js";

/** @typedef {{tone: Tone, text: string}} Concern */

/** @type {Record<ServerHealth["state"] | ProxyHealth["state"], Tone>} */
export const TONES = {
  ready: "good",
  connected: "good",
  starting: "warn",
  draining: "warn",
  unready: "bad",
  silent: "bad",
  absent: "bad",
  stopped: "plain",
};

/** @param {Certificate} certificate */
export function purposeOf({ kind, use }) {
  return {
    ca: "Certificate authority",
    server: "Credential server",
    admin: "Admin API",
    bundle: "Proxy bundle",
    proxy: `Proxy ${use ?? ""}`.trim(),
  }[kind];
}

/**
 * @param {ServerHealth} server
 * @returns {Concern[]}
 */
function ofServer({ name, state, problem }) {
  if (TONES[state] !== "bad") {
    return [];
  }
  const what = state === "silent" ? "has stopped reporting" : "is not ready";
  return [{ tone: "bad", text: `Server ${name} ${what}. ${problem ?? ""}`.trim() }];
}

/**
 * @param {ProxyHealth[]} proxies
 * @returns {Concern[]}
 */
function ofProxies(proxies) {
  const phrases = /** @type {const} */ ([
    ["absent", "Not connected to any server"],
    ["starting", "Still starting"],
    ["draining", "Shutting down, and taking no new calls"],
  ]);
  const states = phrases.flatMap(([state, phrase]) => {
    const ids = proxies.filter((proxy) => proxy.state === state).map((proxy) => proxy.id);
    const noun = ids.length === 1 ? "proxy" : "proxies";
    return ids.length > 0 ? [{ tone: TONES[state], text: `${phrase}: ${noun} ${some(ids)}.` }] : [];
  });
  /** @type {Concern[]} */
  const problems = proxies.flatMap(({ id, problems }) =>
    problems.map((problem) => ({ tone: "warn", text: `Proxy ${id}: ${problem}` })),
  );
  return [...states, ...problems];
}

/**
 * @param {Certificate} certificate
 * @param {string} time
 * @returns {Concern}
 */
function ofCertificate(certificate, time) {
  const age = Date.parse(time) - Date.parse(certificate.expires);
  const what = `A certificate of ${certificate.holder} (${purposeOf(certificate)})`;
  return age >= 0
    ? { tone: "bad", text: `${what} expired ${relative(age)}.` }
    : { tone: "warn", text: `${what} expires ${relative(age)}.` };
}

/**
 * Lists what needs attention, the worst first.
 *
 * @param {Overview} overview
 */
export function concernsOf({ time, servers, proxies, certificates, complete }) {
  const concerns = [
    ...servers.flatMap(ofServer),
    ...ofProxies(proxies),
    ...certificates.filter(({ soon }) => soon).map((one) => ofCertificate(one, time)),
  ];
  if (proxies.length === 0) {
    concerns.push({ tone: "warn", text: "There is no proxy yet, so no phone can call." });
  }
  if (!complete) {
    concerns.push({
      tone: "warn",
      text: "A server did not answer, so its proxies show as absent.",
    });
  }
  return concerns.sort((a, b) => Number(b.tone === "bad") - Number(a.tone === "bad"));
}
