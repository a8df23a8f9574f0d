// Answers "why can it not call?" from what the API says. Nothing here touches the page.

import { relative } from "../ui/time.js";
import { count, some, splitEndpoint, userOf } from "../ui/words.js";
import { callsCounted, limitOf } from "./limits.js";
import { ADVICE, titleOf } from "./reasons.js";

/**
 * @typedef {object} Evidence a list is missing if it could not be loaded
 * @property {Profile} profile
 * @property {Answers<Device> | undefined} devices
 * @property {Answers<Call> | undefined} calls
 * @property {Answers<Refusal> | undefined} refusals
 * @property {number} now
 */

/** @typedef {{headline: string, detail: string}} Finding */
/** @typedef {{name: string, tone: Tone, state: string, finding?: Finding}} Check */

const RECENT_MILLIS = 15 * 60_000;
// The account may have been added or enabled since one of these.
const OF_THE_ACCOUNT = new Set(["unknown_user", "account_disabled"]);

/** @param {Account} account */
export const knownByAddress = ({ schemes }) => schemes.length === 0;

/**
 * @param {Evidence} evidence
 * @returns {Check}
 */
function checkAccount({ profile: { account } }) {
  const name = "Account";
  if (account.enabled) {
    return { name, tone: "good", state: "Enabled" };
  }
  const finding = {
    headline: "The account is disabled",
    detail: "It cannot register, call or be called until it is enabled.",
  };
  return { name, tone: "bad", state: "Disabled", finding };
}

/**
 * @param {Evidence} evidence
 * @returns {Check}
 */
function checkLimits({ profile, calls }) {
  const name = "Limits";
  const max = limitOf(profile, "maxCalls");
  if (max === 0 || limitOf(profile, "callsPerMinute") === 0) {
    const finding = {
      headline: "It is not allowed to make calls",
      detail: "One of its call limits is 0. Only an operator can raise that.",
    };
    return { name, tone: "bad", state: "No calls allowed", finding };
  }
  if (max === Number.POSITIVE_INFINITY) {
    return { name, tone: "good", state: "No cap on calls at once" };
  }
  if (!calls) {
    return { name, tone: "plain", state: "Not known" };
  }
  const used = callsCounted(calls.items);
  const state = `${used} of ${count(max, "call")} in use`;
  const finding = {
    headline: `It has reached its limit of ${count(max, "call")} at once`,
    detail:
      "Another call is refused until one ends. If these are not the user's own, disable the account.",
  };
  return used < max ? { name, tone: "good", state } : { name, tone: "bad", state, finding };
}

/**
 * Finds the last call or registration that was refused, unless that is old or has worked since.
 * Phones also send requests that nobody serves, such as SUBSCRIBE, and those stop no call.
 *
 * @param {Evidence} evidence
 */
function lastRefusal({ refusals, calls, devices, now }) {
  const registered = Boolean(devices?.items.length);
  const outgoing = calls?.items.filter(({ direction }) => direction === "outgoing") ?? [];
  const lastCall = Math.max(0, ...outgoing.map(({ started }) => Date.parse(started)));
  const recent = (refusals?.items ?? [])
    .filter(({ time }) => now - Date.parse(time) < RECENT_MILLIS)
    .filter(({ reason }) => !(registered && OF_THE_ACCOUNT.has(reason)));
  const call = recent.find(
    ({ method, time }) => method === "INVITE" && Date.parse(time) > lastCall,
  );
  const registration = recent.find(({ method }) => method === "REGISTER");
  return registered ? (call ?? registration) : (registration ?? call);
}

/** @param {Refusal} refusal */
export function attemptOf({ method, to }) {
  if (method === "INVITE") {
    return `call to ${userOf(to)}`;
  }
  return method === "REGISTER" ? "registration" : `${method} request`;
}

/**
 * @param {Evidence} evidence
 * @returns {Check}
 */
function checkRefusals(evidence) {
  const name = "Refusals";
  const { refusals, devices, now } = evidence;
  const last = lastRefusal(evidence);
  if (!last) {
    return refusals?.complete
      ? { name, tone: "good", state: "None that still apply" }
      : { name, tone: "plain", state: "Not known" };
  }
  const state = titleOf(last);
  const when = relative(now - Date.parse(last.time));
  const story = `Its ${attemptOf(last)} from ${splitEndpoint(last.source).address} was refused ${when}.`;
  if (OF_THE_ACCOUNT.has(last.reason)) {
    const finding = {
      headline: "It has not registered since it was refused",
      detail: `${story} If it has been added or enabled since, restart the phone. If not, it may not use that proxy.`,
    };
    return { name, tone: "warn", state, finding };
  }
  if (last.method === "REGISTER" && devices?.items.length) {
    const finding = {
      headline: "A device is registered, but one attempt was refused",
      detail: `${story} ${last.explanation} That may have been mended since, or be another device, or somebody guessing.`,
    };
    return { name, tone: "warn", state, finding };
  }
  const finding = {
    headline: last.explanation.replace(/\.$/, ""),
    detail: `${story} ${ADVICE.get(last.reason) ?? "A trace shows what it sends."}`,
  };
  return { name, tone: "bad", state, finding };
}

/**
 * @param {Evidence} evidence
 * @returns {Check}
 */
function checkDevices({ profile: { account }, devices }) {
  const name = "Devices";
  if (knownByAddress(account)) {
    return { name, tone: "good", state: "Need not register" };
  }
  if (devices?.items.length) {
    return { name, tone: "good", state: `${devices.items.length} registered` };
  }
  if (!devices?.complete) {
    return { name, tone: "plain", state: "Not known" };
  }
  const advice = account.schemes.includes("digest")
    ? `Check that the phone is online, and has the user name ${account.name}, the domain ${account.realm} and the proxy's address.`
    : "The account allows only Proxychain, which ordinary phones do not speak.";
  const finding = {
    headline: "No device is registered",
    detail: `So it cannot be called, unless a PBX behind the proxy keeps its registration. ${advice}`,
  };
  return { name, tone: "warn", state: "None registered", finding };
}

/**
 * @param {Evidence} evidence
 * @returns {Check}
 */
function checkProxies({ devices, calls, refusals }) {
  const name = "Proxies";
  const answers = [devices, calls, refusals];
  if (answers.every((answer) => answer?.complete)) {
    return { name, tone: "good", state: "All answered" };
  }
  if (answers.includes(undefined)) {
    const finding = {
      headline: "The proxies could not be asked",
      detail: "The server failed to pass on what they know. The lists below say why.",
    };
    return { name, tone: "warn", state: "Not asked", finding };
  }
  const silent = [...new Set(answers.flatMap((answer) => answer?.unanswered ?? []))];
  const own = devices?.items.map(({ proxy }) => proxy) ?? [];
  if (own.length > 0 && own.every((proxy) => proxy && !silent.includes(proxy))) {
    return { name, tone: "plain", state: `Its own answered, ${silent.length} did not` };
  }
  const finding = {
    headline: "Not every proxy answered",
    detail: `Nothing was heard from ${silent.length > 0 ? some(silent) : "at least one"}. If the phone uses a proxy that is down, that is why it cannot call.`,
  };
  return {
    name,
    tone: "warn",
    state: silent.length > 0 ? `${silent.length} silent` : "Some are silent",
    finding,
  };
}

/**
 * @param {Evidence} evidence
 * @returns {Finding}
 */
function allClear({ profile: { account } }) {
  const how = knownByAddress(account)
    ? `known by its address, ${some(account.sources)}`
    : "registered";
  return {
    headline: "Nothing here stops it from calling",
    detail: `It is enabled and ${how}. If a call still fails, a trace shows what the other side answers.`,
  };
}

/**
 * Returns every check, and the finding of the first among the worst.
 *
 * @param {Evidence} evidence
 * @returns {Finding & {tone: Tone, checks: Check[]}}
 */
export function diagnose(evidence) {
  const checks = [checkAccount, checkLimits, checkRefusals, checkDevices, checkProxies].map(
    (check) => check(evidence),
  );
  const worst =
    checks.find(({ tone }) => tone === "bad") ?? checks.find(({ tone }) => tone === "warn");
  return { ...(worst?.finding ?? allClear(evidence)), tone: worst?.tone ?? "good", checks };
}
