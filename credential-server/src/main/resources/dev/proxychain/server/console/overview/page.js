import { request } from "../api.js";
import { fill, h } from "../ui/dom.js";
import { Feed } from "../ui/feed.js";
import { card, loaded, notice } from "../ui/parts.js";
import { count, number } from "../ui/words.js";
import { chart } from "./chart.js";
import { concernsOf, TONES } from "./health.js";
import { lastHour } from "./rates.js";
import { certificateTable, proxyTable, serverTable } from "./tables.js";

const PERIOD_MILLIS = 10_000;
const MAX_CONCERNS = 8;

/**
 * @param {string} title
 * @param {Content} value
 */
const tile = (title, value) =>
  h("div", { class: "card tile" }, h("span", {}, title), h("b", {}, value));

/** @param {(ServerHealth | ProxyHealth)[]} all */
function healthy(all) {
  const good = all.filter(({ state }) => TONES[state] === "good").length;
  return [number(good), h("small", {}, ` of ${number(all.length)}`)];
}

/** @param {(number | null)[]} values null where a proxy cannot know */
function total(values) {
  const known = values.filter((value) => value !== null);
  return known.length > 0 ? number(known.reduce((sum, value) => sum + value)) : "–";
}

/** @param {Overview} overview */
function summary(overview) {
  const { servers, proxies } = overview;
  const concerns = concernsOf(overview);
  const more = concerns.length - MAX_CONCERNS;
  return [
    h(
      "div",
      { class: "concerns" },
      concerns.length === 0 &&
        notice("good", "All is well: nothing is down, and no certificate expires within 30 days."),
      concerns.slice(0, MAX_CONCERNS).map(({ tone, text }) => notice(tone, text)),
      more > 0 && notice("plain", `The tables below show ${count(more, "further problem")}.`),
    ),
    h(
      "div",
      { class: "tiles" },
      tile("Servers up", healthy(servers.filter(({ state }) => state !== "stopped"))),
      tile("Proxies up", healthy(proxies)),
      tile("Registered devices", total(proxies.map((proxy) => proxy.registrations))),
      tile("Calls in progress", total(proxies.map((proxy) => proxy.calls))),
    ),
  ];
}

/** @param {Visit} visit */
export function overviewPage({ signal }) {
  document.title = "Overview · Proxychain";
  const top = h("div", { class: "stack" });
  const calls = chart("Calls a minute", "call");
  const refusals = chart("Refusals a minute", "refusal");
  const [proxies, servers, certificates] = [
    card("Proxies"),
    card("Credential servers"),
    card("Certificates"),
  ];
  const rest = h(
    "div",
    { class: "stack", hidden: true },
    h("div", { class: "halves" }, calls.element, refusals.element),
    proxies.element,
    servers.element,
    certificates.element,
  );
  /** @type {Feed<Overview>} */
  const feed = new Feed(
    () => request("GET", "overview", { signal }),
    signal,
    draw,
    () => PERIOD_MILLIS,
  );

  function draw() {
    const overview = feed.value;
    top.classList.toggle("card", !overview);
    fill(top, loaded(feed, summary));
    if (overview) {
      rest.hidden = false;
      calls.show(lastHour(overview, "calls"));
      refusals.show(lastHour(overview, "refusals"));
      fill(proxies.body, proxyTable(overview.proxies));
      fill(servers.body, serverTable(overview.servers));
      fill(certificates.body, certificateTable(overview.certificates));
    }
  }

  draw();
  return h("div", { class: "page" }, h("h1", {}, "Overview"), top, rest);
}
