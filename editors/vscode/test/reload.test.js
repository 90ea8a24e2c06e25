const assert = require("node:assert/strict");
const { test } = require("node:test");
const { MAIN, debug, open, script, ticking } = require("./helper");

const GAME = ticking(
  'local version = "old"\nif count == 2 then print("running") end\nself.x = count --@move',
);
const IN_NEW_CODE = { at: "move", condition: 'version == "new"' };

const insertLines = (s) => s.edit('local version = "old"', '-- One.\n-- Two.\nlocal version = "new"');
const changes = (s) => s.events.filter((it) => it.event === "breakpoint").map((it) => it.body);

for (const state of ["stopped", "running"]) {
  for (const isSentAgain of [false, true]) {
    test(`a breakpoint follows an edit while ${state}${isSentAgain ? ", and is sent again" : ""}`, async (t) => {
      const s = await open(t, GAME);
      const first = state === "stopped" ? [{ at: "count", hitCondition: "1" }] : [];
      const { id } = (await s.begin({}, ...first, IN_NEW_CODE)).at(-1);
      await (state === "stopped" ? s.outcome() : s.printed("running"));
      insertLines(s);
      const { line } = s.find("move");
      const [sent] = isSentAgain ? await s.breakAt(IN_NEW_CODE) : [];
      assert.equal(await (state === "stopped" ? s.go() : s.outcome()), "breakpoint move");
      if (sent) {
        assert.deepEqual([sent.verified, sent.line], [true, line]);
      } else {
        assert.deepEqual(changes(s), [{ reason: "changed", breakpoint: { id, verified: true, line } }]);
      }
      assert.equal(await s.go(), "breakpoint move");
    });
  }
}

test("a stopped frame is shown on its moved line", async (t) => {
  const s = await debug(t, GAME, {}, "move");
  insertLines(s);
  const [{ source, line }] = await s.frames();
  assert.deepEqual([source.path, line], [s.path(MAIN), s.find("move").line]);
});

test("a stopped frame whose line was edited is shown as it was loaded", async (t) => {
  const s = await debug(t, GAME, {}, "move");
  s.edit("self.x = count", "self.y = 7");
  const [{ source }] = await s.frames();
  assert.equal((await s.ask("source", { sourceReference: source.sourceReference })).content, GAME);
});

test("a breakpoint follows an edit into a task that is waiting", async (t) => {
  const task =
    'ball:task(function()\nprint("waiting")\nms.wait(function() return is_ready() end)\nball.x = 1 --@after\nend)';
  const s = await open(t, script(task, "local function is_ready() return false end"));
  await s.begin({}, "after");
  await s.printed("waiting");
  s.edit("return false", "\n\nreturn true");
  assert.equal(await s.outcome(), "breakpoint after");
});
