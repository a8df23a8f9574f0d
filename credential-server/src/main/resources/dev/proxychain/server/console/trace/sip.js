// Reads as much of a SIP message as a ladder needs. The text may be anything that a peer sent.

import { userOf } from "../ui/words.js";

/**
 * @param {string} text
 * @returns {{label: string, tone: Tone, method: string | undefined, target: string | undefined}}
 */
export function summarize(text) {
  const [line = ""] = text.trimStart().split(/\r?\n/, 1);
  const [, status, phrase] = /^SIP\/2\.0 (\d{3})(.*)/i.exec(line) ?? [];
  if (status) {
    return {
      label: status + phrase,
      tone: toneOf(Number(status)),
      method: undefined,
      target: undefined,
    };
  }
  const [, method, target] = /^(\S+) (\S+) SIP\/2\.0$/i.exec(line) ?? [];
  return { label: method ?? (line || "Empty"), tone: "plain", method, target };
}

/**
 * @param {number} status
 * @returns {Tone}
 */
function toneOf(status) {
  // A challenge is the usual first answer, and no failure.
  if (status === 401 || status === 407) {
    return "warn";
  }
  if (status >= 400) {
    return "bad";
  }
  return status >= 200 && status < 300 ? "good" : "plain";
}

/**
 * Names each call by its first request, in the order in which they began.
 *
 * @param {TracedMessage[]} messages
 * @returns {{callId: string, time: string, title: string}[]}
 */
export function callsIn(messages) {
  return [...Map.groupBy(messages, ({ callId }) => callId)].map(([callId, own]) => {
    const first = own.map(({ text }) => summarize(text)).find(({ method }) => method);
    const title =
      first?.method === "INVITE" ? `INVITE to ${userOf(first.target ?? "")}` : first?.method;
    return { callId, time: own[0]?.time ?? "", title: title ?? "Responses" };
  });
}

/**
 * Orders the ladder's lanes: whoever spoke first, the proxies, and then the other peers.
 *
 * @param {TracedMessage[]} messages
 * @returns {{name: string, isProxy: boolean}[]}
 */
export function lanesOf(messages) {
  const peers = [...new Set(messages.map(({ peer }) => peer))].map((name) => ({
    name,
    isProxy: false,
  }));
  const proxies = [...new Set(messages.map(({ proxy }) => proxy))].map((name) => ({
    name,
    isProxy: true,
  }));
  return [...peers.slice(0, 1), ...proxies, ...peers.slice(1)];
}
