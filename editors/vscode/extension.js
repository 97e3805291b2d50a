// Starts `scenc lsp`, and restarts it on request or when `scenc.path` changes.

const os = require("node:os");
const path = require("node:path");
const { execFile } = require("node:child_process");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const documentSelector = [
  { language: "scenc", scheme: "file" },
  { language: "scenc", scheme: "untitled" },
  // Only the server can tell which YAML files belong to a suite. It ignores the others.
  { language: "yaml", scheme: "file" },
];

let client;
// Starts and stops wait for each other, so that two quick restarts leave one server.
let queue = Promise.resolve();

function enqueue(action) {
  queue = queue.then(action).catch((error) => {
    vscode.window.showErrorMessage(`scenc: the language server did not start: ${error.message}`);
  });
  return queue;
}

// Windows looks for a program in the working folder before PATH, so an untrusted workspace must not be that folder.
function workingFolder() {
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri;
  return vscode.workspace.isTrusted && folder?.scheme === "file" ? folder.fsPath : os.homedir();
}

function configuredProgram(cwd) {
  const setting = vscode.workspace.getConfiguration("scenc").get("path")?.trim() || "scenc";
  if (/^~[/\\]/.test(setting)) return path.join(os.homedir(), setting.slice(2));
  return path.basename(setting) === setting ? setting : path.resolve(cwd, setting);
}

// Says why the program cannot serve, if it cannot. The client would only report a lost connection, several times.
function findProblem(program, cwd) {
  return new Promise((resolve) => {
    execFile(program, ["lsp", "--help"], { cwd, timeout: 10_000 }, (error) => {
      if (!error) {
        resolve(undefined);
      } else if (error.code === "ENOENT") {
        resolve(`cannot find \`${program}\`. Put scenc on your PATH, or set \`scenc.path\` to the program.`);
      } else {
        resolve(`cannot run \`${program} lsp\`. Check that \`scenc.path\` names a scenc that has this command.`);
      }
    }).stdin?.end();
  });
}

async function showProblem(problem) {
  if (await vscode.window.showErrorMessage(`scenc: ${problem}`, "Open Settings")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "scenc.path");
  }
}

async function start(outputChannel, fileEvents) {
  const cwd = workingFolder();
  const command = configuredProgram(cwd);
  const problem = await findProblem(command, cwd);
  if (problem) {
    // Not awaited: a message that nobody closes would hold up the next restart.
    showProblem(problem);
    return;
  }
  // Naming the transport would add `--stdio` to the arguments.
  const server = { command, args: ["lsp"], options: { cwd } };
  client = new LanguageClient("scenc", "scenc", server, { documentSelector, outputChannel, synchronize: { fileEvents } });
  await client.start();
}

async function stop() {
  const stopping = client;
  client = undefined;
  // A server that has crashed or hangs cannot stop cleanly, and that must not prevent a restart.
  await stopping?.dispose().catch(() => {});
}

function activate(context) {
  const output = vscode.window.createOutputChannel("scenc");
  const watcher = vscode.workspace.createFileSystemWatcher("**/*.{scn,yaml,jinja}");
  const restart = () => enqueue(() => stop().then(() => start(output, watcher)));
  context.subscriptions.push(
    output,
    watcher,
    vscode.commands.registerCommand("scenc.restart", restart),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("scenc.path") && restart()),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
  );
  return restart();
}

function deactivate() {
  return enqueue(stop);
}

module.exports = { activate, deactivate };
