const assert = require("node:assert/strict");
const fs = require("node:fs");
const { test } = require("node:test");
const { MAIN, debug, limit, open, script, ticking } = require("./helper");

const GAME = ticking(
  `local roll = math.random(1e9) + os.clock() --@roll
  self.x = double(count) --@call
  print(count, bonus) --@print`,
  "local bonus = 0\nlocal function double(n)\nreturn n * 2\nend",
);
const inTick = (tick, at = "print") => ({ at, condition: `count == ${tick}` });
const steps = (...names) => names.map((name) => `step ${name}`);

test("stepBack goes over calls, and into the tick before", async (t) => {
  const s = await debug(t, GAME, { ticks: 5 }, inTick(3));
  assert.deepEqual([await s.thread(), await s.value("self.x")], ["tick 3", "6"]);
  assert.deepEqual([await s.go("stepBack"), await s.value("self.x")], ["step call", "4"]);
  assert.deepEqual(await s.repeat("stepBack", 4), steps("roll", "count", "end", "print"));
  assert.deepEqual([await s.thread(), await s.value("count")], ["tick 2", "2"]);
});

test("stepBack goes into start-up", async (t) => {
  const s = await debug(t, GAME, { ticks: 1 }, "count");
  assert.deepEqual([await s.go("stepBack"), await s.thread()], ["step built", "tick 0"]);
  assert.deepEqual(await s.repeat("continue", 2), ["breakpoint count", "exit 0"]);
});

test("stepBack stays in its task", async (t) => {
  const task = "ball:task(function()\nms.wait(0.5) --@wait\nball.y = 1 --@after\nend)";
  const s = await debug(
    t,
    ticking("").replace("return scene", `${task}\nreturn scene`),
    { ticks: 99 },
    "after",
  );
  assert.deepEqual([await s.go("stepBack"), await s.thread()], ["step wait", "tick 1"]);
  assert.deepEqual([await s.go(), await s.thread()], ["breakpoint after", "tick 30"]);
});

test("stepBack works in a test", async (t) => {
  const tests =
    'it("steps", function(t)\nt:step(2) --@one\nt:step(2) --@two\nexpect(1).to_be(1) --@three\nend)';
  const s = await debug(t, { [MAIN]: GAME, "tests/a_test.lua": tests }, { test: "" }, "three");
  assert.deepEqual([await s.go("stepBack"), await s.thread()], ["step two", "tick 2"]);
  assert.deepEqual([await s.go("stepBack"), await s.thread()], ["step one", "tick 0"]);
  assert.deepEqual(await s.repeat("continue", 2), ["breakpoint three", "exit 0"]);
});

test("stepBack works from an error, with no breakpoint", async (t) => {
  const s = await debug(t, ticking("local hp = 100 - count --@hp\nassert(hp > 0) --@fail"), { ticks: 200 });
  assert.deepEqual([s.first, await s.thread()], ["exception fail", "tick 100"]);
  assert.deepEqual(await s.repeat("stepBack", 3), steps("fail", "hp", "count"));
  assert.deepEqual([await s.value("count"), await s.go(), await s.go()], ["99", "exception fail", "exit 1"]);
});

test("stepBack works from a failed expect", async (t) => {
  const tests = 'it("fails", function(t)\nt:step(2) --@step\nexpect(1).to_be(2) --@fail\nend)';
  const s = await debug(t, { [MAIN]: GAME, "tests/a_test.lua": tests }, { test: "" });
  assert.deepEqual(
    [s.first, ...(await s.repeat("stepBack", 2))],
    ["exception fail", "step fail", "step step"],
  );
  assert.deepEqual(await s.repeat("continue", 2), ["exception fail", "exit 1"]);
});

test("reverseContinue goes to each earlier hit, and then to the first line", async (t) => {
  const s = await debug(t, ticking("self.x = count --@move"), { ticks: 6000 }, inTick(5000, "move"));
  await s.breakAt({ at: "move", condition: "count == 7 or count == 4990" });
  for (const expected of [
    ["breakpoint move", "tick 4990"],
    ["breakpoint move", "tick 7"],
    ["entry first", "tick 0"],
  ]) {
    assert.deepEqual([await s.go("reverseContinue"), await s.thread()], expected);
  }
  assert.deepEqual([await s.go(), await s.value("self.x")], ["breakpoint move", "6"]);
});

for (const [name, field] of [
  ["self.data.hp", 'data.hp of circle "ball"'],
  ["hero.hp", "hero.hp"],
  ["hp", "hp"],
  ["game.hp", "game.hp"],
]) {
  test(`reverseContinue finds the last change of ${name}`, async (t) => {
    const body = `if count == 40 then\n${name} = 3 --@hurt\nend\nassert(count < 3000) --@fail`;
    const s = await debug(t, ticking(body, "local hero, hp = {}, nil"), { ticks: 4000 });
    await s.watch(name);
    assert.deepEqual([await s.go("reverseContinue"), await s.thread()], ["data breakpoint fail", "tick 40"]);
    assert.equal(s.stopped.text, `${field} was changed from nil to 3 by ${s.place("hurt")}`);
  });
}

test("reverseContinue finds the last change of a local of game.scene", async (t) => {
  const body = `local ticks, hp = 0, 9
    ball:on("update", function()
      ticks = ticks + 1
      if ticks == 40 then hp = 3 end
      assert(ticks < 3000) --@fail
    end)`;
  const s = await debug(t, script(body), { ticks: 4000 });
  await s.watch("hp");
  assert.deepEqual([await s.go("reverseContinue"), await s.thread()], ["data breakpoint fail", "tick 40"]);
});

for (const name of ["hero.bag.gold", "gold", "stash", "self.data.gold"]) {
  test(`a data breakpoint on ${name} still hits after going back to the start`, async (t) => {
    const body = `if count == 4 then ${name} = 5 end\nself.x = count --@move`;
    const s = await debug(
      t,
      ticking(body, "local hero, gold = { bag = {} }, 0\nstash = 0"),
      { ticks: 9 },
      inTick(2, "move"),
    );
    await s.watch(name);
    await s.breakAt();
    let at = await s.go("reverseContinue");
    while (at.startsWith("data")) at = await s.go("reverseContinue");
    assert.equal(at, "entry first");
    do at = await s.go();
    while (at.startsWith("data") && (await s.thread()) === "tick 0");
    assert.deepEqual([at, await s.thread()], ["data breakpoint move", "tick 4"]);
  });
}

test("reverseContinue finds a change in start-up", async (t) => {
  const s = await debug(
    t,
    script("ball.x = 7 --@move\nball:on('update', function(self)\nself.y = 1 --@update\nend)"),
    { ticks: 1 },
    "update",
  );
  await s.watch("self.x");
  await s.go("reverseContinue");
  assert.equal(s.stopped.text, `x of circle "ball" was changed from 100 to 7 by ${s.place("move")}`);
});

test("going forward again gives the same values", async (t) => {
  const s = await debug(t, GAME, { ticks: 9 }, inTick(5));
  const roll = await s.value("roll");
  assert.equal(await s.go("reverseContinue"), "entry first");
  assert.deepEqual([await s.go(), await s.value("roll")], ["breakpoint print", roll]);
});

test("travelling prints nothing", async (t) => {
  const s = await debug(t, GAME, { ticks: 4 }, inTick(3), { at: "roll", logMessage: "{count}" });
  await s.repeat("stepBack", 1);
  assert.deepEqual(
    [s.output(), s.output("console")],
    [
      ["1\t0", "2\t0"],
      ["1", "2", "3"],
    ],
  );
  assert.deepEqual(await s.repeat("continue", 2), ["breakpoint print", "exit 0"]);
  assert.deepEqual(s.output(), ["1\t0", "2\t0", "3\t0", "4\t0"]);
});

test("hits are not counted twice", async (t) => {
  const s = await debug(t, GAME, { ticks: 9 }, { at: "print", hitCondition: "% 3" });
  const ticks = [];
  for (const command of ["continue", "reverseContinue", "stepBack", "continue", "continue", "continue"]) {
    await s.go(command);
    ticks.push(await s.value("count"));
  }
  assert.deepEqual(ticks, ["6", "3", "3", "3", "6", "9"]);
});

test("a value that was set holds after that point, and not before it", async (t) => {
  const s = await debug(t, GAME, { ticks: 9 }, { at: "call", condition: "count == 2 or count == 6" });
  await s.set(await s.variable("Upvalues"), "bonus", "42");
  await s.go();
  assert.deepEqual(
    [await s.go("stepBack"), await s.thread(), await s.value("bonus")],
    ["step roll", "tick 6", "42"],
  );
  assert.deepEqual([await s.go("reverseContinue"), await s.thread()], ["breakpoint call", "tick 2"]);
  assert.deepEqual([await s.go("stepBack"), await s.value("bonus")], ["step roll", "0"]);
});

test("going back writes no older value to a save", async (t) => {
  const body = 'ms.save.set("count", count)\nms.save.flush()\nself.x = count --@saved';
  const s = await debug(t, ticking(body, 'print(ms.save.get("count"))'), { ticks: 99 }, inTick(30, "saved"));
  const name = fs.readdirSync(s.home, { recursive: true }).find((it) => it.endsWith("default.save"));
  const read = () => fs.readFileSync(`${s.home}/${name}`, "latin1");
  const newest = read();
  await s.breakAt(inTick(5, "saved"));
  assert.deepEqual(
    [await s.go("reverseContinue"), await s.value('ms.save.get("count")'), read()],
    ["breakpoint saved", "5", newest],
  );
  await s.ask("disconnect");
  await s.within(s.exit, "exit");
  assert.equal(s.play("--ticks", "1").stdout, "30\n");
});

for (const [name, seconds, interrupt] of [
  ["a pause", 3600, (s) => s.printed("looping").then(() => s.ask("pause"))],
  ["a timeout", 0.5, () => {}],
]) {
  test(`a step back from ${name} in an endless loop goes to the tick before`, async (t) => {
    const body = 'if count == 3 then print("looping") while true do self.x = 1 end end';
    const s = await open(t, { [MAIN]: ticking(body), ...limit(seconds) });
    await s.begin({ ticks: 9 });
    await interrupt(s);
    await s.outcome();
    assert.deepEqual([await s.go("stepBack"), await s.value("count")], ["step end", "2"]);
  });
}
