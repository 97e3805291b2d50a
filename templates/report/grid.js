// The grid of scenarios by language, a page at a time, and the failure that is chosen in it.

const PAGE_ROWS = 25;
// These can fail a response, or disguise one, and nobody would see them.
// Joiners and selectors are left to their emoji and scripts, except after ASCII.
const INVISIBLE = /([\0-\x08\x0b-\x1f\x7f-\xa0\xad\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u206f\u3164\ufeff\uffa0]|(?<=[\0-\x7f]\p{DI}{0,64})\p{DI}(?!\u20e3))/u;

// The scenarios and the failures that the filters let through. A failure is a row of the first and a cell.
const view = { scenarios: [], failures: [], page: 0, chosen: 0 };

const verdictOf = (scenario, cell) => VERDICTS[scenario.verdicts[cell]];
const languageOf = (cell) => languages[cell % languages.length];
const runOf = (cell) => Math.floor(cell / languages.length);
const cells = Array.from({ length: runs.length * languages.length }, (_, cell) => cell);
const plainText = (position) => pieces(position).filter((piece) => !piece.omitted).join("");
const mistakesOf = (failure) => (failure?.mistakes ?? []).map(plainText);

// A stored text is a string, a list of other texts' positions, or a gap.
function pieces(position) {
  const text = data.texts[position];
  return Array.isArray(text) ? text.flatMap(pieces) : [text];
}

function textNodes(piece) {
  const code = (character) => `U+${character.codePointAt(0).toString(16).toUpperCase().padStart(4, "0")}`;
  if (piece.omitted) return [element("mark", {}, `${counted(piece.omitted, "character")} left out`)];
  return piece.split(INVISIBLE).map((part, at) => (at % 2 ? element("mark", {}, code(part)) : part));
}

function block(title, position) {
  const nodes = pieces(position).flatMap(textNodes).filter(Boolean);
  const box = element("pre", { tabIndex: 0 }, nodes.length ? nodes : element("mark", {}, "empty"));
  box.normalize();
  return [element("h4", {}, title), box];
}

function explanation(scenario, cell) {
  const failure = scenario.failures?.[cell];
  if (!failure) return element("p", {}, "This failure is past the page's limit. “scenc score --json” gives its difference.");
  const prompt = block("Prompt", scenario.prompts[languageOf(cell)]);
  const answer = block("Expected answer", scenario.answer);
  if (verdictOf(scenario, cell) === "error") return [...block("Error", failure.response), ...answer, ...prompt];
  const mistakes = mistakesOf(failure).map(mistakeLabel).join(", ");
  const finish = failure.finish === undefined ? "" : ` (finish reason: ${plainText(failure.finish)})`;
  return [
    mistakes && element("p", {}, "This is the answer of ", element("strong", {}, mistakes), "."),
    failure.extracted && element("p", {}, "Right after extraction, and still a failure."),
    ...block(verdictOf(scenario, cell) === "parse" ? "Format failure" : "First difference", failure.problem),
    ...block(`Raw response${finish}`, failure.response),
    ...answer,
    ...prompt,
  ];
}

function drawFailure() {
  const { failures, chosen } = view;
  byId("position").textContent = failures.length ? `Failure ${number(chosen + 1)} of ${number(failures.length)}` : "No failure to show";
  byId("earlier-failure").disabled = chosen === 0;
  byId("later-failure").disabled = chosen + 1 >= failures.length;
  byId("detail").replaceChildren();
  if (failures.length === 0) return;
  const { row, cell } = failures[chosen];
  const scenario = view.scenarios[row];
  const verdict = verdictOf(scenario, cell);
  byId("detail").append(element("div", {},
    element("h3", {}, `${scenario.id}-${languageOf(cell)}`, element("span", { className: `verdict ${verdict}` }, verdict)),
    runs.length > 1 && element("p", { className: "quiet" }, runTag(runOf(cell)), runs[runOf(cell)].label),
    explanation(scenario, cell)));
}

const cellClass = (cell) => (cell % languages.length === 0 ? "cell first" : "cell");

function gridHead() {
  const runHead = (run, at) => element("th", { className: "cell first", colSpan: languages.length }, runTag(at));
  return element("thead", {},
    runs.length > 1 && element("tr", {}, element("td", { colSpan: 2 }), runs.map(runHead)),
    element("tr", {}, element("th", {}, "Scenario"), element("th", {}, "Family"),
      cells.map((cell) => element("th", { className: cellClass(cell) }, languageOf(cell)))));
}

function gridCell(row, cell) {
  const verdict = verdictOf(view.scenarios[row], cell);
  const className = `verdict ${verdict}`;
  if (verdict === "pass") return element("span", { className }, verdict);
  const isHere = (failure) => failure?.row === row && failure.cell === cell;
  const onclick = () => {
    choose(view.failures.findIndex(isHere));
    document.querySelector("[aria-current=true]").focus({ preventScroll: true });
    byId("failure").scrollIntoView({ block: "nearest" });
  };
  // A failure that the filters leave out stays in its row, dimmed.
  const disabled = !isWanted(view.scenarios[row], cell);
  return element("button", { className, onclick, disabled, ariaCurrent: isHere(view.failures[view.chosen]) }, verdict);
}

function drawGrid() {
  const first = view.page * PAGE_ROWS;
  const shown = view.scenarios.slice(first, first + PAGE_ROWS);
  const gridRow = (scenario, at) => element("tr", {},
    element("th", { scope: "row" }, scenario.id),
    element("td", { className: "quiet" }, scenario.family),
    cells.map((cell) => element("td", { className: cellClass(cell) }, gridCell(first + at, cell))));
  byId("grid").replaceChildren(gridHead(), element("tbody", {}, shown.map(gridRow)));
  const range = `${number(first + 1)} to ${number(first + shown.length)} of ${number(view.scenarios.length)}`;
  byId("range").textContent = shown.length ? range : "No scenario matches";
  byId("earlier-page").disabled = view.page === 0;
  byId("later-page").disabled = first + PAGE_ROWS >= view.scenarios.length;
}

function choose(chosen, page = Math.floor(view.failures[chosen].row / PAGE_ROWS)) {
  Object.assign(view, { chosen, page });
  drawGrid();
  drawFailure();
}

const filters = { search: byId("search"), family: byId("family"), verdict: byId("verdict"), mistake: byId("mistake") };
let wanted = {};

function isWanted(scenario, cell) {
  const verdict = verdictOf(scenario, cell);
  return verdict !== "pass"
    && ["", "failure", verdict].includes(wanted.verdict)
    && (!wanted.mistake || mistakesOf(scenario.failures?.[cell]).includes(wanted.mistake));
}

function applyFilters() {
  wanted = Object.fromEntries(Object.entries(filters).map(([name, control]) => [name, control.value]));
  const search = wanted.search.trim().toLowerCase();
  // The id of a row finds its scenario too.
  const isFound = ({ id }) => languages.some((language) => `${id}-${language}`.toLowerCase().includes(search));
  view.scenarios = data.scenarios.filter((scenario) =>
    (!wanted.family || scenario.family === wanted.family)
    && (!search || isFound(scenario))
    && (!(wanted.verdict || wanted.mistake) || cells.some((cell) => isWanted(scenario, cell))));
  view.failures = view.scenarios.flatMap((scenario, row) =>
    cells.filter((cell) => isWanted(scenario, cell)).map((cell) => ({ row, cell })));
  choose(0, 0);
}

function offer(select, all, choices) {
  for (const [value, text] of [["", all], ...choices]) select.append(element("option", { value }, text));
  select.hidden = choices.length === 0;
}

function showLimits() {
  const failures = sum(runs.map((run) => run.total - run.verdicts.pass));
  const inFull = sum(data.scenarios.map((scenario) => Object.keys(scenario.failures ?? {}).length));
  const [listed, scenarios] = [data.scenarios.length, runs[0].groups_total];
  if (inFull === failures && listed === scenarios) return;
  byId("limits").hidden = false;
  byId("limits").append(
    `To stay small, this page lists ${listed < scenarios ? `${number(listed)} of` : "all"} ${counted(scenarios, "scenario")}, and has the texts of `,
    `${inFull < failures ? `the first ${number(inFull)} of` : "all"} ${counted(failures, "failure")}. `,
    "The filters search only those. The figures above count every row, and “scenc score --json” gives every verdict.");
}

showLimits();
byId("explorer").classList.toggle("wide", cells.length > 4);
offer(filters.family, "All families", Object.keys(runs[0].by_family).map((name) => [name, name]));
offer(filters.verdict, "All verdicts", [["failure", "any failure"], ...Object.entries(MEANINGS).slice(1)]);
offer(filters.mistake, "All mistakes", [...rules.keys()].map((name) => [name, mistakeLabel(name)]));
byId("filters").oninput = applyFilters;
byId("earlier-page").onclick = () => choose(view.chosen, view.page - 1);
byId("later-page").onclick = () => choose(view.chosen, view.page + 1);
byId("earlier-failure").onclick = () => choose(view.chosen - 1);
byId("later-failure").onclick = () => choose(view.chosen + 1);
applyFilters();
