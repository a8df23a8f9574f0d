import { accountPath, messageOf, request } from "../api.js";
import { toast } from "../ui/dialog.js";
import { fill, h } from "../ui/dom.js";
import { Feed } from "../ui/feed.js";
import { button, card, empty, gaps, loaded, notice, pill } from "../ui/parts.js";
import { time, toMinute } from "../ui/time.js";
import { count } from "../ui/words.js";
import { ladder } from "./ladder.js";
import { callsIn } from "./sip.js";

const SECONDS = 300;
const ACTIVE_PERIOD_MILLIS = 2000;
const IDLE_PERIOD_MILLIS = 30_000;

/** @param {Trace} trace */
function nothingYet({ active, until }) {
  if (active) {
    return empty("trace", "Waiting for messages", "Ask the user to try again now.");
  }
  return until
    ? empty("trace", "The last trace caught nothing", "No message of this account reached a proxy.")
    : empty(
        "trace",
        "No trace",
        "A trace records the account's SIP messages for five minutes, with credentials blanked.",
      );
}

/**
 * The card that starts and stops an account's trace, and shows it.
 *
 * @param {AccountName} account
 * @param {Rights} rights
 * @param {AbortSignal} signal
 */
export function tracePanel(account, rights, signal) {
  const { element, tools, body } = card("Trace");
  const diagram = ladder();
  const filter = h("select", { "aria-label": "Messages to show", onchange: draw });
  const controls = h("div", { class: "tools" });
  tools.append(filter, controls);
  element.append(diagram.element);
  /** @type {Feed<Trace>} */
  const feed = new Feed(
    () => request("GET", `${accountPath(account)}/trace`, { signal }),
    signal,
    draw,
    (trace) => (trace?.active ? ACTIVE_PERIOD_MILLIS : IDLE_PERIOD_MILLIS),
  );

  /** @param {boolean} on */
  async function turn(on) {
    try {
      const path = `${accountPath(account)}/trace`;
      await (on ? request("PUT", path, { body: { seconds: SECONDS } }) : request("DELETE", path));
    } catch (thrown) {
      toast("bad", messageOf(thrown));
    }
    await feed.refresh();
  }

  /** @param {Trace} trace */
  function controlsOf({ active, until, items }) {
    const text = active ? "Stop" : items.length > 0 ? "Trace again" : "Start a trace";
    return [
      active && until && pill("bad", "Recording, ", time(until, "countdown"), " left"),
      !rights.readOnly && button(text, () => turn(!active), { class: "small", key: "trace" }),
    ];
  }

  /** @param {Trace} trace */
  const remarks = (trace) => [
    gaps(trace),
    trace.dropped > 0 &&
      notice("plain", `${count(trace.dropped, "older message")} made room for these.`),
    trace.items.length === 0 && nothingYet(trace),
  ];

  function draw() {
    const messages = feed.value?.items ?? [];
    const calls = callsIn(messages);
    const chosen = calls.find(({ callId }) => `=${callId}` === filter.value)?.callId;
    fill(
      filter,
      h("option", { value: "" }, "All messages"),
      calls.map(({ callId, time: at, title }) =>
        h("option", { value: `=${callId}` }, `${toMinute(new Date(at))} ${title}`),
      ),
    );
    filter.value = chosen === undefined ? "" : `=${chosen}`;
    filter.hidden = calls.length < 2;
    fill(controls, feed.value && controlsOf(feed.value));
    fill(body, loaded(feed, remarks));
    diagram.element.hidden = messages.length === 0;
    diagram.show(messages.filter(({ callId }) => chosen === undefined || callId === chosen));
  }

  draw();
  return element;
}
