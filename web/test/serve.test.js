// `moonstage serve`, with a browser. tests/rust/web.rs has the rest.

import { spawn } from "node:child_process";
import { after, it } from "node:test";

import { gameFiles, openPage } from "./player.js";
import { MOONSTAGE, cleanUp, newContext, until, writeFiles } from "./support.js";

after(cleanUp);

it("restarts the game at each save, through an error, and prints its output", async (test) => {
  const game = writeFiles(gameFiles(`print("one") ms.save.set("kept", "yes")`));
  const server = spawn(MOONSTAGE, ["serve", game, "--port", "0"]);
  test.after(() => server.kill());
  let terminal = "";
  server.stderr.on("data", (text) => (terminal += text));
  const printed = (pattern) =>
    until(
      () => terminal.match(pattern),
      () => `${pattern} in:\n${terminal}`,
    );
  const [url] = await printed(/http:\S+/);
  const { expect } = await openPage(await newContext(), url);
  await expect("ready");
  await printed(/^one$/m);

  writeFiles(gameFiles("if then"), game);
  await expect(/^error: main.lua:2: /);
  await printed(/error: main.lua:2: /);
  writeFiles(
    { ...gameFiles(`print(require("added") .. ms.save.get("kept"))`), "added.lua": `return "two "` },
    game,
  );
  await expect("two yes");
});
