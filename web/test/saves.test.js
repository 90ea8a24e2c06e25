// Saves in the browser's storage.

import assert from "node:assert/strict";
import { after, it } from "node:test";

import { gameFiles, openPage, pack, play, setHidden } from "./player.js";
import { cleanUp, until } from "./support.js";

const COUNTER = `print("count " .. ms.save.get("count", 0)) tell("save_error", "message")
  local function count() ms.save.set("count", ms.save.get("count", 0) + 1) end`;
const AT_A_KEY = `${COUNTER} scene:on("key_down", count)`;

after(cleanUp);

function storedText(page) {
  return page.evaluate(async () => {
    const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await result(indexedDB.open("moonstage probe"));
    const files = await result(database.transaction("saves").objectStore("saves").getAll());
    database.close();
    return files.map((bytes) => new TextDecoder().decode(bytes)).join();
  });
}

const untilStored = (page, pattern) =>
  until(
    async () => pattern.test(await storedText(page)),
    () => `a save with ${pattern}`,
  );

it("lasts through a tab that is killed", async (test) => {
  const { page, context, server, devtools } = await play(test, gameFiles(AT_A_KEY));
  await page.keyboard.press("a");
  await page.keyboard.press("a");
  await untilStored(page, /count\W+2/);
  devtools.send("Page.crash").catch(() => {});
  await page.waitForEvent("crash");
  await (await openPage(context, server.url)).expect("count 2");
});

it("is written when the tab is hidden, and when it is closed", async (test) => {
  const { page, context, server } = await play(
    test,
    gameFiles(`${COUNTER} ms.on("pause", count) ms.on("quit", function() ms.save.set("count", 50) end)`),
  );
  await setHidden(page, true);
  await untilStored(page, /count\W+1/);
  await Promise.all([page.waitForEvent("close"), page.close({ runBeforeUnload: true })]);
  await (await openPage(context, server.url)).expect("count 50");
});

it("keeps slots and their deletion, apart from another game's on the same site", async (test) => {
  const body = `print("slots " .. table.concat(ms.save.slots(), ","))
    scene:on("key_down", function(_, e) if e.key == "d" then ms.save.delete("a") else ms.save.slot(e.key).set("name", "in " .. e.key) end end)`;
  const { page, expect, site, server } = await play(test, gameFiles(body));
  await page.keyboard.type("ab");
  await untilStored(page, /in a[^]*in b/);
  await page.keyboard.type("d");
  await untilStored(page, /^(?![^]*in a)/);
  await page.reload();
  await expect("slots b");
  pack({ ...gameFiles(body), "runtime.toml": `[engine]\nid = "other"` }, `${site}/other`);
  await page.goto(`${server.url}other/`);
  await expect("slots ");
});

it("is a save_error when the browser has no room, and the old save stays", async (test) => {
  const body = `${AT_A_KEY} scene:on("text_input", function(_, e) if e.text == "b" then
    local noise = {} for i = 1, 1e5 do noise[i] = math.random() end ms.save.set("noise", noise) end end)`;
  const prepare = async (page) => {
    const devtools = await page.context().newCDPSession(page);
    await page.route("**/", async (route) => {
      await devtools.send("Storage.overrideQuotaForOrigin", {
        origin: new URL(route.request().url()).origin,
        quotaSize: 200_000,
      });
      await route.continue();
    });
  };
  const { page, expect } = await play(test, gameFiles(body), { prepare, serviceWorkers: "block" });
  await page.keyboard.press("a");
  await untilStored(page, /count\W+1/);
  await page.keyboard.press("b");
  await expect(/^save_error cannot write the save: .*QuotaExceededError/);
  await page.reload();
  await expect("count 1");
});

it("plays on, with a save_error, where storage is blocked", async (test) => {
  const prepare = (page) =>
    page.addInitScript(() => {
      indexedDB.open = () => {
        throw new DOMException("", "SecurityError");
      };
    });
  const { page, expect } = await play(test, gameFiles(AT_A_KEY), { prepare });
  await page.keyboard.press("a");
  assert.match(await expect(/^save_error/), /SecurityError/);
});

it("saves again after the player has cleared the site's data", async (test) => {
  const { page, expect, devtools, server } = await play(test, gameFiles(AT_A_KEY));
  await page.keyboard.press("a");
  await untilStored(page, /count\W+1/);
  await devtools.send("Storage.clearDataForOrigin", {
    origin: new URL(server.url).origin,
    storageTypes: "indexeddb",
  });
  await page.keyboard.press("a");
  await until(
    () => page.evaluate(async () => (await indexedDB.databases()).length),
    () => "a new database",
  );
  await untilStored(page, /count\W+2/);
  await page.reload();
  await expect("count 2");
});

it("is not written over by a tab that was left open", async (test) => {
  const old = await play(
    test,
    gameFiles(`${AT_A_KEY} ms.on("quit", function() ms.save.set("volume", 5) end)`),
  );
  const { page, expect } = await openPage(old.context, old.server.url);
  await expect("ready");
  await page.keyboard.type("ab");
  await untilStored(page, /count\W+2/);
  await old.page.locator("#again").click();
  await old.expect("count 2");
});

it("takes a thumbnail", async (test) => {
  const body = `scene:on("key_down", function()
    scene:add(ms.sprite { image = ms.load.thumbnail(ms.save.thumbnail()), x = 400, y = 300 }) scene.background = "#ff0000" end)`;
  const { page, expectPixel } = await play(test, gameFiles(body));
  await page.keyboard.press("a");
  await expectPixel(20, 20, "#ff0000");
  await expectPixel(400, 300, "#204060");
});
