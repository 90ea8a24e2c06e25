const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { test } = require("node:test");
const manifest = require("../package.json");
const { temporaryFolder } = require("./helper");

const [contribution] = manifest.contributes.debuggers;
const template = (name) => require(`../../../templates/${name}.json`).configurations;

function vsce(...args) {
  const options = { cwd: path.join(__dirname, ".."), encoding: "utf8", stdio: "pipe" };
  return execFileSync(process.execPath, [require.resolve("@vscode/vsce/vsce"), ...args], options);
}

test("the extension packages with no warning, and with only its own files", (t) => {
  const file = path.join(temporaryFolder(t), "moonstage.vsix");
  assert.doesNotMatch(vsce("package", "--out", file), /warning/i);
  const names = new Set(fs.readFileSync(file, "latin1").match(/(?<=extension\/)[\w/-]+\.(json|js|md|txt)/g));
  assert.deepEqual([...names].sort(), ["LICENSE.txt", "extension.js", "package.json", "readme.md"]);
});

test("the launch attributes cover the templates and the snippets", () => {
  const { properties, required } = contribution.configurationAttributes.launch;
  const snippets = contribution.configurationSnippets.map((it) => it.body);
  for (const { name, type, request, ...attributes } of [
    ...template("launch"),
    ...template("mod_launch"),
    ...snippets,
  ]) {
    assert.deepEqual([type, request], ["moonstage", "launch"], name);
    assert.deepEqual(
      required.filter((key) => !(key in attributes)),
      [],
      name,
    );
    for (const [key, value] of Object.entries(attributes)) {
      assert.equal(
        properties[key]?.type,
        Number.isInteger(value) ? "integer" : typeof value,
        `${key} of ${name}`,
      );
    }
  }
});

test("the initial configurations are those of a new game", () => {
  assert.deepEqual(contribution.initialConfigurations, template("launch"));
});
