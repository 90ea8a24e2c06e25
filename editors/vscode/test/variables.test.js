const assert = require("node:assert/strict");
const { test } = require("node:test");
const { MAIN, debug, limit, open, ticking } = require("./helper");

const GAME = ticking(
  "local amount = 3\nhurt(self, amount) --@call",
  `local hero, bonus, list = { hp = 10, ["a b"] = true }, 5, {}
  for index = 1, 250 do list[index] = index * 2 end
  level = "cave"
  local function hurt(target, damage)
    local word = "ouch"
    print(word, damage, bonus, hero.hp, target.x) --@print
  end`,
);
const stopped = (t, more) =>
  debug(t, { [MAIN]: GAME, ...more }, { ticks: 2 }, { at: "print", hitCondition: "1" });

test("the stack has the scripts' frames", async (t) => {
  const s = await stopped(t);
  const source = { name: MAIN, path: s.path(MAIN) };
  const stackFrames = [
    { id: 1, name: "hurt", source, line: s.find("print").line, column: 1 },
    { id: 2, name: 'on("update")', source, line: s.find("call").line, column: 1 },
  ];
  assert.deepEqual(await s.ask("stackTrace"), { stackFrames, totalFrames: 2 });
  assert.deepEqual(await s.ask("stackTrace", { startFrame: 1, levels: 1 }), {
    stackFrames: [stackFrames[1]],
    totalFrames: 2,
  });
});

test("each scope has its variables", async (t) => {
  const s = await stopped(t);
  const { scopes } = await s.ask("scopes", { frameId: 1 });
  assert.deepEqual(
    scopes.map((it) => it.name),
    ["Locals", "Upvalues", "Globals", "Scenes"],
  );
  assert.deepEqual(await s.values(scopes[0]), { target: 'circle "ball"', damage: "3", word: '"ouch"' });
  assert.deepEqual(Object.keys(await s.values(scopes[1])), ["bonus", "hero"]);
  assert.deepEqual(await s.values(await s.variable("Upvalues", "hero")), { hp: "10", '["a b"]': "true" });
  assert.equal((await s.values(scopes[2])).level, '"cave"');
  assert.deepEqual(await s.values(scopes[3]), { "[1]": "scene" });
  const [outer] = (await s.ask("scopes", { frameId: 2 })).scopes;
  assert.deepEqual(await s.values(outer), { self: 'circle "ball"', amount: "3" });
});

test("an entity shows its properties and children", async (t) => {
  const s = await stopped(t);
  const { x, y, radius } = await s.values(await s.variable("Locals", "target"));
  assert.deepEqual([x, y, radius], ["100", "50", "5"]);
  assert.equal((await s.variable("Locals", "target", "x")).evaluateName, "target.x");
  assert.deepEqual(await s.values(await s.variable("Scenes", "[1]", "(children)")), {
    "[1]": 'circle "ball"',
    "[2]": "camera",
    "[3]": "layer",
  });
});

test("a long list comes in pages", async (t) => {
  const s = await stopped(t);
  const list = await s.evaluate("list");
  assert.equal(list.indexedVariables, 250);
  assert.deepEqual(await s.values(list, { filter: "indexed", start: 248, count: 9 }), {
    "[249]": "498",
    "[250]": "500",
  });
  assert.deepEqual(await s.values(list, { filter: "named" }), {});
  assert.equal((await s.members(list)).length, 250);
});

test("expressions see their frame", async (t) => {
  const s = await stopped(t);
  for (const context of ["watch", "hover", "repl"]) {
    assert.equal(await s.value("damage + bonus + hero.hp + target.x + #level", context), "122");
    assert.equal(await s.value("amount", context, 2), "3");
  }
});

test("the console runs statements, and a watch does not", async (t) => {
  const s = await stopped(t);
  await assert.rejects(s.evaluate("damage = 1"), { message: "'<eof>' expected near '='" });
  await s.evaluate("for _ = 1, 2 do damage = damage * 2 end print('typed')", "repl");
  assert.deepEqual(
    [await s.go(), s.output()],
    ["exit 0", ["typed", "ouch\t12\t5\t10\t100", "ouch\t3\t5\t10\t100"]],
  );
});

test("an expression's error is a failed response", async (t) => {
  const s = await stopped(t);
  for (const context of ["watch", "repl"]) {
    await assert.rejects(s.evaluate("error('no luck')", context), { message: "no luck" });
    await assert.rejects(s.evaluate("hero.bag.size", context), {
      message: "attempt to index field 'bag' (a nil value)",
    });
  }
  assert.equal(await s.go(), "exit 0");
});

for (const code of ["while true do end", "while true do math.abs(1) end"]) {
  test(`${code} fails in the console, and the game lives`, async (t) => {
    const s = await stopped(t, limit(0.1));
    await assert.rejects(s.evaluate(code, "repl"), {
      message: "it ran for more than 0.1 s, and was stopped",
    });
    assert.deepEqual([await s.value("damage"), await s.go()], ["3", "exit 0"]);
  });
}

for (const [kind, parent, name, first, second] of [
  ["a local", ["Locals"], "damage", "42 5 10 100", "3 5 10 100"],
  ["an upvalue", ["Upvalues"], "bonus", "3 42 10 100"],
  ["a table's field", ["Upvalues", "hero"], "hp", "3 5 42 100"],
  ["an entity's property", ["Locals", "target"], "x", "3 5 10 42"],
]) {
  test(`the game uses the value that ${kind} is set to`, async (t) => {
    const s = await stopped(t);
    assert.equal((await s.set(await s.variable(...parent), name, "damage * 14")).value, "42");
    assert.equal(await s.go(), "exit 0");
    assert.deepEqual(
      s.output(),
      [first, second ?? first].map((it) => `ouch ${it}`.replaceAll(" ", "\t")),
    );
  });
}

test("compiled code uses an upvalue that is set", async (t) => {
  const body =
    "local sum = 0\nfor _ = 1, 1000 do sum = sum + step end\nprint(sum)\nassert(count < 9) --@check";
  const s = await debug(t, ticking(body, "local step = 1"), { ticks: 2 }, "check");
  await s.set(await s.variable("Upvalues"), "step", "2");
  await s.breakAt();
  assert.deepEqual([await s.go(), s.output()], ["exit 0", ["1000", "2000"]]);
});

test("a property refuses a wrong value", async (t) => {
  const s = await stopped(t);
  await assert.rejects(s.set(await s.variable("Locals", "target"), "x", "'far'"), {
    message: 'x must be a number, not "far"',
  });
  assert.equal(await s.value("target.x"), "100");
});

test("looking changes no hash", async (t) => {
  const body =
    "self.x = math.random(800) --@move\nself.data[{}] = count\nscene:add(ms.rect { x = self.x, width = 9, height = 9, body = 'dynamic' })";
  const s = await open(t, ticking(body));
  assert.equal(s.play("--ticks", "130", "--record", s.path("run.replay")).status, 0);
  await s.begin(
    { replay: s.path("run.replay") },
    { at: "move", condition: "math.random() < 2 and count == 4" },
  );
  assert.equal(await s.outcome(), "breakpoint move");
  async function expand(parents, depth) {
    for (const parent of depth > 0 ? parents : []) {
      if (parent.variablesReference > 0) await expand(await s.members(parent), depth - 1);
    }
  }
  await expand((await s.ask("scopes", { frameId: 1 })).scopes, 4);
  await s.evaluate("math.random()");
  await s.go("next");
  assert.deepEqual([await s.go("stepBack"), await s.go()], ["step move", "exit 0"]);
});

test("a watch that names a table leaves the game's own names as they were", async (t) => {
  const s = await debug(t, ticking("print(tostring({})) --@print"), { ticks: 1 }, "print");
  assert.match(await s.value("tostring({}) .. tostring({})"), /table/);
  assert.deepEqual([await s.go(), s.output()], ["exit 0", [s.play("--ticks", "1").stdout.trim()]]);
});
