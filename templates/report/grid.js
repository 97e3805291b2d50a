// The grid of scenarios by run and language, a page at a time.

const PAGE_ROWS = 25;
// With more columns than this, a cell shows a sign in place of its verdict's name.
const MOST_NAMED_COLUMNS = 6;
const SIGNS = { pass: "✓", parse: "P", schema: "S", value: "V", error: "E" };
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

// A filter by run or language leaves out the other columns.
function columnsFor(state) {
  const isShown = (cell) => (!state.run || runOf(cell) === runs[state.run - 1]) && (!state.language || languageOf(cell) === state.language);
  return cells.filter(isShown);
}

function drawGrid({ state, selection, opened, page }) {
  const columns = columnsFor(state);
  const isCompact = columns.length > MOST_NAMED_COLUMNS;
  const shownRuns = distinct(columns.map(runOf));
  const columnClass = (cell, at) => (runOf(cell) === runOf(columns[at - 1]) ? "cell" : "cell first");
  const runHead = (run) => element("th", { className: "cell first", colSpan: columns.length / shownRuns.length }, runTag(run));
  const head = element("thead", {},
    hasSeveralRuns && element("tr", {}, element("td", {}), shownRuns.map(runHead)),
    element("tr", {}, element("th", {}, "Scenario"),
      columns.map((cell, at) => element("th", { className: columnClass(cell, at) }, element("span", { className: "language" }, languageOf(cell))))));
  const button = (scenario, cell) => {
    const { verdict } = outcomeOf(scenario, cell);
    const title = spelledOut(`${rowId(scenario, cell)}, ${runOf(cell).label}: ${verdict}`);
    return element("button", {
      // A cell that the filters leave out stays in its row, pale.
      className: `verdict ${verdict}${selection.isWanted(scenario, cell) ? "" : " unwanted"}`,
      title,
      ariaLabel: title,
      ariaCurrent: opened?.scenario === scenario && opened.cell === cell,
      tabIndex: -1,
      onclick: () => openCell(scenario, cell),
    }, isCompact ? SIGNS[verdict] : verdict);
  };
  const row = (scenario) => element("tr", {},
    element("th", { scope: "row" }, element("span", { className: "id" }, scenario.id), " ", data.families.length > 1 && quiet(scenario.family)),
    columns.map((cell, at) => element("td", { className: columnClass(cell, at) }, button(scenario, cell))));
  const shown = selection.scenarios.slice(page * PAGE_ROWS, (page + 1) * PAGE_ROWS);
  fill(byId("grid"), shown.length > 0 && [head, element("tbody", {}, shown.map(row))]).classList.toggle("compact", isCompact);
  const sign = (verdict) => element("span", {}, element("span", { className: `verdict ${verdict}` }, SIGNS[verdict]), ` ${MEANINGS[verdict]}`);
  fill(byId("grid-key"), isCompact && VERDICTS.map(sign), hasSeveralRuns && shownRuns.map(runName));
  makeTabStop(byId("grid").querySelector("[aria-current=true]") ?? byId("grid").querySelector("button"));
}

// The whole grid is one stop for the Tab key, and arrow keys move within it.
const gridTabStop = () => byId("grid").querySelector("[tabindex='0']");
const focusGrid = (options) => (gridTabStop() ?? byId("search")).focus(options);

function makeTabStop(button) {
  gridTabStop()?.setAttribute("tabindex", -1);
  button?.setAttribute("tabindex", 0);
}

byId("grid").onkeydown = (event) => {
  if (!Object.hasOwn(ARROWS, event.key) || event.altKey || event.metaKey) return;
  event.preventDefault();
  const [down, right] = ARROWS[event.key];
  const cell = event.target.closest("td");
  const row = byId("grid").tBodies[0].rows[cell.parentNode.sectionRowIndex + down];
  const button = row?.cells[cell.cellIndex + right]?.querySelector("button");
  if (!button) return;
  makeTabStop(button);
  button.focus();
};

// Many systems hide scroll bars, so the page says in words where there is more.
function showOverflow() {
  const frame = byId("grid-frame");
  const sides = [frame.scrollLeft > 1 && "← More columns", frame.scrollLeft + frame.clientWidth < frame.scrollWidth - 1 && "More columns →"];
  fill(byId("more-columns"), sides.map((side) => element("span", {}, side))).hidden = !sides.some(Boolean);
  const opened = byId("opened");
  byId("more-below").hidden = opened.scrollTop + opened.clientHeight >= opened.scrollHeight - 16;
}

const overflowWatcher = new ResizeObserver(() => requestAnimationFrame(showOverflow));
for (const id of ["grid-frame", "grid", "opened", "detail"]) overflowWatcher.observe(byId(id));
for (const id of ["grid-frame", "opened"]) byId(id).onscroll = showOverflow;
