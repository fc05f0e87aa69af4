// Mazes: making, resizing, reading and writing them.

const MOST_SIDE = 1000;
const MOST_CASES = 10_000;
const MOST_BYTES = 32 << 20;
const TRAP = 0;
const GROUND = 1;

/** @type {Map<string, {label: string, rules: Rules, hexagons?: Hexagons}>} */
const MOVES = new Map([
  ["4", { label: "4 moves", rules: { moves: 4 } }],
  ["8", { label: "8 moves", rules: { moves: 8 } }],
  ["8-clear", { label: "8, corners uncut", rules: { moves: 8, corners: "forbid" } }],
  ["16", { label: "16, with knight's", rules: { moves: 16 } }],
  ["any", { label: "Any angle", rules: { moves: "any" } }],
  ["hex", { label: "6, on hexagons", rules: { moves: "hex-odd-r" }, hexagons: { axis: 0, shifts: [0, 1, 0] } }],
]);

/**
 * A maze as the contest poses it: four moves, from corner to corner.
 * @type {(rows: number, cols: number, cells?: Uint8Array) => Drawing}
 */
function posed(rows, cols, cells = new Uint8Array(rows * cols).fill(GROUND)) {
  return { rows, cols, cells, start: [0, 0], goal: [rows - 1, cols - 1], moves: "4" };
}

/** @param {Drawing} drawing */
function isPosed({ rows, cols, start, goal, moves }) {
  return moves === "4" && isSameCell(start, [0, 0]) && isSameCell(goal, [rows - 1, cols - 1]);
}

/** @type {(drawing: Drawing, cell: Cell) => number} */
const placeOf = (drawing, cell) => cell[0] * drawing.cols + cell[1];

/** @type {(rows: number, cols: number) => boolean} */
const isAllowedSize = (rows, cols) => [rows, cols].every((side) => Number.isInteger(side) && side >= 1 && side <= MOST_SIDE);

/**
 * Keeps the top left. An end that was in the far corner stays there, on open ground.
 * @type {(drawing: Drawing, rows: number, cols: number) => Drawing}
 */
function resized(drawing, rows, cols) {
  const next = { ...posed(rows, cols), moves: drawing.moves };
  for (let row = 0; row < Math.min(rows, drawing.rows); row++) {
    next.cells.set(drawing.cells.subarray(row * drawing.cols, row * drawing.cols + Math.min(cols, drawing.cols)), row * cols);
  }
  const [row, col] = drawing.goal;
  next.start = [Math.min(drawing.start[0], rows - 1), Math.min(drawing.start[1], cols - 1)];
  if (row < drawing.rows - 1 || col < drawing.cols - 1) next.goal = [Math.min(row, rows - 1), Math.min(col, cols - 1)];
  for (const end of [next.start, next.goal]) next.cells[placeOf(next, end)] ||= GROUND;
  return next;
}

/**
 * The maze in the contest's format, in ASCII.
 * @param {Drawing} drawing
 */
function mazeBytes({ rows, cols, cells }) {
  const encoder = new TextEncoder();
  const [header, symbols] = [encoder.encode(`${rows} ${cols}\n`), encoder.encode("X.123456789\n")];
  const bytes = new Uint8Array(header.length + rows * (cols + 1)).fill(symbols[11]);
  bytes.set(header);
  for (let row = 0, place = 0, at = header.length; row < rows; row++, at++) {
    for (let col = 0; col < cols; col++) bytes[at++] = symbols[cells[place++]];
  }
  return bytes;
}

/** @param {Drawing} drawing */
function mazeText(drawing) {
  return new TextDecoder().decode(mazeBytes(drawing));
}

/**
 * Reads mazes as the command does, and throws its message or one about the playground's limits.
 * @param {string | ArrayBuffer} input
 */
function readDrawings(input) {
  const { mazes, notes } = ignatius.readMazes(input);
  if (mazes.length === 0) throw new Error("there is no maze here; one starts with its rows and columns, as in `3 4`");
  if (mazes.length > MOST_CASES) throw new Error(`there are ${mazes.length} cases, and the playground takes ${MOST_CASES}`);
  const cases = mazes.map(({ rows, cols, weights }, index) => {
    if (isAllowedSize(rows, cols)) return posed(rows, cols, weights);
    throw new Error(`case ${index + 1} is ${rows} x ${cols}, and the playground takes up to ${MOST_SIDE} a side`);
  });
  return { cases, notes };
}

/** @param {unknown} error */
function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
