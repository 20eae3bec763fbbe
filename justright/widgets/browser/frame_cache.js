/** @file The browser's cache of one figure's frames. */

/** @import { Frame } from "./player.js" */

const MAX_CACHED_FRAMES = 300; // A heuristic bound on memory.

/** A least-recently-used cache. An entry of null records that the source declined the frame. */
export class FrameCache {
  #entries = new Map(); // In order of insertion, so the first key is the least recently set.
  #releaseFrame;

  /** @param {(frame: Frame) => void} releaseFrame Frees the resources of a deleted frame. */
  constructor(releaseFrame) {
    this.#releaseFrame = releaseFrame;
  }

  /** Return whether `key` has an entry, which may be null. */
  has(key) {
    return this.#entries.has(key);
  }

  /** Return the entry of `key`, or undefined. This does not count as a use. */
  get(key) {
    return this.#entries.get(key);
  }

  /** Store `frame` as the most recently used entry, and evict one if the cache is full. */
  set(key, frame) {
    this.#entries.delete(key);
    this.#entries.set(key, frame);
    if (this.#entries.size > MAX_CACHED_FRAMES) {
      const [oldestKey] = this.#entries.keys();
      this.delete(oldestKey);
    }
  }

  /** Delete the entry of `key`, if there is one, and release its frame. */
  delete(key) {
    const frame = this.#entries.get(key);
    if (frame) this.#releaseFrame(frame);
    this.#entries.delete(key);
  }

  /** Delete every entry, except that of `retainedKey` if it is given. */
  clear(retainedKey) {
    for (const key of this.#entries.keys()) {
      if (key !== retainedKey) this.delete(key);
    }
  }
}
