// The page's side of `moonstage serve`: it loads again after a save, and passes the game's output to the terminal.

import { ignoreRefusal } from "./dom.js";

const POLL_MS = 250;
const MAX_WAITING_LINES = 1000;

/**
 * Returns a function that takes a line of output.
 * @param {string} stamp Of the files that this page was made from.
 */
export function followServer(stamp) {
  /** @type {string[]} */
  const waiting = [];
  async function poll() {
    if (waiting.length > 0) {
      await fetch("log", { method: "POST", body: `${waiting.splice(0).join("\n")}` }).catch(ignoreRefusal);
    }
    const newest = await fetch("stamp").then((response) => response.text(), ignoreRefusal);
    if (newest && newest !== stamp) {
      location.reload();
    } else {
      setTimeout(poll, POLL_MS);
    }
  }
  poll();
  return (/** @type {string} */ line) => void (waiting.length < MAX_WAITING_LINES && waiting.push(line));
}
