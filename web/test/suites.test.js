// The Lua suites and the examples' tests, in Chromium.

import assert from "node:assert/strict";
import fs from "node:fs";
import { after, describe, it } from "node:test";

import { commandRunner } from "./commands.js";
import { ROOT, cleanUp } from "./support.js";

const SUITES = "mods engine graphics reload rewind ui worlds physics audio languages online".split(" ");
const examples = fs.readdirSync(`${ROOT}/examples`).filter((name) => !name.includes("."));
const games = [...SUITES.map((name) => `tests/${name}`), ".", ...examples.map((name) => `examples/${name}`)];

// This suite waits for many endless loops, and a browser gives each ten times the limit.
const modSettings = fs.readFileSync(`${ROOT}/tests/mods/runtime.toml`, "utf8");
const run = await commandRunner(
  ROOT,
  ["tests", "examples", "scripts", "assets", "runtime.toml", "docs/api"],
  {
    "tests/mods/runtime.toml": modSettings.replace("script_seconds = 1", "script_seconds = 0.2"),
  },
);
after(cleanUp);

async function passes(context, game, filter, environment) {
  const command = { command: "test", game: `/files/${game}`, filter };
  const { code, lines } = await run(command, [], environment);
  assert.equal(code, 0, lines.filter((line) => !line.startsWith("ok ")).join("\n"));
  assert.match(lines.at(-1), /^[1-9]\d* passed/);
  context.diagnostic(lines.at(-1));
}

describe("the Lua tests", { concurrency: 2 }, () => {
  for (const game of games) {
    it(game, (context) => passes(context, game));
  }
  for (const suite of ["engine", "graphics", "ui", "worlds"]) {
    it(`tests/${suite} on the paths of a real GPU`, (context) =>
      passes(context, `tests/${suite}`, "pixels_test", { MOONSTAGE_AS_GPU: "1" }));
  }
});
