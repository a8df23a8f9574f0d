import { accountPage } from "./account/page.js";
import { ApiError, messageOf, request, session } from "./api.js";
import { currentPlace, OVERVIEW } from "./links.js";
import { overviewPage } from "./overview/page.js";
import { searchPage } from "./search.js";
import { shell } from "./shell.js";
import { signInPage } from "./sign-in.js";
import { closeDialogs } from "./ui/dialog.js";
import { h } from "./ui/dom.js";
import { empty, failure } from "./ui/parts.js";
import { tick } from "./ui/time.js";

/** @type {Map<string, (visit: Visit) => HTMLElement>} */
const PAGES = new Map([
  ["", overviewPage],
  ["accounts", searchPage],
  ["account", accountPage],
]);

let signedIn = new AbortController();

function missingPage() {
  document.title = "Not found · Proxychain";
  return empty("search", "There is no such page", h("a", { href: OVERVIEW }, "Go to the start"));
}

/** @param {Rights} rights */
function enter(rights) {
  signedIn = new AbortController();
  const { signal } = signedIn;
  const frame = shell(rights, signal, () => leave(""));
  let visit = new AbortController();
  const route = () => {
    visit.abort();
    visit = new AbortController();
    closeDialogs();
    const { path, query } = currentPlace();
    // A token that is held to a realm has no overview.
    const name = path === "" && rights.realm ? "accounts" : path;
    const page = PAGES.get(name) ?? missingPage;
    frame.show(name, query, page({ rights, query, signal: visit.signal }));
  };
  signal.addEventListener("abort", () => visit.abort());
  addEventListener("hashchange", route, { signal });
  document.body.replaceChildren(frame.element);
  route();
}

/** @param {string} reason */
function leave(reason) {
  signedIn.abort();
  session.end();
  document.body.replaceChildren(signInPage(reason, enter));
  document.querySelector("input")?.focus();
}

async function resume() {
  try {
    enter(await request("GET", "token"));
  } catch (thrown) {
    if (!(thrown instanceof ApiError && thrown.status === 401)) {
      document.body.replaceChildren(
        h("main", { class: "alone" }, failure(messageOf(thrown), resume)),
      );
    }
  }
}

session.events.addEventListener("refused", () => leave("Your token is no longer valid."));
setInterval(() => tick(document.body), 1000);
if (session.token()) {
  await resume();
} else {
  leave("");
}
