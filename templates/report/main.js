// Draws the view that the address describes, and turns each control into a change of the address.

const FILTER_KEYS = ["search", ...FILTERS.map(({ key }) => key)];
// A new filter starts again from its first failure.
const NOTHING_OPEN = { row: "", of: "", page: "" };

// What is on show: the `state`, its `selection` of cells, the `opened` cell and the grid's `page`.
let view = {};
// A search is one entry in the history, however many keys it takes.
let addressOfLastKey;

function draw() {
  const state = currentState();
  const hasChanged = (keys) => !view.state || keys.some((key) => state[key] !== view.state[key]);
  if (hasChanged(["against"])) drawComparisons(state);
  if (hasChanged(["expanded"])) drawCharts(state);
  const selection = hasChanged(FILTER_KEYS) ? select(state) : view.selection;
  const opened = cellToOpen(state, selection);
  const isAnotherCell = !opened || opened.scenario !== view.opened?.scenario || opened.cell !== view.opened.cell;
  const wantedPage = Math.floor(state.page - 1) >= 0 ? state.page - 1 : selection.scenarios.indexOf(opened?.scenario) / PAGE_ROWS;
  const page = Math.floor(Math.max(0, Math.min(wantedPage, (selection.scenarios.length - 1) / PAGE_ROWS)));
  view = { state, selection, opened, page };
  drawControls(state);
  drawGrid(view);
  drawPagers(view);
  if (isAnotherCell) {
    if (opened) drawDetail(opened);
    else fill(byId("detail"), state.row && element("p", { className: "notice" }, `This page lists no row “${state.row}”.`));
    byId("opened").scrollTop = 0;
  }
  showOverflow();
}

function drawControls(state) {
  if (byId("search").value !== (state.search ?? "")) byId("search").value = state.search ?? "";
  for (const { key, choices, describe } of FILTERS) {
    showChoice(byId(key), state[key] ?? "", describe);
    byId(key).hidden = choices.length === 0 && !state[key];
    byId(key).classList.toggle("active", Boolean(state[key]));
  }
  byId("clear").hidden = !FILTER_KEYS.some((key) => state[key]);
}

// The wanted failure before (-1) or after (1) the open cell, in the grid's order. Where none fails, passes count.
function neighbour({ selection, opened }, direction) {
  const inOrder = direction > 0 ? cells : [...cells].reverse();
  for (let at = selection.scenarios.indexOf(opened?.scenario); selection.scenarios[at]; at += direction) {
    const scenario = selection.scenarios[at];
    const isBeyond = (cell) => scenario !== opened.scenario || (cell - opened.cell) * direction > 0;
    const isStop = (cell) => !(selection.firstFailing && passes(scenario, cell)) && selection.isWanted(scenario, cell);
    const cell = inOrder.find((cell) => isBeyond(cell) && isStop(cell));
    if (cell !== undefined) return { scenario, cell };
  }
  return undefined;
}

// A count of a void run's passes or failures would be its score by another way.
function givesVoidScore(state) {
  const countsVoidRun = columnsFor(state).some((cell) => runOf(cell).void) || (state.only && runs.some((run) => run.void));
  return countsVoidRun && state.verdict !== "error" && FILTERS.some(({ key, judges }) => judges && state[key]);
}

function drawPagers({ state, selection, opened, page }) {
  const total = selection.scenarios.length;
  const outOf = (count) => (givesVoidScore(state) ? "" : ` of ${number(count)}`);
  const first = page * PAGE_ROWS;
  const range = `Scenarios ${number(first + 1)} to ${number(Math.min(first + PAGE_ROWS, total))}${outOf(total)}`;
  byId("range").textContent = total === 0 ? "No scenario matches" : givesVoidScore(state) ? `Page ${number(page + 1)}` : range;
  byId("earlier-page").disabled = page === 0;
  byId("later-page").disabled = first + PAGE_ROWS >= total;
  let position = opened ? "Outside the filters" : "Nothing to show";
  if (opened && selection.isWanted(opened.scenario, opened.cell)) {
    const inScenario = cells.filter((cell) => cell <= opened.cell && selection.isWanted(opened.scenario, cell)).length;
    const before = selection.cellsBefore[selection.scenarios.indexOf(opened.scenario)];
    position = `Response ${number(before + inScenario)}${outOf(selection.cellCount)}`;
  }
  byId("position").textContent = position;
  const stop = selection.firstFailing ? "failure" : "response";
  fill(byId("earlier-row"), `Previous ${stop}`).disabled = !neighbour(view, -1);
  fill(byId("later-row"), `Next ${stop}`).disabled = !neighbour(view, 1);
}

const showCell = (scenario, cell) => change({ row: rowId(scenario, cell), of: hasSeveralRuns && runOf(cell).number, page: "" });

// Brings the top of the open row into the window, unless it is there already.
function focusDetail() {
  const { top } = byId("opened").getBoundingClientRect();
  if (top < 0 || top > innerHeight / 2) byId("opened").scrollIntoView();
  byId("opened").focus({ preventScroll: true });
}

function openCell(scenario, cell) {
  showCell(scenario, cell);
  byId("opened").scrollTop = 0;
  focusDetail();
}

function offerFilters() {
  for (const { key, name, all, choices } of FILTERS) {
    const onchange = ({ target }) => change({ [key]: target.value, ...NOTHING_OPEN });
    const properties = { id: key, ariaLabel: name, title: name, autocomplete: "off", onchange };
    byId("clear").before(element("select", properties, option("", all), choices.map((choice) => option(...choice))));
  }
  byId("search").oninput = ({ target }) => {
    change({ search: target.value, ...NOTHING_OPEN }, { replace: location.hash === addressOfLastKey });
    addressOfLastKey = target.value ? location.hash : undefined;
  };
  byId("search").onkeydown = ({ key, isComposing }) => {
    if (key === "Enter" && !isComposing) focusDetail();
  };
  byId("clear").onclick = () => {
    go(figureState());
    byId("search").focus();
  };
}

function offerMoves() {
  for (const [name, direction] of [["earlier", -1], ["later", 1]]) {
    byId(`${name}-page`).onclick = () => change({ page: view.page + direction + 1 });
    byId(`${name}-row`).onclick = ({ target }) => {
      const { scenario, cell } = neighbour(view, direction);
      showCell(scenario, cell);
      if (target.disabled) focusDetail();
    };
  }
  byId("skip").onclick = focusDetail;
  byId("opened").onkeydown = ({ key }) => {
    if (key !== "Escape") return;
    // The open cell may be on another page of the grid.
    change({ page: "" }, { replace: true });
    focusGrid();
  };
}

function drawLimits() {
  const responses = runs.length * runs[0].total;
  const inFull = sum(scenarios.map((scenario) => scenario.details?.replies.length ?? 0));
  if (inFull === responses) return;
  const total = runs[0].groups_total;
  const listed = scenarios.length < total ? `${number(scenarios.length)} of the` : "all";
  fill(byId("limits"),
    `To stay small, this page lists ${listed} ${counted(total, "scenario")}, and has the texts of `,
    data.has_every_failure ? "every failure but not of every pass. " : "the earlier failures only. ",
    scenarios.length < total && "The filters search only the listed scenarios. ",
    "The figures above count every row, and “scenc score --json” gives every verdict.").hidden = false;
}

// A link leads to what it names. On Back or a reload, the browser knows where the window was.
function followLink() {
  if (history.state === VISITED) return;
  history.replaceState(VISITED, "");
  if (view.state.row) focusDetail();
  else if ([...FILTER_KEYS, "page"].some((key) => view.state[key])) byId("scenarios").scrollIntoView();
}

drawScope();
drawLeaderboard();
offerComparisons();
drawDeliveries();
fill(byId("headlines"), curveCard(), repeatsCard());
drawLimits();
offerFilters();
offerMoves();
byId("explorer").classList.toggle("wide", cells.length > 12);
document.querySelector("main").hidden = false;
draw();
followLink();
// A browser may put old values back in the controls when it shows the page again.
for (const event of ["hashchange", "popstate", "pageshow"]) addEventListener(event, draw);
addEventListener("hashchange", followLink);
