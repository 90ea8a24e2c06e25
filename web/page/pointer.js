// The mouse, fingers and the wheel; the cursor, and locking it.

import { ignoreRefusal } from "./dom.js";
import { canvas, positionOf, view } from "./screen.js";

/** By their bits in `buttons`. */
const BUTTONS = ["left", "right", "middle"];
/** What one notch of a wheel is, by `deltaMode`: pixels, lines and pages. */
const NOTCH = [100, 3, 1];

/**
 * @param {NonNullable<WindowConfig["cursorPicture"]>} picture
 * @param {Uint8Array<ArrayBuffer>} rgba
 */
function pictureCursor({ width, tip }, rgba) {
  const pixels = new ImageData(new Uint8ClampedArray(rgba.buffer), width);
  const sheet = Object.assign(document.createElement("canvas"), { width, height: pixels.height });
  sheet.getContext("2d")?.putImageData(pixels, 0, 0);
  return `url(${sheet.toDataURL()}) ${tip.join(" ")}, default`;
}

/** @param {Reporter} report */
export function watchPointer(report) {
  let [heldButtons, wantsLock, isLent, cursor] = [0, false, false, "default"];
  const isLocked = () => document.pointerLockElement === canvas;

  function follow() {
    canvas.style.cursor = isLent ? "default" : cursor;
    if (wantsLock && !isLent && !isLocked() && navigator.userActivation?.isActive !== false) {
      canvas.requestPointerLock?.()?.catch(ignoreRefusal);
    } else if (isLocked() && (isLent || !wantsLock)) {
      document.exitPointerLock();
    }
  }

  /**
   * A second button makes only a move event, so presses are read from the state of all the buttons.
   * @param {PointerEvent} event
   */
  function reportMouse(event) {
    const place = { kind: "pointer", ...positionOf(event) };
    const changed = heldButtons ^ event.buttons;
    if (!isLocked()) {
      report({ ...place, phase: "move" });
    } else if (event.movementX || event.movementY) {
      report({ kind: "motion", dx: event.movementX, dy: event.movementY });
    }
    BUTTONS.forEach((button, bit) => {
      if (changed & (1 << bit)) {
        report({ ...place, phase: event.buttons & (1 << bit) ? "down" : "up", button });
      }
    });
    heldButtons = event.buttons;
  }

  const phases = { pointerdown: "down", pointermove: "move", pointerup: "up", pointercancel: "gone" };
  for (const type of /** @type {(keyof typeof phases)[]} */ (Object.keys(phases))) {
    canvas.addEventListener(type, (event) => {
      if (event.pointerType === "touch") {
        return report({
          kind: "pointer",
          touch: event.pointerId >>> 0,
          phase: phases[type],
          ...positionOf(event),
        });
      }
      reportMouse(event);
      if (type === "pointerdown" && !isLocked()) {
        // So that a release outside the frame is seen.
        canvas.setPointerCapture(event.pointerId);
        follow();
      }
    });
  }
  canvas.addEventListener("pointerleave", (event) => {
    if (event.pointerType !== "touch") {
      report({ kind: "pointer", phase: "gone", ...positionOf(event) });
    }
  });
  // The browser keeps to itself the Escape that ends a lock.
  document.addEventListener("pointerlockchange", () => {
    if (wantsLock && !isLent && !isLocked() && document.hasFocus()) {
      [true, false].forEach((down) => report({ kind: "key_code", code: "Escape", down, repeats: false }));
    }
  });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  // An iPhone would magnify at a long press, and go back at a swipe from the edge.
  canvas.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
  const reportWheel = (/** @type {WheelEvent} */ event) => {
    event.preventDefault();
    const notch = NOTCH[event.deltaMode];
    const [dx, dy] = view.isTurned ? [event.deltaY, -event.deltaX] : [event.deltaX, event.deltaY];
    report({ kind: "wheel", dx: dx / notch, dy: dy / notch });
  };
  canvas.addEventListener("wheel", reportWheel, { passive: false });

  return {
    /**
     * @param {WindowConfig} config
     * @param {Uint8Array<ArrayBuffer>} rgba The cursor's picture.
     */
    configure(config, rgba) {
      const named = config.cursor === "hidden" ? "none" : config.cursor.replace("_", "-");
      cursor = config.cursorPicture ? pictureCursor(config.cursorPicture, rgba) : named;
      wantsLock = config.pointerLocked;
      follow();
    },
    /** @param {boolean} isFree The runtime's own screens need it. */
    free(isFree) {
      isLent = isFree;
      follow();
    },
  };
}
