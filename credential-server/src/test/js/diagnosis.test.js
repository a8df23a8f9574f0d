import assert from "node:assert/strict";
import { test } from "node:test";
import { diagnose } from "../../main/resources/dev/proxychain/server/console/account/diagnosis.js";

const NOW = Date.parse("2030-01-01T12:00:00Z");
const ALL_CLEAR = "good: Nothing here stops it from calling";
const DEVICE = { proxy: "east", source: "udp://192.0.2.7:5060" };

const ago = (minutes) => new Date(NOW - minutes * 60_000).toISOString();
const answered = (...items) => ({ items, complete: true, unanswered: [] });
const silent = (proxy) => ({ items: [], complete: false, unanswered: [proxy] });
const call = (more) => ({ direction: "outgoing", proxy: "east", started: ago(5), ...more });
const refusal = (method, reason, minutes = 2) => ({
  method,
  reason,
  time: ago(minutes),
  explanation: `Because of ${reason}.`,
  to: "sip:+15550142@example.com",
  source: DEVICE.source,
});

function diagnosisOf({ account, defaults, ...lists }) {
  const noLimits = { maxCalls: null, callsPerMinute: null };
  const usual = { name: "101", realm: "example.com", enabled: true, schemes: ["pc", "digest"] };
  return diagnose({
    profile: {
      account: { ...usual, ...noLimits, ...account },
      defaults: { ...noLimits, ...defaults },
    },
    devices: answered(DEVICE),
    calls: answered(),
    refusals: answered(),
    now: NOW,
    ...lists,
  });
}

const CASES = [
  ["a registered phone", {}, ALL_CLEAR],
  [
    "a trunk, which need not register",
    { account: { schemes: [], sources: ["192.0.2.0/24"] }, devices: answered() },
    ALL_CLEAR,
  ],
  ["no device", { devices: answered() }, "warn: No device is registered"],
  [
    "a disabled account, whatever else is wrong",
    { account: { enabled: false }, refusals: answered(refusal("INVITE", "no_route")) },
    "bad: The account is disabled",
  ],
  [
    "a realm's limit of 0",
    { defaults: { callsPerMinute: 0 } },
    "bad: It is not allowed to make calls",
  ],
  [
    "an account that lifts its realm's limit",
    { account: { maxCalls: "unlimited" }, defaults: { maxCalls: 0 } },
    ALL_CLEAR,
  ],
  [
    "as many calls as the limit",
    { defaults: { maxCalls: 2 }, calls: answered(call(), call()) },
    "bad: It has reached its limit of 2 calls at once",
  ],
  [
    "calls that it received, or made at another proxy",
    {
      defaults: { maxCalls: 2 },
      calls: answered(call(), call({ proxy: "west" }), call({ direction: "incoming" })),
    },
    ALL_CLEAR,
  ],
  [
    "a refused registration, which is the cause of the refused call",
    {
      devices: answered(),
      refusals: answered(
        refusal("INVITE", "too_many_failures"),
        refusal("REGISTER", "wrong_password"),
      ),
    },
    "bad: Because of wrong_password",
  ],
  [
    "a refused registration beside a device",
    { refusals: answered(refusal("REGISTER", "wrong_password")) },
    "warn: A device is registered, but one attempt was refused",
  ],
  [
    "a registered phone's refused call, while somebody guesses",
    { refusals: answered(refusal("REGISTER", "wrong_password"), refusal("INVITE", "no_route")) },
    "bad: Because of no_route",
  ],
  ["an old refusal", { refusals: answered(refusal("INVITE", "no_route", 16)) }, ALL_CLEAR],
  [
    "a call that has worked since",
    { refusals: answered(refusal("INVITE", "no_route", 6)), calls: answered(call()) },
    ALL_CLEAR,
  ],
  [
    "its own proxy is silent about refusals",
    { refusals: silent("east") },
    "warn: Not every proxy answered",
  ],
  ["only another proxy is silent", { refusals: silent("west") }, ALL_CLEAR],
  ["a refused SUBSCRIBE", { refusals: answered(refusal("SUBSCRIBE", "no_route")) }, ALL_CLEAR],
  [
    "an account that was enabled, and has not registered",
    { devices: answered(), refusals: answered(refusal("REGISTER", "account_disabled")) },
    "warn: It has not registered since it was refused",
  ],
  [
    "an account that was enabled, and has registered",
    { refusals: answered(refusal("REGISTER", "account_disabled")) },
    ALL_CLEAR,
  ],
  [
    "a silent proxy, which may have the device",
    { devices: silent("west") },
    "warn: Not every proxy answered",
  ],
  [
    "a list that could not be loaded",
    { refusals: undefined },
    "warn: The proxies could not be asked",
  ],
];

for (const [name, evidence, expected] of CASES) {
  test(name, () => {
    const { tone, headline } = diagnosisOf(evidence);
    assert.equal(`${tone}: ${headline}`, expected);
  });
}

test("a refusal is told with its number, address, time and remedy", () => {
  assert.equal(
    diagnosisOf({ refusals: answered(refusal("INVITE", "no_route")) }).detail,
    "Its call to +15550142 from 192.0.2.7:5060 was refused 2 min ago. Check the number that was dialled.",
  );
});
