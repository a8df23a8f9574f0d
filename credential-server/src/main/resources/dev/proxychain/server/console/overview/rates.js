/** @typedef {{millis: number, value: number}} Point */

const MINUTE = 60_000;

/**
 * Adds up the proxies' counts for each minute of the last hour, oldest first.
 *
 * @param {Pick<Overview, "time" | "proxies">} overview
 * @param {"calls" | "refusals"} what
 * @returns {Point[]}
 */
export function lastHour({ time, proxies }, what) {
  const first = Math.floor(Date.parse(time) / MINUTE) - 59;
  const points = Array.from({ length: 60 }, (_, n) => ({ millis: (first + n) * MINUTE, value: 0 }));
  for (const minute of proxies.flatMap((proxy) => proxy.minutes)) {
    const point = points[Math.floor(Date.parse(minute.time) / MINUTE) - first];
    if (point) {
      point.value += minute[what];
    }
  }
  return points;
}
