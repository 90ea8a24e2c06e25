// Packs a small game for the web, and plays it in a page as a player would get it.

import assert from "node:assert/strict";

import { PNG } from "pngjs";

import { moonstage, newContext, newFolder, serveFolder, until, writeFiles } from "./support.js";

export const PHONE = {
  viewport: { width: 390, height: 844 },
  deviceScaleFactor: 2,
  isMobile: true,
  hasTouch: true,
};

/** `body` runs with `ms` and `scene` in scope. `tell(event, ...)` prints each such event with those of its fields. */
export function gameFiles(body, settings = "") {
  const main = `local ms = require "moonstage" return { scene = function() local scene = ms.scene { background = "#204060" }
    ${body}
    scene:after(0.05, function() print("ready") end)
    return scene end }`;
  const tell = `local function tell(event, ...) local fields = { ... } require("moonstage").on(event, function(e) local words = { event } for _, field in ipairs(fields) do words[#words + 1] = tostring(e[field]) end print(table.concat(words, " ")) end) end `;
  return { "main.lua": tell + main, "runtime.toml": `${settings}\n[engine]\nid = "probe"` };
}

export function pack(files, site = newFolder()) {
  moonstage("pack", writeFiles(files), "--web", "--no-check", "--output", site);
  return site;
}

/** Opens a page. Its `expect` waits for the next line of output that equals a text or matches a pattern. */
export async function openPage(context, url, prepare = async () => {}) {
  const [page, lines] = [await context.newPage(), []];
  let read = 0;
  page.on("console", (message) => lines.push(message.text()));
  page.on("pageerror", (error) => lines.push(`uncaught ${error.stack}`));
  await prepare(page);
  await page.goto(url);
  const expect = async (wanted) => {
    const matches = (line, index) => index >= read && (wanted.test?.(line) ?? line === wanted);
    read = await until(
      () => lines.findIndex(matches) + 1,
      () => `"${wanted}" after line ${read} of:\n${lines.join("\n")}`,
    );
    assert.deepEqual(
      lines.filter((line) => line.startsWith("uncaught")),
      [],
    );
    return lines[read - 1];
  };
  const devtools = await context.newCDPSession(page);
  /** The colour on the screen at a point in CSS pixels. Playwright's screenshot would undo a rotation. */
  const pixel = async (x, y) => {
    const shot = await devtools.send("Page.captureScreenshot");
    const { data, width } = PNG.sync.read(Buffer.from(shot.data, "base64"));
    const { result } = await devtools.send("Runtime.evaluate", { expression: "innerWidth" });
    const [column, row] = [x, y].map((length) => Math.floor((length * width) / result.value));
    return `#${data.toString("hex", 4 * (row * width + column)).slice(0, 6)}`;
  };
  const expectPixel = (x, y, color) =>
    until(
      async () => (await pixel(x, y)) === color,
      () => `${color} at ${x}, ${y} after:\n${lines.join("\n")}`,
    );
  return { page, lines, expect, pixel, expectPixel, devtools };
}

/** Starts a game, and closes it when the test ends. */
export async function play(test, files, { prepare, waits = true, ...options } = {}) {
  const [site, context] = [pack(files), await newContext(options)];
  test.after(() => context.close());
  const server = await serveFolder(site);
  const opened = await openPage(context, server.url, prepare);
  if (waits) {
    await opened.expect("ready");
  }
  return { ...opened, context, server, site };
}

/** Headless Chromium never hides a page, so this says what a browser would. */
export function setHidden(page, isHidden) {
  return page.evaluate((value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, isHidden);
}
