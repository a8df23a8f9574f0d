import { h } from "../ui/dom.js";
import { aside, empty, endpoint, pill, table } from "../ui/parts.js";
import { now, time, toDay } from "../ui/time.js";
import { count, label, number } from "../ui/words.js";
import { purposeOf, TONES } from "./health.js";

// Those that expire soon are all shown.
const LATER_CERTIFICATES = 8;

/** @param {number | null} value */
const known = (value) => (value === null ? "–" : number(value));

/** @param {ProxyHealth} proxy */
const troubled = ({ state, problems }) => Number(TONES[state] !== "good" || problems.length > 0);

/** @param {ProxyHealth[]} proxies */
export function proxyTable(proxies) {
  if (proxies.length === 0) {
    return empty("server", "No proxies", ["Admit one with ", h("code", {}, "proxy add ID"), "."]);
  }
  return table(
    ["Proxy", "State", "Listens on", "Devices", "Calls", "Up for"],
    proxies
      .toSorted((a, b) => troubled(b) - troubled(a))
      .map((proxy) => [
        [h("b", {}, proxy.id), proxy.server && aside(`at ${proxy.server}`)],
        [pill(TONES[proxy.state], label(proxy.state)), proxy.problems.map((text) => aside(text))],
        proxy.listeners.length > 0
          ? proxy.listeners.map((text) => h("div", {}, endpoint(text)))
          : "–",
        known(proxy.registrations),
        known(proxy.calls),
        proxy.started ? time(proxy.started, "span") : "–",
      ]),
  );
}

/** @param {ServerHealth[]} servers */
export function serverTable(servers) {
  return table(
    ["Server", "State", "Proxies", "Up for"],
    servers.map((server) => {
      const running = server.state === "ready" || server.state === "unready";
      return [
        [h("b", {}, server.name), server.self && aside("serves this page")],
        [
          pill(TONES[server.state], label(server.state)),
          !running && aside("seen ", time(server.seen)),
        ],
        running ? number(server.proxies) : "–",
        running ? time(server.started, "span") : "–",
      ];
    }),
  );
}

/** @param {Certificate[]} certificates the first to expire come first */
export function certificateTable(certificates) {
  const shown = certificates.filter(({ soon }, index) => soon || index < LATER_CERTIFICATES);
  const rest = certificates.length - shown.length;
  const rows = shown.map((certificate) => {
    const { holder, expires, soon } = certificate;
    const tone = Date.parse(expires) <= now() ? "bad" : "warn";
    return [
      h("b", {}, holder),
      purposeOf(certificate),
      soon ? pill(tone, time(expires)) : time(expires),
      toDay(new Date(expires)),
    ];
  });
  return [
    table(["Holder", "For", "Expires", "On"], rows),
    rest > 0 && h("p", { class: "footnote" }, `And ${count(rest, "later one")}.`),
  ];
}
