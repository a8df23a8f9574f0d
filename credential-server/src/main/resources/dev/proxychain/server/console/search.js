import { addAccount } from "./account/passwords.js";
import { realmPath, request } from "./api.js";
import { accountLink } from "./links.js";
import { fill, h } from "./ui/dom.js";
import { Feed } from "./ui/feed.js";
import { icon } from "./ui/icons.js";
import { button, empty, loaded, pill } from "./ui/parts.js";
import { count } from "./ui/words.js";

const LIMIT = 25;

/**
 * @param {string} q
 * @param {AbortSignal} signal
 * @returns {Promise<Matches>}
 */
export function findAccounts(q, signal) {
  return request("GET", `search?${new URLSearchParams({ q, limit: `${LIMIT}` })}`, { signal });
}

/**
 * @param {string} realm
 * @param {AbortSignal} signal
 * @returns {Promise<Matches>}
 */
async function firstAccounts(realm, signal) {
  /** @type {Listing<Account>} */
  const page = await request("GET", `${realmPath(realm)}/users?limit=${LIMIT}`, { signal });
  return { items: page.items, more: page.next !== null };
}

/**
 * Returns the one account that the text can mean, if there is no doubt.
 *
 * @param {string} text
 * @param {Matches} found
 */
export function onlyMatch(text, { items }) {
  const exact = items.filter(({ name, realm }) => name === text || `${name}@${realm}` === text);
  return [items, exact].find((list) => list.length === 1)?.[0];
}

/** Returns the links to the accounts that are on show. */
export const results = () =>
  [...document.querySelectorAll("a")].filter((a) => a.matches(".result"));

/** @param {Match} match */
function result(match) {
  return h(
    "li",
    {},
    h(
      "a",
      { class: "result", href: accountLink(match) },
      h("span", { class: "badge" }, icon("user")),
      h(
        "span",
        { class: "name" },
        h("b", {}, h("bdi", {}, match.name)),
        h("span", {}, match.realm),
      ),
      match.number && h("code", {}, match.number),
      !match.enabled && pill("bad", "Disabled"),
      icon("next"),
    ),
  );
}

/**
 * @param {string} q
 * @param {Rights} rights
 */
function nothing(q, rights) {
  const add = !rights.readOnly && button("Add account", () => addAccount(rights), { icon: "plus" });
  return q
    ? empty(
        "search",
        "No account matches",
        "Type the start of a name, or of a number with its country code.",
        add,
      )
    : empty("user", `${rights.defaultRealm} has no accounts yet`, "Add one, or import many.", add);
}

/**
 * @param {string} q
 * @param {Rights} rights
 * @param {Matches} found
 */
function summary(q, rights, { items, more }) {
  const accounts = `${more ? "The first " : ""}${count(items.length, "account")}`;
  return q
    ? [
        `${accounts} for “`,
        h("bdi", {}, q),
        `”.${more ? " Type more, or add @ and the realm." : ""}`,
      ]
    : `${accounts} of ${rights.defaultRealm}. Search by name, by name@realm or by number.`;
}

/** @param {Visit} visit */
export function searchPage({ rights, query, signal }) {
  document.title = "Accounts · Proxychain";
  const q = query.get("q")?.trim() ?? "";
  const status = h("p", { class: "muted", role: "status" }, "Searching…");
  const list = h("div", { class: "card" });
  const feed = new Feed(
    () => (q ? findAccounts(q, signal) : firstAccounts(rights.defaultRealm, signal)),
    signal,
    draw,
  );

  function draw() {
    if (feed.value || feed.error) {
      fill(status, feed.value ? summary(q, rights, feed.value) : "The search failed.");
    }
    fill(
      list,
      loaded(feed, ({ items }) =>
        items.length > 0 ? h("ul", {}, items.map(result)) : nothing(q, rights),
      ),
    );
  }

  draw();
  return h("div", { class: "page slim" }, h("div", {}, h("h1", {}, "Accounts"), status), list);
}
