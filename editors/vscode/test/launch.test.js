const assert = require("node:assert/strict");
const fs = require("node:fs");
const { test } = require("node:test");
const { MAIN, debug, mod, open, script, ticking } = require("./helper");

const COUNTING = ticking("print(count) --@print");

test("a headless run with ticks ends by itself", async (t) => {
  const s = await debug(t, COUNTING, { ticks: 3 });
  await s.take("terminated");
  assert.deepEqual(
    s.events.map((it) => it.event),
    ["initialized", "output", "output", "output", "exited", "terminated"],
  );
  assert.equal(s.first, "exit 0");
  assert.deepEqual(s.output(), ["1", "2", "3"]);
});

test("an hour of ticks runs flat out", async (t) => {
  const s = await debug(t, ticking("if count == 216000 then print(count) end"), { ticks: 216000 });
  assert.deepEqual([s.first, s.output()], ["exit 0", ["216000"]]);
});

test("the game waits for configurationDone", async (t) => {
  const s = await open(t, COUNTING);
  await s.ask("launch", { program: s.folder, headless: true, ticks: 1 });
  await assert.rejects(s.evaluate("1"), { message: "the game is not running" });
  await s.breakAt("first");
  await s.ask("configurationDone");
  assert.equal(await s.outcome(), "breakpoint first");
});

test("launch may come after configurationDone", async (t) => {
  const s = await open(t, COUNTING);
  await s.ask("configurationDone");
  await s.ask("launch", { program: s.folder, headless: true, ticks: 1 });
  assert.deepEqual([await s.outcome(), s.output()], ["exit 0", ["1"]]);
});

test("stopOnEntry stops at the first line", async (t) => {
  const s = await debug(t, COUNTING, { ticks: 1, stopOnEntry: true });
  assert.deepEqual([s.first, await s.thread(), await s.go()], ["entry first", "tick 0", "exit 0"]);
});

test("noDebug stops for nothing", async (t) => {
  const s = await debug(
    t,
    ticking("assert(count < 2)"),
    { ticks: 3, noDebug: true, stopOnEntry: true },
    "count",
  );
  assert.equal(s.first, "exit 1");
});

test("a seed gives the numbers that --seed does", async (t) => {
  const s = await debug(t, script("print(math.random(1e9))"), { ticks: 1, seed: 7 });
  assert.deepEqual(s.output(), [s.play("--ticks", "1", "--seed", "7").stdout.trim()]);
  assert.notDeepEqual(s.output(), [s.play("--ticks", "1").stdout.trim()]);
});

test("a replay ends with its recording, or fails if the game differs", async (t) => {
  for (const [step, outcome] of [
    ["1", "exit 0"],
    ["2", "exit 1"],
  ]) {
    const s = await open(t, ticking("self.x = self.x + 1"));
    assert.equal(s.play("--ticks", "120", "--record", s.path("run.replay")).status, 0);
    s.edit("self.x + 1", `self.x + ${step}`);
    await s.ask("setExceptionBreakpoints", { filters: [] });
    await s.begin({ replay: "run.replay" });
    assert.equal(await s.outcome(), outcome);
  }
});

test("test runs the tests that match", async (t) => {
  const tests = 'it("one", function() print(1) end)\nit("two", function() print(2) end)';
  for (const [filter, outcome, output] of [
    ["", "exit 0", ["1", "2"]],
    ["two", "exit 0", ["2"]],
    ["six", "exit 1", []],
  ]) {
    const s = await debug(t, { [MAIN]: COUNTING, "tests/a_test.lua": tests }, { test: filter });
    assert.deepEqual([s.first, s.output()], [outcome, output]);
  }
});

test("mods loads a mod from elsewhere", async (t) => {
  const s = await open(t, { [MAIN]: COUNTING, ...mod('print("lucky") --@mod', "../my mods/lucky") });
  await s.begin({ ticks: 1, mods: [s.path("../my mods")] }, "mod");
  assert.deepEqual(
    [await s.outcome(), await s.go(), s.output()],
    ["breakpoint mod", "exit 0", ["lucky", "1"]],
  );
});

test("a mod's folder as the program plays its game, or runs its own tests", async (t) => {
  const files = {
    [MAIN]: COUNTING,
    "tests/a_test.lua": 'it("is the game\'s", function() print("game") end)',
    ...mod("local factor = 2 --@mod"),
    "mods/lucky/tests/a_test.lua": 'it("is the mod\'s", function() print("mod") end)',
  };
  for (const [args, output] of [
    [{ ticks: 1 }, "1"],
    [{ test: "" }, "mod"],
  ]) {
    const s = await open(t, files);
    await s.begin({ program: s.path("mods/lucky"), ...args }, "mod");
    assert.equal(await s.outcome(), "breakpoint mod");
    await s.ask("setBreakpoints", { source: { path: s.path("mods/lucky/scripts/main.lua") } });
    assert.deepEqual([await s.go(), s.output()], ["exit 0", [output]]);
  }
});

test("wrong arguments fail the launch, and say why", async (t) => {
  const s = await open(t, COUNTING);
  const gone = s.path("gone");
  const problem = (args) =>
    s.ask("launch", { program: s.folder, headless: true, ...args }).catch((it) => it.message);
  assert.deepEqual(
    [
      await problem({ program: undefined }),
      await problem({ program: gone }),
      await problem({ ticks: "many" }),
      await problem({ test: "", ticks: 1 }),
      await problem({ mods: [gone] }),
      await problem({ replay: gone }),
    ],
    [
      "the arguments of launch are wrong: missing field `program`",
      `there is no folder ${gone}`,
      'the arguments of launch are wrong: ticks: invalid type: string "many", expected u64',
      "a test steps the game itself, so `test` takes neither `ticks` nor `replay`",
      `mods: ${gone}: No such file or directory (os error 2)`,
      `cannot replay ${gone}: No such file or directory (os error 2)`,
    ],
  );
});

test("it opens no port", { skip: process.platform !== "linux" }, async (t) => {
  const s = await debug(t, COUNTING, {}, "print");
  const folder = `/proc/${s.process.pid}/fd`;
  // Node's pipes for the standard streams are sockets.
  const files = fs
    .readdirSync(folder)
    .filter((fd) => fd > 2)
    .map((fd) => fs.readlinkSync(`${folder}/${fd}`));
  assert.deepEqual(
    files.filter((file) => file.startsWith("socket:")),
    [],
  );
});

test("a misspelt argument is named, and an editor's own are not", async (t) => {
  const s = await debug(t, COUNTING, { ticks: 1, tests: "", name: "Play", __sessionId: "1" });
  assert.deepEqual(s.output("important"), ["launch has no argument tests (did you mean test?)"]);
});
