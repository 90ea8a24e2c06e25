// Runs the runtime's commands for tests in a bare page, on a copy of some files.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

import { RUNTIME, newContext, newFolder, serveFolder, writeFiles } from "./support.js";

const PAGE = `<!doctype html><canvas></canvas><script src="engine/xz-decompress.js"></script>`;

function filesUnder(root, names) {
  const expand = (name) =>
    fs.statSync(path.join(root, name)).isDirectory()
      ? fs.readdirSync(path.join(root, name)).flatMap((child) => expand(`${name}/${child}`))
      : [name];
  return names.flatMap(expand);
}

async function runInPage({ sizes, command, outputs, environment }) {
  const { loadEngine } = await import("/engine/engine.js");
  const lines = [];
  const host = { end() {}, keepFiles() {} };
  const { body } = await fetch("engine/runtime.bin");
  const print = (line) => lines.push(line);
  const engine = await loadEngine(body, document.querySelector("canvas"), host, print, environment);
  let bytes = new Uint8Array(await (await fetch("files.bin")).arrayBuffer());
  for (const [name, size] of sizes) {
    engine.files.mkdirTree(`/files/${name}`.replace(/\/[^/]*$/, ""));
    engine.files.writeFile(`/files/${name}`, bytes.subarray(0, size));
    bytes = bytes.subarray(size);
  }
  try {
    const code = engine.run(command);
    return { code, lines, outputs: outputs.map((name) => engine.files.readFile(name).toBase64()) };
  } catch (error) {
    throw new Error(`${error.stack ?? error.message}\nafter:\n${lines.slice(-20).join("\n")}`, {
      cause: error,
    });
  }
}

/** Returns a function that runs a command with those files of `root` in the page's /files, and reads back `outputs`. */
export async function commandRunner(root, names, replaced = {}) {
  const read = (name) =>
    name in replaced ? Buffer.from(replaced[name]) : fs.readFileSync(path.join(root, name));
  const files = filesUnder(root, names).map((name) => [name, read(name)]);
  const folder = newFolder();
  execFileSync("python3", ["-m", "zipfile", "-e", RUNTIME, folder]);
  writeFiles({ "index.html": PAGE, "files.bin": Buffer.concat(files.map(([, bytes]) => bytes)) }, folder);
  const { url } = await serveFolder(folder);
  const sizes = files.map(([name, bytes]) => [name, bytes.length]);
  return async (command, outputs = [], environment = {}) => {
    const context = await newContext();
    try {
      const page = await context.newPage();
      await page.goto(url);
      const result = await page.evaluate(runInPage, { sizes, command, outputs, environment });
      return { ...result, outputs: result.outputs.map((text) => Buffer.from(text, "base64")) };
    } finally {
      await context.close();
    }
  };
}
