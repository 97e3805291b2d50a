// What the other two scripts share. No text is ever parsed as markup.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const { runs, languages } = data;

// In the order of the digits in a scenario's verdicts.
const VERDICTS = ["pass", "parse", "schema", "value", "error"];
const MEANINGS = {
  pass: "passed",
  parse: "format (parse)",
  schema: "wrong keys or types (schema)",
  value: "wrong values (value)",
  error: "failed calls (error)",
};

// A string among the children becomes a text node. An empty or false one is left out.
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat()) if (child) node.append(child);
  return node;
}

const number = (value) => value.toLocaleString("en");
const counted = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
// The terminal rounds an exact tie to even, and the two reports must agree.
const tenths = (value) => (value % 1 === 0.25 ? value - 0.05 : value).toFixed(1);
const percent = (part, total = 1) => `${tenths((100 * part) / total)}%`;
const sum = (values) => values.reduce((total, value) => total + value, 0);

// Labels can be long, so several runs go by number.
const runTag = (at) => runs.length > 1 && element("span", { className: "tag", title: runs[at].label }, `#${at + 1}`);

document.querySelector("main").hidden = false;
