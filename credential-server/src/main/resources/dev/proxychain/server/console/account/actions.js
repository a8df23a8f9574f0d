import { accountPath, request } from "../api.js";
import { ask, toast } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { endpoint, facts, silence } from "../ui/parts.js";

/**
 * Says what became of something that the proxies were asked to end.
 *
 * @param {Coverage} coverage
 * @param {number} ended
 * @param {string} done
 * @param {string} gone
 */
function report(coverage, ended, done, gone) {
  if (ended > 0) {
    toast("good", done);
  } else if (coverage.complete) {
    toast("plain", gone);
  } else {
    toast("warn", `That may not have worked: ${silence(coverage)}.`);
  }
}

/**
 * @param {Account} account
 * @param {boolean} enabled
 */
export function setEnabled(account, enabled) {
  const verb = enabled ? "Enable" : "Disable";
  const effect = enabled
    ? "Whoever has its password can register and call again."
    : "Its calls end and its devices are dropped. It cannot register or call until it is enabled again.";
  return ask({
    title: [`${verb} `, h("bdi", {}, account.name), "?"],
    body: h("p", {}, effect),
    verb: `${verb} account`,
    danger: !enabled,
    async action() {
      await request("PATCH", accountPath(account), { body: { enabled } });
      toast("good", `The account is ${enabled ? "enabled" : "disabled"}.`);
    },
  });
}

/**
 * @param {AccountName} account
 * @param {Device} device
 */
export function dropDevice(account, { contact, source }) {
  return ask({
    title: "Drop this device?",
    body: [
      h(
        "p",
        {},
        "It gets no calls until it registers again. To keep it out, also reset the password.",
      ),
      facts([
        ["Contact", h("code", {}, contact)],
        ["Address", endpoint(source)],
      ]),
    ],
    verb: "Drop device",
    danger: true,
    async action() {
      /** @type {Coverage & {dropped: number}} */
      const reply = await request(
        "DELETE",
        `${accountPath(account)}/registrations?${new URLSearchParams({ contact })}`,
      );
      report(reply, reply.dropped, "The device is dropped.", "The device had already gone.");
    },
  });
}

/**
 * @param {AccountName} account
 * @param {Call} call
 */
export function endCall(account, { callId, from, to }) {
  return ask({
    title: "End this call?",
    body: [
      h("p", {}, "Both sides are cut off at once."),
      facts([
        ["From", h("code", {}, from)],
        ["To", h("code", {}, to)],
      ]),
    ],
    verb: "End call",
    danger: true,
    async action() {
      /** @type {Answers<Call>} */
      const reply = await request(
        "DELETE",
        `${accountPath(account)}/calls?${new URLSearchParams({ callId })}`,
      );
      report(reply, reply.items.length, "The call is ended.", "The call had already ended.");
    },
  });
}
