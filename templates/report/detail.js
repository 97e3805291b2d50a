// One response in full: what is wrong with it, its text, the answer and the prompt.

// A long stretch is folded but for this many characters at each end, so that what matters is in view.
const KEPT_OF_A_TEXT = 800;
const KEPT_BESIDE_A_DIFFERENCE = 200;
const KEPT_OF_A_PREAMBLE = 150;
const SHORTEST_FOLD = 400;

// A stored text is a string, a list of other texts' positions, or a gap. This gives its strings and gaps.
function pieces(position) {
  const flat = (at) => (Array.isArray(data.texts[at]) ? data.texts[at].flatMap(flat) : [data.texts[at]]);
  const joined = [""];
  for (const piece of position === undefined ? [] : flat(position)) {
    if (piece.omitted) joined.push(piece, "");
    else joined[joined.length - 1] += piece;
  }
  return joined;
}

// Nothing, if a part was left out.
function wholeText(position) {
  const [text, gap] = pieces(position);
  return gap ? undefined : text;
}

const aside = (text) => element("span", { className: "aside" }, text);

function folded(text, kept = KEPT_OF_A_TEXT) {
  const characters = [...text];
  const middle = characters.slice(kept, -kept);
  if (middle.length < SHORTEST_FOLD) return text;
  const rest = element("span", { hidden: true }, middle.join(""));
  const onclick = ({ target }) => {
    rest.hidden = false;
    byId("opened").focus({ preventScroll: true });
    target.remove();
  };
  // The style sheet prints the button's label, so that a copy of the text does not hold it.
  const button = element("button", { className: "fold", ariaLabel: `Show ${number(middle.length)} more characters`, onclick });
  return [characters.slice(0, kept).join(""), button, rest, characters.slice(-kept).join("")];
}

const storedText = (position, show = folded) =>
  pieces(position).map((piece) => (piece.omitted ? aside(`${counted(piece.omitted, "character")} left out`) : show(piece)));

// The ranges are in order, and do not overlap.
function marked(text, ranges, className, show = (same) => folded(same, KEPT_BESIDE_A_DIFFERENCE)) {
  const mark = ({ start, end }) =>
    element("mark", start < end ? { className } : { className: "lack", title: "The other text has something more here" }, text.slice(start, end));
  const between = (at) => show(text.slice(ranges[at - 1]?.end ?? 0, ranges[at]?.start));
  return [ranges.map((range, at) => [between(at), mark(range)]), between(ranges.length)];
}

function textBox(id, content) {
  const box = element("pre", id ? { id } : {}, content);
  if (box.textContent.trim() === "") box.append(aside(box.textContent ? "only spaces and line breaks" : "empty"));
  return box;
}

const block = (id, title, content, note) => [element("h4", {}, title), textBox(id, content), note && remark(note)];
const finishOf = (reply) => reply.finish !== undefined && [" (finish reason: ", storedText(reply.finish), ")"];

// A response and its answer. With a `type`, both are JSON, and their differences are marked.
function comparedTexts(reply, answer, type) {
  const expectedText = wholeText(answer);
  const foundText = wholeText(reply.response);
  const isCompared = type && expectedText !== undefined && foundText !== undefined;
  const [inExpected, inFound] = isCompared ? differences(type, expectedText, foundText) : [];
  const judged = isCompared ? marked(foundText, inFound, "found") : storedText(reply.response);
  const unread = (position) => element("span", { className: "unread" }, storedText(position));
  const [before, after] = reply.around ?? [];
  return {
    found: reply.around ? [unread(before), element("span", { className: "judged" }, judged), unread(after)] : judged,
    expected: isCompared ? marked(expectedText, inExpected, "expected") : storedText(answer),
    isCompared,
  };
}

function comparedBlocks(details, reply, verdict, target) {
  const isJson = asksForJson && (verdict === "value" || verdict === "schema");
  const { found, expected, isCompared } = comparedTexts(reply, details.answer, isJson && data.answer_types[details.answer_type]);
  return [
    block("response", ["Raw response", finishOf(reply)], found, reply.around && "The grey text was not judged."),
    target,
    block("expected", "Expected answer", expected, isJson && !isCompared && "The differences are not marked, since a part of a text is left out."),
  ];
}

// A prompt is stored in three parts, of which the second is its preamble.
function promptBlock(parts, step, place) {
  const unfolded = (text) => text;
  const isMarked = place !== undefined && wholeText(parts[place.part]) !== undefined;
  const content = parts.map((part, at) => {
    if (at === 1) return storedText(part, (text) => folded(text, KEPT_OF_A_PREAMBLE));
    return isMarked && at === place.part ? marked(wholeText(part), [place], "step", unfolded) : storedText(part, unfolded);
  });
  const title = !step ? "Prompt" : isMarked ? `Prompt, with step ${step} marked` : `Prompt (the first wrong step is step ${step})`;
  const { system, shots } = data.protocol;
  const sent = [system && "the preamble as a system message", shots > 0 && `${counted(shots, "worked example")} first`].filter(Boolean);
  return block("prompt", title, content, sent.length > 0 && `It was sent with ${sent.join(", and ")}.`);
}

function stepFinding(step, parts, place) {
  const text = place && wholeText(parts[place.part])?.slice(place.start, place.end);
  const onclick = () => (document.querySelector("mark.step") ?? byId("prompt")).scrollIntoView({ block: "center" });
  return [
    element("p", {}, "The first wrong step is ", element("button", { className: "link", onclick }, `step ${step}`), "."),
    text && element("pre", { id: "step-text" }, text),
  ];
}

function explanation(scenario, cell) {
  const { verdict, mistakes, format, extracted, step, turn, right_at_the_end } = outcomeOf(scenario, cell);
  const { details } = scenario;
  const reply = details?.replies.find((reply) => reply.cell === cell);
  const prompt = details?.prompts.find(({ language }) => languages[language] === languageOf(cell));
  const findings = [
    mistakes && element("p", {}, isConversation ? "This turn goes as in the mistake " : "This is the answer of ", element("strong", {}, mistakes.map(mistakeLabel).join(", ")), "."),
    extracted && element("p", {}, "It is right after extraction, and still a failure."),
    step && (prompt ? stepFinding(step, prompt.parts, reply?.step_place) : element("p", {}, `The first wrong step is step ${step}.`)),
    reply?.episode ? episodeFindings(reply.episode) : turn && element("p", {}, `The first wrong turn is turn ${turn}.`),
    right_at_the_end && element("p", {}, "Its last answer is right all the same."),
  ];
  const target = prompt?.target !== undefined && block("target", "A reply that passes", storedText(prompt.target));
  const answer = () => !hasTools && [target, block("expected", "Expected answer", storedText(details.answer))];
  const asked = prompt && (isConversation ? systemMessage(prompt.parts) : promptBlock(prompt.parts, step, reply?.step_place));
  if (!reply) {
    const limit = `The text of this response is past the page's limit.${verdict === "pass" ? "" : " “scenc score --json” says what is wrong with it."}`;
    return [findings, format && element("p", {}, `Format failure: ${FORMATS[format] ?? format}.`), element("p", { className: "notice" }, limit), details && answer(), asked];
  }
  if (verdict === "error") return [block("response", "Error", storedText(reply.response)), answer(), asked];
  const problem = verdict !== "pass" && block("problem", verdict === "parse" ? "Format failure" : "First difference", storedText(reply.problem));
  if (reply.episode) return [findings, problem, transcript(details, prompt, reply, verdict)];
  return [findings, problem, comparedBlocks(details, reply, verdict, target), asked];
}

// The same row in every run, so that their responses can be read one after another.
function otherRuns(scenario, cell) {
  const button = (run) => {
    const other = cellOf(run, languageOf(cell));
    const { verdict } = outcomeOf(scenario, other);
    const properties = { className: `verdict ${verdict}`, title: spelledOut(run.label), ariaCurrent: other === cell, onclick: () => openCell(scenario, other) };
    return element("button", properties, `#${run.number} ${verdict}`);
  };
  return element("p", { id: "other-runs" }, quiet("This row in each run:"), runs.map(button));
}

function drawDetail({ scenario, cell }) {
  const { verdict } = outcomeOf(scenario, cell);
  const facts = [`family ${scenario.family}`, counted(scenario.steps, "step"), scenario.base && `a variant of ${scenario.base}`];
  fill(byId("detail"),
    element("h3", {}, element("span", { id: "row-id" }, rowId(scenario, cell)), element("span", { className: `verdict ${verdict}` }, verdict)),
    element("p", {}, hasSeveralRuns && [runName(runOf(cell)), quiet(", ")], quiet(facts.filter(Boolean).join(", "))),
    hasSeveralRuns && otherRuns(scenario, cell),
    explanation(scenario, cell));
}
