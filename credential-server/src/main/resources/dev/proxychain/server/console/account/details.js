import { h } from "../ui/dom.js";
import { aside, facts } from "../ui/parts.js";
import { number } from "../ui/words.js";
import { knownByAddress } from "./diagnosis.js";
import { callsCounted, limitOf } from "./limits.js";

/** @param {string[]} texts */
const lines = (texts) => texts.map((text) => h("div", {}, h("code", {}, text)));

/** @param {Account} account */
function authenticationOf(account) {
  if (knownByAddress(account)) {
    return "Its address";
  }
  const schemes = account.schemes.map((scheme) => (scheme === "pc" ? "Proxychain" : "Digest"));
  return schemes.sort().join(" or ");
}

/** @param {Profile} profile */
export function details({ account, numbers }) {
  const ranges = numbers.items.map(({ first, last }) =>
    first === last ? first : `${first} to ${last}`,
  );
  return facts([
    ["Signs in by", authenticationOf(account)],
    ["Allowed from", account.sources.length > 0 ? lines(account.sources) : "Anywhere"],
    ["Numbers", ranges.length > 0 ? [lines(ranges), numbers.next && aside("and more")] : "None"],
    account.callerId !== null && ["Caller ID", lines([account.callerId])],
    account.aliases.length > 0 && ["Aliases", lines(account.aliases)],
    account.contact !== null && ["Reached at", lines([account.contact])],
  ]);
}

/**
 * @param {Profile} profile
 * @param {keyof Limits} which
 */
function limit(profile, which) {
  const value = limitOf(profile, which);
  const inherited = profile.account[which] === null && profile.defaults[which] !== null;
  return [
    Number.isFinite(value) ? number(value) : "No limit",
    inherited && aside("the realm's default"),
  ];
}

/**
 * @param {Profile} profile
 * @param {Call[] | undefined} calls
 */
export function limits(profile, calls) {
  const max = limitOf(profile, "maxCalls");
  const used = calls && max > 0 && Number.isFinite(max) ? callsCounted(calls) : undefined;
  return facts([
    ["Calls at once", limit(profile, "maxCalls")],
    used !== undefined && [
      "In use",
      h(
        "div",
        { class: `gauge ${used < max ? "good" : "bad"}`, "--filled": Math.min(1, used / max) },
        number(used),
        h("i", {}),
      ),
    ],
    ["Calls a minute", limit(profile, "callsPerMinute")],
  ]);
}
