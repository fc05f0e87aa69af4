// Rules and options by name, in the form that the module reads. The library parses and checks them.
import * as check from "./check.js";

/** No setting has lists within lists within lists. */
const DEEPEST = 3;

/** @type {(name: string) => string} */
function spelt(name) {
  if (name.includes("_")) throw new TypeError(`${check.show(name)} is not known; names are in camel case, as cellSize is`);
  return name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);
}

/** @type {(value: unknown, depth: number) => unknown} */
function plain(value, depth) {
  if (["undefined", "boolean", "number", "string"].includes(typeof value)) return value;
  if (typeof value === "bigint") return check.cost(value, "a number");
  if (depth < DEEPEST && check.isList(value)) return Array.from(value, (item) => plain(item, depth + 1));
  if (depth >= DEEPEST || check.kindOf(value) !== "Object") return { description: check.show(value) };
  const entries = Object.entries(/** @type {object} */ (value));
  return { names: entries.map(([name]) => spelt(name)), values: entries.map(([, item]) => plain(item, depth + 1)) };
}

/** @type {(given: Record<string, unknown>) => unknown} */
export const named = (given) => plain(given, 0);
