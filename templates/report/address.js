// The view is a function of the address's fragment, so Back, reload and links all agree with the controls.

// These keys arrange the figures. All others belong to the grid and the open row.
const FIGURE_KEYS = ["against", "expanded"];
// Marks an entry of the history that the page has shown.
const VISITED = "visited";

const currentState = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
const addressOf = (state) => `#${new URLSearchParams(Object.entries(state).filter(([, value]) => value))}`;
const figureState = () => Object.fromEntries(FIGURE_KEYS.map((key) => [key, currentState()[key]]));

// `replace` keeps the change out of the history.
function go(state, { replace = false } = {}) {
  const address = addressOf(state);
  if (address !== (location.hash || "#")) history[replace ? "replaceState" : "pushState"](VISITED, "", address);
  draw();
}

const change = (changes, options) => go({ ...currentState(), ...changes }, options);

// A link from a figure to the rows that it counts. It takes the place of every other filter.
function rowsLink(filter, properties, ...children) {
  const onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go({ ...figureState(), ...filter });
    byId("scenarios").scrollIntoView();
    focusGrid({ preventScroll: true });
  };
  return element("a", { href: addressOf(filter), onclick, ...properties }, children);
}

const ofRun = (run) => (hasSeveralRuns ? { run: run.number } : {});

// An address may hold a value that is not on offer. The control shows it all the same.
function showChoice(select, value, describe = (text) => text) {
  select.querySelector(".stray")?.remove();
  select.value = value;
  if (select.selectedIndex >= 0) return;
  select.append(Object.assign(option(value, describe(value)), { className: "stray" }));
  select.value = value;
}
