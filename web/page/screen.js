// The canvas's size and place: it fills the frame at the screen's density, and is turned if the game wants the phone
// held the other way. Few browsers let a page lock the orientation, and none outside full screen.

import { element } from "./dom.js";

/** Every GPU that drives a screen this large can draw this much. */
const LONGEST_SIDE = 8192;

export const canvas = element("canvas", HTMLCanvasElement);
const frame = element("frame", HTMLElement);
const stage = element("stage", HTMLElement);
const isHandheld = matchMedia("(pointer: coarse)");

export const view = {
  /** @type {WindowConfig["orientation"]} */
  orientation: "any",
  density: 1,
  /** By a quarter turn clockwise. */
  isTurned: false,
  /** The page around this one has left it no room. */
  isCollapsed: false,
};
let frameWidth = 0;
let lastMeasure = "";

/**
 * A direction on the screen, as it is after a quarter turn of the picture clockwise.
 * @param {number[]} direction
 */
export function turn([x, y]) {
  return [y, -x];
}

/**
 * In the canvas's pixels.
 * @param {{ clientX: number, clientY: number }} event
 */
export function positionOf({ clientX, clientY }) {
  const [x, y] = view.isTurned ? turn([clientX - frameWidth, clientY]) : [clientX, clientY];
  return { x: x * view.density, y: y * view.density };
}

/**
 * No event tells of every change of density or of the safe area, so this is called for each frame.
 * @returns {PageEvent | undefined} Only if something has changed.
 */
export function fitCanvas() {
  const { width, height } = frame.getBoundingClientRect();
  view.isCollapsed = width * height === 0;
  if (view.isCollapsed) {
    return undefined;
  }
  const held = width > height ? "landscape" : "portrait";
  // A frame's shape alone says nothing of the phone's.
  const isHeldSo = screen.orientation.type.startsWith(held);
  view.isTurned = isHandheld.matches && isHeldSo && view.orientation !== "any" && view.orientation !== held;
  view.density = Math.min(devicePixelRatio, LONGEST_SIDE / Math.max(width, height));
  frameWidth = width;

  const { paddingLeft, paddingTop, paddingRight, paddingBottom } = getComputedStyle(frame);
  const margins = [paddingLeft, paddingTop, paddingRight, paddingBottom];
  const toPixels = (/** @type {number} */ length) => Math.round(length * view.density);
  const size = (view.isTurned ? [height, width] : [width, height]).map((side) => Math.max(toPixels(side), 1));
  const insets = margins.map((_, side) => toPixels(parseFloat(margins[(side + Number(view.isTurned)) % 4])));
  const event = {
    kind: "resized",
    size,
    insets,
    density: view.density,
    screen: [screen.width, screen.height],
  };

  const measure = JSON.stringify([event, view.isTurned]);
  if (measure === lastMeasure) {
    return undefined;
  }
  lastMeasure = measure;
  [canvas.width, canvas.height] = size;
  [canvas.style.width, canvas.style.height] = size.map((side) => `${side / view.density}px`);
  stage.style.transform = view.isTurned ? `translateX(${width}px) rotate(90deg)` : "";
  return event;
}
