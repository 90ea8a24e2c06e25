// Recordings that the desktop makes replay in Chromium, with the same checksums and the same last picture.

import assert from "node:assert/strict";
import fs from "node:fs";
import { after, describe, it } from "node:test";

import { PNG } from "pngjs";

import { commandRunner } from "./commands.js";
import { ROOT, cleanUp, drawWithMesa, moonstage, writeFiles } from "./support.js";

const TICKS = 3600;
/** The default of `t:snapshot`. */
const TOLERANCE = 2;
const KEYS = ["right", "right", "right", "left", "up", "down", "space", "space", "z", "x", "enter"];
const GAMES = ["breakout", "platformer", "shooter", "rpg", "racer", "physics", "tilt"].map(
  (name) => `examples/${name}`,
);

drawWithMesa();
after(cleanUp);

/** A recording with no checksums, of a player who starts the game and then presses keys at random. */
function madeUpPlay() {
  let seed = 7;
  const random = (count) => (seed = (seed * 48271) % 2147483647) % count;
  const [lines, held] = [
    ['moonstage-recording 2 {"seed":7,"release":""}', "start [800,600,1] [0,20,0,10]"],
    new Set(),
  ];
  const input = (event) => lines.push(`i ${JSON.stringify(event)}`);
  for (let tick = 0; tick < TICKS; tick++) {
    if (tick % 6 === 0) {
      const key = tick < 120 ? "enter" : KEYS[random(KEYS.length)];
      const down = !held.delete(key) && Boolean(held.add(key));
      input({ kind: "key", key, label: key, down, repeats: false });
      input({ kind: "tilt", x: random(100) / 100 - 0.5, y: random(100) / 100 - 0.5, z: 0.5 });
    }
    lines.push("t");
  }
  return `${lines.join("\n")}\nend\n`;
}

function countDiffering(first, second) {
  const [a, b] = [first, second].map((bytes) => PNG.sync.read(bytes));
  assert.deepEqual([a.width, a.height], [b.width, b.height]);
  let count = 0;
  for (let at = 0; at < a.data.length; at += 4) {
    count += [0, 1, 2].some((channel) => Math.abs(a.data[at + channel] - b.data[at + channel]) > TOLERANCE);
  }
  return count;
}

async function recordOnDesktop(game) {
  const folder = writeFiles({ "input.replay": madeUpPlay() });
  const [input, record, picture] = ["input.replay", "desktop.replay", "desktop.png"].map(
    (name) => `${folder}/${name}`,
  );
  const options = ["--headless", "--hash", "--backend", "gl", "--save-dir", `${folder}/saves`];
  const output = moonstage(
    `${ROOT}/${game}`,
    ...options,
    "--replay",
    input,
    "--record",
    record,
    "--screenshot",
    picture,
  );
  fs.cpSync(`${ROOT}/${game}`, `${folder}/game`, { recursive: true });
  const recording = fs.readFileSync(record, "utf8");
  const replay = async (text) => {
    writeFiles({ "desktop.replay": text }, folder);
    const run = await commandRunner(folder, ["game", "desktop.replay"]);
    return run(
      { command: "replay", game: "/files/game", recording: "/files/desktop.replay", screenshot: "/last.png" },
      ["/last.png"],
    );
  };
  return { recording, replay, hash: output.trim().split("\n").at(-1), picture: fs.readFileSync(picture) };
}

describe("a desktop's recording", { concurrency: 2 }, () => {
  for (const game of [...GAMES, "tests/determinism"]) {
    it(`of ${game} replays`, async (context) => {
      const { recording, replay, hash, picture } = await recordOnDesktop(game);
      const checksums = recording.match(/^= .*/gm);
      assert.ok(new Set(checksums).size > 50, "the recording has checksums");
      const { code, lines, outputs } = await replay(recording);
      assert.deepEqual([code, lines.at(-1)], [0, hash], lines.join("\n"));
      context.diagnostic(`${checksums.length} checksums`);
      assert.equal(countDiffering(picture, outputs[0]), 0);
    });
  }

  it("fails if its input is changed", async () => {
    const { recording, replay } = await recordOnDesktop("examples/breakout");
    const { code, lines } = await replay(recording.replaceAll('"key":"right"', '"key":"left"'));
    assert.equal(code, 1);
    assert.match(lines.join("\n"), /error: .* tick \d+/);
  });
});
