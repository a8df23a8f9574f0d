/**
 * Returns the limit in force, which is Infinity if there is none.
 *
 * @param {Pick<Profile, "account" | "defaults">} profile
 * @param {keyof Limits} which
 */
export function limitOf({ account, defaults }, which) {
  const limit = account[which] ?? defaults[which];
  return typeof limit === "number" ? limit : Number.POSITIVE_INFINITY;
}

/**
 * Counts the account's own calls at the proxy that has most, since each proxy counts for itself.
 *
 * @param {Call[]} calls
 */
export function callsCounted(calls) {
  const outgoing = calls.filter(({ direction }) => direction === "outgoing");
  const atProxy = (/** @type {Call} */ call) =>
    outgoing.filter(({ proxy }) => proxy === call.proxy).length;
  return Math.max(0, ...outgoing.map(atProxy));
}
