import { ApiError, messageOf } from "../api.js";
import { fill, h } from "./dom.js";
import { button, notice } from "./parts.js";

const TOAST_MILLIS = 8000;

export const toasts = h("div", { class: "toasts", role: "status" });

/**
 * Says how an action ended.
 *
 * @param {Tone} tone
 * @param {string} text
 */
export function toast(tone, text) {
  const shown = notice(tone, text);
  toasts.replaceChildren(shown);
  setTimeout(() => shown.remove(), TOAST_MILLIS);
}

/**
 * A button that says whether it has copied the text.
 *
 * @param {string} label
 * @param {string} text
 */
export function copyButton(label, text) {
  const element = button(
    label,
    async () => {
      const copied = await navigator.clipboard.writeText(text).then(
        () => true,
        () => false,
      );
      element.lastChild?.replaceWith(
        h("span", { role: "status" }, copied ? "Copied" : "Not allowed to copy"),
      );
    },
    { icon: "copy", class: "small" },
  );
  return element;
}

export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) {
    dialog.close();
  }
}

/**
 * @param {string} label
 * @param {HTMLInputElement} input its id is the API's name for it
 * @param {string} [hint]
 */
export function field(label, input, hint) {
  if (hint) {
    input.setAttribute("aria-describedby", `${input.id}-hint`);
  }
  return h(
    "div",
    { class: "field" },
    h("label", { for: input.id }, label),
    input,
    hint && h("p", { class: "hint", id: `${input.id}-hint` }, hint),
  );
}

/**
 * @param {HTMLFormElement} form
 * @param {unknown} thrown
 */
function pointAtFault(form, thrown) {
  for (const input of form.querySelectorAll("input")) {
    const atFault = thrown instanceof ApiError && thrown.field === input.id;
    input.ariaInvalid = `${atFault}`;
    if (atFault) {
      input.focus();
    }
  }
}

/**
 * Opens a modal form. It stays open, with what was typed, until its action has succeeded.
 *
 * @param {{title: Content, body: Content, verb: string, danger?: boolean, action?: () => Promise<unknown>}} question
 *     with no action, it only informs
 * @returns {Promise<boolean>} once it has closed, whether the user went through with it
 */
export function ask({ title, body, verb, danger, action }) {
  const error = h("p", { class: "form-error", role: "alert" });
  const cancel = action && button("Cancel", () => form.ariaBusy || dialog.close());
  const confirm = h("button", { class: danger ? "primary danger" : "primary" }, verb);
  /** @type {HTMLFormElement} */
  const form = h(
    "form",
    { onsubmit: submit },
    h("h2", { id: "question" }, title),
    body,
    error,
    h("footer", {}, cancel, confirm),
  );
  const dialog = h("dialog", { "aria-labelledby": "question" }, form);
  /** @type {Promise<boolean>} */
  let outcome = Promise.resolve(false);

  async function attempt() {
    form.ariaBusy = "true";
    fill(error);
    try {
      await action?.();
      dialog.close();
      return true;
    } catch (thrown) {
      fill(error, messageOf(thrown));
      pointAtFault(form, thrown);
      if (!dialog.open) {
        toast("bad", messageOf(thrown));
      }
      return false;
    } finally {
      form.ariaBusy = null;
    }
  }

  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    if (!form.ariaBusy) {
      outcome = attempt();
    }
  }

  document.body.append(dialog);
  dialog.showModal();
  // A stray Enter must not do what cannot be undone.
  (form.querySelector("input") ?? (danger ? cancel : undefined) ?? confirm).focus();
  // Escape can close it while the request is under way. The outcome still counts then, since it
  // may be the only sight of a new password.
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(outcome);
    });
  });
}
