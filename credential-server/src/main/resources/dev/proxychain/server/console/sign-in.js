import { ApiError, messageOf, request, session } from "./api.js";
import { fill, h } from "./ui/dom.js";
import { logo } from "./ui/icons.js";

const WRONG = "That token is wrong, or has been revoked.";

/**
 * @param {string} reason why the user is here, if not by choice
 * @param {(rights: Rights) => void} enter
 */
export function signInPage(reason, enter) {
  document.title = "Sign in · Proxychain";
  // With no name, it cannot end up in a URL.
  const input = h("input", {
    id: "token",
    type: "password",
    required: true,
    autocomplete: "off",
    placeholder: "pcat_…",
  });
  const error = h("p", { class: "form-error", role: "alert" }, reason);

  /** @param {Event} event */
  async function submit(event) {
    event.preventDefault();
    const token = input.value.trim();
    if (!/^[!-~]+$/.test(token)) {
      fill(error, WRONG);
      return;
    }
    try {
      /** @type {Rights} */
      const rights = await request("GET", "token", { token });
      session.begin(token);
      enter(rights);
    } catch (thrown) {
      fill(error, thrown instanceof ApiError && thrown.status === 401 ? WRONG : messageOf(thrown));
      input.select();
    }
  }

  return h(
    "main",
    { class: "alone" },
    h(
      "form",
      { class: "card sign-in", onsubmit: submit },
      logo(),
      h("h1", {}, "Proxychain support"),
      h("p", { class: "muted" }, "Find out why a phone cannot call."),
      h("div", { class: "field" }, h("label", { for: "token" }, "Token"), input),
      error,
      h("button", { class: "primary" }, "Sign in"),
      h(
        "p",
        { class: "hint" },
        "An operator makes one with ",
        h("code", {}, "token add NAME"),
        ". It is forgotten when you close this tab.",
      ),
    ),
  );
}
