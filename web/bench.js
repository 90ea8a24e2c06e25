// Times some of benches/workloads in Chromium and on the desktop, in turns. Usage: node web/bench.js

import fs from "node:fs";

import { commandRunner } from "./test/commands.js";
import { ROOT, cleanUp, moonstage, newFolder } from "./test/support.js";

const WORKLOADS = [
  ["modifiers", 20_000],
  ["script", 3_000],
  ["data", 3_000],
  ["modifiers", 200_000],
  ["script", 30_000],
];
const [RUNS, WARM_UP, TICKS] = [3, 300, 300];

const range = (numbers, digits = 2) =>
  [...new Set([Math.min, Math.max].map((pick) => pick(...numbers).toFixed(digits)))].join(" to ");

console.log("| Workload | Sprites | Chromium, ms | Desktop, ms | Times as long |\n|---|---|---|---|---|");
for (const [workload, count] of WORKLOADS) {
  const folder = newFolder();
  fs.cpSync(`${ROOT}/benches/workloads`, `${folder}/game`, { recursive: true });
  const main = fs.readFileSync(`${folder}/game/main.lua`, "utf8");
  const chosen = `local WORKLOAD, COUNT = "${workload}", ${count}`;
  fs.writeFileSync(`${folder}/game/main.lua`, main.replace(/^local WORKLOAD, COUNT = .*/m, chosen));
  const [run, browser, desktop] = [await commandRunner(folder, ["game"]), [], []];
  for (let turn = 0; turn < RUNS; turn++) {
    const { lines } = await run({ command: "bench", game: "/files/game", warm_up: WARM_UP, ticks: TICKS });
    browser.push(JSON.parse(lines.at(-1)).median_ms);
    desktop.push(
      JSON.parse(moonstage("bench", `${folder}/game`, `--warm-up=${WARM_UP}`, `--ticks=${TICKS}`)).median_ms,
    );
  }
  const ratios = browser.map((time, turn) => time / desktop[turn]);
  console.log(
    `| \`${workload}\` | ${count.toLocaleString("en")} | ${range(browser, 1)} | ${range(desktop)} | ${range(ratios, 1)} |`,
  );
}
await cleanUp();
