const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { test } = require("node:test");
const { MAIN, debug, limit, mod, open, script, ticking } = require("./helper");

const FAILING = ticking("local hp = count * 10\nassert(count < 2, 'too late') --@fail\nprint(count)");
const locals = async (s) => s.values(await s.variable("Locals"));

test("an error in a handler stops at its frame, and then ends the run", async (t) => {
  const s = await debug(t, ticking("local hp = 7\nerror('no luck') --@fail"), { ticks: 3 });
  const description = `${s.place("fail")}: no luck`;
  assert.deepEqual([s.first, s.stopped.text], ["exception fail", description]);
  assert.deepEqual(await locals(s), { self: 'circle "ball"', hp: "7" });
  assert.deepEqual(await s.ask("exceptionInfo"), {
    exceptionId: "error",
    description,
    breakMode: "unhandled",
  });
  assert.equal(await s.go(), "exit 1");
});

for (const [name, files, args, ending = "exit 1"] of [
  ["start-up", script("local hp = 7\nlocal sum = hp + nil --@fail")],
  ["a call of the engine", ticking("local hp = 7\nself.colour = hp --@fail")],
  ["a task", script("ball:task(function()\nlocal hp = 7\nms.wait()\nerror('no') --@fail\nend)")],
  ["a coroutine", ticking("coroutine.wrap(function()\nlocal hp = 7\nerror('no') --@fail\nend)()")],
  [
    "a mod",
    {
      [MAIN]: script(""),
      ...mod("ms.on('scene_built', function()\nlocal hp = 7\nerror('no') --@fail\nend)"),
    },
    undefined,
    "exit 0",
  ],
  [
    "an expect",
    {
      [MAIN]: script(""),
      "tests/a_test.lua": "it('fails', function()\nlocal hp = 7\nexpect(hp).to_be(8) --@fail\nend)",
    },
    { test: "" },
  ],
  [
    "a game under test",
    {
      [MAIN]: ticking("local hp = 7\nerror('no') --@fail"),
      "tests/a_test.lua": "it('steps', function(t) t:step() end)",
    },
    { test: "" },
  ],
]) {
  test(`an error in ${name} stops once, with its locals`, async (t) => {
    const s = await debug(t, files, args ?? { ticks: 3 });
    assert.deepEqual([s.first, (await locals(s)).hp, await s.go()], ["exception fail", "7", ending]);
  });
}

test("an error in a compiled loop has its locals", async (t) => {
  const body = `local list, sum = {}, 0
    for index = 1, 50000 do list[index] = 2 end
    for index = 1, 60000 do
      sum = sum + list[index] --@fail
    end`;
  const s = await debug(t, ticking(body), { ticks: 1 });
  const { index, sum } = await locals(s);
  assert.deepEqual([s.first, index, sum], ["exception fail", "50001", "100000"]);
});

test("an endless loop stops at the time limit", async (t) => {
  const s = await debug(
    t,
    { [MAIN]: ticking("local hp = 7\nwhile true do end --@fail"), ...limit(0.5) },
    { ticks: 1 },
  );
  assert.deepEqual([s.first, (await locals(s)).hp, await s.value("hp + 1")], ["exception fail", "7", "8"]);
  assert.equal(await s.go(), "exit 1");
});

for (const code of [
  "pcall(error, 'no')",
  "pcall(function() self.colour = 1 end)",
  "xpcall(function() error('no') end, tostring)",
  "coroutine.resume(coroutine.create(function() error('no') end))",
  "pcall(coroutine.wrap(function() error('no') end))",
  "self:task(function() pcall(function() ms.wait() error('no') end) end)",
]) {
  test(`there is no stop for ${code}`, async (t) => {
    assert.equal((await debug(t, ticking(code), { ticks: 3 })).first, "exit 0");
  });
}

for (const code of ["error('too late')", "t:step(2)"]) {
  test(`there is no stop for ${code} in to_fail`, async (t) => {
    const tests = `it("fails", function(t) expect(function() ${code} end).to_fail("too late") end)`;
    const s = await debug(t, { [MAIN]: FAILING, "tests/a_test.lua": tests }, { test: "" });
    assert.equal(s.first, "exit 0");
  });
}

test("with no exception filters, an error only ends the run", async (t) => {
  const s = await open(t, FAILING);
  await s.ask("setExceptionBreakpoints", { filters: [] });
  await s.begin({ ticks: 3 });
  assert.deepEqual([await s.outcome(), s.output()], ["exit 1", ["1"]]);
});

test("the game goes on from the next tick if the error is fixed while it is stopped", async (t) => {
  const s = await debug(t, FAILING, { ticks: 4 });
  s.edit("count < 2", "count < 99");
  assert.deepEqual([s.first, await s.go(), s.output()], ["exception fail", "exit 0", ["1", "3", "4"]]);
});

test("exceptionInfo needs an error", async (t) => {
  const s = await debug(t, FAILING, { ticks: 1 }, "count");
  await assert.rejects(s.ask("exceptionInfo"), { message: "the game is not stopped on an error" });
});

test("a coroutine's error that is raised again stops with that coroutine's frames", async (t) => {
  const body = `local worker = coroutine.create(function()
    local hp = 7
    error("no") --@fail
  end)
  assert(coroutine.resume(worker)) --@again`;
  const s = await debug(t, ticking(body), { ticks: 1 });
  assert.deepEqual([s.first, (await locals(s)).hp], ["exception fail", "7"]);
  assert.deepEqual((await s.frames()).map(s.nameOf), ["fail", "again"]);
});

test("debugging the replay of a failed run adds nothing to failed-runs", async (t) => {
  const s = await open(t, FAILING);
  assert.equal(s.play("--ticks", "3", "--record", s.path("run.replay")).status, 1);
  await s.begin({ replay: "run.replay" });
  assert.deepEqual([await s.outcome(), await s.go()], ["exception fail", "exit 1"]);
  const recordings = fs.readdirSync(s.home, { recursive: true }).filter((it) => it.endsWith(".replay"));
  assert.deepEqual(recordings, [path.join("my game", "run.replay")]);
});
