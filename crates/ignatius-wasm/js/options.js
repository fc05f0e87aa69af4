// The arguments of queries and edits, as the module takes them.
import * as check from "./check.js";
/** @import { Shape } from "./check.js" */

/** @type {(given: Record<string, unknown>) => {budget: number | bigint | undefined, openEnds: boolean}} */
const shared = ({ budget, openEnds }) => ({
  budget: budget === undefined ? undefined : check.cost(budget, "budget"),
  openEnds: check.flag(openEnds, "openEnds"),
});

/** @param {unknown} options */
export function ofRoute(options) {
  if (options === undefined) return undefined;
  const given = check.record(options, "options of a route", ["partial", "budget", "openEnds", "ties"]);
  return {
    ...shared(given),
    partial: check.flag(given.partial, "partial"),
    fewestTurns: check.choice(given.ties, "ties", ["straight", "fewest-turns"]) === "fewest-turns",
  };
}

/** @param {unknown} options */
export function ofField(options) {
  const given = check.record(options, "options of a field", ["budget", "direction", "startValues", "openEnds"]);
  return {
    ...shared(given),
    towards: check.choice(given.direction, "direction", ["from", "towards"]) === "towards",
    startValues: given.startValues,
  };
}

/** @type {(cells: unknown, startValues: unknown, shape: Shape) => [number[], (number | bigint)[] | undefined]} */
export function sources(cells, startValues, shape) {
  const pairs = check.oneOrMoreCells(cells, "source", shape);
  if (startValues === undefined) return [pairs, undefined];
  const starts = check.items(startValues, "startValues").map((start) => check.cost(start, "a start value"));
  if (starts.length === pairs.length / 2) return [pairs, starts];
  throw check.badValue(`there are ${pairs.length / 2} sources, but ${starts.length} start values`);
}

/** @type {(cells: unknown, weights: unknown, shape: Shape) => [number[], (number | bigint)[]]} */
export function edits(cells, weights, shape) {
  const pairs = check.cells(cells, "cell", shape);
  const count = pairs.length / 2;
  if (!check.isList(weights)) return [pairs, Array(count).fill(check.weight(weights, "the weight"))];
  if (weights.length !== count) throw check.badValue(`there are ${count} cells, but ${weights.length} weights`);
  return [pairs, Array.from(weights, (weight) => check.weight(weight, "each weight"))];
}
