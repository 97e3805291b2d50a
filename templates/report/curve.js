// Accuracy against length. Places are percentages, so the drawing fits any width and its text keeps its size.

const MOST_TICKS = 8;
// Where half of the points would crowd into this share of the width, the scale is one of ratios.
const CROWDED = 0.2;
// The points of several runs stand this many pixels apart, so that no interval hides another.
const DODGE_PIXELS = 3;

const SVG = byId("drawing").content.firstChild.namespaceURI;
const lengthBins = scoredRuns[0]?.length_curve.bins ?? [];

function shape(tag, attributes, ...children) {
  const node = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return fill(node, children);
}

function halfLengthText({ length_curve: { half_length, half_lies } }) {
  if (half_lies === "below") return "50% or less from the shortest length on";
  if (half_lies === "unclear") return "shows no clear fall with length";
  if (half_lies === "beyond") return "never falls to 50%";
  return ["falls to 50% at ", element("strong", {}, `${tenths(half_length)} steps`)];
}

// Whole numbers of steps, evenly spread on the scale.
function ticksBetween(shortest, longest, isLogarithmic) {
  const round = [1, 10, 100, 1e3, 1e4, 1e5].flatMap((power) => [power, 2 * power, 5 * power]);
  const stride = round.find((size) => (longest - shortest) / size < MOST_TICKS);
  const ticks = isLogarithmic ? round : Array.from({ length: MOST_TICKS + 1 }, (_, at) => (Math.floor(shortest / stride) + at) * stride);
  return ticks.filter((tick) => tick >= shortest && tick <= longest);
}

function curveDrawing() {
  const shortest = Math.floor(lengthBins[0].mean_steps);
  const longest = Math.ceil(lengthBins.at(-1).mean_steps);
  const middle = lengthBins[Math.floor(lengthBins.length / 2)].mean_steps;
  const isLogarithmic = shortest > 0 && middle - shortest < CROWDED * (longest - shortest);
  const scale = isLogarithmic ? Math.log : (steps) => steps;
  const x = (steps) => `${5 + (90 * (scale(steps) - scale(shortest))) / (scale(longest) - scale(shortest))}%`;
  const y = (share) => `${100 - 100 * share}%`;
  const level = (share) => [
    shape("line", { class: share === 0.5 ? "half" : "level", x1: 0, x2: "100%", y1: y(share), y2: y(share) }),
    shape("text", { x: -6, y: y(share), dy: 4, "text-anchor": "end" }, `${100 * share}%`),
  ];
  const tick = (steps) => shape("text", { x: x(steps), y: "100%", dy: 18, "text-anchor": "middle" }, number(steps));
  const curve = (run, at) => {
    const { bins, half_length, half_lies } = run.length_curve;
    const place = (bin) => [x(bin.mean_steps), y(bin.passed / bin.total)];
    const segment = ([x1, y1], [x2, y2]) => shape("line", { x1, y1, x2, y2 });
    const point = (bin) => {
      const [cx, cy] = place(bin);
      const figures = `${fraction(bin.passed, bin.total)}, ${intervalText(bin)}`;
      const dot = shape("circle", { cx, cy, r: 4 }, shape("title", {}, spelledOut(`${run.label}, ${rangeText(rangeKey(bin))} steps: ${figures}`)));
      dot.onclick = () => rowsLink({ ...ofRun(run), steps: rangeKey(bin) }, {}).click();
      return [shape("line", { class: "spread", x1: cx, x2: cx, y1: y(bin.low), y2: y(bin.high) }), dot];
    };
    const dodge = (at - (scoredRuns.length - 1) / 2) * Math.min(DODGE_PIXELS, 20 / scoredRuns.length);
    const hasHalf = half_lies === "within" && half_length >= shortest && half_length <= longest;
    const drop = hasHalf && { class: "drop", style: runColour(run), x1: x(half_length), x2: x(half_length), y1: "50%", y2: "100%" };
    return [
      drop && shape("line", drop),
      shape("g", { style: runColour(run), transform: `translate(${dodge})` },
        bins.slice(1).map((bin, before) => segment(place(bins[before]), place(bin))),
        bins.map(point)),
    ];
  };
  return element("div", { className: "curve" },
    shape("svg", { role: "img", "aria-label": "Accuracy against the number of steps" },
      [0, 0.25, 0.5, 0.75, 1].map(level),
      ticksBetween(shortest, longest, isLogarithmic).map(tick),
      shape("text", { x: "50%", y: "100%", dy: 36, "text-anchor": "middle" }, isLogarithmic ? "steps (logarithmic scale)" : "steps"),
      scoredRuns.map(curve)));
}

// Scenarios of one length make no curve.
function curveCard() {
  const halfLength = (run) => element("li", {}, runName(run), element("span", {}, run.void ? "void" : halfLengthText(run)));
  return lengthBins.length > 1 && card("Accuracy against length",
    element("div", { className: "beside" }, curveDrawing(), element("div", {},
      element("h4", {}, "Half length"),
      element("ul", { className: "halves" }, runs.map(halfLength)),
      remark("Each point has its 95% interval. A dotted line stands where a run falls to 50%."))));
}
