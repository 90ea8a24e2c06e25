// Keys, text, the mouse, pads and the clipboard.

import assert from "node:assert/strict";
import { after, it } from "node:test";

import { gameFiles, play } from "./player.js";
import { cleanUp } from "./support.js";

const FIELD = `scene.hud:add(ms.text_field { pin = "center", width = 400, on_change = function(_, value) print("field " .. value) end })`;

after(cleanUp);

it("reports keys by their place, with their labels, and what they type", async (test) => {
  const { page, expect, devtools, lines } = await play(
    test,
    gameFiles(
      `tell("key_down", "key", "label") tell("key_up", "key") tell("key_repeat", "key") tell("text_input", "text") tell("blur")`,
    ),
  );
  await page.keyboard.press("Shift+KeyA");
  await expect("key_down left_shift left_shift");
  await expect("key_down a a");
  await expect("text_input A");
  // The key that a French keyboard has in the place of W.
  await devtools.send("Input.dispatchKeyEvent", { type: "keyDown", code: "KeyW", key: "z", text: "z" });
  await expect("key_down w z");
  await devtools.send("Input.dispatchKeyEvent", {
    type: "keyDown",
    code: "KeyW",
    key: "z",
    autoRepeat: true,
  });
  await expect("key_repeat w");
  await page.keyboard.press("Control+KeyS");
  await page.keyboard.press("Tab");
  // A Mac reports no release of the arrow.
  await page.keyboard.down("MetaRight");
  await page.keyboard.down("ArrowLeft");
  await page.keyboard.up("MetaRight");
  await expect("key_down right_super right_super");
  await expect("key_up left");
  assert.ok(lines.includes("key_up tab") && !lines.includes("text_input s"));
  await page.evaluate(() => dispatchEvent(new Event("blur")));
  await expect("key_up w");
  await expect("blur");
});

it("reports the mouse in the game's coordinates, with two buttons at once and the wheel", async (test) => {
  const body = `tell("pointer_down", "button", "x", "y") tell("pointer_up", "button") tell("wheel", "dx", "dy") ms.window.cursor = "not_allowed"`;
  const { page, expect } = await play(test, gameFiles(body), {
    viewport: { width: 600, height: 300 },
    deviceScaleFactor: 2,
  });
  await page.mouse.move(300, 75);
  await page.mouse.down();
  await page.mouse.down({ button: "right" });
  await page.mouse.up();
  await expect("pointer_down left 400 150");
  await expect("pointer_down right 400 150");
  await expect("pointer_up left");
  await page.mouse.wheel(0, 400);
  await expect(/^wheel 0 [24]$/);
  assert.equal(await page.locator("canvas").evaluate((canvas) => canvas.style.cursor), "not-allowed");
});

it("locks the pointer at a click, and takes a picture for the cursor", async (test) => {
  const body = `tell("pointer_motion", "dx") tell("key_down", "key") ms.window.cursor = { image = ms.load.blank("square", { width = 8, height = 8 }), x = 2, y = 3 }`;
  const { page, expect } = await play(test, gameFiles(body, "[window]\npointer_locked = true"));
  assert.match(
    await page.locator("canvas").evaluate((canvas) => canvas.style.cursor),
    /^url\("data:image\/png.*\) 2 3/,
  );
  await page.mouse.click(100, 100);
  await page.waitForFunction(() => document.pointerLockElement);
  await page.mouse.move(130, 100);
  await expect(/^pointer_motion/);
  await page.evaluate(() => document.exitPointerLock());
  await expect("key_down escape");
});

it("types into a field, through an input method too, and copies and pastes", async (test) => {
  const { page, expect, devtools } = await play(test, gameFiles(`${FIELD} tell("text_edit", "text")`), {
    permissions: ["clipboard-read", "clipboard-write"],
  });
  await page.mouse.click(400, 300);
  await page.waitForFunction(() => document.activeElement.id === "typing");
  await page.keyboard.type("hi!x");
  await page.keyboard.press("Backspace");
  await devtools.send("Input.imeSetComposition", { text: "にほ", selectionStart: 2, selectionEnd: 2 });
  await devtools.send("Input.insertText", { text: "日本" });
  await expect("field hi!日本");
  await page.keyboard.press("Control+KeyA");
  await page.keyboard.press("Control+KeyC");
  await page.waitForFunction(async () => (await navigator.clipboard.readText()) === "hi!日本");
  await page.evaluate(() => navigator.clipboard.writeText("from outside"));
  await page.keyboard.press("Control+KeyV");
  await page.keyboard.type(".");
  await expect("field from outside.");
});

it("polls gamepads, and rumbles them", async (test) => {
  const prepare = (page) =>
    page.addInitScript(() => {
      const buttons = Array.from({ length: 17 }, () => ({ pressed: false, value: 0 }));
      const playEffect = async (_, effect) =>
        console.log(`rumble ${effect.strongMagnitude} ${effect.duration}`);
      window.pads = [];
      window.pad = { index: 1, id: "Mock", buttons, axes: [0, 0, 0, 0], vibrationActuator: { playEffect } };
      navigator.getGamepads = () => [null, ...window.pads];
    });
  const body = `tell("pad_connected", "name") tell("pad_disconnected")
    scene:on("pad_down", function(_, e) print(e.button, ms.input.axis("pad_left_y")) ms.input.rumble { strength = 0.5 } end)`;
  const { page, expect } = await play(test, gameFiles(body), { prepare });
  await page.evaluate(() => window.pads.push(Object.assign(window.pad, { axes: [0, 1, 0, 0] })));
  await expect("pad_connected Mock");
  await page.evaluate(() => (window.pad.buttons[9].pressed = true));
  await expect("pad_start\t1");
  await expect("rumble 0.5 200");
  await page.evaluate(() => window.pads.pop());
  await expect("pad_disconnected");
});

it("opens a link in another tab", async (test) => {
  const { page, context, server } = await play(
    test,
    gameFiles(
      `scene:on("text_input", function(_, e) ms.open_link("http://localhost:" .. e.text .. "/icon-192.png") end) ms.input.start_text()`,
    ),
  );
  const [opened] = await Promise.all([
    context.waitForEvent("page"),
    page.keyboard.insertText(String(server.port)),
  ]);
  assert.equal(await opened.evaluate(() => window.opener), null);
});
