import { fill, h, svg } from "../ui/dom.js";
import { toMinute } from "../ui/time.js";
import { count, number } from "../ui/words.js";

/** @import { Point } from "./rates.js" */

const STEP = 10;
const HEIGHT = 100;

/** @param {number} most */
function roundUp(most) {
  const power = 10 ** Math.floor(Math.log10(Math.max(most, 1)));
  // The middle line is at a whole number too.
  return [2, 4, 6, 8, 10].map((factor) => factor * power).find((top) => top >= most) ?? most;
}

/**
 * A bar for each minute. The pointer or the arrow keys pick one, and the heading reads it out.
 *
 * @param {string} title
 * @param {string} noun
 */
export function chart(title, noun) {
  const reading = h("div", { class: "tools muted" });
  const scale = h("div", { class: "scale", "aria-hidden": "true" });
  const times = h("div", { class: "times", "aria-hidden": "true" });
  const bars = svg("svg", { preserveAspectRatio: "none", "aria-hidden": "true" });
  const plot = h(
    "div",
    { class: "plot", role: "slider", tabindex: 0, "aria-label": title, "aria-valuemin": 0 },
    bars,
  );
  /** @type {Point[]} */
  let points = [];
  /** @type {number | undefined} */
  let picked;

  function read() {
    const point = picked === undefined ? undefined : points[picked];
    const total = points.reduce((sum, { value }) => sum + value, 0);
    const text = point
      ? `${count(point.value, noun)} at ${toMinute(point.millis)}${point === points.at(-1) ? ", so far" : ""}`
      : `${count(total, noun)} in the last hour`;
    fill(reading, text);
    plot.ariaValueNow = `${picked ?? points.length - 1}`;
    plot.ariaValueText = text;
  }

  function draw() {
    const top = roundUp(Math.max(...points.map(({ value }) => value)));
    const bar = (/** @type {Point} */ { value }, /** @type {number} */ index) => {
      const height = value && Math.max(1.5, (value / top) * HEIGHT);
      const kind = index === points.length - 1 ? "partial" : "whole";
      return svg("rect", {
        class: kind,
        x: index * STEP + 1.5,
        width: STEP - 3,
        y: HEIGHT - height,
        height,
      });
    };
    bars.setAttribute("viewBox", `0 0 ${points.length * STEP} ${HEIGHT}`);
    plot.ariaValueMax = `${points.length - 1}`;
    fill(
      bars,
      [0, HEIGHT / 2, HEIGHT].map((y) =>
        svg("line", { x1: 0, x2: points.length * STEP, y1: y, y2: y }),
      ),
      picked !== undefined &&
        svg("rect", { class: "picked", x: picked * STEP, width: STEP, height: HEIGHT }),
      points.map(bar),
    );
    fill(
      scale,
      [top, top / 2, 0].map((value) => h("span", {}, number(value))),
    );
    fill(
      times,
      points.map(({ millis }, index) =>
        new Date(millis).getMinutes() % 15 === 0
          ? h("span", { "--at": (index + 0.5) / points.length }, toMinute(millis))
          : null,
      ),
    );
    read();
  }

  /** @param {number | undefined} index */
  function pick(index) {
    picked = index === undefined ? undefined : Math.max(0, Math.min(points.length - 1, index));
    draw();
  }

  plot.addEventListener("pointermove", ({ clientX }) => {
    const { left, width } = plot.getBoundingClientRect();
    pick(Math.floor(((clientX - left) / width) * points.length));
  });
  plot.addEventListener("pointerleave", () => pick(undefined));
  plot.addEventListener("focus", () => pick(picked ?? points.length - 1));
  plot.addEventListener("blur", () => pick(undefined));
  plot.addEventListener("keydown", (event) => {
    const at = picked ?? points.length - 1;
    const index = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: points.length }[event.key];
    if (index !== undefined) {
      event.preventDefault();
      pick(index);
    }
  });

  return {
    element: h(
      "section",
      { class: `card chart ${noun}`, "aria-label": title },
      h("header", {}, h("h2", {}, title), reading),
      h("div", { class: "frame" }, scale, plot, times),
    ),
    /** @param {Point[]} latest */
    show(latest) {
      points = latest;
      draw();
    },
  };
}
