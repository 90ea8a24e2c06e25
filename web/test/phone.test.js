// An emulated phone: fingers, rotation, the safe area, tilt, vibration and the on-screen keyboard.

import assert from "node:assert/strict";
import { after, it } from "node:test";

import { PHONE, gameFiles, play } from "./player.js";
import { cleanUp } from "./support.js";

const UNSCALED = `[window]\nscaling = "none"`;
const TELL_SIZE = `scene:on("resize", function() print(ms.window.width .. "x" .. ms.window.height .. " safe " .. table.concat(ms.window.safe_area, " ")) end)`;
const TELL_TILT = `local last scene:on("update", function() local now = ("tilt %.1f %.1f"):format(ms.input.tilt()):gsub("-0.0", "0.0") if now ~= last then last = now print(now) end end)`;

after(cleanUp);

const touch = (devtools, type, ...points) =>
  devtools.send("Input.dispatchTouchEvent", {
    type,
    touchPoints: points.map(([x, y], id) => ({ x, y, id })),
  });
const tilt = (devtools, beta, gamma) =>
  devtools.send("DeviceOrientation.setDeviceOrientationOverride", { alpha: 0, beta, gamma });

/** Turns the phone so that its top points left. */
function holdSideways(devtools) {
  const screenOrientation = { type: "landscapePrimary", angle: 90 };
  return devtools.send("Emulation.setDeviceMetricsOverride", {
    width: 844,
    height: 390,
    deviceScaleFactor: 2,
    mobile: true,
    screenOrientation,
  });
}

it("follows several fingers, and never zooms the page", async (test) => {
  const body = `tell("pointer_down", "x", "y") scene:on("pointer_move", function() print("fingers " .. #ms.input.touches()) end) tell("pointer_up")`;
  const { page, expect, devtools, lines } = await play(test, gameFiles(body, UNSCALED), PHONE);
  await touch(devtools, "touchStart", [100, 200], [150, 300], [200, 400]);
  await expect("pointer_down 200 400");
  await touch(devtools, "touchMove", [20, 20], [150, 300], [380, 800]);
  await expect("fingers 3");
  await touch(devtools, "touchEnd");
  await expect("pointer_up");
  await page.touchscreen.tap(30, 40);
  await expect("pointer_down 30 40");
  await expect("pointer_up");
  assert.equal(lines.filter((line) => line.startsWith("pointer_down")).length, 4, "no touch is a click too");
  assert.equal(await page.evaluate(() => visualViewport.scale), 1);
});

it("follows a rotation, with the tilt as the player sees it", async (test) => {
  const { expect, devtools } = await play(test, gameFiles(TELL_SIZE + TELL_TILT, UNSCALED), PHONE);
  await tilt(devtools, 0, 30);
  await expect("tilt 0.5 0.0");
  await tilt(devtools, 90, 0);
  await expect("tilt 0.0 1.0");
  await holdSideways(devtools);
  await expect(/^1688x780/);
  // Its bottom, which is the lower, is now at the right.
  await expect("tilt 1.0 0.0");
});

it("turns a landscape game on a phone that is held upright", async (test) => {
  const body = `${TELL_SIZE} ${TELL_TILT} tell("pointer_down", "x", "y") scene:add(ms.rect { x = 100, y = 50, width = 40, height = 40, color = "#ff0000" })`;
  const { page, expect, expectPixel, devtools } = await play(
    test,
    gameFiles(body, `${UNSCALED}\norientation = "landscape"`),
    PHONE,
  );
  await devtools.send("Emulation.setSafeAreaInsetsOverride", { insets: { top: 40, bottom: 20 } });
  await expect("1688x780 safe 80 0 1568 780");
  await expectPixel(390 - 50, 100, "#ff0000");
  await page.touchscreen.tap(390 - 50, 100);
  await expect("pointer_down 100 50");
  await tilt(devtools, 90, 0);
  await expect("tilt 1.0 0.0");
  await holdSideways(devtools);
  await expectPixel(100, 50, "#ff0000");
  await page.touchscreen.tap(100, 50);
  await expect("pointer_down 100 50");
});

it("keeps the hud out of a notch, and the world under it", async (test) => {
  const body = `scene.hud.safe_area = true scene.hud:add(ms.rect { pin = "top", width = 60, height = 20, color = "#ff0000" })`;
  const { expectPixel, devtools } = await play(test, gameFiles(body, UNSCALED), PHONE);
  await expectPixel(195, 10, "#ff0000");
  await devtools.send("Emulation.setSafeAreaInsetsOverride", { insets: { top: 47 } });
  await expectPixel(195, 57, "#ff0000");
  await expectPixel(195, 10, "#204060");
});

it("vibrates, and leaves the sensor off for a game that does not read it", async (test) => {
  const prepare = (page) =>
    page.addInitScript(() => {
      navigator.vibrate = (length) => console.log(`vibrate ${length}`);
      const listen = window.addEventListener;
      window.addEventListener = (type, ...rest) =>
        listen(type, ...rest) ?? (type === "deviceorientation" && console.log(type));
    });
  const body = `local taps = 0 scene:on("tap", function() taps = taps + 1 ms.input.vibrate(0.25) if taps == 2 then ms.input.tilt() end end)`;
  const { page, expect, lines } = await play(test, gameFiles(body), { ...PHONE, prepare });
  await page.touchscreen.tap(200, 400);
  await expect("vibrate 250");
  assert.ok(!lines.includes("deviceorientation"));
  await page.touchscreen.tap(100, 400);
  await expect("deviceorientation");
});

it("types the word that is being composed when a button is tapped", async (test) => {
  const body = `local field = scene.hud:add(ms.text_field { pin = "center", width = 300 })
    scene.hud:add(ms.button { text = "OK", pin = "top", on_click = function() print("name " .. field.value) end })`;
  const { page, expect, devtools } = await play(test, gameFiles(body, UNSCALED), PHONE);
  await page.touchscreen.tap(195, 422);
  await page.waitForFunction(() => document.activeElement.id === "typing");
  await devtools.send("Input.imeSetComposition", { text: "Ada", selectionStart: 3, selectionEnd: 3 });
  await page.touchscreen.tap(195, 15);
  await expect("name Ada");
});

it("takes text from an on-screen keyboard, which reports no keys", async (test) => {
  const body = `scene.hud:add(ms.text_field { pin = "center", width = 300, on_change = function(_, value) print("field " .. value) end, on_submit = function(self) print("submit") self:destroy() end })`;
  const { page, expect, devtools } = await play(test, gameFiles(body, UNSCALED), PHONE);
  const hasKeyboard = (wanted) =>
    page.waitForFunction((it) => (document.activeElement.id === "typing") === it, wanted);
  const edit = (command) =>
    devtools.send("Input.dispatchKeyEvent", {
      type: "rawKeyDown",
      key: "Unidentified",
      windowsVirtualKeyCode: 229,
      commands: [command],
    });
  await page.touchscreen.tap(195, 422);
  await hasKeyboard(true);
  for (const text of ["w", "wr", "wren"]) {
    await devtools.send("Input.imeSetComposition", {
      text,
      selectionStart: text.length,
      selectionEnd: text.length,
    });
  }
  await page.keyboard.insertText("wren");
  await page.keyboard.insertText("s🙂");
  await expect("field wrens🙂");
  for (const left of ["wrens", "wren", "wre"]) {
    await edit("deleteBackward");
    await expect(`field ${left}`);
  }
  await edit("insertLineBreak");
  await expect("submit");
  await hasKeyboard(false);
});
