// The data, and what all the scripts share. No text is ever parsed as markup.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const { runs, languages } = data;
const hasSeveralRuns = runs.length > 1;
const asksForJson = data.reply === "json";
const isConversation = data.protocol.deliver !== "prompt";
const hasTools = data.protocol.deliver === "tools";
// What a response first goes wrong at.
const UNIT = isConversation ? "turn" : "step";
// A void run has no figures, only verdicts.
const scoredRuns = runs.filter((run) => !run.void);
runs.forEach((run, at) => (run.number = at + 1));

const MEANINGS = {
  pass: "passed",
  parse: "format (parse)",
  schema: data.reply === "choice" && !isConversation ? "letters of no option (schema)" : "wrong keys or types (schema)",
  value: hasTools ? "wrong states or results (value)" : "wrong values (value)",
  error: hasTools ? "failed calls to the server (error)" : "failed calls (error)",
};
const VERDICTS = Object.keys(MEANINGS);
const FORMATS = {
  fence: "a Markdown fence",
  prose: "prose",
  code: "code",
  reasoning: "a reasoning block",
  cut_off: "cut off",
  empty: "empty",
  malformed: "malformed JSON",
  json: "JSON, which is not asked for",
  endless_calls: "endless calls",
  unfinished: "an unfinished episode",
  extracted: "right after extraction (still failures)",
};
const RUN_COLOURS = 8;

// A run of one character that has no shape, or that looks like a plain space or line break.
const UNSEEN = /(?![ \n])([\p{DI}\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{NChar}\u2800\ufffc\u{1d159}])\1*/gu;

function codePoints(repeated, character) {
  const code = `U+${character.codePointAt(0).toString(16).toUpperCase().padStart(4, "0")}`;
  return repeated === character ? code : `${code} ×${number(repeated.length / character.length)}`;
}

// For a place that can hold no element, such as an option or a tooltip.
const spelledOut = (text) => text.replace(UNSEEN, (...found) => `‹${codePoints(...found)}›`);

function appendText(node, text) {
  let shown = 0;
  for (const found of text.matchAll(UNSEEN)) {
    node.append(text.slice(shown, found.index), element("span", { className: "unseen" }, codePoints(...found)));
    shown = found.index + found[0].length;
  }
  node.append(text.slice(shown));
}

// A string among the children becomes text in which every character shows. An empty or false child is left out.
function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity).filter(Boolean)) {
    if (typeof child === "string") appendText(node, child);
    else node.append(child);
  }
  return node;
}

const element = (tag, properties, ...children) => fill(Object.assign(document.createElement(tag), properties), children);
const quiet = (...children) => element("span", { className: "quiet" }, children);
const remark = (...children) => element("p", { className: "remark" }, children);
const card = (title, ...children) => element("section", { className: "card" }, element("h3", {}, title), children);
const option = (value, text) => element("option", { value }, spelledOut(text));

const number = (value) => value.toLocaleString("en", { maximumFractionDigits: 1 });
const counted = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
// The terminal rounds an exact tie to even, and the two reports must agree.
const tenths = (value) => (value % 1 === 0.25 ? value - 0.05 : value).toFixed(1);
const percent = (part, total = 1) => `${tenths((100 * part) / total)}%`;
const fraction = (part, total) => `${number(part)}/${number(total)}`;
const intervalText = ({ low, high }) => `${percent(low)} to ${percent(high)}`;
const sum = (values) => values.reduce((total, value) => total + value, 0);
const largest = (values) => values.reduce((one, other) => Math.max(one, other), -Infinity);
const distinct = (values) => [...new Set(values)];
// A range of steps, as the address holds it and as a reader sees it.
const rangeKey = ({ from, to }) => (from === to ? `${from}` : `${from}-${to}`);
const rangeText = (key) => key.replace("-", " to ");

// Labels can be long, so several runs also go by number and colour.
const runColour = (run) => `--run: var(--run-${(run.number - 1) % RUN_COLOURS})`;
const runTag = (run) =>
  hasSeveralRuns && element("span", { className: "tag", style: runColour(run), title: spelledOut(run.label) }, `#${run.number}`);
const runName = (run) => element("span", { className: "run" }, runTag(run), element("span", {}, run.label));
const runText = (run) => `#${run.number} ${run.label}`;

const rules = new Map(scoredRuns.flatMap((run) => run.by_mistake).map(({ name, rule }) => [name, rule]));
const mistakeLabel = (name) => (rules.get(name) ? `${name} (rule ${rules.get(name)})` : name);

// A bar from 0 to `share`, with its interval if it has one. With no run, it is grey.
function bar(run, share, interval) {
  const whisker = interval && `left: ${100 * interval.low}%; width: ${100 * (interval.high - interval.low)}%`;
  return element("span", { className: "track", style: run ? runColour(run) : "--run: var(--quiet)" },
    element("span", { className: "fill", style: `width: ${100 * share}%` }),
    whisker && element("span", { className: "whisker", style: whisker }));
}
