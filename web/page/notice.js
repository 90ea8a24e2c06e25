// What covers the game: the loading screen, and the message when it ends or fails.

import { element } from "./dom.js";

const notice = element("notice", HTMLElement);
const progress = element("progress", HTMLProgressElement);
const again = element("again", HTMLButtonElement);
again.addEventListener("click", () => location.reload());

/**
 * Fetches files side by side, and shows how much of them has come.
 * @param {Download[]} downloads
 */
export function download(downloads) {
  progress.max = downloads.reduce((total, { bytes }) => total + bytes, 0);
  return downloads.map(async ({ url, bytes }) => {
    const response = await fetch(url);
    if (!response.ok || !response.body) {
      throw new Error(`${url} is missing (${response.status}). All of the game's files must be uploaded`);
    }
    let received = 0;
    /** @type {TransformStream<Uint8Array<ArrayBuffer>, Uint8Array<ArrayBuffer>>} */
    const counter = new TransformStream({
      transform(chunk, next) {
        received += chunk.length;
        progress.value += chunk.length;
        next.enqueue(chunk);
      },
      flush: (next) =>
        received === bytes ? undefined : next.error(new Error(`${url} is damaged or cut short`)),
    });
    return response.body.pipeThrough(counter);
  });
}

export function hideNotice() {
  notice.hidden = true;
}

/** @param {string} message */
export function showEnding(message) {
  element("message", HTMLElement).textContent = message;
  [notice.hidden, progress.hidden, again.hidden] = [false, true, false];
}

/**
 * @param {string} name
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
export function offerFile(name, bytes) {
  const link = Object.assign(document.createElement("a"), { download: name, textContent: name });
  link.href = URL.createObjectURL(new Blob([bytes]));
  element("files", HTMLElement).append(link);
}
