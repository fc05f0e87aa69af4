// Unpacks what the engine computed. Numbers come as text, and are shown as they came.

/** @param {string} base64 */
function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}

/**
 * @param {string} base64
 * @returns {Promise<CaseData>}
 */
function inflate(base64) {
  return new Response(new Blob([bytesOf(base64)]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

/**
 * Indexes a list in place, as millions of small strings would be slow to make.
 * @type {(list: string, count: number) => Texts}
 */
function textsOf(list, count) {
  const starts = new Uint32Array(count + 1).fill(list.length + 1, count);
  for (let index = 1; index < count; index++) starts[index] = list.indexOf(",", starts[index - 1]) + 1;
  return (index) => list.slice(starts[index], starts[index + 1] - 1);
}

/** @type {(totals: NonNullable<WalkData["totals"]>, count: number) => Texts} */
function totalsOf(totals, count) {
  if (typeof totals === "string") return textsOf(totals, count);
  const rises = textsOf(totals.rises, count);
  const sums = new Float64Array(count);
  for (let step = 0, sum = 0; step < count; step++) sums[step] = sum += Number(rises(step));
  return (step) => String(sums[step] / 10 ** totals.decimals);
}

/** @param {WalkData} data */
function walkOf({ start, ways, leaps, corners, fights, weights, totals }) {
  const count = ways.length + 1;
  const [rows, cols] = start.map((index) => new Int32Array(count).fill(index));
  /** @type {Map<number, Break>} */
  const breaks = new Map();
  const digit = (/** @type {string} */ text, /** @type {number} */ index) => text.charCodeAt(index) - 48;
  for (let step = 1, leap = 0; step < count; step++) {
    const way = digit(ways, step - 1);
    if (way < 9) {
      rows[step] = rows[step - 1] + Math.floor(way / 3) - 1;
      cols[step] = cols[step - 1] + (way % 3) - 1;
      continue;
    }
    const [cell, move] = leaps[leap++];
    [rows[step], cols[step]] = cell;
    if (ways[step - 1] !== "m") breaks.set(step, { move: ways[step - 1] === "w" ? move : null });
  }
  return new TimedWalk({
    rows,
    cols,
    breaks,
    corners,
    fights: fights === null ? null : new Uint8Array(count).map((_, step) => digit(fights, step)),
    weights: textsOf(weights, count),
    totals: totals === null ? null : totalsOf(totals, count),
  });
}

/** @param {CaseData} data */
function sceneOf(data) {
  const [weight, arrival] = [data.weight, data.arrival].map(({ pixels, key }) => ({ pixels: bytesOf(pixels), key }));
  const count = weight.pixels.length;
  const arrivals = textsOf(data.arrivals, count);
  const { block, offsets, isMaze, hasWalls, starts, goals, links, total } = data;
  return new Scene({
    ...{ block, offsets, isMaze, hasWalls, starts, goals, links, total, arrivals },
    layout: new Layout(data.rows, data.cols, data.hexagons),
    isTimed: isMaze,
    hasMonsters: isMaze && Number(weight.key?.ticks.at(-1)?.[1]) > 1,
    weights: textsOf(data.weights, count),
    times: new Float64Array(count).map((_, sample) => Number(arrivals(sample) || Infinity)),
    waveStride: 1,
    shading: (shade) => (shade === "weight" ? weight : arrival),
    panels: data.panels.map((panel, index) => ({
      ...panel,
      colour: index < data.panels.length - 1 ? "attempt" : "route",
      walk: panel.walk && walkOf(panel.walk),
    })),
    leastBeats: data.answer?.second ?? 0,
  });
}
