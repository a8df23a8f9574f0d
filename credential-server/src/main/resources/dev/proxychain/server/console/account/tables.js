import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { aside, button, empty, endpoint, gaps, pill, table } from "../ui/parts.js";
import { time } from "../ui/time.js";
import { capital, count, userOf } from "../ui/words.js";
import { attemptOf } from "./diagnosis.js";
import { titleOf } from "./reasons.js";

const FIRST_ROWS = 5;

/** @param {{proxy?: string}} item */
const via = ({ proxy }) => proxy && aside(`at ${proxy}`);

/**
 * One of the account's lists. It shows its first rows until the user asks for all.
 *
 * @template T
 * @param {string[]} headings
 * @param {(item: T) => Content[]} row
 * @param {() => Content} none
 * @param {() => void} redraw
 * @returns {(answers: Answers<T>) => Content}
 */
function listing(headings, row, none, redraw) {
  let all = false;
  const toggle = () => {
    all = !all;
    redraw();
  };
  return (answers) => {
    const { items } = answers;
    const text = all ? "Show fewer" : `Show all ${items.length}`;
    return [
      gaps(answers),
      items.length > 0
        ? table(headings, (all ? items : items.slice(0, FIRST_ROWS)).map(row))
        : none(),
      items.length > FIRST_ROWS && button(text, toggle, { class: "quiet more", key: "more" }),
    ];
  };
}

/** @param {() => void} redraw */
export function refusalList(redraw) {
  /** @param {Refusal} refusal */
  const row = (refusal) => [
    [h("b", {}, titleOf(refusal)), aside(refusal.explanation)],
    [capital(attemptOf(refusal)), aside(`got ${refusal.status}`)],
    [endpoint(refusal.source), via(refusal)],
    [time(refusal.time), refusal.count > 1 && aside(count(refusal.count, "time"))],
  ];
  const none = () => empty("good", "No refusals", "No proxy remembers refusing this account.");
  return listing(["Why", "What", "From", "When"], row, none, redraw);
}

/**
 * @param {() => void} redraw
 * @param {((device: Device) => unknown) | undefined} drop if the token may
 */
export function deviceList(redraw, drop) {
  /** @param {Device} device */
  const row = (device) => [
    h("code", {}, device.contact),
    [endpoint(device.source), via(device)],
    time(device.expires),
    drop &&
      button("Drop", () => drop(device), {
        class: "small",
        key: `${device.proxy} ${device.contact}`,
        label: `Drop ${device.contact}`,
      }),
  ];
  const none = () => empty("device", "No devices", "A phone shows here once it has registered.");
  return listing(["Contact", "Address", "Expires", ...(drop ? [""] : [])], row, none, redraw);
}

/**
 * @param {() => void} redraw
 * @param {((call: Call) => unknown) | undefined} end if the token may
 */
export function callList(redraw, end) {
  /** @param {Call} call */
  const row = (call) => {
    const outgoing = call.direction === "outgoing";
    const other = outgoing ? call.to : call.from;
    const party = `${outgoing ? "To" : "From"} ${userOf(other)}`;
    const address = outgoing ? call.nextHop : call.source;
    return [
      [h("b", { class: "party" }, icon(call.direction), party), aside(other)],
      [address ? endpoint(address) : "–", via(call)],
      call.answered
        ? pill("good", "Answered ", time(call.answered, "stopwatch"))
        : pill("warn", "Ringing ", time(call.started, "stopwatch")),
      end &&
        button("End", () => end(call), {
          class: "small",
          key: `${call.direction} ${call.proxy} ${call.callId}`,
          label: `End the call: ${party}`,
        }),
    ];
  };
  const none = () => empty("call", "No calls", "A call shows here while it rings or lasts.");
  return listing(["Call", "Other side", "State", ...(end ? [""] : [])], row, none, redraw);
}
