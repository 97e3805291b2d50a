// Checks what the `.vsix` holds.

const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { test } = require("node:test");

const { SCENC_ROOT: root, SCENC_EXTENSION: extension } = process.env;
const read = (...parts) => fs.readFileSync(path.join(...parts), "utf8");
const manifest = JSON.parse(read(extension, "package.json"));

test("the package holds these files and no others", () => {
  const files = fs.readdirSync(extension, { recursive: true }).filter((file) => fs.statSync(path.join(extension, file)).isFile());
  assert.deepEqual(files.sort(), [
    "LICENSE.txt",
    "language-configuration.json",
    "out/extension.js",
    "out/licenses.txt",
    "out/terminateProcess.sh",
    "package.json",
    "readme.md",
    "syntaxes/scenc.tmLanguage.json",
  ]);
});

test("the version and the licence are those of scenc", () => {
  assert.equal(manifest.version, read(root, "Cargo.toml").match(/^version = "(.*)"/m)[1]);
  assert.equal(read(extension, "LICENSE.txt"), read(root, "LICENSE"));
  assert.match(read(extension, "out/licenses.txt"), /^vscode-languageclient \d/m);
});

test("an untrusted workspace cannot choose the program", () => {
  assert.deepEqual(manifest.capabilities.untrustedWorkspaces.restrictedConfigurations, ["scenc.path"]);
});

test("the lock files name no registry", () => {
  for (const folder of ["editors/vscode", "tests/editor/grammar"]) {
    assert.ok(!read(root, folder, "package-lock.json").includes('"resolved"'), folder);
  }
});

test("words may be in any script, and only a bracket in code indents", () => {
  const { wordPattern, indentationRules } = JSON.parse(read(extension, manifest.contributes.languages[0].configuration));
  assert.deepEqual("数量.größe-a_1".match(new RegExp(wordPattern.pattern, `${wordPattern.flags}g`)), ["数量", "größe", "a_1"]);
  const indents = new RegExp(indentationRules.increaseIndentPattern);
  for (const line of ["state {", 'f("//", [ // rows']) assert.match(line, indents);
  for (const line of ["// state {", 'set a = "{', "state { }"]) assert.doesNotMatch(line, indents);
});
