import { fill, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { skeleton } from "../ui/parts.js";
import { diagnose } from "./diagnosis.js";

/** @import { Check, Evidence } from "./diagnosis.js" */

/** @param {Check} check */
function step({ name, tone, state }) {
  return h("li", { class: tone }, icon(tone), h("div", {}, h("b", {}, name), h("span", {}, state)));
}

/** The diagnosis, with which an account's page leads. */
export function verdict() {
  const element = h("section", { class: "card verdict", "aria-label": "Diagnosis" }, skeleton());
  return {
    element,
    /** @param {Evidence} evidence */
    show(evidence) {
      const { tone, headline, detail, checks } = diagnose(evidence);
      fill(
        element,
        h(
          "div",
          { class: `finding ${tone}` },
          icon(tone),
          h("div", {}, h("h2", {}, headline), h("p", {}, detail)),
        ),
        h("ul", { class: "checks" }, checks.map(step)),
      );
    },
  };
}
