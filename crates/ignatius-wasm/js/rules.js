// From weights and rules to the module's grid.
import * as native from "../target/bindgen/native.js";
import * as check from "./check.js";
import * as layers from "./layers.js";
import * as options from "./options.js";
import { named } from "./settings.js";
/** @import { Shape } from "./check.js" */

const FURTHEST = 2 ** 24;

/**
 * The rules that are data, as the module reads them.
 * @param {Record<string, unknown>} given @param {Shape} shape
 */
function layersOf({ blocked = [], links = [], elevation }, shape) {
  const pairs = check.items(blocked, "blocked").map((entry) => check.tuple(entry, "each entry of blocked", "[move, mask]"));
  const moves = pairs.map(([move]) =>
    check.tuple(move, "a blocked move", "[down, right]").map((part) => check.integer(part, "each part of a move", -FURTHEST, FURTHEST)),
  );
  const [linkEnds, linkCosts] = options.links(links, shape);
  return {
    blockedMoves: moves.flat(),
    blockedMasks: pairs.map(([, cells], at) => layers.mask(cells, `the mask of the move [${moves[at].join(", ")}]`, shape)),
    linkEnds,
    linkCosts,
    heights: elevation === undefined ? undefined : layers.numbers(elevation, "elevation", shape, NaN),
  };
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
  const { shape: sides, wall, blocked, links, elevation, ...others } = check.object(given, "rules");
  const shape = layers.shapeOf(weights, sides);
  const values = layers.weights(weights, shape);
  // What JavaScript checks is checked before the module takes any memory. A call that fails frees the grid.
  const walls = wallsOf(wall);
  const settings = named(others);
  const data = layersOf({ blocked, links, elevation }, shape);
  const { planes, rows, cols } = shape;
  const [walled, isMask] = withWalls(new native.Grid((planes ?? 1) * rows, cols, values, check.kindOf(values)), walls);
  return [(planes === undefined ? walled : walled.withPlanes(planes)).withRules(settings, data), shape, isMask];
}
