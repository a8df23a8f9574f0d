import { ApiError, accountPath, request } from "../api.js";
import { accountLink } from "../links.js";
import { ask, copyButton, field } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { facts, notice } from "../ui/parts.js";

// 32 characters that are not mistaken for each other when read out, and that every phone takes.
const ALPHABET = "abcdefghijkmnpqrstuvwxyz23456789";
const LENGTH = 20;

/**
 * @param {string} id
 * @param {string} value
 */
function textInput(id, value) {
  return h("input", {
    id,
    value,
    required: true,
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
  });
}

function passwordField() {
  const random = crypto.getRandomValues(new Uint8Array(LENGTH));
  const input = textInput(
    "password",
    Array.from(random, (n) => ALPHABET.charAt(n % ALPHABET.length)).join(""),
  );
  return { input, element: field("Password", input, "Made at random. You can type another.") };
}

/**
 * @param {string} title
 * @param {Account} account
 * @param {string} password
 */
function showSettings(title, { name, realm, warnings = [] }, password) {
  const body = [
    h("p", {}, "Put these into the phone. The password cannot be shown again."),
    facts([
      ["User name", h("code", {}, name)],
      ["Domain", h("code", {}, realm)],
      ["Password", [h("code", { class: "secret" }, password), copyButton("Copy", password)]],
    ]),
    warnings.map((warning) => notice("warn", warning)),
  ];
  return ask({ title, body, verb: "Done" });
}

/** @param {Rights} rights */
export async function addAccount(rights) {
  const name = textInput("name", "");
  const realm = textInput("realm", rights.defaultRealm);
  realm.readOnly = rights.realm !== null;
  const password = passwordField();
  /** @type {Account | undefined} */
  let added;

  async function action() {
    const path = accountPath({ realm: realm.value.trim(), name: name.value.trim() });
    try {
      added = await request("PUT", path, {
        body: { password: password.input.value },
        headers: { "If-None-Match": "*" },
      });
    } catch (thrown) {
      const taken = thrown instanceof ApiError && thrown.status === 412;
      throw taken
        ? new ApiError(412, "The realm already has an account of that name.", "name")
        : thrown;
    }
  }

  const body = [
    field("Name", name, "The phone's user name, such as 101."),
    field("Realm", realm),
    password.element,
  ];
  await ask({ title: "Add an account", body, verb: "Add account", action });
  if (added) {
    await showSettings("The account is ready", added, password.input.value);
    location.assign(accountLink(added));
  }
}

/**
 * @param {Account} account
 * @param {() => void} changed
 */
export async function resetPassword(account, changed) {
  const password = passwordField();
  const done = await ask({
    title: ["Reset the password of ", h("bdi", {}, account.name), "?"],
    body: [h("p", {}, "Its phones stop working until they have the new one."), password.element],
    verb: "Reset password",
    action: () =>
      request("PATCH", accountPath(account), { body: { password: password.input.value } }),
  });
  if (done) {
    changed();
    await showSettings("The password is reset", account, password.input.value);
  }
}
