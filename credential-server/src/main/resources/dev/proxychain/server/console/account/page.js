import { accountPath, realmPath, request } from "../api.js";
import { searchLink } from "../links.js";
import { tracePanel } from "../trace/panel.js";
import { fill, h, visible } from "../ui/dom.js";
import { Feed } from "../ui/feed.js";
import { button, card, empty, loaded } from "../ui/parts.js";
import { now } from "../ui/time.js";
import { dropDevice, endCall, setEnabled } from "./actions.js";
import { details, limits } from "./details.js";
import { knownByAddress } from "./diagnosis.js";
import { resetPassword } from "./passwords.js";
import { callList, deviceList, refusalList } from "./tables.js";
import { verdict } from "./verdict.js";

const PERIOD_MILLIS = 4000;
const FIRST_NUMBERS = 8;

/**
 * @param {AccountName} who
 * @param {AbortSignal} signal
 * @returns {Promise<Profile>}
 */
async function loadProfile(who, signal) {
  const [account, defaults, numbers] = await Promise.all([
    request("GET", accountPath(who), { signal }),
    request("GET", realmPath(who.realm), { signal }),
    request("GET", `${accountPath(who)}/numbers?limit=${FIRST_NUMBERS}`, { signal }),
  ]);
  return { account, defaults, numbers };
}

/**
 * @param {Account} account
 * @param {() => void} changed
 */
function actionsOn(account, changed) {
  const toggle = async () => (await setEnabled(account, !account.enabled)) && changed();
  return [
    !knownByAddress(account) &&
      button("Reset password", () => resetPassword(account, changed), { icon: "key" }),
    button(account.enabled ? "Disable" : "Enable", toggle, {
      icon: "power",
      class: account.enabled ? "danger" : "primary",
      key: "power",
    }),
  ];
}

/** @param {Visit} visit */
export function accountPage({ rights, query, signal }) {
  const who = { realm: query.get("realm") ?? "", name: query.get("name") ?? "" };
  document.title = visible(`${who.name}@${who.realm} · Proxychain`);

  const period = () => PERIOD_MILLIS;
  /** @param {string} list */
  const fromProxies = (list) => () => request("GET", `${accountPath(who)}/${list}`, { signal });
  const profile = new Feed(() => loadProfile(who, signal), signal, draw, period);
  /** @type {Feed<Answers<Device>>} */
  const devices = new Feed(fromProxies("registrations"), signal, draw, period);
  /** @type {Feed<Answers<Call>>} */
  const calls = new Feed(fromProxies("calls"), signal, draw, period);
  /** @type {Feed<Answers<Refusal>>} */
  const refusals = new Feed(fromProxies("refusals"), signal, draw, period);
  const feeds = [profile, devices, calls, refusals];
  const changed = () => Promise.all(feeds.map((feed) => feed.refresh()));

  /**
   * @template T
   * @param {(account: AccountName, item: T) => Promise<boolean>} action
   */
  const ifAllowed = (action) =>
    rights.readOnly
      ? undefined
      : async (/** @type {T} */ item) => (await action(who, item)) && changed();
  const showRefusals = refusalList(draw);
  const showDevices = deviceList(draw, ifAllowed(dropDevice));
  const showCalls = callList(draw, ifAllowed(endCall));

  const actions = h("div", { class: "tools" });
  const state = h("div", {});
  const diagnosis = verdict();
  const cards = {
    refusals: card("Recent refusals"),
    devices: card("Devices"),
    calls: card("Calls"),
    details: card("Account"),
    limits: card("Limits"),
  };
  const content = h(
    "div",
    { class: "stack" },
    diagnosis.element,
    h(
      "div",
      { class: "columns" },
      h(
        "div",
        { class: "stack" },
        cards.refusals.element,
        cards.devices.element,
        cards.calls.element,
      ),
      h("div", { class: "stack" }, cards.details.element, cards.limits.element),
    ),
    // A trace shows the operator's network, so a customer's token has none.
    !rights.realm && tracePanel(who, rights, signal),
  );

  function draw() {
    const missing = profile.error?.status === 404;
    const known = missing ? undefined : profile.value;
    const search = h("a", { href: searchLink(who.name) }, "Search all accounts for that name");
    content.hidden = !known;
    state.classList.toggle("card", !known);
    fill(
      state,
      missing ? empty("user", "There is no such account", search) : loaded(profile, () => null),
    );
    fill(actions, known && !rights.readOnly && actionsOn(known.account, changed));
    if (!known) {
      return;
    }
    if (feeds.every((feed) => feed.value ?? feed.error)) {
      // What is out of date is no evidence.
      const current = /** @template T @param {Feed<T>} feed */ (feed) =>
        feed.error ? undefined : feed.value;
      diagnosis.show({
        profile: known,
        devices: current(devices),
        calls: current(calls),
        refusals: current(refusals),
        now: now(),
      });
    }
    fill(cards.refusals.body, loaded(refusals, showRefusals));
    fill(cards.devices.body, loaded(devices, showDevices));
    fill(cards.calls.body, loaded(calls, showCalls));
    fill(cards.details.body, details(known));
    fill(cards.limits.body, limits(known, calls.value?.items));
  }

  draw();
  const title = h("h1", {}, h("bdi", {}, who.name), h("span", {}, "@", h("bdi", {}, who.realm)));
  return h("div", { class: "page" }, h("header", {}, title, actions), state, content);
}
