// Writes games to temporary folders, and debugs them. A Lua line that ends in `--@name` is known by that name.

const { spawn, spawnSync } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { DebugClient } = require("@vscode/debugadapter-testsupport");

const MOONSTAGE = path.resolve(
  process.env.MOONSTAGE ?? path.join(__dirname, "../../../target/release/moonstage"),
);
const MAIN = "scripts/main.lua";

// Only a failing test waits this long.
const PATIENCE_MS = 60_000;

/** A main script. `body` runs as the scene is built, and `top` before that. */
const script = (body, top = "") => `local ms = require "moonstage" --@first
local game = {}
${top}
function game.scene()
  local scene = ms.scene {}
  local ball = scene:add(ms.circle { name = "ball", x = 100, y = 50, radius = 5 })
${body}
  return scene --@built
end
return game
`;

/** A main script whose `body` runs in each tick, after `count` has become the tick's number. */
const ticking = (body, top = "") =>
  script(
    `ball:on("update", function(self)\ncount = count + 1 --@count\n${body}\nend) --@end`,
    `local count = 0\n${top}`,
  );

/** The files of a mod. */
const mod = (main, folder = "mods/lucky") => ({
  [`${folder}/mod.toml`]: 'id = "lucky"\nversion = "1.0.0"\napi = 1\nname = "Lucky"\n',
  [`${folder}/scripts/main.lua`]: `local ms = require "moonstage"\n${main}\n`,
});

const limit = (seconds) => ({ "runtime.toml": `[limits]\nscript_seconds = ${seconds}\n` });

function temporaryFolder(t) {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "moonstage test ")));
  t.after(() => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

class Session extends DebugClient {
  events = [];
  #files = new Set();
  #taken = {};

  constructor(t, files) {
    super(MOONSTAGE, "debug", "moonstage");
    t.after(() => this.process.kill("SIGKILL") && this.exit);
    this.home = temporaryFolder(t);
    this.folder = path.join(this.home, "my game");
    this.env = { ...process.env, XDG_DATA_HOME: path.join(this.home, "data") };
    for (const [file, text] of Object.entries(typeof files === "string" ? { [MAIN]: files } : files)) {
      this.write(file, text);
    }
    this.process = spawn(MOONSTAGE, ["debug"], { env: this.env, stdio: ["pipe", "pipe", "inherit"] });
    this.exit = once(this.process, "close");
    this.connect(this.process.stdout, this.process.stdin);
    for (const name of ["initialized", "stopped", "output", "breakpoint", "exited", "terminated"]) {
      this.on(name, (event) => this.emit("any", this.events.push(event)));
    }
  }

  path = (file) => path.join(this.folder, file);
  read = (file) => fs.readFileSync(this.path(file), "utf8");
  edit = (from, to, file = MAIN) => this.write(file, this.read(file).replace(from, to));

  /** The game never sees half a file. */
  write(file, text) {
    const draft = path.join(this.home, "draft");
    fs.mkdirSync(path.dirname(this.path(file)), { recursive: true });
    fs.writeFileSync(draft, text);
    fs.renameSync(draft, this.path(file));
    this.#files.add(file);
  }

  /** Runs the game with no debugger. */
  play = (...flags) =>
    spawnSync(MOONSTAGE, [this.folder, "--headless", ...flags], { env: this.env, encoding: "utf8" });

  find(name) {
    for (const file of this.#files) {
      const line =
        1 +
        this.read(file)
          .split("\n")
          .findIndex((text) => text.endsWith(`--@${name}`));
      if (line > 0) return { file, line };
    }
    throw new Error(`no line is named ${name}`);
  }

  /** As in "scripts/main.lua:12". */
  place = (name) => Object.values(this.find(name)).join(":");

  nameOf({ source, line }) {
    const lines = source?.path ? fs.readFileSync(source.path, "utf8").split("\n") : [];
    return lines[line - 1]?.match(/--@(\w+)$/)?.[1] ?? `${source?.name}:${line}`;
  }

  within(promise, what) {
    const late = once(AbortSignal.timeout(PATIENCE_MS), "abort").then(() => {
      throw new Error(`no ${what}; the last events were ${JSON.stringify(this.events.slice(-5))}`);
    });
    return Promise.race([promise, late]);
  }

  ask = async (command, args) =>
    (await this.within(this.send(command, { threadId: 1, ...args }), command)).body;

  /** The next event of these kinds that has not been taken. */
  async take(...kinds) {
    for (;;) {
      const index = this.events.findIndex(
        (it, at) => at >= (this.#taken[kinds] ?? 0) && kinds.includes(it.event),
      );
      if (index >= 0) {
        this.#taken[kinds] = index + 1;
        return this.events[index];
      }
      await this.within(once(this, "any"), kinds.join(" or "));
    }
  }

  output = (category = "stdout") =>
    this.events
      .filter((it) => it.event === "output" && it.body.category === category)
      .map((it) => it.body.output.trimEnd());

  async printed(line) {
    while (!this.output().includes(line)) await this.take("output");
  }

  /** Each is a line's name, or `{ at: name, ...conditions }`. With none, clears the main script's. */
  async breakAt(...wanted) {
    const files = new Map(wanted.length ? [] : [[MAIN, []]]);
    for (const { at, ...conditions } of wanted.map((it) => (it.length ? { at: it } : it))) {
      const { file, line } = this.find(at);
      files.set(file, [...(files.get(file) ?? []), { line, ...conditions }]);
    }
    const replies = [];
    for (const [file, breakpoints] of files) {
      replies.push(
        ...(await this.ask("setBreakpoints", { source: { path: this.path(file) }, breakpoints })).breakpoints,
      );
    }
    return replies;
  }

  /** Launches the game with no window. */
  async begin(args, ...breakpoints) {
    await this.ask("launch", { program: this.folder, headless: true, ...args });
    const replies = await this.breakAt(...breakpoints);
    await this.ask("configurationDone");
    return replies;
  }

  /** Waits for a stop or the end. Gives the reason and the line, as in "breakpoint count", or else "exit 0". */
  async outcome() {
    const { event, body } = await this.take("stopped", "exited");
    this.stopped = body;
    return event === "exited"
      ? `exit ${body.exitCode}`
      : `${body.reason} ${this.nameOf((await this.frames())[0])}`;
  }

  async go(command = "continue") {
    await this.ask(command);
    return this.outcome();
  }

  /** The outcomes of a command, given this many times or until the end. */
  async repeat(command, times) {
    const outcomes = [];
    while (outcomes.length < times && !outcomes.at(-1)?.startsWith("exit"))
      outcomes.push(await this.go(command));
    return outcomes;
  }

  frames = async () => (await this.ask("stackTrace")).stackFrames;
  thread = async () => (await this.ask("threads")).threads[0].name;
  evaluate = (expression, context = "watch", frameId = 1) =>
    this.ask("evaluate", { expression, context, frameId });
  value = async (...args) => (await this.evaluate(...args)).result;
  members = async ({ variablesReference }, range) =>
    (await this.ask("variables", { variablesReference, ...range })).variables;
  values = async (parent, range) =>
    Object.fromEntries((await this.members(parent, range)).map((it) => [it.name, it.value]));
  set = ({ variablesReference }, name, value) => this.ask("setVariable", { variablesReference, name, value });

  /** A scope, or a variable under one. */
  async variable(scope, ...names) {
    let found = (await this.ask("scopes", { frameId: 1 })).scopes.find((it) => it.name === scope);
    for (const name of names) found = (await this.members(found)).find((it) => it.name === name);
    return found;
  }

  /** Sets one data breakpoint: on a member of `parent`, or else on an expression. */
  async watch(name, parent, conditions) {
    const where = parent ? { variablesReference: parent.variablesReference } : { frameId: 1 };
    const { dataId, description } = await this.ask("dataBreakpointInfo", { name, ...where });
    if (dataId === null) throw new Error(description);
    return (await this.ask("setDataBreakpoints", { breakpoints: [{ dataId, ...conditions }] }))
      .breakpoints[0];
  }
}

/** Starts an adapter for a game, which is a main script or `{ path: text }`. */
async function open(t, files) {
  const session = new Session(t, files);
  session.capabilities = (await session.initializeRequest()).body;
  await session.take("initialized");
  return session;
}

/** Launches a game, and returns at its first stop, which `session.first` describes. */
async function debug(t, files, args, ...breakpoints) {
  const session = await open(t, files);
  await session.begin(args, ...breakpoints);
  session.first = await session.outcome();
  return session;
}

module.exports = { MAIN, debug, limit, mod, open, script, temporaryFolder, ticking };
