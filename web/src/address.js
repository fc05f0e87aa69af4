// A maze as a line of text, for an address and for the browser's storage:
//
//   maze=3x4:oaxo3boxixa&from=0,0&to=2,3&moves=4
//
// The cells go row by row: x is a trap, o is ground, and a to i are the monsters 1 to 9. A number
// after a letter is how many of it there are.

/** Longer addresses are cut by some mail and chat programs. */
const LONGEST_ADDRESS = 4000;
const CELL_LETTERS = "xoabcdefghi";

/** @param {Drawing} drawing */
function encodeDrawing({ rows, cols, cells, start, goal, moves }) {
  // No run is longer as text than as cells.
  const text = new Uint8Array(cells.length);
  let length = 0;
  for (let place = 0, end = 0; place < cells.length; place = end) {
    while (cells[end] === cells[place]) end++;
    text[length++] = CELL_LETTERS.charCodeAt(cells[place]);
    if (end - place > 1) for (const digit of String(end - place)) text[length++] = digit.charCodeAt(0);
  }
  return `maze=${rows}x${cols}:${new TextDecoder().decode(text.subarray(0, length))}&from=${start}&to=${goal}&moves=${moves}`;
}

/**
 * Throws an error that says what is wrong.
 * @param {string} line
 * @returns {Drawing}
 */
function decodeDrawing(line) {
  const parts = new URLSearchParams(line);
  const [, down, across, runs] = /^(\d+)x(\d+):(.*)$/s.exec(parts.get("maze") ?? "") ?? [];
  const [rows, cols] = [Number(down), Number(across)];
  if (runs === undefined) throw new Error("it does not start with maze= and a size");
  if (!isAllowedSize(rows, cols)) throw new Error(`its sides must be from 1 to ${MOST_SIDE}`);
  const stray = /^\d|[^a-iox\d]/u.exec(runs);
  if (stray) throw new Error(`\`${stray[0]}\` is not a cell`);
  const cells = new Uint8Array(rows * cols);
  let place = 0;
  for (const [, letter, count] of runs.matchAll(/(\D)(\d*)/g)) {
    cells.fill(CELL_LETTERS.indexOf(letter), place, (place += Number(count || 1)));
  }
  if (place > cells.length) throw new Error(`it has more than ${rows} x ${cols} cells`);
  if (place < cells.length) throw new Error(`it has ${place} of its ${cells.length} cells, so it may have been cut short`);

  /** @type {(name: string) => string} */
  const part = (name) => {
    const text = parts.get(name);
    if (!text) throw new Error(`it lacks ${name}=, so it may have been cut short`);
    return text;
  };
  /** @type {(name: string) => Cell} */
  const end = (name) => {
    const [row, col] = /^(\d+),(\d+)$/.exec(part(name))?.slice(1).map(Number) ?? [];
    if (row < rows && col < cols) return [row, col];
    throw new Error(`${name}= is not a cell of the maze`);
  };
  const drawing = { rows, cols, cells, start: end("from"), goal: end("to"), moves: part("moves") };
  if (!MOVES.has(drawing.moves)) throw new Error(`moves= must be one of ${[...MOVES.keys()].join(", ")}`);
  return drawing;
}

/**
 * The part after `#`, if a pasted text is a maze's address. Mail may have broken it into lines.
 * @param {string} text
 */
function lineOfAddress(text) {
  const start = /^\s*(?:\S*#)?(?=maze=)/.exec(text);
  return start && text.slice(start[0].length).replace(/\s/g, "");
}

/** @param {string} line */
function checkLength(line) {
  if (line.length > LONGEST_ADDRESS) throw new Error(`it takes ${line.length} characters, and an address holds ${LONGEST_ADDRESS}`);
  return line;
}
