// Runs the packaged grammar in the engine that VS Code uses.

const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { test } = require("node:test");
const oniguruma = require("vscode-oniguruma");
const textmate = require("vscode-textmate");
const { cases, scopes } = require("./cases");

const { SCENC_ROOT: root, SCENC_EXTENSION: extension } = process.env;
const read = (...parts) => fs.readFileSync(path.join(...parts), "utf8");
const MARK = /«(\w+) ([^»]*)»/g;

const [declared] = JSON.parse(read(extension, "package.json")).contributes.grammars;
const loading = new textmate.Registry({
  onigLib: oniguruma.loadWASM(fs.readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm"))).then(() => oniguruma),
  loadGrammar: async () => JSON.parse(read(extension, declared.path)),
}).loadGrammar(declared.scopeName);

// Gives each token with its innermost scope, and the number of rules that are still open at the end.
async function tokenize(source) {
  const grammar = await loading;
  const tokens = [];
  let stack = textmate.INITIAL;
  source.split("\n").forEach((line, row) => {
    const result = grammar.tokenizeLine(line, stack);
    stack = result.ruleStack;
    for (const { startIndex: column, endIndex, scopes } of result.tokens) {
      tokens.push({ row, column, text: line.slice(column, endIndex), scope: scopes.at(-1) });
    }
  });
  return { tokens, open: stack.depth - 1 };
}

const unmarked = (text) => text.replace(MARK, "$2");

for (const marked of cases) {
  test(unmarked(marked).replaceAll("\n", " "), async () => {
    const { tokens, open } = await tokenize(unmarked(marked));
    const marks = [...marked.matchAll(MARK)];
    assert.notEqual(marks.length, 0);
    for (const { 1: kind, 2: text, index } of marks) {
      const before = unmarked(marked.slice(0, index)).split("\n");
      const row = before.length - 1;
      const column = before[row].length;
      const token = tokens.findLast((token) => token.row === row && token.column <= column);
      assert.match(token.scope, scopes[kind], `\`${text}\` should be a ${kind}, but is ${token.scope}`);
      assert.ok(token.column + token.text.length >= column + text.length, `\`${text}\` is split`);
    }
    assert.equal(open, 0);
  });
}

test("every keyword of the language has a case", () => {
  const keywords = [...read(root, "grammar/scenc.pest").matchAll(/^kw_\w+\s*=\s*@\{\s*"(\w+)"/gm)].map((match) => match[1]);
  assert.ok(keywords.includes("scenario"));
  assert.deepEqual(keywords.filter((word) => !cases.some((marked) => marked.includes(`«keyword ${word}»`))), []);
});

test("in the shipped suites, every rule closes and every word gets a scope", async () => {
  const files = fs.readdirSync(path.join(root, "scenarios"), { recursive: true }).filter((file) => file.endsWith(".scn"));
  assert.notEqual(files.length, 0);
  for (const file of files) {
    const { tokens, open } = await tokenize(read(root, "scenarios", file));
    assert.equal(open, 0, file);
    const missed = ({ text, scope }) => scopes.invalid.test(scope) || (scope === "source.scenc" && /[\p{L}\d]/u.test(text));
    assert.deepEqual(tokens.filter(missed), [], file);
  }
});
