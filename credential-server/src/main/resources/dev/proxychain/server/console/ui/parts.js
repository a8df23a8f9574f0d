import { h } from "./dom.js";
import { icon } from "./icons.js";
import { some, splitEndpoint } from "./words.js";

/** @import { Feed } from "./feed.js" */
/** @import { IconName } from "./icons.js" */

/**
 * @param {string} text
 * @param {() => unknown} onclick
 * @param {{icon?: IconName, class?: string, key?: string, label?: string}} [options] the key tells
 *     it from others of the same text, and the label does so for a screen reader
 */
export function button(text, onclick, options = {}) {
  const { key = text, label } = options;
  return h(
    "button",
    { type: "button", class: options.class, "data-key": key, "aria-label": label, onclick },
    options.icon && icon(options.icon),
    h("span", {}, text),
  );
}

/**
 * @param {Tone} tone
 * @param {Content[]} text
 */
export const pill = (tone, ...text) => h("span", { class: `pill ${tone}` }, h("span", {}, text));

/** @param {Content[]} text a second line, in a table's cell */
export const aside = (...text) => h("div", { class: "aside" }, text);

/** @param {string} text as in udp://192.0.2.7:5060 */
export function endpoint(text) {
  const { transport, address } = splitEndpoint(text);
  return h(
    "span",
    { class: "endpoint" },
    transport && h("small", {}, transport),
    h("code", {}, address),
  );
}

/**
 * A titled part of a page, whose tools and body are filled later.
 *
 * @param {string} title
 */
export function card(title) {
  const tools = h("div", { class: "tools" });
  const body = h("div", {});
  const head = h("header", {}, h("h2", {}, title), tools);
  const element = h("section", { class: "card", "aria-label": title, tabindex: -1 }, head, body);
  return { element, tools, body };
}

/**
 * A table, which on a narrow screen becomes a list with the headings beside the values.
 *
 * @param {string[]} headings an empty one is for a column of buttons
 * @param {Content[][]} rows
 */
export function table(headings, rows) {
  const head = headings.map((text) =>
    h("th", { scope: "col" }, text || h("span", { class: "unseen" }, "Action")),
  );
  const body = rows.map((cells) =>
    h(
      "tr",
      {},
      headings.map((heading, index) =>
        h("td", { "data-heading": heading }, h("div", {}, cells[index])),
      ),
    ),
  );
  return h("table", {}, h("thead", {}, h("tr", {}, head)), h("tbody", {}, body));
}

/** @param {([term: string, value: Content] | false)[]} pairs */
export function facts(pairs) {
  return h(
    "dl",
    {},
    pairs.map((pair) => pair && [h("dt", {}, pair[0]), h("dd", {}, pair[1])]),
  );
}

/**
 * @param {IconName} name
 * @param {Content} title
 * @param {Content} [text]
 * @param {Content} [action]
 */
export function empty(name, title, text, action) {
  return h(
    "div",
    { class: "empty" },
    h("span", { class: "badge" }, icon(name)),
    h("div", {}, h("b", {}, title), h("p", {}, text)),
    action,
  );
}

/**
 * @param {Tone} tone
 * @param {Content[]} text
 */
export const notice = (tone, ...text) =>
  h("p", { class: `notice ${tone}` }, icon(tone), h("span", {}, text));

/**
 * @param {string} message
 * @param {() => unknown} retry
 */
export function failure(message, retry) {
  const shown = empty("bad", "This could not be loaded", message, button("Try again", retry));
  return h("div", { class: "failure", role: "alert" }, shown);
}

export function skeleton() {
  return h(
    "div",
    { class: "skeleton", role: "status", "aria-label": "Loading" },
    h("i", {}),
    h("i", {}),
    h("i", {}),
  );
}

/**
 * Shows a feed in whichever state it is: loading, failed, out of date or current.
 *
 * @template T
 * @param {Feed<T>} feed
 * @param {(value: T) => Content} show
 * @returns {Content}
 */
export function loaded(feed, show) {
  if (feed.value === undefined) {
    return feed.error ? failure(feed.error.message, () => feed.refresh()) : skeleton();
  }
  return [
    feed.error && notice("warn", `This may be out of date. ${feed.error.message}`),
    show(feed.value),
  ];
}

/** @param {Coverage} coverage */
export function silence({ unanswered }) {
  return `${unanswered?.length ? some(unanswered) : "A proxy"} did not answer`;
}

/** @param {Coverage} coverage */
export function gaps(coverage) {
  return !coverage.complete && notice("warn", `This may be incomplete: ${silence(coverage)}.`);
}
