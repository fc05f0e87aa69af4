// Asks the engine for a drawing's field and route, and makes a scene of them.

/** The frontier's costs are taken from about so many cells. */
const WAVE_SAMPLES = 10_000;

/** @type {(value: number, digits?: number) => string} As the command shows a cost. */
const costText = (value, digits = 7) => String(Number.isInteger(value) ? value : Number(value.toPrecision(Math.max(digits, String(Math.trunc(value)).length))));
/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @param {Drawing} drawing */
function solve(drawing) {
  const { rows, cols, cells, start, goal } = drawing;
  const { rules, hexagons } = MOVES.get(drawing.moves) ?? {};
  const isTimed = drawing.moves === "4";
  const grid = new ignatius.Grid(cells, { ...rules, shape: [rows, cols], wall: TRAP });
  // A monster on the start is fought first. A line at any angle pays for its start as for any other cell.
  const firstFight = drawing.moves === "any" ? 0 : Math.max(cells[placeOf(drawing, start)] - 1, 0);
  const field = grid.field(start, { startValues: [firstFight] });
  const times = field.costs;
  // Among equal routes, the contest's solver has an order of its own.
  const traced = isPosed(drawing) ? null : field.route(goal);
  const route = isPosed(drawing) ? ignatius.solveMaze(mazeBytes(drawing)).routes[0] : traced;
  field.free();
  grid.free();

  const places = Int32Array.from(route?.cells ?? [], (cell) => placeOf(drawing, cell));
  /** @type {Texts} */
  const arrivals = (place) => (times[place] < Infinity ? costText(times[place]) : "");
  /** @type {Texts} */
  const weights = (place) => (cells[place] === TRAP ? "" : String(cells[place]));
  /** @type {Texts} A line at any angle has a price of its own, which is not quite the field's. */
  const totals = (step) => (traced?.points ? costText(traced.times[step]) : arrivals(places[step]));
  const walk = route && new TimedWalk({
    rows: places.map((place) => place / cols),
    cols: places.map((place) => place % cols),
    fights: isTimed ? new Uint8Array(places.length).map((_, step) => cells[places[step]] - 1) : null,
    totals: isTimed ? null : totals,
    weights: (step) => weights(places[step]),
    breaks: new Map(),
    corners: traced?.points ?? null,
  });
  /** @type {Partial<Record<Shade, Shading>>} */
  const shadings = {};
  return new Scene({
    ...{ isTimed, weights, arrivals, times },
    ...{ block: [1, 1], offsets: null, links: [], leastBeats: 0, isMaze: true, hasWalls: true, hasMonsters: true },
    layout: new Layout(rows, cols, hexagons ?? null),
    // A stride that shares a factor with the width would keep to a few columns.
    waveStride: cells.length <= WAVE_SAMPLES ? 1 : ([11, 31, 101, 103].find((prime) => prime * WAVE_SAMPLES > cells.length && cols % prime) ?? 107),
    shading: (shade) => (shadings[shade] ??= shade === "weight" ? weightShading(cells, isTimed) : arrivalShading(drawing, times, isTimed)),
    starts: [start],
    goals: [goal],
    total: walk && totals(walk.steps),
    panels: [{ heading: null, colour: "route", fault: null, walk }],
  });
}

/** @type {(cells: Uint8Array, isTimed: boolean) => Shading} */
function weightShading(cells, isTimed) {
  const pixelOf = Array.from({ length: 11 }, (_, weight) =>
    weight === TRAP ? WALL_PIXEL : Math.round(((weight - 1) / 9) * (LEVELS - 1)) * WALL_TINTS.length,
  );
  const pixels = new Uint8Array(cells.length);
  for (let place = 0; place < cells.length; place++) pixels[place] = pixelOf[cells[place]];
  /** @type {ColourKey["ticks"]} */
  const ticks = [1, 4, 7, 10].map((weight) => [(weight - 1) / 9, String(weight)]);
  return { pixels, key: { name: isTimed ? "Seconds to cross" : "Cell weight", caption: null, ticks } };
}

/** @type {(drawing: Drawing, times: Float64Array, isTimed: boolean) => Shading} */
function arrivalShading({ rows, cols, cells }, times, isTimed) {
  const most = greatestFinite(times);
  // Where monsters are too small to draw, they darken their cells.
  const isLarge = Math.max(rows, cols) > MOST_SIDE_WITH_MONSTERS;
  const table = new Uint8Array(11 * (LEVELS + 1)).map((_, index) => {
    const [weight, level] = [Math.floor(index / (LEVELS + 1)), index % (LEVELS + 1)];
    return weight === TRAP ? WALL_PIXEL : level * WALL_TINTS.length + (isLarge ? Math.ceil((weight - 1) / 3) : 0);
  });
  const pixels = lookUp(table, cells, times, (LEVELS - 1) / (most || 1));
  /** @type {ColourKey["ticks"]} */
  const ticks = [...new Set([0, Math.floor(most / 2), most])].map((value) => [value / (most || 1), costText(value, 3)]);
  const name = isTimed ? "Seconds from the start" : "Cost from the start";
  return { pixels, key: { name, caption: isLarge ? "monsters are darker" : null, ticks } };
}

// These two loops run a million times an edit. As functions of their own, they are compiled well.

/** @param {Float64Array} values */
function greatestFinite(values) {
  let most = 0;
  for (let place = 0; place < values.length; place++) {
    const value = values[place];
    if (value > most && value < Infinity) most = value;
  }
  return most;
}

/** @type {(table: Uint8Array, cells: Uint8Array, times: Float64Array, rate: number) => Uint8Array} */
function lookUp(table, cells, times, rate) {
  const pixels = new Uint8Array(cells.length);
  for (let place = 0; place < cells.length; place++) {
    const level = times[place] * rate + 0.5;
    pixels[place] = table[cells[place] * (LEVELS + 1) + (level < LEVELS ? level | 0 : LEVELS)];
  }
  return pixels;
}

/** @type {(drawing: Drawing, scene: Scene) => string} */
function summaryOf(drawing, { route, isTimed, total }) {
  if (route?.spots) return `Cost ${total}, along a line through ${counted(route.steps + 1, "cell")}.`;
  if (route && !isTimed) return `Cost ${total}, in ${counted(route.steps, "step")}.`;
  if (route && route.last === route.steps) return `${counted(route.last, "second")}, with no fight.`;
  if (route) return `${counted(route.last, "second")}: ${route.steps} walking and ${route.last - route.steps} fighting.`;
  if (drawing.cells[placeOf(drawing, drawing.start)] === TRAP) return "No route: the start is on a trap.";
  if (drawing.cells[placeOf(drawing, drawing.goal)] === TRAP) return "No route: the goal is on a trap.";
  return "No route: traps cut off the goal.";
}

/**
 * What `ignatius solve` prints; or, under other rules, the lines that the page lists.
 * @param {Drawing} drawing
 */
function itineraryText(drawing) {
  if (isPosed(drawing)) return ignatius.solveMaze(mazeBytes(drawing)).text;
  const scene = solve(drawing);
  const { route } = scene;
  const lines = route ? Array.from({ length: route.count }, (_, beat) => route.at(beat)) : [];
  return [summaryOf(drawing, scene), ...lines.map(({ text, tail }) => text + (tail ?? "")), ""].join("\n");
}
