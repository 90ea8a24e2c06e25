// Starts `moonstage debug`, which is the debug adapter.

const fs = require("node:fs");
const path = require("node:path");
const vscode = require("vscode");

/**
 * @param {string} file
 * @returns {boolean}
 */
function isExecutable(file) {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

/**
 * @param {string} command A name on the PATH, or a path.
 * @param {string} folder What a path is relative to.
 * @returns {string | undefined}
 */
function findExecutable(command, folder) {
  const isName = path.basename(command) === command;
  const folders = isName ? (process.env.PATH ?? "").split(path.delimiter).filter(Boolean) : [folder];
  const suffixes = process.platform === "win32" ? [".exe", ""] : [""];
  return folders.flatMap((it) => suffixes.map((end) => path.resolve(it, command + end))).find(isExecutable);
}

/** @type {vscode.DebugAdapterDescriptorFactory} */
const adapters = {
  createDebugAdapterDescriptor({ workspaceFolder }) {
    const cwd = workspaceFolder?.uri.fsPath;
    const settings = vscode.workspace.getConfiguration("moonstage", workspaceFolder);
    const command = settings.get("path", "") || "moonstage";
    const executable = findExecutable(command, cwd ?? ".");
    if (!executable) {
      throw new Error(
        `Cannot find the executable "${command}". Put Moonstage on the PATH, or set "moonstage.path" to it.`,
      );
    }
    return new vscode.DebugAdapterExecutable(executable, ["debug"], { cwd });
  },
};

/** @type {vscode.DebugConfigurationProvider} */
const configurations = {
  resolveDebugConfiguration(folder, given) {
    const program = given.program ?? folder?.uri.fsPath;
    if (!program) {
      vscode.window.showErrorMessage("Open a game's folder to debug it.");
      return undefined;
    }
    // With no launch.json, F5 gives an empty configuration.
    const { name = "Play the game", request = "launch" } = given;
    return { ...given, type: "moonstage", name, request, program };
  },
};

/** @param {vscode.ExtensionContext} context */
function activate(context) {
  context.subscriptions.push(
    vscode.debug.registerDebugAdapterDescriptorFactory("moonstage", adapters),
    vscode.debug.registerDebugConfigurationProvider("moonstage", configurations),
  );
}

module.exports = { activate };
