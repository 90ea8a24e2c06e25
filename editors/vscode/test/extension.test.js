const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { test } = require("node:test");
const { compileFunction } = require("node:vm");
const { temporaryFolder } = require("./helper");

/** Activates the extension with a stub of `vscode`, in a workspace that has an executable in bin/. */
function activate(t, setting) {
  const cwd = temporaryFolder(t);
  const executable = path.join(cwd, "bin", "moonstage");
  fs.mkdirSync(path.dirname(executable));
  fs.writeFileSync(executable, "", { mode: 0o755 });
  const [errors, registered, module] = [[], {}, {}];
  const register = (type, provider) => Object.assign((registered[type] ??= {}), provider);
  const vscode = {
    debug: { registerDebugAdapterDescriptorFactory: register, registerDebugConfigurationProvider: register },
    window: { showErrorMessage: (message) => errors.push(message) },
    workspace: {
      getConfiguration: (section) => ({ get: (key) => ({ "moonstage.path": setting })[`${section}.${key}`] }),
    },
    DebugAdapterExecutable: function (...args) {
      return args;
    },
  };
  const load = compileFunction(fs.readFileSync(require.resolve("../extension"), "utf8"), [
    "require",
    "module",
    "process",
  ]);
  load((name) => (name === "vscode" ? vscode : require(name)), module, {
    env: { PATH: path.dirname(executable) },
  });
  module.exports.activate({ subscriptions: [] });
  const folder = { uri: { fsPath: cwd } };
  const describe = () => registered.moonstage.createDebugAdapterDescriptor({ workspaceFolder: folder });
  return {
    cwd,
    executable,
    errors,
    folder,
    describe,
    resolve: registered.moonstage.resolveDebugConfiguration,
  };
}

for (const setting of ["moonstage", "", "bin/moonstage"]) {
  test(`the setting "${setting}" runs moonstage debug`, (t) => {
    const { cwd, executable, describe } = activate(t, setting);
    assert.deepEqual(describe(), [executable, ["debug"], { cwd }]);
  });
}

for (const setting of ["sunstage", "./bin"]) {
  test(`the setting "${setting}" is reported as missing`, (t) => {
    const message = `Cannot find the executable "${setting}". Put Moonstage on the PATH, or set "moonstage.path" to it.`;
    assert.throws(activate(t, setting).describe, { message });
  });
}

test("with no launch.json, the workspace folder is the game", (t) => {
  const { cwd, folder, resolve } = activate(t);
  const expected = {
    type: "moonstage",
    request: "launch",
    name: "Play the game",
    program: cwd,
    noDebug: true,
  };
  assert.deepEqual(resolve(folder, { noDebug: true }), expected);
});

test("a configuration is kept as it is", (t) => {
  const { folder, resolve } = activate(t);
  const given = { type: "moonstage", request: "launch", name: "Mine", program: "game", test: "" };
  assert.deepEqual(resolve(folder, given), given);
});

test("with no folder, F5 asks for one", (t) => {
  const { errors, resolve } = activate(t);
  assert.deepEqual([resolve(undefined, {}), errors], [undefined, ["Open a game's folder to debug it."]]);
});
