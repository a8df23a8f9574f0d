import { addAccount } from "./account/passwords.js";
import { OVERVIEW, searchLink } from "./links.js";
import { searchBox } from "./search-box.js";
import { toasts } from "./ui/dialog.js";
import { h } from "./ui/dom.js";
import { icon, logo } from "./ui/icons.js";
import { button } from "./ui/parts.js";

/** @param {Rights} rights */
function whoAmI({ name, realm, readOnly }) {
  const scope = [realm ?? "all realms", readOnly && "read-only"].filter(Boolean).join(", ");
  return h("div", { class: "who" }, h("b", {}, name), h("span", {}, scope));
}

/**
 * The bar that every page has above it.
 *
 * @param {Rights} rights
 * @param {AbortSignal} signal
 * @param {() => void} signOut
 */
export function shell(rights, signal, signOut) {
  const search = searchBox(signal);
  const main = h("main", { tabindex: -1 });
  const overview = h("a", { href: OVERVIEW }, "Overview");
  const accounts = h("a", { href: searchLink("") }, "Accounts");
  const bar = h(
    "header",
    { class: "bar" },
    h("button", { class: "skip", onclick: () => main.focus() }, "Skip to the page"),
    h("div", { class: "brand" }, logo(), h("span", {}, "Proxychain")),
    h("nav", { "aria-label": "Pages" }, !rights.realm && overview, accounts),
    search.element,
    !rights.readOnly &&
      button("Add account", () => addAccount(rights), { icon: "plus", class: "add" }),
    whoAmI(rights),
    h(
      "button",
      { class: "quiet out", "aria-label": "Sign out", title: "Sign out", onclick: signOut },
      icon("out"),
    ),
  );

  return {
    element: h("div", {}, bar, main, toasts),
    /**
     * @param {string} name
     * @param {URLSearchParams} query
     * @param {HTMLElement} page
     */
    show(name, query, page) {
      overview.ariaCurrent = name === "" ? "page" : null;
      accounts.ariaCurrent = name.startsWith("account") ? "page" : null;
      main.replaceChildren(page);
      scrollTo(0, 0);
      search.show(query.get("q") ?? "");
      (name === "accounts" ? search.input : main).focus({ preventScroll: true });
    },
  };
}
