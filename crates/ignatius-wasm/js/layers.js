// From a value for each cell, in planes, in rows or flat, to one typed array.
import * as native from "../target/bindgen/native.js";
import * as check from "./check.js";
/** @import { Shape } from "./check.js" */

const MAX_SIDE = 2 ** 24;
const MAX_CELLS = 2 ** 31;

/** @type {(layer: ArrayLike<unknown>) => layer is ArrayLike<ArrayLike<unknown>>} */
const isNested = (layer) => check.isList(layer[0]);

/** @type {(weights: unknown, given: unknown) => Shape} */
export function shapeOf(weights, given) {
  if (!check.isList(weights)) throw check.badType("the weights", "an array of rows or a typed array", weights);
  let sides;
  if (given !== undefined) sides = check.tuple(given, "shape", "[rows, cols] or [planes, rows, cols]", 2, 3);
  else if (isNested(weights) && isNested(weights[0])) sides = [weights.length, weights[0].length, weights[0][0].length];
  else if (isNested(weights)) sides = [weights.length, weights[0].length];
  else if (weights.length === 0) sides = [0, 0];
  else throw new TypeError("a flat array of weights needs the rule shape: [rows, cols]");
  const rows = check.integer(sides.at(-2), "the number of rows", 1, MAX_SIDE);
  const cols = check.integer(sides.at(-1), "the number of columns", 1, MAX_SIDE);
  if (sides.length === 3) {
    const planes = check.integer(sides[0], "the number of planes", 1, MAX_SIDE);
    return { planes, rows, cols, [check.PITCH]: native.pitchOf(planes, rows, cols) };
  }
  if (rows * cols > MAX_CELLS) throw check.badValue(`a grid of ${rows} x ${cols} has more than ${MAX_CELLS} cells`);
  return { rows, cols };
}

/**
 * The rows of a layer, or all of it as one row, if it has the grid's shape.
 * @type {(layer: unknown, name: string, shape: Shape) => ArrayLike<unknown>[]}
 */
function stretches(layer, name, { planes, rows, cols }) {
  if (!check.isList(layer)) throw check.badType(name, "an array of rows or a typed array", layer);
  if (!isNested(layer)) {
    const count = check.cellsIn({ planes, rows, cols });
    if (layer.length === count) return [layer];
    const sides = planes === undefined ? [rows, cols] : [planes, rows, cols];
    throw check.badValue(`${name} must have ${sides.join(" x ")} = ${count} values, not ${layer.length}`);
  }
  if (planes !== undefined) {
    if (layer.length !== planes) throw check.badValue(`${name} must have ${planes} planes, not ${layer.length}`);
    return Array.from(layer).flatMap((plane, index) => stretches(plane, `plane ${index} of ${name}`, { rows, cols }));
  }
  if (layer.length !== rows) throw check.badValue(`${name} must have ${rows} rows, not ${layer.length}`);
  return Array.from(layer, (row, index) => {
    if (!check.isList(row)) throw check.badType(`row ${index} of ${name}`, "an array", row);
    if (row.length !== cols) throw check.badValue(`row ${index} of ${name} must have ${cols} values, not ${row.length}`);
    return row;
  });
}

/** @type {(index: number, name: string, shape: Shape) => string} */
function placeOf(index, name, { planes, rows, cols }) {
  const row = Math.floor(index / cols);
  const line = planes === undefined ? row : `${Math.floor(row / rows)}, ${row % rows}`;
  return `the value at [${line}, ${index % cols}] of ${name}`;
}

/**
 * A layer as floats. `other` reads each value that is not a number, and may refuse it.
 * @param {unknown} layer @param {string} name @param {Shape} shape
 * @param {(value: unknown, index: number) => number | undefined} other
 */
function floats(layer, name, shape, other) {
  const rows = stretches(layer, name, shape);
  const flat = new Float64Array(check.cellsIn(shape));
  let at = 0;
  for (const row of rows) {
    for (let col = 0; col < row.length; col++, at++) {
      const value = row[col];
      flat[at] = typeof value === "number" ? value : (other(value, at) ?? check.number(value, placeOf(at, name, shape)));
    }
  }
  return flat;
}

/**
 * Heights or start values, with `missing` for null.
 * @type {(layer: unknown, name: string, shape: Shape, missing: number) => Float64Array}
 */
export const numbers = (layer, name, shape, missing) =>
  floats(layer, name, shape, (value) => (value === null ? missing : undefined));

/** @type {(layer: unknown, name: string, shape: Shape) => Uint8Array} */
export function mask(layer, name, shape) {
  const values = floats(layer, name, shape, (value) => (typeof value === "boolean" ? Number(value) : undefined));
  return new Uint8Array(values.length).map((_, at) => (values[at] ? 1 : 0));
}

/**
 * A flat typed array stays as it is. Anything else becomes floats, or with any bigint, 64-bit integers.
 * @type {(layer: unknown, shape: Shape) => ArrayLike<unknown>}
 */
export function weights(layer, shape) {
  const name = "the weights";
  if (ArrayBuffer.isView(layer)) return stretches(layer, name, shape)[0];
  /** @type {Map<number, bigint>} */
  const large = new Map();
  let hasBigint = false;
  const flat = floats(layer, name, shape, (value, at) => {
    if (value === null || typeof value === "boolean") return value ? 1 : -1;
    if (typeof value !== "bigint") return undefined;
    hasBigint = true;
    if (!Number.isSafeInteger(Number(value))) large.set(at, value);
    return Number(value);
  });
  if (!hasBigint) return flat;
  return new BigInt64Array(flat.length).map((_, at) => {
    if (!(flat[at] >= 0) || (flat[at] === Infinity && !large.has(at))) return -1n;
    const whole = large.get(at) ?? (Number.isInteger(flat[at]) ? BigInt(flat[at]) : undefined);
    if (whole !== undefined && whole < 2n ** 63n) return whole;
    const place = placeOf(at, name, shape);
    throw check.badValue(`among bigints, ${place} must be a whole number below 2^63, not ${whole ?? flat[at]}`);
  });
}
