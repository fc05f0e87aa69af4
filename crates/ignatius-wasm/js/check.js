// Checks of what users give. WebAssembly would silently turn -1, 1.5 or "x" into some other integer.
import { rangeError } from "./host.js";

/**
 * The module lays a stack's planes one below the other, with walls between. This is the number of its
 * rows from the top of one plane to the top of the next.
 */
export const PITCH = Symbol("pitch");

/** @typedef {{planes?: number, rows: number, cols: number, [PITCH]?: number}} Shape */

/** @type {(shape: Shape) => number} */
export const cellsIn = ({ planes = 1, rows, cols }) => planes * rows * cols;

/** @type {(message: string) => RangeError} */
export const badValue = (message) => rangeError(message, "value");

/** @type {(value: unknown) => value is ArrayLike<unknown>} */
export const isList = (value) => Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);

/** Such as `Uint8Array`. Unlike `instanceof`, this knows arrays from other frames. */
export const kindOf = (/** @type {unknown} */ value) => Object.prototype.toString.call(value).slice(8, -1);

/** @type {(value: unknown, depth?: number) => string} */
export function show(value, depth = 0) {
  if (typeof value === "string") return JSON.stringify(value.length > 40 ? `${value.slice(0, 40)}...` : value);
  if (typeof value === "bigint") return `${value}n`;
  if (isList(value)) {
    if (value.length > 4 || depth > 1) return `an array of ${value.length}`;
    return `[${Array.from(value, (item) => show(item, depth + 1)).join(", ")}]`;
  }
  return Object(value) === value ? `a value of type ${kindOf(value)}` : String(value);
}

/** @type {(name: string, expected: string, value: unknown) => TypeError} */
export const badType = (name, expected, value) => new TypeError(`${name} must be ${expected}, not ${show(value)}`);

/** @type {(value: unknown, name: string) => number} */
export function number(value, name) {
  if (typeof value !== "number") throw badType(name, "a number", value);
  return value;
}

/** @type {(value: unknown, name: string, least: number, most: number) => number} */
export function integer(value, name, least, most) {
  const given = number(value, name);
  if (Number.isInteger(given) && given >= least && given <= most) return given;
  throw badValue(`${name} must be a whole number from ${least} to ${most}, not ${given}`);
}

/** @type {(value: unknown, name: string) => number | bigint} */
export function cost(value, name) {
  if (typeof value !== "bigint") return number(value, name);
  if (value >= -(2n ** 63n) && value < 2n ** 64n) return value;
  throw rangeError(`${name} must fit in 64 bits, which ${value} does not`, "overflow");
}

/** @type {(value: unknown, name: string) => number | bigint} */
export function weight(value, name) {
  if (value === null || value === false) return -1;
  return value === true ? 1 : cost(value, name);
}

/** @type {(value: unknown, name: string) => Record<string, unknown>} */
export function object(value = {}, name) {
  if (kindOf(value) !== "Object") throw badType(name, "an object", value);
  return /** @type {Record<string, unknown>} */ (value);
}

/**
 * Options with no name but the known ones, since a misspelt rule would give a wrong route.
 * @type {(value: unknown, name: string, known: readonly string[]) => Record<string, unknown>}
 */
export function record(value, name, known) {
  const given = object(value, name);
  const unknown = Object.keys(given).find((key) => !known.includes(key));
  if (unknown === undefined) return given;
  throw new TypeError(`${show(unknown)} is not among the ${name}, which are ${known.join(", ")}`);
}

/** @type {(value: unknown, name: string) => unknown[]} */
export function items(value, name) {
  if (typeof value !== "object" || !value || !(Symbol.iterator in value)) throw badType(name, "a list", value);
  return Array.from(/** @type {Iterable<unknown>} */ (value));
}

/** @type {(value: unknown, name: string, form: string, least?: number, most?: number) => unknown[]} */
export function tuple(value, name, form, least = 2, most = least) {
  if (!isList(value) || value.length < least || value.length > most) throw badType(name, form, value);
  return Array.from(value);
}

/** @type {(value: unknown, name: string, shape: Shape) => [number, number]} */
function cellInStack(value, name, { planes = 1, rows, cols, [PITCH]: pitch = rows }) {
  if (!isList(value) || value.length !== 3 || !Array.from(value).every(Number.isInteger)) {
    throw badType(name, "[plane, row, col], three whole numbers", value);
  }
  const [plane, row, col] = /** @type {number[]} */ (Array.from(value));
  if (Math.min(plane, row, col) >= 0 && plane < planes && row < rows && col < cols) return [plane * pitch + row, col];
  throw rangeError(`${name} ${show(value)} is outside the ${planes} planes of ${rows} rows and ${cols} columns`, "outside");
}

/**
 * A cell's row and column in the module.
 * @type {(value: unknown, name: string, shape: Shape) => [number, number]}
 */
export function cell(value, name, shape) {
  if (shape.planes !== undefined) return cellInStack(value, name, shape);
  const { rows, cols } = shape;
  if (!isList(value) || value.length !== 2 || !Number.isInteger(value[0]) || !Number.isInteger(value[1])) {
    throw badType(name, "[row, col], two whole numbers", value);
  }
  const row = /** @type {number} */ (value[0]);
  const col = /** @type {number} */ (value[1]);
  if (row >= 0 && row < rows && col >= 0 && col < cols) return [row, col];
  throw rangeError(`${name} [${row}, ${col}] is outside the grid of ${rows} rows and ${cols} columns`, "outside");
}

/**
 * The rows and columns of a list of cells, in turn.
 * @type {(value: unknown, name: string, shape: Shape) => number[]}
 */
export function cells(value, name, shape) {
  const pairs = [];
  for (const item of items(value, `the ${name}s`)) pairs.push(...cell(item, `the ${name}`, shape));
  return pairs;
}

/** @type {typeof cells} */
export function oneOrMoreCells(value, name, shape) {
  const isOne = isList(value) ? value.length > 0 && !isList(value[0]) : !(Symbol.iterator in Object(value));
  return isOne ? cell(value, `the ${name}`, shape) : cells(value, name, shape);
}
