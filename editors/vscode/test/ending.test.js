const assert = require("node:assert/strict");
const { test } = require("node:test");
const { MAIN, limit, open, script, ticking } = require("./helper");

const GAME = ticking('if count == 2 then print("running") end');
const LOOP = 'print("running")\nwhile true do\nlocal spare = 1\nend';

const STATES = {
  "stopped in start-up": { args: { stopOnEntry: true }, isStopped: true },
  "stopped in a tick": { breakpoints: ["count"], isStopped: true },
  "stopped on an error": { files: ticking('error("no")'), isStopped: true },
  "stopped in a test": {
    files: {
      [MAIN]: GAME,
      "tests/a_test.lua": 'it("goes on", function(t)\nwhile true do t:step() end --@test\nend)',
    },
    args: { test: "" },
    breakpoints: ["test"],
    isStopped: true,
  },
  "running in real time": {},
  "running flat out": { args: { ticks: 1e12 } },
  "in an endless loop": { files: { [MAIN]: script(LOOP), ...limit(3600) } },
};

const ENDINGS = {
  disconnect: (s) => s.ask("disconnect"),
  async terminate(s) {
    await s.ask("terminate");
    await s.take("terminated");
    await s.ask("disconnect");
  },
  "closing stdin": (s) => s.process.stdin.end(),
};

for (const [state, { files = GAME, args, breakpoints = [], isStopped }] of Object.entries(STATES)) {
  for (const [ending, end] of Object.entries(ENDINGS)) {
    test(`${ending} ends a game that is ${state}`, async (t) => {
      const s = await open(t, files);
      await s.begin(args, ...breakpoints);
      await (isStopped ? s.take("stopped") : s.printed("running"));
      await end(s);
      assert.deepEqual(await s.within(s.exit, "exit"), [0, null]);
    });
  }
}

test("disconnect ends an adapter with no game", async (t) => {
  const s = await open(t, GAME);
  await s.ask("disconnect");
  assert.deepEqual(await s.within(s.exit, "exit"), [0, null]);
});

// Neovim ends an adapter in this way.
test(
  "a signal after stdin has closed leaves time for the last save",
  { skip: process.platform === "win32" },
  async (t) => {
    const quit = 'ms.on("quit", function() for _ = 1, 3e8 do end ms.save.set("count", "kept") end)';
    const s = await open(
      t,
      ticking('if count == 2 then print("running") end', `print(ms.save.get("count"))\n${quit}`),
    );
    await s.begin();
    await s.printed("running");
    s.process.stdin.end(() => setTimeout(() => s.process.kill("SIGINT"), 20));
    assert.deepEqual(await s.within(s.exit, "exit"), [0, null]);
    assert.equal(s.play("--ticks", "1").stdout, "kept\n");
  },
);
