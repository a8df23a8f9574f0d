import { ApiError, messageOf } from "../api.js";

/**
 * Something that a page loads, and may keep up to date while the tab is on show.
 *
 * @template T
 */
export class Feed {
  /** @type {T | undefined} the last that was loaded; it outlasts a failure */
  value;
  /** @type {ApiError | undefined} why the last load failed */
  error;

  #load;
  #signal;
  #changed;
  #period;
  #round = 0;
  #timer = 0;

  /**
   * @param {() => Promise<T>} load
   * @param {AbortSignal} signal ends it
   * @param {() => void} changed
   * @param {(value: T | undefined) => number} [period] the pause between loads, in milliseconds
   */
  constructor(load, signal, changed, period) {
    this.#load = load;
    this.#signal = signal;
    this.#changed = changed;
    this.#period = period;
    signal.addEventListener("abort", () => clearTimeout(this.#timer));
    if (period) {
      document.addEventListener("visibilitychange", () => this.#poll(), { signal });
    }
    void this.refresh();
  }

  #poll() {
    if (!document.hidden) {
      void this.refresh();
    }
  }

  /** Loads it now. A reply that is still on its way may be older, and is passed over. */
  async refresh() {
    clearTimeout(this.#timer);
    const round = ++this.#round;
    const [result] = await Promise.allSettled([Promise.resolve().then(this.#load)]);
    if (round !== this.#round || this.#signal.aborted) {
      return;
    }
    if (result.status === "fulfilled") {
      this.value = result.value;
      this.error = undefined;
    } else {
      const { reason } = result;
      this.error = reason instanceof ApiError ? reason : new ApiError(0, messageOf(reason));
    }
    if (this.#period) {
      this.#timer = setTimeout(() => this.#poll(), this.#period(this.value));
    }
    this.#changed();
  }
}
