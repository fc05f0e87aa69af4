// The maze of HDU 1026.
import * as native from "../target/bindgen/native.js";
import { badType, kindOf } from "./check.js";
import { load } from "./module.js";
/** @import * as api from "./ignatius.js" */

/** @param {Uint8Array} bytes are UTF-16 if they start with its byte order mark, and otherwise UTF-8 */
function decode(bytes) {
  const mark = (bytes[0] << 8) | bytes[1];
  return new TextDecoder(mark === 0xfffe ? "utf-16le" : mark === 0xfeff ? "utf-16be" : "utf-8").decode(bytes);
}

/** @param {unknown} input */
function textOf(input) {
  if (typeof input === "string") return input;
  if (kindOf(input) === "Uint8Array") return decode(/** @type {Uint8Array} */ (input));
  if (kindOf(input) === "ArrayBuffer") return decode(new Uint8Array(/** @type {ArrayBuffer} */ (input)));
  throw badType("the mazes", "a string, a Uint8Array or an ArrayBuffer", input);
}

/** The module copies bytes in itself, so that a lack of memory is an error and not a trap. */
const utf8Of = (/** @type {unknown} */ input) => new TextEncoder().encode(textOf(input));

/** @type {typeof api.readMazes} */
export function readMazes(input) {
  load();
  /** @type {ReturnType<typeof api.readMazes>} */
  const found = { mazes: [], notes: [] };
  native.readMazes(utf8Of(input), {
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
  native.solveMazes(utf8Of(input), {
    note: (/** @type {string} */ note) => found.notes.push(note),
    /** @param {Uint8Array} view @param {number | undefined} seconds @param {api.Cell[]} cells */
    answer(view, seconds, cells) {
      found.text += decoder.decode(view);
      found.routes.push(seconds === undefined ? null : { seconds, cells });
    },
  });
  return found;
}
