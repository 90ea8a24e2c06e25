const assert = require("node:assert/strict");
const { test } = require("node:test");
const { debug, script, ticking } = require("./helper");

const GAME = ticking(
  `if count == 3 then
    self.x = 120 --@move
    self.data.hp = 9 --@hurt
    hero.gold = 2 --@earn
    lives = lives - 1 --@die
    print(lives) --@print
  end`,
  "local hero, lives = { gold = 1 }, 3",
);
const stopped = (t) => debug(t, GAME, { ticks: 5 }, { at: "count", hitCondition: "1" });

// A property is seen to change as its setter returns, and any other value on the next line.
for (const [name, parent, change, line, next] of [
  ["x", ["Locals", "self"], 'x of circle "ball" was changed from 100 to 120', "move", "move"],
  ["self.x", null, 'x of circle "ball" was changed from 100 to 120', "move", "move"],
  ["self.data.hp", null, 'data.hp of circle "ball" was changed from nil to 9', "hurt", "earn"],
  ["gold", ["Upvalues", "hero"], "hero.gold was changed from 1 to 2", "earn", "die"],
  ["hero.gold", null, "hero.gold was changed from 1 to 2", "earn", "die"],
  ["lives", ["Upvalues"], "lives was changed from 3 to 2", "die", "print"],
  ["lives", null, "lives was changed from 3 to 2", "die", "print"],
]) {
  test(`a change of ${name}${parent ? ` in ${parent.join(" ")}` : ""} names its line`, async (t) => {
    const s = await stopped(t);
    const { id } = await s.watch(name, parent && (await s.variable(...parent)));
    assert.equal(await s.go(), `data breakpoint ${next}`);
    const { text, description, hitBreakpointIds } = s.stopped;
    const expected = `${change} by ${s.place(line)}`;
    assert.deepEqual([text, description, hitBreakpointIds], [expected, expected, [id]]);
    assert.deepEqual([await s.thread(), await s.go()], ["tick 3", "exit 0"]);
  });
}

for (const [author, code, value] of [
  ["its velocity", "ball.velocity_x = 60", "101"],
  ["a modifier (x to 160, 0.00 of 1.00 s)", "ball:run(ms.to { x = 160, duration = 1 })", "101"],
  ["the physics", 'ball.body = "dynamic"\nball.velocity_x = 60', "101"],
]) {
  test(`a change by ${author} says so`, async (t) => {
    const s = await debug(t, script(code), { ticks: 5 }, "built");
    await s.watch("ball.x");
    await s.go();
    assert.equal(s.stopped.text, `x of circle "ball" was changed from 100 to ${value} by ${author}`);
    assert.equal(await s.value('scene:find("ball").x'), value);
  });
}

test("a data breakpoint takes a hit count, and can be cleared", async (t) => {
  const s = await stopped(t);
  await s.watch("count", null, { hitCondition: ">= 3" });
  await s.go();
  assert.equal(s.stopped.text, `count was changed from 2 to 3 by ${s.place("count")}`);
  await s.ask("setDataBreakpoints", { breakpoints: [] });
  assert.equal(await s.go(), "exit 0");
});

test("a local cannot be watched", async (t) => {
  const s = await stopped(t);
  const message = "only a field of an entity or of a table, or an upvalue, can be watched";
  await assert.rejects(s.watch("self", await s.variable("Locals")), { message });
  await assert.rejects(s.watch("self"), { message });
});

test("a watched entity may be destroyed", async (t) => {
  const s = await debug(t, script("scene:after(0.02, function() ball:destroy() end)"), { ticks: 5 }, "built");
  await s.watch("ball.x");
  assert.equal(await s.go(), "exit 0");
});
