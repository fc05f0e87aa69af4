// Seeded square maps, row by row with 0 for a wall, and a plain Dijkstra to judge routes on them.

/** @typedef {{side: number, weights: Uint8Array, moves: 4 | 8}} Map */
/** @typedef {(below: number) => number} Dice */

/** @type {(seed: number) => Dice} */
export const dice = (seed) => (below) => {
  seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
  return Math.floor((seed / 2 ** 32) * below);
};

/** @type {(weight: (row: number, col: number, roll: Dice) => number) => (side: number, roll: Dice) => Uint8Array} */
const eachCell = (weight) => (side, roll) =>
  new Uint8Array(side * side).map((_, at) => weight(Math.floor(at / side), at % side, roll));

/** @type {(side: number, roll: Dice) => Uint8Array} */
function rooms(side, roll) {
  const weights = eachCell((row, col) => Number(row % 32 !== 31 && col % 32 !== 31))(side, roll);
  for (let top = 0; top + 32 <= side; top += 32) {
    for (let left = 0; left + 32 <= side; left += 32) {
      weights[(top + 31) * side + left + roll(31)] = weights[(top + roll(31)) * side + left + 31] = 1;
    }
  }
  return weights;
}

/** @type {(side: number, roll: Dice) => Uint8Array} */
function maze(side, roll) {
  const weights = new Uint8Array(side * side).fill(1, 0, 1);
  for (const trail = [0]; trail.length > 0; ) {
    const at = trail[trail.length - 1];
    const across = [at % side > 1 ? -2 : 0, (at % side) + 2 < side ? 2 : 0];
    const ways = [...across, -2 * side, 2 * side].filter((way) => weights[at + way] === 0);
    const way = ways[roll(ways.length)];
    if (way === undefined) {
      trail.pop();
      continue;
    }
    trail.push(at + way);
    weights[at + way / 2] = weights[at + way] = 1;
  }
  return weights;
}

export const FAMILIES = {
  open: eachCell(() => 1),
  scattered: eachCell((_row, _col, roll) => Number(roll(4) > 0)),
  rooms,
  maze,
  digits: eachCell((_row, _col, roll) => 1 + roll(9)),
  hills: eachCell((row, col) => Math.round(5.5 + 4.4 * Math.sin(row / 23 + Math.sin(col / 41)) * Math.cos(col / 17))),
};

/**
 * What a step costs, or Infinity. It pays the cell entered, and cuts no corner.
 * @type {(map: Map, from: number[], to: number[]) => number}
 */
export function stepCost({ side, weights, moves }, [r0, c0], [r1, c1]) {
  const reach = (r1 - r0) ** 2 + (c1 - c0) ** 2;
  if (reach === 0 || reach > moves / 4 || Math.min(r1, c1) < 0 || Math.max(r1, c1) >= side) return Infinity;
  const isOpen = weights[r1 * side + c1] && weights[r0 * side + c1] && weights[r1 * side + c0];
  return isOpen ? weights[r1 * side + c1] * Math.sqrt(reach) : Infinity;
}

/**
 * No step costs less than 1, so costs with the same whole part can be settled in any order.
 * @type {(map: Map, start: number[]) => Float64Array}
 */
export function leastCosts(map, start) {
  const { side } = map;
  const costs = new Float64Array(side * side).fill(Infinity);
  costs[start[0] * side + start[1]] = 0;
  const buckets = [[start]];
  for (const bucket of buckets) {
    for (const from of bucket ?? []) {
      for (let move = 0; move < 9; move++) {
        const to = [from[0] + Math.floor(move / 3) - 1, from[1] + (move % 3) - 1];
        const cost = costs[from[0] * side + from[1]] + stepCost(map, from, to);
        if (!(cost < costs[to[0] * side + to[1]])) continue;
        costs[to[0] * side + to[1]] = cost;
        (buckets[Math.floor(cost)] ??= []).push(to);
      }
    }
  }
  return costs;
}
