import { copyButton } from "../ui/dialog.js";
import { fill, h } from "../ui/dom.js";
import { toMillisecond } from "../ui/time.js";
import { splitEndpoint } from "../ui/words.js";
import { lanesOf, summarize } from "./sip.js";

/** @param {{name: string, isProxy: boolean}} lane */
function laneHead({ name, isProxy }) {
  const { transport, address } = isProxy
    ? { transport: "Proxy", address: name }
    : splitEndpoint(name);
  return h(
    "div",
    { class: isProxy ? "proxy" : "peer", title: name },
    h("small", {}, transport),
    h(
      "b",
      {},
      address.split(/(?=:\d+$)/).map((part) => [part, h("wbr", {})]),
    ),
  );
}

/** @param {TracedMessage} message */
const routeOf = ({ direction, peer, proxy }) =>
  direction === "received" ? `from ${peer} to ${proxy}` : `from ${proxy} to ${peer}`;

/**
 * @param {TracedMessage} message
 * @param {string[]} lanes
 * @param {number} index
 */
function rung(message, lanes, index) {
  const { label, tone, method } = summarize(message.text);
  const [peer, proxy] = [lanes.indexOf(message.peer), lanes.indexOf(message.proxy)];
  const rightwards = peer < proxy === (message.direction === "received");
  const arrow = h(
    "span",
    {
      class: `arrow ${tone} ${method ? "request" : "response"} ${rightwards ? "right" : "left"}`,
      "--from": Math.min(peer, proxy),
      "--span": Math.abs(peer - proxy),
    },
    h("span", {}, label),
  );
  return h(
    "div",
    { role: "option", id: `rung-${index}`, "aria-selected": "false" },
    h("span", { class: "when" }, toMillisecond(new Date(message.time))),
    arrow,
    h("span", { class: "unseen" }, routeOf(message)),
  );
}

/** @param {TracedMessage} message */
function textOf(message) {
  const lines = message.text.trimEnd().split(/\r?\n/);
  const blank = lines.indexOf("");
  const marked = lines.map((line, index) => {
    const inHead = blank < 0 || index < blank;
    const name = index > 0 && inHead ? /^[\w.-]+:/.exec(line)?.[0] : undefined;
    return [
      index === 0 ? h("b", {}, line) : [name && h("i", {}, name), line.slice(name?.length)],
      "\n",
    ];
  });
  return [
    h(
      "header",
      {},
      h("span", {}, `${toMillisecond(new Date(message.time))} ${routeOf(message)}`),
      copyButton("Copy", message.text),
    ),
    h("pre", { tabindex: 0, role: "region", "aria-label": "The message's text" }, marked),
  ];
}

/**
 * @param {TracedMessage} a
 * @param {TracedMessage | undefined} b
 */
const same = (a, b) => a.time === b?.time && a.peer === b.peer && a.text === b.text;

/** A ladder diagram, and beside it the text of the message that is picked. */
export function ladder() {
  const heads = h("div", { class: "lanes", "aria-hidden": "true" });
  const rungs = h("div", {
    class: "rungs",
    role: "listbox",
    tabindex: 0,
    "aria-label": "Messages",
  });
  const diagram = h("div", { class: "ladder" }, heads, rungs);
  const pane = h("div", { class: "message" });
  /** @type {TracedMessage[]} */
  let messages = [];
  let picked = 0;

  /** @param {number} index */
  function pick(index) {
    picked = Math.max(0, Math.min(messages.length - 1, index));
    rungs.querySelector("[aria-selected=true]")?.setAttribute("aria-selected", "false");
    rungs.children[picked]?.setAttribute("aria-selected", "true");
    rungs.setAttribute("aria-activedescendant", `rung-${picked}`);
    const message = messages[picked];
    fill(pane, message && textOf(message));
  }

  rungs.addEventListener("click", ({ target }) => {
    const index = [...rungs.children].findIndex(
      (row) => target instanceof Node && row.contains(target),
    );
    if (index >= 0) {
      pick(index);
      pane.scrollIntoView({ block: "nearest" });
    }
  });
  rungs.addEventListener("keydown", (event) => {
    const index = { ArrowUp: picked - 1, ArrowDown: picked + 1, Home: 0, End: messages.length }[
      event.key
    ];
    if (index !== undefined) {
      event.preventDefault();
      pick(index);
      rungs.children[picked]?.scrollIntoView({ block: "nearest" });
    }
  });

  return {
    element: h("div", { class: "trace" }, diagram, pane),
    /** @param {TracedMessage[]} latest */
    show(latest) {
      const before = messages[picked];
      // Old messages make room for new ones, so the picked one may have moved.
      const still = latest[picked];
      const index =
        still && same(still, before)
          ? picked
          : latest.findIndex((message) => same(message, before));
      const lanes = lanesOf(latest);
      const names = lanes.map(({ name }) => name);
      // Whoever watches its end goes on seeing the newest.
      const atEnd = before && diagram.scrollTop + diagram.clientHeight >= diagram.scrollHeight - 1;
      const follow = atEnd && index >= 0 && latest.at(-1)?.time !== messages.at(-1)?.time;
      messages = latest;
      diagram.style.setProperty("--lanes", `${lanes.length}`);
      fill(heads, lanes.map(laneHead));
      fill(
        rungs,
        latest.map((message, n) => rung(message, names, n)),
      );
      pick(index);
      if (follow) {
        diagram.scrollTop = diagram.scrollHeight;
      }
    },
  };
}
