// The direction of gravity on the game's screen. It comes from the orientation event, since browsers disagree on the
// signs of the motion event.

import { ignoreRefusal, onGesture } from "./dom.js";
import { turn, view } from "./screen.js";

/** The sensor's noise is larger, and each change is recorded. */
const STEPS = 1000;

/** @type {number[] | undefined} To the device's right, to its bottom and to its back. */
let gravity;
let [isWatching, lastReported] = [false, ""];

export function watchTilt() {
  if (isWatching) {
    return;
  }
  isWatching = true;
  addEventListener("deviceorientation", ({ beta, gamma }) => {
    if (beta !== null && gamma !== null) {
      const [pitch, roll] = [beta, gamma].map((degrees) => (degrees * Math.PI) / 180);
      gravity = [Math.sin(roll) * Math.cos(pitch), Math.sin(pitch), Math.cos(roll) * Math.cos(pitch)];
    }
  });
  // An iPhone asks the player first.
  const sensor = /** @type {{ requestPermission?: () => Promise<string> } | undefined} */ (
    window.DeviceOrientationEvent
  );
  onGesture(() => gravity ?? sensor?.requestPermission?.().catch(ignoreRefusal));
}

/** @param {Reporter} report */
export function pollTilt(report) {
  if (!gravity) {
    return;
  }
  let onScreen = gravity;
  for (let turns = screen.orientation.angle / 90 + Number(view.isTurned); turns > 0; turns--) {
    onScreen = turn(onScreen);
  }
  const [x, y, z] = [onScreen[0], onScreen[1], gravity[2]].map((part) => Math.round(part * STEPS) / STEPS);
  if (lastReported !== String([x, y, z])) {
    lastReported = String([x, y, z]);
    report({ kind: "tilt", x, y, z });
  }
}
