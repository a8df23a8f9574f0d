import { h, svg } from "./dom.js";

const RING = "M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0";

// Strokes on a grid of 24.
const PATHS = {
  good: `${RING}M8 12.5l3 3l5-6.5`,
  warn: "M12 3.5l9.5 16.5h-19zM12 10v4.5M12 17.2v.1",
  bad: `${RING}M9 9l6 6M15 9l-6 6`,
  plain: `${RING}M8.5 12h7`,
  search: "M4 10.5a6.5 6.5 0 1 0 13 0a6.5 6.5 0 1 0-13 0M15.5 15.5l5 5",
  plus: "M12 5v14M5 12h14",
  next: "M9.5 6l6 6l-6 6",
  out: "M10 4H5v16h5M10 12h10M16 8l4 4l-4 4",
  user: "M8 8a4 4 0 1 0 8 0a4 4 0 1 0-8 0M4.5 20.5c1-7 14-7 15 0",
  key: "M3 15.5a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0M11 12l9-8M17 7l3 3",
  power: "M12 3v9M7 6.5a8 8 0 1 0 10 0",
  device: "M8 3h8a2 2 0 0 1 2 2v14a2 2 0 0 1-2 2H8a2 2 0 0 1-2-2V5a2 2 0 0 1 2-2M11 17.5h2",
  call: "M4 4h4.5l1.5 4.5l-2 2q2 3.5 5.5 5.5l2-2l4.5 1.5V20C11 20 4 13 4 4",
  outgoing: "M7 17L17 7M9 7h8v8",
  incoming: "M17 7L7 17M15 17H7V9",
  trace: "M4 3v18M20 3v18M7 8h9M13.5 5.5L16 8l-2.5 2.5M17 16H8M10.5 13.5L8 16l2.5 2.5",
  server: "M4 4h16v6.5H4zM4 13.5h16V20H4zM7.5 7.2v.1M7.5 16.7v.1",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export function icon(name) {
  return svg(
    "svg",
    { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" },
    svg("path", { d: PATHS[name] }),
  );
}

export const logo = () => h("img", { class: "logo", src: "console/icon.svg", alt: "" });
