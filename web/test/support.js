// What the tests share: Chromium, a plain file server, and the desktop's `moonstage`.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { chromium } from "playwright-core";

export const ROOT = path.resolve(import.meta.dirname, "../..");
export const MOONSTAGE = process.env.MOONSTAGE ?? path.join(ROOT, "target/release/moonstage");
export const RUNTIME = path.join(path.dirname(MOONSTAGE), "moonstage-web.zip");

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".png": "image/png" };
const SWIFTSHADER = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"];
const MESA = ["--use-angle=gles-egl", "--ignore-gpu-blocklist", "--enable-gpu"];

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "moonstage-web-"));
const cleanUps = [];
let browser;
let driver = SWIFTSHADER;

export async function cleanUp() {
  await (await browser)?.close();
  cleanUps.forEach((stop) => stop());
  fs.rmSync(scratch, { recursive: true, force: true });
}

export const newFolder = () => fs.mkdtempSync(path.join(scratch, "folder-"));

export function writeFiles(files, folder = newFolder()) {
  for (const [name, contents] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), contents);
  }
  return folder;
}

export function moonstage(...words) {
  const env = { ...process.env, XDG_DATA_HOME: scratch, LIBGL_ALWAYS_SOFTWARE: "1" };
  return execFileSync(MOONSTAGE, words, { encoding: "utf8", stdio: "pipe", env });
}

export function browserOptions(flags = []) {
  const folders = process.env.PATH.split(path.delimiter);
  const onPath = folders.map((folder) => path.join(folder, "chromium")).find(fs.existsSync);
  return {
    executablePath: process.env.CHROMIUM ?? onPath,
    args: [...driver, "--disable-background-networking", ...flags],
    env: { ...process.env, EGL_PLATFORM: "surfaceless", LIBGL_ALWAYS_SOFTWARE: "1" },
  };
}

/** The desktop's driver, for comparing pictures. Chromium's own rounds each corner to a sixteenth of a pixel. */
export function drawWithMesa() {
  driver = MESA;
}

export async function newContext(options = {}) {
  browser ??= chromium.launch(browserOptions());
  return (await browser).newContext({ viewport: { width: 800, height: 600 }, ...options });
}

/** Starts a server on loopback, whose `url` ends in a slash. */
export async function listen(handle) {
  const server = http.createServer(handle).listen(0, "127.0.0.1");
  await once(server, "listening");
  const stop = () => void server.close().closeAllConnections();
  cleanUps.push(stop);
  const { port } = server.address();
  return { server, port, url: `http://localhost:${port}/`, stop };
}

/** Serves a folder as the plainest host would: with no header but the type. */
export function serveFolder(folder) {
  return listen((request, response) => {
    const name = path.join(
      folder,
      new URL(request.url, "http://localhost").pathname.replace(/\/$/, "/index.html"),
    );
    if (!fs.existsSync(name)) {
      return response.writeHead(404).end();
    }
    response.setHeader("content-type", TYPES[path.extname(name)] ?? "application/octet-stream");
    return response.end(fs.readFileSync(name));
  });
}

export async function until(condition, describe, seconds = 30) {
  for (const end = Date.now() + seconds * 1000; Date.now() < end; await sleep(20)) {
    const result = await condition();
    if (result) {
      return result;
    }
  }
  throw new Error(`waited in vain for ${describe()}`);
}
