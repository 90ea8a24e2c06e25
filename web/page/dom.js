// What the other modules need of the document.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) {
    throw new Error(`index.html has no ${type.name} with the id "${id}"`);
  }
  return found;
}

/**
 * Calls `act` at each touch, click and key press. Only then may a page start sound or take over the screen.
 * @param {() => void} act
 */
export function onGesture(act) {
  for (const type of ["mousedown", "touchend", "keydown"]) {
    addEventListener(type, act, { capture: true });
  }
}

/** For a request that the browser may refuse, when the game can do without. */
export function ignoreRefusal() {}
