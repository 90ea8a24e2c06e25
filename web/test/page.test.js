// The page around the game: loading, size, errors, frames, installing, and a lost context.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { after, it } from "node:test";

import { chromium } from "playwright-core";

import { gameFiles, openPage, pack, play, setHidden } from "./player.js";
import {
  ROOT,
  RUNTIME,
  browserOptions,
  cleanUp,
  listen,
  moonstage,
  newContext,
  newFolder,
  serveFolder,
  until,
  writeFiles,
} from "./support.js";

const TELL_SIZE = `local function size() print(ms.window.width .. "x" .. ms.window.height .. " " .. ms.window.density) end
  scene:on("resize", size)`;

after(cleanUp);

it("has a runtime of under 4 MB", (test) => {
  const { size } = fs.statSync(RUNTIME);
  test.diagnostic(`${size} bytes`);
  assert.ok(size < 4e6, `it has ${size} bytes`);
});

it("shows how much has loaded", async (test) => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  const prepare = (page) => page.route("**/game-*", (route) => held.then(() => route.continue()));
  const { page, expect } = await play(test, gameFiles(""), { prepare, waits: false });
  await page.waitForFunction(() => document.querySelector("progress").position > 0.5);
  assert.ok(await page.locator("progress").evaluate((bar) => bar.checkVisibility() && bar.position < 1));
  release();
  await expect("ready");
  assert.equal(await page.locator("#notice").isVisible(), false);
});

it("names a file that was not uploaded, and a page that was opened from a folder", async (test) => {
  const [site, context] = [pack(gameFiles("")), await newContext()];
  test.after(() => context.close());
  fs.rmSync(`${site}/${fs.readdirSync(site).find((name) => name.startsWith("game-"))}`);
  const { page } = await openPage(context, (await serveFolder(site)).url);
  await page.getByText(/game-\w+\.bin is missing \(404\)/).waitFor();
  await page.goto(`file://${site}/index.html`);
  await page.getByText("cannot play this game from a folder").waitFor();
});

it("fills its frame at the screen's density", async (test) => {
  const { page, expect, expectPixel } = await play(test, gameFiles(TELL_SIZE), { deviceScaleFactor: 1.5 });
  await page.setViewportSize({ width: 1000, height: 300 });
  await expect("1500x450 1.5");
  await expectPixel(500, 150, "#204060");
  await expectPixel(290, 150, "#000000");
});

it("plays from a zip, in a subfolder, inside another site's frame", async (test) => {
  const [zip, host, context] = [`${newFolder()}/game.zip`, newFolder(), await newContext()];
  test.after(() => context.close());
  pack(gameFiles(`${TELL_SIZE} tell("key_down", "key")`), zip);
  execFileSync("python3", ["-m", "zipfile", "-e", zip, `${host}/html/17`]);
  const source = `http://127.0.0.1:${(await serveFolder(host)).port}/html/17/index.html?v=1`;
  const outer = await listen((_, response) =>
    response
      .setHeader("content-type", "text/html")
      .end(`<body style="height: 3000px"><iframe src="${source}" width="400" height="300">`),
  );
  const { page, expect } = await openPage(context, outer.url);
  await expect("400x300 1");
  await expect("ready");
  assert.equal(await page.evaluate(() => document.activeElement.tagName), "BODY");
  await page.mouse.click(100, 100);
  for (const [key, name] of Object.entries({ Space: "space", ArrowDown: "down" })) {
    await page.keyboard.press(key);
    await expect(`key_down ${name}`);
  }
  assert.equal(await page.evaluate(() => scrollY), 0);
});

it("pauses in a frame with no room, and says what a sandbox lacks", async (test) => {
  const { page, expect, lines, site, server } = await play(
    test,
    gameFiles(`${TELL_SIZE} tell("pause") tell("resume")`),
  );
  writeFiles({ "outer.html": `<iframe src="index.html" width="400" height="300"></iframe>` }, site);
  await page.goto(`${server.url}outer.html`);
  await expect("ready");
  for (const [height, event] of [
    [0, "pause"],
    [300, "resume"],
  ]) {
    await page.locator("iframe").evaluate((frame, it) => (frame.height = it), height);
    await expect(event);
  }
  assert.ok(!lines.includes("400x1 1"));
  await page
    .locator("iframe")
    .evaluate((frame) => Object.assign(frame, { sandbox: "allow-scripts", src: "./" }));
  await page.frameLocator("iframe").getByText("allow-same-origin").waitFor();
});

it("keeps nothing of an upload that is half done", async (test) => {
  const { page, expect, site } = await play(test, gameFiles(""));
  await page.evaluate(() => navigator.serviceWorker.ready);
  pack(gameFiles(`print("second")`), site);
  const game = `${site}/${fs.readdirSync(site).find((name) => name.startsWith("game-"))}`;
  const whole = fs.readFileSync(game);
  fs.truncateSync(game, 9000);
  await page.reload();
  await page.getByText("damaged or cut short").waitFor();
  await page.evaluate(async () => {
    const { installing } = await (await navigator.serviceWorker.ready).update();
    while (installing && !["redundant", "activated"].includes(installing.state)) {
      await new Promise((resolve) => installing.addEventListener("statechange", resolve));
    }
  });
  fs.writeFileSync(game, whole);
  await page.getByText("Start again").click();
  await expect("second");
});

it("keeps the title as text", async (test) => {
  const title = `</title><script>throw 1</script>"&amp; {{site}} $& ゲーム`;
  const { page, site } = await play(test, gameFiles("", `[window]\ntitle = '${title}'`));
  assert.deepEqual([await page.title(), await page.locator("h1").textContent()], [title, title]);
  assert.equal(JSON.parse(fs.readFileSync(`${site}/manifest.json`)).name, title);
});

it("goes full screen by the game and by its button, and tells the game when the player leaves", async (test) => {
  const body = `scene:on("key_down", function() ms.window.fullscreen = true end)
    local was = false
    scene:on("update", function() if was ~= ms.window.fullscreen then was = not was print("full " .. tostring(was)) end end)`;
  const { page, expect } = await play(test, gameFiles(body));
  for (const enter of [() => page.keyboard.press("f"), () => page.getByLabel("Full screen").click()]) {
    await enter();
    await page.waitForFunction(() => document.fullscreenElement);
    await expect("full true");
    await page.evaluate(() => document.exitFullscreen());
    await expect("full false");
  }
});

it("shows an error with its line, and offers a recording that the desktop replays", async (test) => {
  const files = gameFiles(`scene:on("key_down", function()\nlocal hero\nhero.x = 1 end)`);
  const { page, expect, expectPixel } = await play(test, files);
  await expectPixel(700, 20, "#204060");
  await page.keyboard.press("a");
  await expect(/^error: main.lua:4: attempt to index local 'hero'/);
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByText("last-error.replay").click(),
  ]);
  const recording = await download.path();
  assert.throws(
    () => moonstage(writeFiles(files), "--headless", "--replay", recording),
    /error: main.lua:4: attempt to index/,
  );
});

it("stops an endless loop, whatever it is made of", async (test) => {
  for (const loop of [
    "while true do end",
    "repeat pcall(function() ::a:: goto a end) until false",
    `("a"):rep(99):find(("a-"):rep(30) .. "b")`,
  ]) {
    const body = `scene:on("key_down", function() ${loop.startsWith("(") ? "local _ = " : ""}${loop} end)`;
    const { page, expect } = await play(test, gameFiles(body, "[limits]\nscript_seconds = 0.1"));
    await page.keyboard.press("a");
    await expect(/^error: main.lua:2: .*ran for more than 1 s/);
  }
});

it("ends when the game quits", async (test) => {
  const { page, expect } = await play(
    test,
    gameFiles(`tell("quit", "reason") scene:on("key_down", function() ms.quit() end)`),
  );
  await page.keyboard.press("q");
  await expect("quit script");
  await page.getByText("Start again").click();
  await expect("ready");
});

it("pauses in a hidden tab, and does not catch up", async (test) => {
  const body = `for _, event in ipairs { "pause", "resume" } do ms.on(event, function() print(event .. " " .. ms.time.tick) end) end`;
  const { page, expect } = await play(test, gameFiles(body));
  await setHidden(page, true);
  const paused = await expect(/^pause/);
  await page.waitForTimeout(300);
  await setHidden(page, false);
  await expect(paused.replace("pause", "resume"));
});

it("comes back from a lost context with its pictures and its state", async (test) => {
  const body = `local presses, image = 0, ms.load.blank("square", { width = 4, height = 4 })
    image:clear("#ff8000")
    scene:add(ms.sprite { image = image, x = 400, y = 300, scale = 50 })
    scene:on("key_down", function() presses = presses + 1 print("presses " .. presses) end)`;
  const { page, expect, expectPixel, lines } = await play(test, gameFiles(body));
  const loser = await page.evaluateHandle(() =>
    document.querySelector("canvas").getContext("webgl2").getExtension("WEBGL_lose_context"),
  );
  const change = (method, event) =>
    loser.evaluate(
      (it, [name, type]) =>
        new Promise((resolve) => {
          document.querySelector("canvas").addEventListener(type, () => setTimeout(resolve), { once: true });
          it[name]();
        }),
      [method, event],
    );
  for (const count of [1, 2, 3]) {
    await expectPixel(400, 300, "#ff8000");
    await change("loseContext", "webglcontextlost");
    await page.keyboard.press("a");
    await expect(`presses ${count}`);
    await change("restoreContext", "webglcontextrestored");
  }
  await expectPixel(400, 300, "#ff8000");
  assert.deepEqual(
    lines.filter((line) => /^(error|warning)/.test(line)),
    [],
  );
});

it("installs, runs offline, and takes a new version", async (test) => {
  const context = await chromium.launchPersistentContext(newFolder(), browserOptions());
  test.after(() => context.close());
  const site = pack(gameFiles(`print("first")`));
  const server = await serveFolder(site);
  const { page, expect, devtools } = await openPage(context, server.url);
  await page.evaluate(() => navigator.serviceWorker.ready);
  assert.deepEqual((await devtools.send("Page.getInstallabilityErrors")).installabilityErrors, []);
  const [first] = await page.evaluate(() => caches.keys());

  pack(gameFiles(`print("second")`), site);
  await page.reload();
  await expect("second");
  await until(
    () => page.evaluate(async (old) => !(await caches.has(old)), first),
    () => "the old version to go",
  );
  server.stop();
  await devtools.send("Network.clearBrowserCache");
  await page.goto(`${server.url}?from=home`);
  await expect("second");
  await expect("ready");
});

it("loads packed mods, and remembers one that is switched off", async (test) => {
  const mod = writeFiles({
    "mod.toml": `id = "zipped"\nname = "Z"\nversion = "1.0.0"\napi = 1`,
    "scripts/main.lua": `print("mod on")`,
  });
  execFileSync("python3", ["-m", "zipfile", "-c", "mod.zip", "mod.toml", "scripts"], { cwd: mod });
  const body = `print("built") scene:on("key_down", function() ms.mod.disable("zipped") scene:after(0.2, function() print("switched") end) end)`;
  const { page, expect, lines } = await play(test, {
    ...gameFiles(body),
    "mods/zipped.zip": fs.readFileSync(`${mod}/mod.zip`),
  });
  await page.keyboard.press("a");
  await expect("switched");
  await page.reload();
  await expect("ready");
  assert.equal(lines.filter((line) => line === "mod on").length, 1);
});

it("starts its sound at the first click, and streams music", async (test) => {
  const prepare = (page) =>
    page.addInitScript(() => {
      const { start } = AudioBufferSourceNode.prototype;
      window.played = [];
      AudioBufferSourceNode.prototype.start = function (when) {
        window.played.push({
          when,
          seconds: this.buffer.duration,
          peak: Math.max(...this.buffer.getChannelData(0)),
        });
        start.call(this, when);
      };
    });
  const files = {
    ...gameFiles(`ms.audio.play_music(ms.load.music("theme.wav"))`),
    "theme.wav": fs.readFileSync(`${ROOT}/examples/sound/theme.wav`),
  };
  const browser = await chromium.launch(
    browserOptions(["--autoplay-policy=document-user-activation-required"]),
  );
  test.after(() => browser.close());
  const { page, expect, devtools } = await openPage(
    await browser.newContext(),
    (await serveFolder(pack(files))).url,
    prepare,
  );
  await expect("ready");
  // Playwright's own `evaluate` counts as a gesture.
  const { result } = await devtools.send("Runtime.evaluate", { expression: "played.length" });
  assert.equal(result.value, 0);
  await page.mouse.click(9, 9);
  await page.waitForFunction(() => window.played.filter(({ peak }) => peak > 0.02).length > 30);
  const played = await page.evaluate(() => window.played);
  const gaps = played.slice(1).map(({ when }, index) => when - played[index].when - played[index].seconds);
  assert.ok(
    gaps.every((gap) => gap > -1e-9),
    "no buffers overlap",
  );
  assert.ok(
    gaps.some((gap) => gap < 1e-9),
    "buffers join",
  );
});

it("follows the browser's language and time zone", async (test) => {
  const files = gameFiles(`print(ms.language.system) print(os.date("%H %z", 0))`);
  const { lines } = await play(test, files, { locale: "pt-BR", timezoneId: "Asia/Tokyo" });
  assert.deepEqual(lines.slice(0, 2), ["pt-BR", "09 +0900"]);
});
