const assert = require("node:assert/strict");
const { test } = require("node:test");
const { setTimeout: sleep } = require("node:timers/promises");
const { MAIN, debug, limit, open, script, ticking } = require("./helper");

const FUNCTIONS = `local function inner(n)
  local twice = n * 2 --@inner
  return twice --@result
end
local function outer(n)
  return inner(n) --@tail
end`;
const CALLS = ticking(
  `local a = inner(1) --@call
  self:run(ms.by { x = 1, duration = 1 }) --@engine
  local b = outer(2) --@outer
  self.y = a + b --@last`,
  FUNCTIONS,
);
const steps = (...names) => names.map((name) => `step ${name}`);

test("next goes over calls, and on to the next tick", async (t) => {
  const s = await debug(t, CALLS, { ticks: 2 }, { at: "call", hitCondition: "1" });
  assert.deepEqual(await s.repeat("next", 5), steps("engine", "outer", "last", "end", "count"));
  assert.equal(await s.thread(), "tick 2");
});

test("stepIn enters scripts and tail calls, but not the engine", async (t) => {
  const s = await debug(t, CALLS, { ticks: 1 }, "call");
  assert.deepEqual(
    await s.repeat("stepIn", 8),
    steps("inner", "result", "engine", "outer", "tail", "inner", "result", "last"),
  );
});

test("stepOut goes to the caller's next line", async (t) => {
  const s = await debug(t, CALLS, { ticks: 1 }, "inner");
  assert.deepEqual(await s.repeat("stepOut", 3), ["step engine", "breakpoint inner", "step last"]);
});

test("stepOut of a handler goes to the next script that runs", async (t) => {
  const s = await debug(t, CALLS, { ticks: 2 }, { at: "call", hitCondition: "1" });
  assert.deepEqual([await s.go("stepOut"), await s.thread()], ["step count", "tick 2"]);
});

test("next goes over a tail call", async (t) => {
  const s = await debug(t, CALLS, { ticks: 1 }, "tail");
  assert.equal(await s.go("next"), "step last");
});

test("next stays out of a deeper call of the same function", async (t) => {
  const sum =
    "local function sum(n)\nlocal rest = n > 0 and sum(n - 1) or 0 --@deeper\nreturn n + rest --@result\nend";
  const s = await debug(t, script("sum(3)", sum), { ticks: 1 }, { at: "deeper", condition: "n == 3" });
  assert.deepEqual(
    [await s.go("next"), await s.value("n"), await s.value("rest")],
    ["step result", "3", "3"],
  );
});

test("next over ms.wait stays in its task", async (t) => {
  const body = `for _, ticks in ipairs { 30, 15 } do
    ball:task(function()
      ms.wait(ticks / 60) --@wait
      ball.x = ticks --@after
    end)
  end`;
  const s = await debug(
    t,
    ticking("").replace("return scene", `${body}\nreturn scene`),
    { ticks: 99 },
    { at: "wait", hitCondition: "1" },
  );
  assert.deepEqual(
    [await s.go("next"), await s.value("ticks"), await s.thread()],
    ["step after", "30", "tick 30"],
  );
});

test("next over t:step stays in the test, and stepIn enters the game", async (t) => {
  const tests = 'it("steps", function(t)\nt:step(5) --@one\nt:step(5) --@two\nend)';
  const s = await debug(t, { [MAIN]: ticking(""), "tests/a_test.lua": tests }, { test: "" }, "one");
  assert.deepEqual([await s.go("next"), await s.thread()], ["step two", "tick 5"]);
  assert.deepEqual([await s.go("stepIn"), await s.thread()], ["step count", "tick 6"]);
});

test("no stack has a frame of the engine", async (t) => {
  const s = await debug(t, CALLS, { ticks: 2, stopOnEntry: true });
  const files = new Set();
  for (let at = s.first; at !== "exit 0"; at = await s.go("stepIn")) {
    for (const { source } of await s.frames()) files.add(source.path);
  }
  assert.deepEqual([...files], [s.path(MAIN)]);
});

test("pause stops a running game", async (t) => {
  const s = await open(t, script('print("running")'));
  await s.begin({});
  await s.printed("running");
  await s.ask("pause");
  assert.equal((await s.take("stopped")).body.reason, "pause");
  assert.equal(await s.value('scene:find("ball").x'), "100");
});

test("pause stops an endless loop", async (t) => {
  const s = await open(t, {
    [MAIN]: ticking('print("running")\nwhile true do count = count + 1 end --@loop'),
    ...limit(3600),
  });
  await s.begin({});
  await s.printed("running");
  assert.equal(await s.go("pause"), "pause loop");
});

test("the watchdog waits while the game is stopped", async (t) => {
  const s = await debug(
    t,
    { [MAIN]: ticking("print(count)"), ...limit(0.2) },
    { ticks: 1 },
    "built",
    "count",
  );
  for (const outcome of ["breakpoint count", "exit 0"]) {
    // Outlasting the limit is the point.
    await sleep(600);
    assert.equal(await s.go(), outcome);
  }
  assert.deepEqual([s.output(), s.output("stderr")], [["1"], []]);
});
