// The maze of HDU 1026.
import * as native from "../target/bindgen/native.js";
import { badType, kindOf } from "./check.js";
import { load } from "./module.js";
/** @import * as api from "./ignatius.js" */

/** @param {unknown} input */
function bytesOf(input) {
  if (typeof input === "string") return new TextEncoder().encode(input);
  if (kindOf(input) === "Uint8Array") return input;
  if (kindOf(input) === "ArrayBuffer") return new Uint8Array(/** @type {ArrayBuffer} */ (input));
  throw badType("the mazes", "a string, a Uint8Array or an ArrayBuffer", input);
}

/** @type {typeof api.readMazes} */
export function readMazes(input) {
  load();
  /** @type {ReturnType<typeof api.readMazes>} */
  const found = { mazes: [], notes: [] };
  native.readMazes(bytesOf(input), {
    note: (/** @type {string} */ note) => found.notes.push(note),
    /** @param {number} rows @param {number} cols @param {Uint8Array} view */
    maze: (rows, cols, view) => found.mazes.push({ rows, cols, weights: view.slice() }),
  });
  return found;
}

/** @type {typeof api.solveMaze} */
export function solveMaze(input) {
  load();
  /** @type {ReturnType<typeof api.solveMaze>} */
  const found = { text: "", routes: [], notes: [] };
  const decoder = new TextDecoder();
  native.solveMazes(bytesOf(input), {
    note: (/** @type {string} */ note) => found.notes.push(note),
    /** @param {Uint8Array} view @param {number | undefined} seconds @param {api.Cell[]} cells */
    answer(view, seconds, cells) {
      found.text += decoder.decode(view);
      found.routes.push(seconds === undefined ? null : { seconds, cells });
    },
  });
  return found;
}
