// The scenarios that the page lists, and the filters on them.
//
// A cell is one run's response to one row. A scenario's cells are the first run's languages, then the next run's.

const scenarios = data.scenarios.map(([id, family, steps, outcomes, base, details]) =>
  ({ id, family: data.families[family], steps, outcomes, base, details }));
const scenarioNamed = new Map(scenarios.map((scenario) => [scenario.id, scenario]));
const cells = Array.from({ length: runs.length * languages.length }, (_, cell) => cell);

const languageOf = (cell) => languages[cell % languages.length];
const runOf = (cell) => runs[Math.floor(cell / languages.length)];
const cellOf = (run, language) => (run.number - 1) * languages.length + languages.indexOf(language);
const rowId = (scenario, cell) => `${scenario.id}-${languageOf(cell)}`;
// An outcome has a `verdict`, and may have `mistakes`, a `format` fault, `extracted`, the first wrong `step` or `turn`,
// and `right_at_the_end`.
const outcomeOf = (scenario, cell) => data.outcomes[scenario.outcomes[cell]];
const passes = (scenario, cell) => outcomeOf(scenario, cell).verdict === "pass";

// The scenario and language of the row with this id.
function rowNamed(id) {
  const scenarioIn = (language) => id.endsWith(`-${language}`) && scenarioNamed.get(id.slice(0, -language.length - 1));
  const language = languages.find(scenarioIn);
  return language && { scenario: scenarioIn(language), language };
}

function isWithin(range) {
  const [from, to = from] = range.split("-").map(Number);
  return (value) => value >= from && value <= to;
}

// `2` asks for the rows that run 2 fails and all others pass, and `2-1` for those that it fails and run 1 passes.
function failsAlone(value) {
  const [failing, ...named] = value.split("-").map((number) => runs[number - 1]);
  const passing = named.length ? named : runs.filter((run) => run !== failing);
  return (scenario, cell) => runOf(cell) === failing
    && !passes(scenario, cell)
    && passing.every((run) => run && passes(scenario, cellOf(run, languageOf(cell))));
}

const runsDisagree = (scenario, cell) =>
  !passes(scenario, cell) && runs.some((run) => passes(scenario, cellOf(run, languageOf(cell))));

function describePair(value) {
  const [failing, passing] = value.split("-");
  return passing ? `#${passing} passes and #${failing} fails` : value;
}

function differsFromBase(scenario, cell) {
  const base = scenarioNamed.get(scenario.base);
  return base !== undefined && outcomeOf(base, cell).verdict !== outcomeOf(scenario, cell).verdict;
}

const ORIGINS = new Map([
  ["base", { text: "bases", test: (scenario) => !scenario.base }],
  ["variant", { text: "variants", test: (scenario) => Boolean(scenario.base) }],
  ["unlike-base", { text: "verdict differs from the base's", test: differsFromBase }],
]);

const named = (names, describe = (name) => name) => names.map((name) => [name, describe(name)]);
const ofAnyOutcome = (values) => distinct(data.outcomes.flatMap((outcome) => values(outcome) ?? []));
const byOutcome = (test) => (value) => (scenario, cell) => test(outcomeOf(scenario, cell), value);
const stepsText = (range) => `${rangeText(range)} ${range === "1" ? "step" : "steps"}`;
const wrongStepText = (range) => `first wrong at ${UNIT} ${rangeText(range)}`;

// `test` turns a value into a test of a scenario and a cell. `describe` words a value that is not among the `choices`.
// A filter that has no choices shows only while a link has set it. `judges` says that it depends on verdicts.
const FILTERS = [
  {
    key: "run", name: "Run", all: "All runs",
    choices: hasSeveralRuns ? runs.map((run) => [run.number, runText(run)]) : [],
    test: (value) => (_, cell) => runOf(cell) === runs[value - 1],
  },
  {
    key: "only", name: "Where runs differ", all: "Runs alike or not", judges: true, describe: describePair,
    choices: hasSeveralRuns ? [["some", "some pass and some fail"], ...runs.map((run) => [run.number, `only ${runText(run)} fails`])] : [],
    test: (value) => (value === "some" ? runsDisagree : failsAlone(value)),
  },
  {
    key: "language", name: "Language", all: "All languages",
    choices: languages.length > 1 ? named(languages) : [],
    test: (value) => (_, cell) => languageOf(cell) === value,
  },
  {
    key: "family", name: "Family", all: "All families",
    choices: named([...data.families].sort()),
    test: (value) => (scenario) => scenario.family === value,
  },
  {
    key: "steps", name: "Length", all: "All lengths", describe: stepsText,
    choices: named(lengthBins.length ? lengthBins.map(rangeKey) : distinct(scenarios.map(({ steps }) => steps)).sort((one, other) => one - other).map(String), stepsText),
    test: (value) => {
      const fits = isWithin(value);
      return (scenario) => fits(scenario.steps);
    },
  },
  {
    key: "verdict", name: "Verdict", all: "All verdicts", judges: true,
    choices: [["failure", "any failure"], ...Object.entries(MEANINGS)],
    test: byOutcome(({ verdict }, value) => (value === "failure" ? verdict !== "pass" : verdict === value)),
  },
  {
    key: "mistake", name: "Mistake", all: "All mistakes", judges: true,
    choices: named(ofAnyOutcome((outcome) => outcome.mistakes).sort(), mistakeLabel),
    test: byOutcome(({ mistakes }, value) => mistakes?.includes(value)),
  },
  {
    key: "format", name: "Kind of format failure", all: "All format failures", judges: true,
    choices: named(ofAnyOutcome(({ format, extracted }) => (extracted ? [format, "extracted"] : format)).sort(), (kind) => FORMATS[kind] ?? kind),
    test: byOutcome(({ format, extracted }, value) => (value === "extracted" ? extracted : format === value)),
  },
  {
    key: "wrong", name: `First wrong ${UNIT}`, all: `Any first wrong ${UNIT}`, judges: true, describe: wrongStepText,
    choices: named(wrongStepRanges, wrongStepText),
    test: (value) => {
      const fits = isWithin(value);
      return (scenario, cell) => fits(outcomeOf(scenario, cell)[UNIT]);
    },
  },
  {
    key: "end", name: "The last answer", all: "Any last answer", judges: true,
    choices: data.outcomes.some((outcome) => outcome.right_at_the_end) ? [["right", "fails, and is right at the end"]] : [],
    test: byOutcome(({ right_at_the_end }) => right_at_the_end),
  },
  {
    key: "origin", name: "Bases and variants", all: "Bases and variants", judges: true,
    choices: scenarios.some((scenario) => scenario.base) ? [...ORIGINS].map(([value, { text }]) => [value, text]) : [],
    test: (value) => ORIGINS.get(value)?.test ?? (() => false),
  },
  {
    key: "split", name: "Where languages differ", all: "Languages alike or not", judges: true,
    describe: (value) => `passes in ${value.replace(" ", ", fails in ")}`,
    choices: [],
    test: (value) => {
      const [passing, failing] = value.split(" ");
      return (scenario, cell) => languageOf(cell) === failing
        && languages.includes(passing)
        && !passes(scenario, cell)
        && passes(scenario, cellOf(runOf(cell), passing));
    },
  },
];

// Gives the test of a cell, the scenarios with a cell that passes it, and how many such cells come before each.
function select(state) {
  const search = state.search?.trim().toLowerCase();
  const tests = FILTERS.filter(({ key }) => state[key]).map(({ key, test }) => test(state[key]));
  if (search) tests.push((scenario, cell) => rowId(scenario, cell).toLowerCase().includes(search));
  const isWanted = (scenario, cell) => tests.every((test) => test(scenario, cell));
  const selection = { isWanted, scenarios: [], cellsBefore: [], cellCount: 0, firstFailing: undefined };
  for (const scenario of scenarios) {
    let wanted = 0;
    for (const cell of cells) if (isWanted(scenario, cell)) wanted += 1;
    if (wanted === 0) continue;
    selection.scenarios.push(scenario);
    selection.cellsBefore.push(selection.cellCount);
    selection.cellCount += wanted;
    if (!selection.firstFailing && cells.some((cell) => !passes(scenario, cell) && isWanted(scenario, cell))) selection.firstFailing = scenario;
  }
  return selection;
}

// The cell that a state opens: the one it names, else the one that was searched for, else the first failure.
function cellToOpen(state, { isWanted, scenarios: selected, firstFailing }) {
  const bestOf = (scenario, candidates) => {
    const wanted = candidates.filter((cell) => isWanted(scenario, cell));
    const offered = wanted.length ? wanted : candidates;
    return { scenario, cell: offered.find((cell) => !passes(scenario, cell)) ?? offered[0] };
  };
  const search = state.search?.trim() ?? "";
  const row = state.row ? rowNamed(state.row) : rowNamed(search) ?? rowNamed(search.toLowerCase());
  if (row) {
    const run = runs[(state.of ?? state.run) - 1];
    return bestOf(row.scenario, (run ? [run] : runs).map((run) => cellOf(run, row.language)));
  }
  if (state.row) return undefined;
  const scenario = scenarioNamed.get(search) ?? firstFailing ?? selected[0];
  return scenario && bestOf(scenario, cells);
}
