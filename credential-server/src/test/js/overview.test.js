import assert from "node:assert/strict";
import { test } from "node:test";
import { concernsOf } from "../../main/resources/dev/proxychain/server/console/overview/health.js";
import { lastHour } from "../../main/resources/dev/proxychain/server/console/overview/rates.js";

const time = "2030-01-01T12:00:30Z";

test("the proxies' minutes are added up, and those that are missing are 0", () => {
  const minute = (at, calls) => ({ time: `2030-01-01T${at}:00Z`, calls });
  const proxies = [
    { minutes: [minute("11:00", 99), minute("11:01", 1), minute("12:00", 2)] },
    { minutes: [minute("12:00", 3), minute("12:01", 99)] },
  ];

  const values = lastHour({ time, proxies }, "calls").map(({ value }) => value);

  assert.deepEqual(values, [1, ...Array(58).fill(0), 5]);
});

test("what is down comes before what will be, and what was stopped is no concern", () => {
  const proxy = (id, state, ...problems) => ({ id, state, problems });
  const concerns = concernsOf({
    time,
    complete: true,
    servers: [
      { name: "a", state: "stopped" },
      { name: "b", state: "unready", problem: "No database." },
    ],
    proxies: [proxy("east", "ready", "No store."), proxy("west", "absent"), proxy("lab", "absent")],
    certificates: [
      { kind: "admin", holder: "b", expires: "2029-12-29T12:00:00Z", soon: true },
      { kind: "bundle", holder: "east", expires: "2030-01-11T13:00:00Z", soon: true },
      { kind: "ca", holder: "example.com", expires: "2039-01-01T00:00:00Z", soon: false },
    ],
  });

  assert.deepEqual(
    concerns.map(({ tone, text }) => `${tone}: ${text}`),
    [
      "bad: Server b is not ready. No database.",
      "bad: Not connected to any server: proxies west and lab.",
      "bad: A certificate of b (Admin API) expired 3 days ago.",
      "warn: Proxy east: No store.",
      "warn: A certificate of east (Proxy bundle) expires in 10 days.",
    ],
  );
});
