// The scores and the charts. They always count every row.

const FORMATS = {
  fence: "a Markdown fence",
  prose: "prose",
  code: "code",
  reasoning: "a reasoning block",
  cut_off: "cut off",
  empty: "empty",
  malformed: "malformed JSON",
};

function showScope() {
  const { total, groups_total, subset } = runs[0];
  const counts = [counted(total, "row"), counted(groups_total, "scenario"), counted(data.bases, "independent base")];
  byId("scope").append(counts.join(", "));
  const notice = (word, text) =>
    byId("notices").append(element("p", { className: "notice" }, element("strong", {}, `${word}: `), text));
  if (subset) notice("Subset", `only the language “${subset}” was scored. This is not the score of the whole release.`);
  if (runs.some((run) => run.void)) notice("Void", "in this suite a failed call voids the aggregate. Repeat the failed calls.");
  const warning = runs.map((run) => run.interval?.warning).find(Boolean);
  if (warning) notice("Warning", `${warning}.`);
}

function runCard(run, at) {
  const verdicts = VERDICTS.filter((verdict) => run.verdicts[verdict] > 0);
  const facts = run.void ? [counted(run.verdicts.error, "failed call")] : [percent(run.passed, run.total)];
  if (run.interval) facts.push(`95% interval over bases ${percent(run.interval.low)} to ${percent(run.interval.high)}`);
  const segment = (verdict) => element("span", { className: verdict, style: `flex: ${run.verdicts[verdict]}` });
  const key = (verdict) => element("span", { className: verdict }, `${number(run.verdicts[verdict])} ${MEANINGS[verdict]}`);
  const score = run.void ? "void" : `${number(run.passed)}/${number(run.total)}`;
  const groups = !run.void && languages.length > 1 && `${number(run.groups_passed)}/${number(run.groups_total)}`;
  return element("section", { className: "card" },
    element("h3", {}, runTag(at), run.label, run.subset && ` (subset: ${run.subset} only)`),
    element("p", {}, element("strong", { className: "score" }, score), facts.join(", ")),
    groups && element("p", { className: "quiet" }, `${groups} scenarios pass in all languages`),
    element("div", { className: "stack" }, verdicts.map(segment)),
    element("p", { className: "legend" }, verdicts.map(key)));
}

// A row is a name, and a function that gives a run's bar as its share and its text.
function chart(title, rows, remark) {
  const bars = ([name, measure]) => element("tbody", {}, runs.map((run, at) => {
    const [share, text] = measure(run);
    return element("tr", {},
      at === 0 && element("th", { scope: "row", rowSpan: runs.length }, name),
      runs.length > 1 && element("td", { className: "number" }, runTag(at)),
      element("td", {}, element("div", { className: "track" }, element("div", { style: `width: ${100 * share}%` }))),
      element("td", {}, text));
  }));
  const table = element("table", { className: runs.length > 1 ? "chart several" : "chart" }, rows.map(bars));
  byId("charts").append(element("section", { className: "card" },
    element("h3", {}, title),
    element("div", { className: "scroll" }, table),
    remark && element("p", { className: "quiet" }, remark)));
}

const fraction = (part, total) => [part / total, `${number(part)}/${number(total)}`];
const rateRow = (name, rate) => [name, (run) => (run.void ? [0, "void"] : fraction(rate(run).passed, rate(run).total))];

function rateChart(title, key, fewest) {
  const names = Object.keys(runs[0][key]);
  if (names.length >= fewest) chart(title, names.map((name) => rateRow(name, (run) => run[key][name])));
}

// The longest bar is the largest count.
function countChart(title, rows, remark) {
  const most = rows.flatMap(([, count]) => runs.map(count)).reduce((one, other) => Math.max(one, other), 1);
  chart(title, rows.map(([name, count]) => [name, (run) => [count(run) / most, number(count(run))]]), remark);
}

const rules = new Map(runs.flatMap((run) => run.by_mistake).map(({ name, rule }) => [name, rule]));
const mistakeLabel = (name) => (rules.get(name) ? `${name} (rule ${rules.get(name)})` : name);

function mistakeChart() {
  const count = (name) => (run) => run.by_mistake.find((mistake) => mistake.name === name)?.responses ?? 0;
  const label = (name, rule) => [name, rule && element("small", { className: "quiet" }, `rule ${rule}`)];
  const rows = [...rules].map(([name, rule]) => [label(name, rule), count(name)]);
  const remark = rows.length === 0 && "No response equals the answer of a known mistake.";
  countChart("Wrong answers by mistake", rows, remark);
}

function formatChart() {
  const kinds = [...new Set(runs.flatMap((run) => Object.keys(run.format_failures)))];
  const rows = kinds.map((kind) => [FORMATS[kind] ?? kind, (run) => run.format_failures[kind] ?? 0]);
  const extracted = ["right after extraction (still failures)", (run) => run.right_after_extraction];
  if (rows.length) countChart("Format failures", [...rows, extracted]);
}

function variantChart() {
  const differing = ({ variants_against_bases: paired }) => fraction(paired.other_verdict, paired.compared);
  if (runs[0].variants.total === 0) return;
  chart("Bases and variants", [
    rateRow("bases passed", (run) => run.bases),
    rateRow("variants passed", (run) => run.variants),
    ["verdict differs from the base's", differing],
  ]);
}

function disagreementChart() {
  const rows = runs[0].language_disagreements.flatMap(({ languages: [first, second] }, at) => [
    [`${first}, not ${second}`, (run) => run.language_disagreements[at].only_first_passes],
    [`${second}, not ${first}`, (run) => run.language_disagreements[at].only_second_passes],
  ]);
  if (rows.some(([, count]) => runs.some(count))) countChart("Scenarios that pass in one of two languages", rows);
}

showScope();
byId("runs").append(...runs.map(runCard));
rateChart("Passed by family", "by_family", 1);
mistakeChart();
formatChart();
rateChart("Passed by language", "by_language", 2);
rateChart("Passed by number of steps", "by_length", 2);
variantChart();
disagreementChart();
