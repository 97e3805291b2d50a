// An episode as it was replayed, with its first wrong turn marked.

const SPEAKERS = { user: "User", comment: "Comment", call: "Call", result: "Result", refusal: "Error", reply: "Reply" };
const KEPT_OF_A_MESSAGE = 300;

// A line has one key, which says what it is. A turn has its `lines`, and the first wrong one has its `reference` too.
function turnsOf(episode) {
  const turns = [];
  for (const [kind, value] of episode.lines.flatMap(Object.entries)) {
    const last = turns.at(-1);
    if (kind === "turn") turns.push({ number: value, lines: [] });
    else if (kind === "more_turns") turns.push({ leftOut: value });
    else if (kind === "reference") last.reference = { lines: [] };
    else (last.reference ?? last).lines.push({ kind, value });
  }
  return turns;
}

const message = (kind, speaker, content, id) =>
  element("div", { className: `message ${kind}` }, quiet(speaker), textBox(id, content));

function lineOf({ kind, value }) {
  if (kind === "more_calls") return element("p", { className: "gap" }, aside(`${counted(value, "more call")} left out`));
  return message(kind, SPEAKERS[kind], storedText(value, (text) => folded(text, KEPT_OF_A_MESSAGE)));
}

// The type of the reply to a turn. It says which lists have no order.
function replyType(details, isLast) {
  const answer = data.answer_types[details.answer_type];
  if (isLast && !hasTools) return answer;
  if (isLast && details.answer_type !== "final-state") return { fields: { result: answer.fields.answer } };
  return { fields: { result: data.protocol.steps_per_turn > 1 ? { item: data.result_type } : data.result_type } };
}

function wrongTurn({ number, lines, reference }, details, reply, verdict) {
  const { turns, has_wrong_reply } = reply.episode;
  const calls = reference.lines.slice(0, -1);
  // The verdict may be that of the state, and then the reply need not be JSON.
  const isJson = has_wrong_reply && (asksForJson || number < turns) && verdict !== "parse" && parses(wholeText(reply.response));
  const { found, expected } = comparedTexts(reply, reference.lines.at(-1).value, isJson && replyType(details, number === turns));
  return element("section", { id: "wrong-turn", className: `turn wrong ${verdict}` },
    element("h4", {}, `Turn ${number}: the first wrong turn`),
    lines.map(lineOf),
    has_wrong_reply && message("reply", ["Reply", finishOf(reply)], found, "response"),
    reply.around && remark("The grey text was not judged."),
    element("div", { id: "reference" },
      element("h4", {}, hasTools ? "The reference solution" : "The right reply"),
      calls.map(lineOf),
      message("reply", "Reply", expected, "expected")));
}

// A model's text may nest deeply enough to overflow the stack of whatever compares it.
function parses(text) {
  const isShallow = (value, room) => typeof value !== "object" || (room > 0 && Object.values(value ?? {}).every((part) => isShallow(part, room - 1)));
  try {
    return isShallow(JSON.parse(text), 66);
  } catch {
    return false;
  }
}

function episodeFindings({ turn, turns, calls, refused_calls, reference_calls }) {
  const onclick = () => byId("wrong-turn").scrollIntoView({ block: "start" });
  const errors = refused_calls > 0 ? `, of which ${number(refused_calls)} gave an error` : "";
  return [
    turn && element("p", {}, "The first wrong turn is ", element("button", { className: "link", onclick }, `turn ${turn}`), ` of ${number(turns)}.`),
    hasTools && element("p", { id: "calls" }, `It made ${counted(calls, "call")}${errors}. The reference solution makes ${number(reference_calls)} in the same turns.`),
  ];
}

// The parts of a prompt are nothing, the system message, and the tools.
function systemMessage([, system, tools]) {
  const short = (position) => storedText(position, (text) => folded(text, KEPT_OF_A_PREAMBLE));
  return element("section", { className: "turn" },
    message("system", "System", short(system), "system"),
    hasTools && message("system", "Tools", short(tools), "tools"));
}

function transcript(details, prompt, reply, verdict) {
  const turn = (one) => {
    if (one.leftOut) return element("p", { className: "gap" }, aside(`${counted(one.leftOut, "turn")} left out`));
    if (one.reference) return wrongTurn(one, details, reply, verdict);
    return element("section", { className: "turn" }, element("h4", {}, `Turn ${one.number}`), one.lines.map(lineOf));
  };
  return [
    element("h4", {}, "The episode, as replayed"),
    element("div", { id: "transcript" }, systemMessage(prompt.parts), turnsOf(reply.episode).map(turn)),
  ];
}
