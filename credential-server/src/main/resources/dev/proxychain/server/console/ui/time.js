import { h } from "./dom.js";
import { count } from "./words.js";

/** @type {[seconds: number, unit: string][]} */
const UNITS = [
  [365 * 86_400, "year"],
  [86_400, "day"],
  [3600, "hour"],
];
// A Date header is cut to whole seconds, and takes a while to arrive.
const SKEW_MILLIS = 5000;

let skew = 0;

/** @param {string | null} date a reply's Date header, since the desk's own clock may be wrong */
export function setServerTime(date) {
  const difference = Date.parse(date ?? "") - Date.now();
  skew = Math.abs(difference) > SKEW_MILLIS ? difference : 0;
}

export const now = () => Date.now() + skew;

/** @param {number} millis */
export function span(millis) {
  const seconds = Math.abs(millis) / 1000;
  const large = UNITS.find(([size]) => seconds >= 2 * size);
  return large
    ? count(Math.floor(seconds / large[0]), large[1])
    : `${Math.max(1, Math.floor(seconds / 60))} min`;
}

/** @param {number} millis how long ago; below zero for what is to come */
export function relative(millis) {
  if (Math.abs(millis) < 60_000) {
    return millis > -SKEW_MILLIS ? "just now" : "in under a minute";
  }
  return millis > 0 ? `${span(millis)} ago` : `in ${span(millis)}`;
}

/** @param {number} millis */
export function stopwatch(millis) {
  const seconds = Math.max(0, Math.floor(millis / 1000));
  const [minutes, rest] = [Math.floor(seconds / 60), `${seconds % 60}`.padStart(2, "0")];
  return minutes < 60
    ? `${minutes}:${rest}`
    : `${Math.floor(minutes / 60)}:${`${minutes % 60}`.padStart(2, "0")}:${rest}`;
}

const STYLES = {
  relative,
  span,
  stopwatch,
  countdown: (/** @type {number} */ millis) => stopwatch(-millis),
};

/**
 * Makes a time that {@link tick} keeps current.
 *
 * @param {string} instant
 * @param {keyof typeof STYLES} [style]
 */
export function time(instant, style = "relative") {
  const date = new Date(instant);
  const text = STYLES[style](now() - date.getTime());
  return h("time", { datetime: instant, title: date.toLocaleString(), "data-style": style }, text);
}

/** @param {HTMLElement} root */
export function tick(root) {
  for (const element of root.querySelectorAll("time")) {
    const style = /** @type {keyof typeof STYLES} */ (element.getAttribute("data-style"));
    const text = STYLES[style](now() - Date.parse(element.dateTime));
    if (element.textContent !== text) {
      element.textContent = text;
    }
  }
}

const CLOCK = /** @type {const} */ ({ hour: "2-digit", minute: "2-digit", hourCycle: "h23" });

/** Formats as 03:07, in the desk's time zone. */
export const toMinute = new Intl.DateTimeFormat("en", CLOCK).format;

/** Formats as 03:07:15.042. */
export const toMillisecond = new Intl.DateTimeFormat("en", {
  ...CLOCK,
  second: "2-digit",
  fractionalSecondDigits: 3,
}).format;

/** Formats as Jan 31, 2027. */
export const toDay = new Intl.DateTimeFormat("en", { dateStyle: "medium" }).format;
