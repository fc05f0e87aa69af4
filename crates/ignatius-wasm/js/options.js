// The arguments of queries and edits, as the module takes them.
import * as check from "./check.js";
import { named } from "./settings.js";
/** @import { Shape } from "./check.js" */

/** @type {(options: unknown) => unknown} */
export const ofRoute = (options) => (options === undefined ? undefined : named(check.object(options, "options of a route")));

/** @type {(options: unknown) => [down?: number, right?: number]} */
export function heading(options) {
  const given = check.record(options, "options of costOf", ["heading"]).heading;
  if (given === undefined) return [];
  const [down, right] = check.tuple(given, "heading", "[down, right]").map((part) => check.integer(part, "each part of a heading", -2, 2));
  return [down, right];
}

/** @param {unknown} options */
export function ofField(options) {
  const { startValues, ...others } = check.object(options, "options of a field");
  return { startValues, settings: named(others) };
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

/**
 * Two cells for each link, and the costs.
 * @type {(given: unknown, shape: Shape) => [number[], (number | bigint)[]]}
 */
export function links(given, shape) {
  const listed = check.items(given, "links").map((link) => check.tuple(link, "a link", "[from, to, cost]", 3));
  return [listed.flatMap((link) => check.cells(link.slice(0, 2), "link's end", shape)), listed.map((link) => check.cost(link[2], "a link's cost"))];
}

/** @type {(given: unknown, shape: Shape) => number[]} */
export const pairs = (given, shape) =>
  check.items(given, "pairs").flatMap((pair) => check.cells(check.tuple(pair, "a pair", "[from, to]"), "link's end", shape));

/**
 * The classes of a table, and their costs.
 * @type {(given: unknown) => [number[], (number | bigint)[]]}
 */
export function costs(given) {
  const entries =
    check.kindOf(given) === "Object"
      ? Object.entries(Object(given)).map(([name, cost]) => [/^\d+$/.test(name) ? Number(name) : name, cost])
      : check.items(given, "the costs").map((entry) => check.tuple(entry, "each entry of the costs", "[class, cost]"));
  return [
    entries.map(([name]) => check.number(name, "each class")),
    entries.map(([name, cost]) => (cost === null ? -1 : check.cost(cost, `the cost of class ${name}`))),
  ];
}
