// The bar charts. They count every row, and each of their lines leads to its rows in the grid.

// A longer chart shows about this many bars until it is expanded.
const FIRST_BARS = 30;

// A row has a `name`, the `filter` that finds its rows, and `measure`, which gives a run's `share`, `text` and `interval`.
function chart({ key, title, rows, note }, expanded) {
  const line = (row, run) => {
    const { share = 0, text, interval } = run.void ? { text: "void" } : row.measure(run);
    const ariaLabel = spelledOut(`${row.name}, ${run.label}: ${text}${interval ? `, 95% interval ${intervalText(interval)}` : ""}`);
    return rowsLink({ ...ofRun(run), ...row.filter }, { className: "line", ariaLabel, title: ariaLabel, tabIndex: -1 },
      runTag(run) || element("span", {}),
      bar(run, share, interval),
      element("span", { className: "figure" }, text),
      interval && element("span", { className: "figure quiet" }, intervalText(interval)));
  };
  const group = (row) => [rowsLink(row.filter, { className: "group" }, row.name), runs.map((run) => line(row, run))];
  const first = Math.max(2, Math.floor(FIRST_BARS / runs.length));
  const isExpanded = expanded.includes(key);
  const onclick = () => {
    change({ expanded: (isExpanded ? expanded.filter((other) => other !== key) : [...expanded, key]).join(" ") });
    byId(`expand-${key}`).focus();
  };
  const isLong = rows.length > first + 1;
  const node = card(title,
    element("div", { className: hasSeveralRuns ? "lines" : "lines single" }, (isLong && !isExpanded ? rows.slice(0, first) : rows).map(group)),
    isLong && element("button", { id: `expand-${key}`, className: "expand", onclick }, isExpanded ? "Show fewer" : `Show ${number(rows.length - first)} more`),
    note && remark(note));
  return Object.assign(node, { id: `chart-${key}` });
}

function rateRow(name, filter, rateOf) {
  const measure = (run) => {
    const rate = rateOf(run);
    return { share: rate.passed / rate.total, text: fraction(rate.passed, rate.total), interval: rate.low !== undefined && rate };
  };
  return { name, filter, measure };
}

// Each row is a name, a filter and a function that gives a run's count. The longest bar is the largest count.
function countRows(rows) {
  const most = largest([1, ...rows.flatMap(([, , count]) => scoredRuns.map(count))]);
  return rows.map(([name, filter, count]) => ({ name, filter, measure: (run) => ({ share: count(run) / most, text: number(count(run)) }) }));
}

function rateChart(key, fewest) {
  const names = Object.keys(scoredRuns[0][`by_${key}`]);
  const rows = names.map((name) => rateRow(name, { [key]: name }, (run) => run[`by_${key}`][name]));
  return names.length >= fewest && { key, title: `Passed by ${key}`, rows };
}

function lengthChart() {
  const row = (bin, at) => rateRow(rangeText(rangeKey(bin)), { steps: rangeKey(bin) }, (run) => run.length_curve.bins[at]);
  return lengthBins.length > 1 && { key: "steps", title: "Passed by number of steps", rows: lengthBins.map(row) };
}

const firstWrong = (run) => run[`first_wrong_${UNIT}`];
const wrongStepRanges = distinct(
  scoredRuns.flatMap((run) => firstWrong(run)?.bins ?? []).sort((one, other) => one.from - other.from).map(rangeKey));

function wrongStepChart() {
  const measure = (range) => (run) => {
    const bin = firstWrong(run)?.bins.find((bin) => rangeKey(bin) === range);
    return bin?.reached ? { share: bin.responses / bin.reached, text: fraction(bin.responses, bin.reached) } : { text: "none" };
  };
  const row = (range) => ({ name: `${UNIT}${range.includes("-") ? "s" : ""} ${rangeText(range)}`, filter: { wrong: range }, measure: measure(range) });
  const median = (run) => `${UNIT} ${number(firstWrong(run).median)}${hasSeveralRuns ? ` in #${run.number}` : ""}`;
  const medians = scoredRuns.filter(firstWrong).map(median).join(", ");
  const which = isConversation ? "episodes" : "well-typed replies";
  const note = `Of the ${which} that are still right on coming to these ${UNIT}s, those that first go wrong there. The median is ${medians}.`;
  return wrongStepRanges.length > 0 && { key: "wrong", title: `The first wrong ${UNIT}`, rows: wrongStepRanges.map(row), note };
}

function callChart() {
  const rows = [
    ["made", {}, (run) => run.calls.made],
    ["in the reference", {}, (run) => run.calls.reference],
    ["made in passes", { verdict: "pass" }, (run) => run.calls.made_in_passes],
    ["in their reference", { verdict: "pass" }, (run) => run.calls.reference_in_passes],
    ["gave an error", {}, (run) => run.calls.errors],
  ];
  const note = "The reference counts only the turns that were played. Any calls that reach the right state pass.";
  return hasTools && { key: "calls", title: "Calls of tools", rows: countRows(rows), note };
}

function lastAnswerChart() {
  const measure = ({ right_at_the_end, total, passed, verdicts }) => {
    const failures = total - passed - verdicts.error;
    return { share: right_at_the_end / Math.max(failures, 1), text: fraction(right_at_the_end, failures) };
  };
  const rows = [{ name: "right at the end", filter: { end: "right" }, measure }];
  const note = "Of the episodes with a wrong turn, those whose last answer is right. They still fail.";
  return isConversation && !hasTools && { key: "end", title: "The last answer", rows, note };
}

function mistakeChart() {
  const count = (name) => (run) => run.by_mistake.find((mistake) => mistake.name === name)?.responses ?? 0;
  const total = (name) => sum(scoredRuns.map(count(name)));
  const names = [...rules.keys()].sort((one, other) => total(other) - total(one));
  const rows = countRows(names.map((name) => [mistakeLabel(name), { mistake: name }, count(name)]));
  const note = rows.length === 0 && "No response equals the answer of a known mistake.";
  return { key: "mistake", title: "Wrong answers by mistake", rows, note };
}

function formatChart() {
  const kinds = distinct(scoredRuns.flatMap((run) => Object.keys(run.format_failures)));
  const rows = kinds.map((kind) => [FORMATS[kind] ?? kind, { format: kind }, (run) => run.format_failures[kind] ?? 0]);
  const extracted = [FORMATS.extracted, { format: "extracted" }, (run) => run.right_after_extraction];
  return rows.length > 0 && { key: "format", title: "Format failures", rows: countRows([...rows, extracted]) };
}

function variantChart() {
  const measure = ({ variants_against_bases: { other_verdict, compared } }) =>
    ({ share: other_verdict / compared, text: fraction(other_verdict, compared) });
  const rows = [
    rateRow("bases passed", { origin: "base" }, (run) => run.bases),
    rateRow("variants passed", { origin: "variant" }, (run) => run.variants),
    { name: "verdict differs from the base's", filter: { origin: "unlike-base" }, measure },
  ];
  return scoredRuns[0].variants.total > 0 && { key: "origin", title: "Bases and variants", rows };
}

function languageSplitChart() {
  const row = (passing, failing, count) => [`${passing}, not ${failing}`, { split: `${passing} ${failing}` }, count];
  const rows = scoredRuns[0].language_disagreements.flatMap(({ languages: [first, second] }, at) => [
    row(first, second, (run) => run.language_disagreements[at].only_first_passes),
    row(second, first, (run) => run.language_disagreements[at].only_second_passes),
  ]);
  const title = "Scenarios that pass in one of two languages";
  return rows.some(([, , count]) => scoredRuns.some(count)) && { key: "split", title, rows: countRows(rows) };
}

function drawCharts(state) {
  if (scoredRuns.length === 0) return fill(byId("charts"), quiet("A void run has no figures to chart."));
  const charts = [
    rateChart("language", 2), rateChart("family", 1), lengthChart(), wrongStepChart(), callChart(), lastAnswerChart(),
    mistakeChart(), formatChart(), variantChart(), languageSplitChart(),
  ];
  fill(byId("charts"), charts.filter(Boolean).map((described) => chart(described, state.expanded?.split(" ") ?? [])));
  fill(byId("key"), hasSeveralRuns && runs.map(runName), quiet("A line across a bar is its 95% interval. Choose a bar to list its rows."));
}
