// The scores, the paired comparisons and pass^k. They always count every row.

const READINGS = {
  strict: `the whole reply${isConversation ? " to each turn" : ""} must be the answer`,
  final: `the last ${asksForJson ? "JSON object" : isConversation ? "JSON object or line" : "line"} after any reasoning is judged`,
};
// With more runs than this, the comparisons start with those of the best run.
const MOST_RUNS_IN_ALL_PAIRS = 4;

const ranked = [...scoredRuns].sort((one, other) => other.passed - one.passed);

function drawScope() {
  const { total, groups_total, subset, reading, idle_scenarios } = runs[0];
  const counts = [counted(total, "row"), counted(groups_total, "scenario"), counted(data.bases, "independent base")];
  fill(byId("scope"), `${counts.join(", ")}. Reading: `, element("strong", {}, reading), ` (${READINGS[reading]}).`,
    data.delivery !== "prompt" && [" Delivery: ", element("strong", {}, data.delivery), "."]);
  const notice = (word, text) => element("p", { className: "notice" }, element("strong", {}, `${word}: `), text);
  const warning = scoredRuns.map((run) => run.interval?.warning).find(Boolean);
  fill(byId("notices"),
    subset && notice("Subset", `only the language “${subset}” was scored. This is not the score of the whole release.`),
    runs.some((run) => run.void) && notice("Void", "in this suite a failed call voids the aggregate. Repeat the failed calls."),
    idle_scenarios > 0 && notice("Idle", `an agent could pass ${number(idle_scenarios)} of the ${counted(groups_total, "scenario")} without acting.`),
    warning && notice("Warning", `${warning}.`));
}

// A column is a heading, a class and a function that gives an item's cell. In a narrow window each cell shows its heading.
// A footer gives the cells of one more row, by heading.
function figureTable(columns, items, footer) {
  const cell = (contentOf) => ([heading, className, content]) => {
    const node = element("td", { className }, contentOf(heading, content));
    node.dataset.heading = heading;
    return node;
  };
  const shown = columns.filter(Boolean);
  const row = (contentOf) => element("tr", {}, shown.map(cell(contentOf)));
  return element("table", { className: "figures" },
    element("thead", {}, element("tr", {}, shown.map(([heading, className]) => element("th", { className }, heading)))),
    element("tbody", {}, items.map((item) => row((_, content) => content(item)))),
    footer && element("tfoot", {}, row((heading) => footer[heading])));
}

function baselineCells({ passed, total }) {
  return {
    "Run": "Best baseline",
    "Score": element("span", { className: "score" }, percent(passed, total)),
    "Passed": fraction(passed, total),
    "": bar(null, passed / total),
  };
}

function baselineRemark({ name, description, total, chance }) {
  const solver = `${name} (${description.replace(/`(.*)`/, "“$1”")})`;
  const scenarios = `${total < runs[0].groups_total ? "the first" : "the"} ${counted(total, "scenario")}`;
  return `The best baseline is ${solver}, tried on ${scenarios}. A blind guess would pass ${percent(chance)}. `;
}

function verdictCounts(run) {
  const link = (verdict, count) =>
    rowsLink({ ...ofRun(run), verdict }, { className: `key ${verdict}`, title: MEANINGS[verdict] }, `${number(count)} ${verdict}`);
  if (run.void) return element("span", { className: "legend" }, link("error", run.failed_calls));
  const failures = VERDICTS.filter((verdict) => verdict !== "pass" && run.verdicts[verdict] > 0);
  return element("span", { className: "legend" }, failures.length ? failures.map((verdict) => link(verdict, run.verdicts[verdict])) : quiet("none"));
}

function drawLeaderboard() {
  const figure = (content) => (run) => !run.void && content(run);
  const rank = (run) => `${ranked.findIndex((other) => other.passed === run.passed) + 1}`;
  const score = (run) => element("strong", { className: "score" }, run.void ? "void" : percent(run.passed, run.total));
  const alone = (run) => rowsLink({ only: run.number }, {}, counted(data.fails_alone[run.number - 1], "row"));
  const columns = [
    hasSeveralRuns && ["Rank", "rank", figure(rank)],
    ["Run", "name", (run) => [runName(run), run.subset && quiet(` (subset: ${run.subset} only)`)]],
    ["Score", "count", score],
    ["Passed", "count", figure((run) => fraction(run.passed, run.total))],
    ["", "plot", figure((run) => bar(run, run.passed / run.total, run.interval))],
    ["95% interval", "count", figure((run) => run.interval && intervalText(run.interval))],
    languages.length > 1 && ["In all languages", "count", figure((run) => fraction(run.groups_passed, run.groups_total))],
    data.fails_alone && ["Only it fails", "count", alone],
    ["Failures", "failures", verdictCounts],
  ];
  const baseline = scoredRuns[0]?.best_baseline;
  fill(byId("leaderboard"),
    element("h2", {}, hasSeveralRuns ? "Leaderboard" : "Score"),
    figureTable(columns, [...ranked, ...runs.filter((run) => run.void)], baseline && baselineCells(baseline)),
    remark(baseline && baselineRemark(baseline), hasTools && runs[0].idle_scenarios === 0 && "No scenario can be passed without acting. ",
      "Intervals are over independent bases. ",
      languages.length > 1 && "“In all languages” counts the scenarios that pass in every language. ",
      hasSeveralRuns && "Two intervals may overlap though the runs differ: the paired comparison decides."));
}

// The same comparison, seen from its other run.
const reversed = ({ a, b, difference, low, high, p, only_a_passes, only_b_passes }) =>
  ({ a: b, b: a, difference: -difference, low: -high, high: -low, p, only_a_passes: only_b_passes, only_b_passes: only_a_passes });

const points = (share) => `${share < 0 ? "−" : share > 0 ? "+" : ""}${tenths(Math.abs(100 * share))}`;
const isClear = ({ low, high }) => low > 0 || high < 0;

// The interval of a difference, on a scale from `-reach` to `reach`.
function differencePlot(pair, reach) {
  const place = (share) => 50 + (50 * share) / reach;
  return element("span", { className: isClear(pair) ? "forest clear" : "forest" },
    element("span", { className: "whisker", style: `left: ${place(pair.low)}%; width: ${place(pair.high) - place(pair.low)}%` }),
    element("span", { className: "dot", style: `left: ${place(pair.difference)}%` }));
}

// The columns that both tables of differences have.
function differenceColumns(pairs) {
  const reach = largest([0.01, ...pairs.flatMap(({ low, high }) => [-low, high])]);
  return [
    ["A less B", "count", ({ difference }) => element("strong", {}, points(difference))],
    ["", "plot", (pair) => differencePlot(pair, reach)],
    ["95% interval", "count", ({ low, high }) => `${points(low)} to ${points(high)}`],
    ["p", "count", ({ p }) => (p < 0.001 ? "< 0.001" : p.toFixed(3))],
  ];
}

// Two runs may have one label, so a comparison is known by its position.
const allPairs = runs
  .flatMap((a) => runs.slice(a.number).map((b) => ({ a, b })))
  .map((pair, at) => ({ ...data.comparisons[at], ...pair }))
  .filter((pair) => pair.difference !== null);

function pairsAgainst(choice) {
  const byRank = (one, other) => ranked.indexOf(one.a) - ranked.indexOf(other.a) || ranked.indexOf(one.b) - ranked.indexOf(other.b);
  const chosen = runs[choice - 1];
  if (!chosen) return allPairs.map((pair) => (pair.difference < 0 ? reversed(pair) : pair)).sort(byRank);
  const involved = allPairs.filter(({ a, b }) => a === chosen || b === chosen);
  return involved.map((pair) => (pair.a === chosen ? pair : reversed(pair))).sort(byRank);
}

function drawComparisons(state) {
  const choice = state.against ?? (ranked.length > MOST_RUNS_IN_ALL_PAIRS ? `${ranked[0].number}` : "all");
  showChoice(byId("against"), choice);
  const pairs = pairsAgainst(choice);
  const only = (passing, failing, count) => rowsLink({ only: `${failing.number}-${passing.number}` }, {}, counted(count, "row"));
  const finding = (pair) =>
    isClear(pair) ? element("strong", {}, `#${(pair.low > 0 ? pair.a : pair.b).number} is ahead`) : quiet("not told apart");
  const columns = [
    ["Run A", "name", ({ a }) => runName(a)],
    ["Run B", "name", ({ b }) => runName(b)],
    ...differenceColumns(pairs),
    ["Finding", "count", finding],
    ["Only A passes", "count", (pair) => only(pair.a, pair.b, pair.only_a_passes)],
    ["Only B passes", "count", (pair) => only(pair.b, pair.a, pair.only_b_passes)],
  ];
  fill(byId("pairs"),
    pairs.length > 0 && figureTable(columns, pairs),
    remark(
      pairs.length > 0 && "Differences are in percentage points, paired by base. ",
      allPairs.length > 1 && `Each interval and p-value stands alone, with no correction for the ${number(allPairs.length)} pairs. `,
      runs.some((run) => run.void) && "A void run is compared with no other."));
}

function offerComparisons() {
  byId("comparisons").hidden = !hasSeveralRuns;
  byId("against").hidden = allPairs.length < 2;
  fill(byId("against"), option("all", "All pairs"), ranked.map((run) => option(run.number, `${runText(run)} against the others`)));
  byId("against").onchange = ({ target }) => change({ against: target.value });
}

function drawDeliveries() {
  const pairs = data.deliveries.filter((pair) => pair.difference !== null);
  const side = (delivery, run, passed, total) => [element("strong", {}, delivery), ` ${percent(passed, total)} `, quiet(run)];
  const columns = [
    ["Delivery A", "name", ({ a, a_run, a_passed, total }) => side(a, a_run, a_passed, total)],
    ["Delivery B", "name", ({ b, b_run, b_passed, total }) => side(b, b_run, b_passed, total)],
    ...differenceColumns(pairs),
    ["Finding", "count", (pair) => (isClear(pair) ? element("strong", {}, `${pair.low > 0 ? "A" : "B"} is ahead`) : quiet("not told apart"))],
    ["Only A passes", "count", (pair) => counted(pair.only_a_passes, "row")],
    ["Only B passes", "count", (pair) => counted(pair.only_b_passes, "row")],
  ];
  fill(byId("deliveries"),
    element("h2", {}, "Between deliveries"),
    pairs.length > 0 && figureTable(columns, pairs),
    remark("The releases hold the same scenarios. Differences are in percentage points, paired by base. ",
      pairs.length < data.deliveries.length && "A void run is compared with no other. ",
      `The rest of this page is of the delivery “${data.delivery}” alone.`)).hidden = data.deliveries.length === 0;
}

function repeatsCard() {
  const model = ({ model, runs: labels, pass_k }) => {
    const repeats = runs.filter((run) => labels.includes(run.label));
    const line = ({ k, rate }) => element("div", { className: "line" },
      quiet(`pass^${k}`), bar(repeats[0], rate ?? 0), element("span", { className: "figure" }, rate === null ? "void" : percent(rate)));
    return [element("h4", {}, `${model} `, repeats.map(runTag)), element("div", { className: "lines" }, pass_k.map(line))];
  };
  return data.repeats.length > 0 && card("Repeats of one model",
    data.repeats.map(model),
    remark("pass^k is the chance that k runs of the model all pass a row."));
}
