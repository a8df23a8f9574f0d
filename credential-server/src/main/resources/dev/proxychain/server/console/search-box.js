import { accountLink, currentPlace, searchLink } from "./links.js";
import { findAccounts, onlyMatch, results } from "./search.js";
import { h } from "./ui/dom.js";
import { icon } from "./ui/icons.js";

const PAUSE_MILLIS = 150;

/**
 * Searches as the user types. "/" reaches it from anywhere, and Enter opens a clear match.
 *
 * @param {AbortSignal} signal
 */
export function searchBox(signal) {
  const input = h("input", {
    type: "search",
    "aria-label": "Search accounts",
    "aria-keyshortcuts": "/",
    placeholder: "Name or number",
    maxlength: 200,
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
  });
  let pause = 0;

  function search() {
    clearTimeout(pause);
    pause = 0;
    const link = searchLink(input.value.trim());
    // One search is one step of the history, however many keys it takes.
    if (currentPlace().path === "accounts") {
      location.replace(link);
    } else {
      location.assign(link);
    }
  }

  /** @param {Event} event */
  async function submit(event) {
    event.preventDefault();
    search();
    const text = input.value.trim();
    // The page of results shows a failure.
    const found = text ? await findAccounts(text, signal).catch(() => null) : null;
    const match = found && onlyMatch(text, found);
    if (match && input.value.trim() === text) {
      location.assign(accountLink(match));
    }
  }

  input.addEventListener("input", () => {
    clearTimeout(pause);
    pause = setTimeout(search, PAUSE_MILLIS);
  });
  signal.addEventListener("abort", () => clearTimeout(pause));
  addEventListener("keydown", (event) => steer(event, input), { signal });

  return {
    input,
    element: h(
      "form",
      { role: "search", onsubmit: submit },
      icon("search"),
      input,
      h("kbd", {}, "/"),
    ),
    /** @param {string} text what the address asks for, which never overwrites typing */
    show(text) {
      if (pause === 0 && input.value.trim() !== text) {
        input.value = text;
      }
    },
  };
}

/**
 * @param {KeyboardEvent} event
 * @param {HTMLInputElement} input
 */
function steer(event, input) {
  if (event.ctrlKey || event.metaKey || document.querySelector("dialog[open]")) {
    return;
  }
  if (event.key === "/" && event.target !== input) {
    event.preventDefault();
    input.focus();
    input.select();
  } else if (event.key === "ArrowDown" || event.key === "ArrowUp") {
    /** @type {HTMLElement[]} */
    const stops = [input, ...results()];
    const at = event.target instanceof HTMLElement ? stops.indexOf(event.target) : -1;
    const next = at < 0 ? undefined : stops[at + (event.key === "ArrowDown" ? 1 : -1)];
    if (next) {
      event.preventDefault();
      next.focus();
    }
  }
}
