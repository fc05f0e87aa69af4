// From weights and rules to the module's grid.
import * as native from "../target/bindgen/native.js";
import * as check from "./check.js";
import * as layers from "./layers.js";
/** @import { Shape } from "./check.js" */

const RULES = [
  ...["shape", "moves", "charge", "chargeStart", "cellSize", "diagonal", "corners", "wall"],
  ...["wrap", "blocked", "links", "elevation", "walk", "maxSlope"],
];
const MOVES = [4, 8, 16, "hex-odd-r", "hex-even-r", "hex-odd-q", "hex-even-q", "hex-axial"];
const NAISMITH = ["level", "up", "down", "steepDown", "steepSlope"];
const FURTHEST = 2 ** 24;

/** @typedef {(grid: native.Grid) => native.Grid} Step */

/** @type {(move: unknown[]) => number[]} */
const offset = (move) => move.slice(0, 2).map((part) => check.integer(part, "each part of a move", -FURTHEST, FURTHEST));

/** @type {(value: unknown, name: string) => number | undefined} */
const optional = (value, name) => (value === undefined ? undefined : check.number(value, name));

/** @type {(rules: Record<string, unknown>) => Generator<Step>} */
function* movesAndLengths(rules) {
  const own = Array.isArray(rules.moves) ? check.items(rules.moves, "moves") : undefined;
  const moves = String(check.choice(own ? undefined : rules.moves, "moves", MOVES));
  const charge = check.choice(rules.charge, "charge", ["enter", "leave", "mean"]);
  const corners = check.choice(rules.corners, "corners", ["allow", "one-open", "forbid"]);
  const wrap = rules.wrap === undefined ? "none" : check.choice(rules.wrap, "wrap", ["cols", "rows", "both"]);
  yield (grid) => grid.withRules(moves, charge, corners, wrap);

  const { cellSize = 1 } = rules;
  const sides = check.isList(cellSize) ? check.tuple(cellSize, "cellSize", "[height, width]") : [cellSize, cellSize];
  const [height, width] = sides.map((side) => check.number(side, "cellSize"));
  const diagonal = optional(rules.diagonal, "diagonal");
  const chargeStart = check.flag(rules.chargeStart, "chargeStart");
  yield (grid) => grid.withLengths(height, width, diagonal, chargeStart);

  if (!own) return;
  const given = own.map((move) => check.tuple(move, "a move", "[down, right] or [down, right, length]", 2, 3));
  const offsets = given.flatMap(offset);
  const lengths = given.map((move) => optional(move[2], "a move's length"));
  yield (grid) => grid.withOwnMoves(offsets, lengths);
}

/** @type {(walk: unknown) => [string, number[]]} */
function walkOf(walk) {
  if (Array.isArray(walk)) {
    const pairs = Array.from(walk, (pair) => check.tuple(pair, "each entry of walk", "[slope, factor]"));
    return ["table", pairs.flat().map((value) => check.number(value, "a slope or factor of walk"))];
  }
  if (typeof walk !== "object") return [check.choice(walk, "walk", ["tobler", "tobler-factor", "naismith", "surface"]), []];
  const given = check.record(walk, "coefficients of walk", NAISMITH);
  const coefficients = NAISMITH.map((name) => {
    if (Number.isNaN(given[name])) throw check.badValue(`walk.${name} must not be NaN`);
    return optional(given[name], `walk.${name}`) ?? NaN;
  });
  return ["naismith", coefficients];
}

/** @type {(rules: Record<string, unknown>, shape: Shape) => Generator<Step>} */
function* layersAndLinks({ blocked = [], links = [], elevation, walk, maxSlope }, shape) {
  for (const entry of check.items(blocked, "blocked")) {
    const [move, cells] = check.tuple(entry, "each entry of blocked", "[move, mask]");
    const [down, right] = offset(check.tuple(move, "a blocked move", "[down, right]"));
    const mask = layers.mask(cells, `the mask of the move [${down}, ${right}]`, shape);
    yield (grid) => grid.withBlocked(down, right, mask);
  }
  if (elevation !== undefined) {
    const heights = layers.numbers(elevation, "elevation", shape, NaN);
    const model = walkOf(walk);
    yield (grid) => grid.withElevation(heights, ...model);
  } else if (walk !== undefined) {
    throw check.badValue("walk needs an elevation");
  }
  const slope = optional(maxSlope, "maxSlope");
  if (slope !== undefined) yield (grid) => grid.withMaxSlope(slope);

  // Each step compiles the rules again, which links make slow, so they come last.
  const given = check.items(links, "links").map((link) => check.tuple(link, "a link", "[from, to, cost]", 3));
  const ends = given.flatMap((link) => check.cells(link.slice(0, 2), "link's end", shape));
  const costs = given.map((link) => check.cost(link[2], "a link's cost"));
  if (given.length > 0) yield (grid) => grid.withLinks(ends, costs);
}

/** @param {unknown} wall */
function wallsOf(wall) {
  if (wall === undefined) return undefined;
  return (typeof wall === "object" ? check.items(wall, "wall") : [wall]).map((value) => check.cost(value, "wall"));
}

/**
 * Makes the walls, and says whether the grid is a mask whose zeros now weigh 1.
 * @type {(plain: native.Grid, walls: (number | bigint)[] | undefined) => [native.Grid, boolean]}
 */
function withWalls(plain, walls) {
  /** @type {(grid: native.Grid, named?: (number | bigint)[]) => native.Grid} */
  const naming = (grid, named = []) => named.reduce((made, wall) => made.withWall(wall), grid);
  const grid = naming(plain, walls);
  try {
    if (!grid.zerosCostOne(walls?.map(Number))) return [grid, false];
  } catch (error) {
    grid.free();
    throw error;
  }
  // Levelling forgets the named walls, and later edits still need those other than 1.
  return [naming(grid.withOpenCellsAtOne(), walls?.filter((wall) => Number(wall) !== 1)), true];
}

/** @type {(weights: unknown, given: unknown) => [native.Grid, Shape, boolean]} */
export function makeGrid(weights, given) {
  const rules = check.record(given, "rules", RULES);
  const shape = layers.shapeOf(weights, rules.shape);
  const values = layers.weights(weights, shape);
  // All is checked before the module takes any memory. After that, a step that fails frees the grid.
  const walls = wallsOf(rules.wall);
  const steps = [...movesAndLengths(rules), ...layersAndLinks(rules, shape)];
  const [walled, isMask] = withWalls(new native.Grid(shape.rows, shape.cols, values, check.kindOf(values)), walls);
  return [steps.reduce((grid, step) => step(grid), walled).checked(), shape, isMask];
}
