// Times the npm package beside PathFinding.js and EasyStar, and checks every route.
//
//   node bench/node/run.mjs [--side 512] [--queries 12] [--family maze]
import process from "node:process";
import { parseArgs } from "node:util";
import EasyStar from "easystarjs";
import PF from "pathfinding";
import { Grid } from "../../crates/ignatius-wasm/dist/ignatius.mjs";
import { FAMILIES, dice, leastCosts, stepCost } from "./maps.mjs";
/** @import { Map } from "./maps.mjs" */
/** @import { Cell } from "../../crates/ignatius-wasm/dist/ignatius.mjs" */

/** @typedef {{start: Cell, goal: Cell, least: number}} Query */
/** @typedef {(start: Cell, goal: Cell) => {ms: number, cells: number[][]}} Solver */

/** @type {<T>(search: () => T, toCells: (found: T) => number[][]) => ReturnType<Solver>} */
function timed(search, toCells) {
  const began = performance.now();
  const found = search();
  return { ms: performance.now() - began, cells: toCells(found) };
}

/** @param {Map} map */
const rowsOf = ({ side, weights }) => Array.from({ length: side }, (_, row) => [...weights.subarray(row * side, (row + 1) * side)]);

/** @param {Map} map */
const gridOf = ({ side, weights, moves }) => new Grid(weights, { shape: [side, side], wall: 0, moves, corners: "forbid" });

/** @type {(grid: Pick<ReturnType<Grid["prepare"]>, "route">) => Solver} */
const ours = (grid) => (start, goal) => timed(() => grid.route(start, goal), (route) => route?.cells ?? []);

/** @type {(map: Map, jumps: boolean) => Solver | undefined} */
function pathFinding(map, jumps) {
  // It has no weights.
  if (map.weights.some((weight) => weight > 1)) return undefined;
  const grid = new PF.Grid(rowsOf(map).map((row) => row.map((weight) => 1 - weight)));
  const options = {
    diagonalMovement: map.moves === 4 ? PF.DiagonalMovement.Never : PF.DiagonalMovement.OnlyWhenNoObstacles,
    heuristic: map.moves === 4 ? PF.Heuristic.manhattan : PF.Heuristic.octile,
  };
  const finder = jumps ? PF.JumpPointFinder(options) : new PF.AStarFinder(options);
  return ([r0, c0], [r1, c1]) => {
    // A search spoils its grid. The copy that a user must make is not timed.
    const copy = grid.clone();
    return timed(() => finder.findPath(c0, r0, c1, r1, copy), (path) => path.map(([x, y]) => [y, x]));
  };
}

/** @type {(map: Map) => Solver} */
function easyStar(map) {
  const star = new EasyStar.js();
  const tiles = [...new Set(map.weights)].filter((weight) => weight > 0);
  star.setGrid(rowsOf(map));
  star.setAcceptableTiles(tiles);
  for (const weight of tiles) star.setTileCost(weight, weight);
  star.enableSync();
  star.disableCornerCutting();
  if (map.moves === 8) star.enableDiagonals();
  return ([r0, c0], [r1, c1]) => {
    /** @type {{x: number, y: number}[]} */
    let path = [];
    star.findPath(c0, r0, c1, r1, (found) => (path = found));
    return timed(() => star.calculate(), () => path.map(({ x, y }) => [y, x]));
  };
}

/** Random pairs of cells that a route joins. @type {(map: Map, count: number) => Query[]} */
function queriesOf(map, count) {
  const roll = dice(2);
  const queries = [];
  while (queries.length < count) {
    const [start, goal] = [0, 1].map(() => /** @type {Cell} */ ([roll(map.side), roll(map.side)]));
    if (![start, goal].every(([row, col]) => map.weights[row * map.side + col])) continue;
    const least = leastCosts(map, start)[goal[0] * map.side + goal[1]];
    if (least > 0 && least < Infinity) queries.push({ start, goal, least });
  }
  return queries;
}

/**
 * The mean of each query's best time, and by what share the routes are dearer than the cheapest.
 * @type {(map: Map, queries: Query[], solver: Solver) => {ms: number, excess: number}}
 */
function measure(map, queries, solver) {
  const best = queries.map(() => Infinity);
  let excess = 0;
  const began = performance.now();
  for (let pass = 0; pass < 3 || performance.now() - began < Number(given.warm); pass++) {
    excess = 0;
    queries.forEach(({ start, goal, least }, index) => {
      const { ms, cells } = solver(start, goal);
      const cost = cells.slice(1).reduce((sum, cell, at) => sum + stepCost(map, cells[at], cell), 0);
      if (String([cells[0], cells.at(-1)]) !== String([start, goal]) || !(cost > least * (1 - 1e-9) && cost < Infinity)) {
        throw new Error(`an illegal route from ${start} to ${goal}`);
      }
      best[index] = Math.min(best[index], ms);
      excess += (cost / least - 1) / queries.length;
    });
  }
  return { ms: best.reduce((sum, ms) => sum + ms) / queries.length, excess: excess < 1e-9 ? 0 : excess };
}

/** @type {(value: number) => string} */
const rounded = (value) => String(Number(value.toPrecision(value < 100 ? 2 : 3)));

const { values: given } = parseArgs({
  options: {
    side: { type: "string", default: "512" },
    queries: { type: "string", default: "12" },
    // The least milliseconds for which each solver is run, so that the compiler has optimised it.
    warm: { type: "string", default: "300" },
    family: { type: "string", multiple: true, default: Object.keys(FAMILIES) },
  },
});

console.log(`Node.js ${process.version}; milliseconds a route\n`);
console.log("| Map | Moves | Ignatius | Prepared | PathFinding.js A* | Its jump points | EasyStar | Lead |");
console.log("|---|--:|--:|--:|--:|--:|--:|--:|");
for (const [name, family] of Object.entries(FAMILIES).filter(([name]) => given.family.includes(name))) {
  for (const moves of /** @type {const} */ ([4, 8])) {
    const side = Number(given.side);
    const map = { side, moves, weights: family(side, dice(1)) };
    const queries = queriesOf(map, Number(given.queries));
    const grid = gridOf(map);
    const solvers = [ours(grid), ours(grid.prepare()), pathFinding(map, false), pathFinding(map, true), easyStar(map)];
    const results = solvers.map((solver) => solver && measure(map, queries, solver));
    const [plain, prepared, ...peers] = results;
    if (!plain || plain.excess || prepared?.excess) throw new Error(`a route on ${name} is not the cheapest`);
    const lead = Math.min(...peers.map((peer) => peer?.ms ?? Infinity)) / plain.ms;
    const figures = results.map((result) =>
      result ? rounded(result.ms) + (result.excess ? ` (+${rounded(100 * result.excess)}%)` : "") : "",
    );
    console.log(`| ${[name, moves, ...figures, `${rounded(lead)}x`].join(" | ")} |`);
  }
}
