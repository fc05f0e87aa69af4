// What the WebAssembly module calls. The typed arrays that it passes are views of its memory, which
// go stale when that grows, so nothing here keeps one.
/** @import * as api from "./ignatius.js" */

/** @type {(message: string, code: string) => RangeError} */
export const rangeError = (message, code) => Object.assign(new RangeError(message), { code });

/**
 * The library spells names with underscores. What it quotes is the user's own.
 * @type {(message: string, isWrongKind: boolean) => Error}
 */
export function settingError(message, isWrongKind) {
  const respelt = message.replace(/"(?:\\.|[^"\\])*"|_([a-z])/g, (quoted, letter) => letter?.toUpperCase() ?? quoted);
  return isWrongKind ? new TypeError(respelt) : rangeError(respelt, "value");
}

export class MazeError extends SyntaxError {
  name = "MazeError";

  /** @param {string} message @param {{case: number, line: number, column: number}} place */
  constructor(message, place) {
    super(message);
    this.case = place.case;
    this.line = place.line;
    this.column = place.column;
  }
}

/** @type {(message: string, number: number, line: number, column: number) => MazeError} */
export const mazeError = (message, number, line, column) => new MazeError(message, { case: number, line, column });

/** @type {(view: Float64Array, from: ArrayLike<number>) => void} */
export const read = (view, from) => view.set(from);

/** @type {(to: Float64Array, at: number, view: ArrayLike<number>) => void} */
export const write = (to, at, view) => to.set(view, at);

/** @param {Uint32Array | Float64Array} pairs A row and a column in turn. */
export function toCells(pairs) {
  /** @type {api.Cell[]} */
  const cells = [];
  for (let at = 0; at < pairs.length; at += 2) cells.push([pairs[at], pairs[at + 1]]);
  return cells;
}

/**
 * @param {api.Cell[]} cells
 * @param {Float64Array} view
 * @param {api.Cell[]} waypoints
 * @param {Float64Array} corners of a line at any angle, or none
 * @param {number} length
 * @param {number | undefined} goal which was reached, if any
 * @param {bigint | undefined} exactCost
 * @returns {api.Route}
 */
export function toRoute(cells, view, waypoints, corners, length, goal, exactCost) {
  // This loop is several times as fast as Array.from.
  const times = [];
  for (let at = 0; at < view.length; at++) times.push(view[at]);
  /** @type {api.Route} */
  const route = { cost: times[times.length - 1], cells, times, waypoints, length, reachedGoal: goal !== undefined, goalIndex: goal ?? null };
  if (corners.length > 0) route.points = toCells(corners);
  return exactCost === undefined ? route : { ...route, exactCost };
}
