// What covers the game: the loading screen, and the message when it ends or fails.

import { element, ignoreRefusal } from "./dom.js";

const notice = element("notice", HTMLElement);
const progress = element("progress", HTMLProgressElement);
const again = element("again", HTMLButtonElement);
again.addEventListener("click", () => location.reload());

/**
 * Fetches files side by side, and shows how much of them has come.
 * @param {Download[]} downloads
 * @param {(error: Error) => void} fail A stream's reader would not be given the reason.
 */
export function download(downloads, fail) {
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
      flush() {
        if (received !== bytes) {
          fail(new Error(`${url} is damaged or cut short`));
          // So that the browser's cache does not keep it.
          fetch(url, { cache: "reload" }).then((fresh) => fresh.blob(), ignoreRefusal);
        }
      },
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
