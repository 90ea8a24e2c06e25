// Gamepads, which a page must poll.

import { ignoreRefusal } from "./dom.js";

// In the order of the standard layout.
const BUTTONS =
  `south east west north left_shoulder right_shoulder left_trigger right_trigger select start left_stick
  right_stick up down left right home`.split(/\s+/);
const AXES = ["left_x", "left_y", "right_x", "right_y"];

/** @type {Map<number, Map<string, number>>} By device: the values that the game has been told. */
const known = new Map();
// The game lets go of everything when it loses the focus.
addEventListener("focus", () => known.forEach((values) => values.clear()));

function connectedPads() {
  try {
    return navigator.getGamepads().filter((pad) => pad !== null);
  } catch {
    // A frame may be denied them.
    return [];
  }
}

/** @param {Reporter} report */
export function pollPads(report) {
  const pads = connectedPads();
  for (const device of known.keys()) {
    if (!pads.some((pad) => pad.index === device)) {
      known.delete(device);
      report({ kind: "pad_disconnected", device });
    }
  }
  for (const { index: device, id, buttons, axes } of pads) {
    const values = known.get(device) ?? new Map();
    if (!known.has(device)) {
      known.set(device, values);
      report({ kind: "pad_connected", device, name: id });
    }
    /**
     * @param {string} name
     * @param {number} value
     */
    const update = (name, value) => {
      if (value !== (values.get(name) ?? 0) && Number.isFinite(value)) {
        values.set(name, value);
        report({
          kind: "pad_changed",
          device,
          control: `pad_${name}`,
          value: Math.max(-1, Math.min(value, 1)),
        });
      }
    };
    BUTTONS.forEach((name, index) =>
      update(name, Number(buttons[index]?.[name.endsWith("trigger") ? "value" : "pressed"])),
    );
    AXES.forEach((name, index) => update(name, axes[index]));
  }
}

/**
 * @param {number} device
 * @param {[number, number]} strengths
 * @param {number} duration In milliseconds.
 */
export function rumble(device, [strongMagnitude, weakMagnitude], duration) {
  const motors = connectedPads().find((pad) => pad.index === device)?.vibrationActuator;
  motors?.playEffect("dual-rumble", { duration, strongMagnitude, weakMagnitude }).catch(ignoreRefusal);
}
