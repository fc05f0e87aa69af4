/** The npm package, as its classic script. */
declare const ignatius: typeof import("../../crates/ignatius-wasm/js/ignatius.js");
type Rules = import("../../crates/ignatius-wasm/js/ignatius.js").Rules;

/** One maze. It is never changed once it is in the history. */
interface Drawing {
  rows: number;
  cols: number;
  /** Row by row: 0 for a trap, 1 for ground, and for a monster 1 plus its hit points. */
  cells: Uint8Array;
  start: Cell;
  goal: Cell;
  /** A key of `MOVES`. */
  moves: string;
}

/** All the cases that are open, and which of them shows. */
interface Work {
  cases: Drawing[];
  index: number;
  /** Whether it came from an address. It is then kept in the address, apart from the user's own work. */
  isShared?: boolean;
}
