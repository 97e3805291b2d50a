// Where two JSON texts really differ: not in spacing, escapes, the order of keys or that of an unordered list.

// Aligning two lists takes the product of their lengths.
const MOST_ALIGNED = 1_000_000;
const TOKEN = /"(?:[^"\\]|\\.)*"|[^\s,:[\]{}"]+|[[\]{}]/g;

// A node has its `start` and `end`, and `items`, `members` or a `scalar`. The text must be JSON.
function parseWithPlaces(text) {
  const tokens = text.matchAll(TOKEN);
  const next = () => tokens.next().value;
  const parse = ({ 0: token, index: start }) => {
    if (token !== "[" && token !== "{") {
      // A number keeps its spelling, since 1.0 is no integer.
      const scalar = token.startsWith('"') ? JSON.stringify(JSON.parse(token)) : token.replace(/^-0$/, "0");
      return { start, end: start + token.length, scalar };
    }
    const node = token === "[" ? { start, items: [] } : { start, members: new Map() };
    let inner = next();
    for (; inner[0] !== "]" && inner[0] !== "}"; inner = next()) {
      if (node.items) node.items.push(parse(inner));
      else node.members.set(JSON.parse(inner[0]), { ...parse(next()), keyStart: inner.index });
    }
    return { ...node, end: inner.index + 1 };
  };
  return parse(next());
}

// Types are as the manifest describes them. A part that has none is compared as plain JSON.
function memberType(type, node, key) {
  if (type?.type === "map") return type.value;
  if (type?.type !== "action") return type?.fields?.[key];
  const operation = Object.keys(type.members).find((name) => JSON.stringify(name) === node.members.get("op")?.scalar);
  return key === "args" ? type.members[operation] : undefined;
}

// One text for all values that the scorer takes for the same.
function canonical(type, node) {
  if (node.items) {
    const items = node.items.map((item) => canonical(type?.item, item));
    return `[${type?.unordered ? items.sort() : items}]`;
  }
  if (!node.members) return node.scalar;
  const member = ([key, value]) => `${JSON.stringify(key)}:${canonical(memberType(type, node, key), value)}`;
  return `{${[...node.members].map(member).sort()}}`;
}

// Each of the next three gives pairs of an expected and a found item. Either may be missing.

function pairByPosition(expected, found) {
  return Array.from({ length: Math.max(expected.length, found.length) }, (_, at) => [expected[at], found[at]]);
}

// Equal items pair off first, and then the rows of a table that have the same key.
function pairInAnyOrder(type, expected, found) {
  const pairs = expected.map((item) => [item, undefined]);
  const unpaired = new Set(found);
  const pairBy = (identify) => {
    const waiting = new Map();
    for (const item of [...unpaired].reverse()) {
      const identity = identify(item);
      if (!waiting.has(identity)) waiting.set(identity, []);
      if (identity !== undefined) waiting.get(identity).push(item);
    }
    for (const pair of pairs.filter(([, partner]) => !partner)) {
      pair[1] = waiting.get(identify(pair[0]))?.pop();
      unpaired.delete(pair[1]);
    }
  };
  pairBy((item) => canonical(type.item, item));
  if (type.key) pairBy((item) => item.members?.has(type.key) ? canonical(undefined, item.members.get(type.key)) : undefined);
  return [...pairs, ...[...unpaired].map((item) => [undefined, item])];
}

// With the fewest edits, so that an item left out does not make all later ones wrong.
function pairInOrder(type, expected, found) {
  if (expected.length === found.length || expected.length * found.length > MOST_ALIGNED) return pairByPosition(expected, found);
  const [left, right] = [expected, found].map((items) => items.map((item) => canonical(type?.item, item)));
  // `edits[i][j]` turn the expected items from i on into the found ones from j on.
  const edits = Array.from({ length: left.length + 1 }, () => new Uint32Array(right.length + 1));
  const ifPaired = (i, j) => edits[i + 1][j + 1] + (left[i] === right[j] ? 0 : 1);
  for (let i = left.length; i >= 0; i -= 1) {
    for (let j = right.length; j >= 0; j -= 1) {
      const isAtAnEnd = i === left.length || j === right.length;
      edits[i][j] = isAtAnEnd ? left.length - i + right.length - j : Math.min(ifPaired(i, j), edits[i + 1][j] + 1, edits[i][j + 1] + 1);
    }
  }
  const pairs = [];
  for (let i = 0, j = 0; i < left.length || j < right.length; ) {
    if (i < left.length && j < right.length && edits[i][j] === ifPaired(i, j)) pairs.push([expected[i++], found[j++]]);
    else if (i < left.length && edits[i][j] === edits[i + 1][j] + 1) pairs.push([expected[i++], undefined]);
    else pairs.push([undefined, found[j++]]);
  }
  return pairs;
}

// Gives the ranges to mark in the expected text and in the found one. An empty range stands where a text lacks something.
function differences(answerType, expectedText, foundText) {
  const ranges = [[], []];
  const compare = (type, expected, found) => {
    const nodes = [expected, found];
    if (expected.members && found.members) {
      const keys = distinct([...expected.members.keys(), ...found.members.keys()]);
      const parts = keys.map((key) => [expected.members.get(key), found.members.get(key), memberType(type, expected, key)]);
      compareParts(nodes, parts, false);
    } else if (expected.items && found.items) {
      const pairs = (type?.unordered ? pairInAnyOrder : pairInOrder)(type, expected.items, found.items);
      compareParts(nodes, pairs.map((pair) => [...pair, type?.item]), !type?.unordered);
    } else if (expected.scalar === undefined || expected.scalar !== found.scalar) {
      nodes.forEach(({ start, end }, side) => ranges[side].push({ start, end }));
    }
  };
  const compareParts = (parents, parts, isOrdered) => {
    const gaps = parents.map(({ start, end }) => (isOrdered ? start + 1 : end - 1));
    for (const [expected, found, type] of parts) {
      if (expected && found) compare(type, expected, found);
      [expected, found].forEach((node, side) => {
        if (!node && ranges[side].at(-1)?.start !== gaps[side]) ranges[side].push({ start: gaps[side], end: gaps[side] });
        if (node && !(expected && found)) ranges[side].push({ start: node.keyStart ?? node.start, end: node.end });
        if (node && isOrdered) gaps[side] = node.end;
      });
    }
  };
  compare(answerType, parseWithPlaces(expectedText), parseWithPlaces(foundText));
  const inOrder = (side) => side.sort((one, other) => one.start - other.start || one.end - other.end);
  return ranges.map((side) => inOrder(side).filter((range, at) => range.start !== side[at - 1]?.start || range.end > range.start));
}
