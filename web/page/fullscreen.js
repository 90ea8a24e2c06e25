// Full screen, as the game asks for it or by the page's own button. The button would cover a part of the game, so it
// shows only for a moment: at the start, when the frame changes, and when the mouse moves near it.

import { element, ignoreRefusal, onGesture } from "./dom.js";
import { view } from "./screen.js";

const SHOWN_MS = 4000;
const REACH = 120;

const button = element("fullscreen", HTMLButtonElement);
let isWanted = false;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let hiding;

function follow() {
  if (document.fullscreenEnabled && isWanted !== Boolean(document.fullscreenElement)) {
    (isWanted ? document.documentElement.requestFullscreen() : document.exitFullscreen()).catch(
      ignoreRefusal,
    );
  }
}

export function showButton() {
  button.hidden = !document.fullscreenEnabled || Boolean(document.fullscreenElement);
  clearTimeout(hiding);
  hiding = setTimeout(() => (button.hidden = true), SHOWN_MS);
}

/** @param {Reporter} report */
export function watchFullscreen(report) {
  let askedByGame = false;
  onGesture(follow);
  button.addEventListener("mousedown", (event) => event.preventDefault());
  button.addEventListener("click", () => document.documentElement.requestFullscreen().catch(ignoreRefusal));
  addEventListener("resize", showButton);
  addEventListener("pointermove", ({ pointerType, buttons, clientX, clientY }) => {
    if (
      pointerType === "mouse" &&
      !buttons &&
      Math.hypot(innerWidth - clientX, innerHeight - clientY) < REACH
    ) {
      showButton();
    }
  });
  document.addEventListener("fullscreenchange", () => {
    isWanted = Boolean(document.fullscreenElement);
    report({ kind: "fullscreen", is_on: isWanted });
    showButton();
    if (isWanted && view.orientation !== "any") {
      const orientation = /** @type {{ lock?: (way: string) => Promise<void> }} */ (screen.orientation);
      orientation.lock?.(view.orientation).catch(ignoreRefusal);
    }
  });
  /** @param {WindowConfig} config */
  return ({ fullscreen }) => {
    if (fullscreen !== askedByGame) {
      isWanted = askedByGame = fullscreen;
      follow();
    }
  };
}
