const assert = require("node:assert/strict");
const fs = require("node:fs");
const { buffer } = require("node:stream/consumers");
const { test } = require("node:test");
const { ZipFile } = require("yazl");
const { MAIN, debug, mod, open, script, ticking } = require("./helper");

/** The values of `count` at each stop until the end. */
async function counts(s) {
  const seen = [];
  for (let at = s.first; !at.startsWith("exit"); at = await s.go()) seen.push(Number(await s.value("count")));
  return seen;
}

test("a breakpoint moves to the next line with code, if there is one", async (t) => {
  const s = await open(t, ticking("-- A comment. --@comment\n\nprint(count) --@print"));
  await s.ask("launch", { program: s.folder, headless: true, ticks: 1 });
  const { breakpoints } = await s.ask("setBreakpoints", {
    source: { path: s.path(MAIN) },
    breakpoints: [{ line: s.find("comment").line }, { line: 999 }],
  });
  assert.deepEqual(breakpoints, [
    { id: 1, verified: true, line: s.find("print").line },
    { id: 2, verified: false, reason: "failed", message: "there is no code on this line or after it" },
  ]);
  await s.ask("configurationDone");
  assert.deepEqual([await s.outcome(), s.stopped.hitBreakpointIds], ["breakpoint print", [1]]);
});

for (const [conditions, expected] of [
  [{ condition: "count % 4 == 0 and self.name == 'ball'" }, [4, 8]],
  [{ hitCondition: "5" }, [5]],
  [{ hitCondition: ">= 5" }, [5, 6, 7, 8, 9, 10]],
  [{ hitCondition: "% 5" }, [5, 10]],
  [{ condition: "count > 3", hitCondition: "2" }, [5]],
]) {
  test(`${JSON.stringify(conditions)} stops in ticks ${expected}`, async (t) => {
    const s = await debug(t, ticking("self.x = count --@move"), { ticks: 10 }, { at: "move", ...conditions });
    assert.deepEqual(await counts(s), expected);
  });
}

test("a wrong hit count is refused", async (t) => {
  const s = await open(t, ticking(""));
  const [{ verified, message }] = await s.breakAt({ at: "count", hitCondition: "often" });
  assert.deepEqual([verified, message], [false, "a hit count is like 5, >= 5 or % 5, and not often"]);
});

test("a condition that fails stops the game, and says why", async (t) => {
  const s = await debug(t, ticking(""), { ticks: 1 }, { at: "count", condition: "error('no', 0)" });
  assert.deepEqual(
    [s.first, s.output("console")],
    ["breakpoint count", ["the breakpoint's condition failed: no"]],
  );
});

test("a log message is printed without a stop", async (t) => {
  const s = await debug(
    t,
    ticking(""),
    { ticks: 2 },
    { at: "count", logMessage: "{self.name} at {count * 10}" },
  );
  assert.deepEqual([s.first, s.output("console")], ["exit 0", ["ball at 0", "ball at 10"]]);
});

test("breakpoints hit in the main chunk, a mod, a handler and a task", async (t) => {
  const files = {
    [MAIN]: script(`ball:on("update", function(self)
      self.x = 1 --@update
    end)
    ball:task(function(self)
      ms.wait()
      self.y = 1 --@task
    end)`),
    ...mod(`ms.on("scene_built", function(scene)
      scene:find("ball").radius = 9 --@mod
    end)`),
  };
  const s = await debug(t, files, { ticks: 3 }, "first", "mod", { at: "update", hitCondition: "1" }, "task");
  assert.deepEqual(
    [s.first, ...(await s.repeat("continue", 9))],
    ["breakpoint first", "breakpoint mod", "breakpoint update", "breakpoint task", "exit 0"],
  );
});

test("breakpoints hit once in a test, and in the game that it steps", async (t) => {
  const tests = 'it("steps", function(t)\nt:step(2) --@step\nexpect(1).to_be(1) --@expect\nend)';
  const s = await debug(
    t,
    { [MAIN]: ticking(""), "tests/a_test.lua": tests },
    { test: "" },
    "step",
    "count",
    "expect",
  );
  assert.deepEqual(
    [s.first, ...(await s.repeat("continue", 9))],
    ["breakpoint step", "breakpoint count", "breakpoint count", "breakpoint expect", "exit 0"],
  );
});

for (const [name, code] of Object.entries({
  "several calls": "local sum = double(1) + double(2) + math.abs(double(3)) --@here",
  "several fields of an entity": "self.x = self.x + self.y * self.radius --@here",
  "a call over several lines": "print(double(1), --@here\ndouble(2),\ndouble(3))",
  "a table over several lines": "scene:add(ms.rect { --@here\nx = double(1),\ny = self.y,\n})",
})) {
  test(`a statement with ${name} is one hit`, async (t) => {
    const s = await debug(
      t,
      ticking(code, "local function double(n)\nreturn n * 2\nend"),
      { ticks: 3 },
      "here",
    );
    assert.deepEqual(await counts(s), [1, 2, 3]);
  });
}

test("each turn of a loop is a hit", async (t) => {
  const s = await debug(t, script("for count = 1, 3 do\nball.x = count --@here\nend"), { ticks: 1 }, "here");
  assert.deepEqual(await counts(s), [1, 2, 3]);
});

test("a breakpoint set during play hits in compiled code, and can be cleared", async (t) => {
  const body = `local sum = 0
    for index = 1, 1000 do
      sum = sum + index --@hot
    end
    if count == 5 then print("hot") end
    if ending then ms.quit() end`;
  const s = await open(t, ticking(body, "local ending = false"));
  await s.begin({});
  await s.printed("hot");
  await s.breakAt({ at: "hot", condition: "index == 900" });
  assert.deepEqual([await s.outcome(), await s.value("sum")], ["breakpoint hot", "404550"]);
  await s.breakAt();
  await s.evaluate("ending = true", "repl");
  assert.equal(await s.go(), "exit 0");
});

test("a zipped mod takes breakpoints in the text that a step opens", async (t) => {
  const zip = new ZipFile();
  const main = "ms.on('ping', function()\nlocal hp = 7\nhp = hp + 1\nend)";
  for (const [name, text] of Object.entries(mod(main, "lucky"))) zip.addBuffer(Buffer.from(text), name);
  zip.end();
  const s = await open(t, ticking("ms.emit('ping') --@emit"));
  fs.mkdirSync(s.path("mods"));
  fs.writeFileSync(s.path("mods/lucky.zip"), await buffer(zip.outputStream));
  await s.begin({ ticks: 2 }, "emit");
  await s.outcome();
  await s.ask("stepIn");
  await s.take("stopped", "exited");
  const [{ source, line }] = await s.frames();
  const { content } = await s.ask("source", { sourceReference: source.sourceReference });
  assert.equal(content.split("\n")[line - 1], "local hp = 7");

  await s.breakAt();
  const { breakpoints } = await s.ask("setBreakpoints", { source, breakpoints: [{ line: line + 1 }] });
  assert.equal(breakpoints[0].verified, true);
  for (const tick of ["tick 1", "tick 2"]) {
    await s.ask("continue");
    await s.take("stopped", "exited");
    assert.deepEqual(
      [await s.thread(), (await s.frames())[0].line, await s.value("hp")],
      [tick, line + 1, "7"],
    );
  }
});
