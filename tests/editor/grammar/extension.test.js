// Runs the packaged extension, with its real language client, between a mock of VS Code and a mock of scenc.

const assert = require("node:assert/strict");
const fs = require("node:fs");
const Module = require("node:module");
const os = require("node:os");
const path = require("node:path");
const { test } = require("node:test");

const extension = process.env.SCENC_EXTENSION;
const main = path.join(extension, require(path.join(extension, "package.json")).main);
const SESSION = ["lsp", "initialize", "shutdown"];

// The client touches much of the API. Whatever a test leaves out can be called or extended, and does nothing.
function lenient(known) {
  const get = (target, key) => (key in target || key === "then" ? target[key] : lenient(function () { return lenient({}); }));
  return new Proxy(known, { get });
}

// Gives a workspace folder, with a mock server at each of the paths.
function folderWith(t, ...programs) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "scenc-"));
  t.after(() => fs.rmSync(folder, { recursive: true }));
  const script = `#!${process.execPath}\n${fs.readFileSync(path.join(__dirname, "mock-server.js"))}`;
  for (const program of programs) fs.writeFileSync(path.join(folder, program), script, { mode: 0o755 });
  return folder;
}

function logOf(folder, program) {
  const file = path.join(folder, `${program}.log`);
  return fs.existsSync(file) ? fs.readFileSync(file, "utf8").trim().split("\n") : [];
}

async function openEditor(folder, setting, isTrusted = true) {
  const editor = { setting, errors: [], commands: {}, listeners: [] };
  const vscode = lenient({
    version: "1.82.0",
    env: { appName: "mock", language: "en" },
    commands: { registerCommand: (name, command) => (editor.commands[name] = command) },
    window: lenient({ showErrorMessage: async (message) => void editor.errors.push(message), tabGroups: lenient({ all: [] }) }),
    workspace: lenient({
      isTrusted,
      textDocuments: [],
      workspaceFolders: [{ name: "mock", uri: { scheme: "file", fsPath: folder, toString: () => `file://${folder}` } }],
      getConfiguration: () => ({ get: (key, fallback) => (key === "path" ? editor.setting : fallback) }),
      onDidChangeConfiguration: (listener) => (editor.listeners.push(listener), lenient({})),
    }),
  });
  const load = Module._load;
  Module._load = (name, ...rest) => (name === "vscode" ? vscode : load(name, ...rest));
  delete require.cache[main];
  const { activate, deactivate } = require(main);
  Module._load = load;
  await activate({ subscriptions: [] });
  editor.close = deactivate;
  editor.configure = (value) => {
    editor.setting = value;
    for (const listener of editor.listeners) listener({ affectsConfiguration: (key) => key === "scenc.path" });
  };
  return editor;
}

test("by default it runs `scenc lsp` from PATH", async (t) => {
  const folder = folderWith(t, "scenc");
  const searched = process.env.PATH;
  t.after(() => (process.env.PATH = searched));
  process.env.PATH = folder;
  const editor = await openEditor(folder, undefined);
  await editor.close();
  assert.deepEqual(editor.errors, []);
  assert.deepEqual(logOf(folder, "scenc"), SESSION);
});

test("the command and a new setting each restart the server", async (t) => {
  const folder = folderWith(t, "old scenc", "new");
  const editor = await openEditor(folder, path.join(folder, "old scenc"));
  await editor.commands["scenc.restart"]();
  editor.configure("./new");
  await editor.close();
  assert.deepEqual(editor.errors, []);
  assert.deepEqual(logOf(folder, "old scenc"), [...SESSION, ...SESSION]);
  assert.deepEqual(logOf(folder, "new"), SESSION);
});

test("a missing program gets one message with a hint, and the setting mends it", async (t) => {
  const folder = folderWith(t, "scenc");
  const editor = await openEditor(folder, "./missing");
  editor.configure("./scenc");
  await editor.close();
  assert.equal(editor.errors.length, 1);
  assert.match(editor.errors[0], /cannot find `.*missing`.*`scenc\.path`/);
  assert.deepEqual(logOf(folder, "scenc"), SESSION);
});

test("a program without the command `lsp` gets one message", async (t) => {
  const folder = folderWith(t);
  fs.writeFileSync(path.join(folder, "scenc"), "#!/bin/sh\nexit 2\n", { mode: 0o755 });
  const editor = await openEditor(folder, "./scenc");
  await editor.close();
  assert.equal(editor.errors.length, 1);
  assert.match(editor.errors[0], /cannot run `.*scenc lsp`/);
});

test("a relative path does not lead into an untrusted workspace", async (t) => {
  const folder = folderWith(t, "scenc-of-the-workspace");
  const editor = await openEditor(folder, "./scenc-of-the-workspace", false);
  await editor.close();
  assert.match(editor.errors[0], /cannot find/);
  assert.deepEqual(logOf(folder, "scenc-of-the-workspace"), []);
});
