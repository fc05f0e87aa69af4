// The mazes to start from, each with something to try.

/** @param {string} picture a row a word */
function drawn(picture) {
  const rows = picture.trim().split(/\s+/);
  return readDrawings(`${rows.length} ${rows[0].length}\n${rows.join("\n")}`).cases[0];
}

/** @type {(rows: number, cols: number, weight: (row: number, col: number) => number) => Drawing} */
function computed(rows, cols, weight) {
  const drawing = posed(rows, cols, new Uint8Array(rows * cols).map((_, place) => weight(Math.floor(place / cols), place % cols)));
  drawing.cells[0] = drawing.cells[rows * cols - 1] = GROUND;
  return drawing;
}

/**
 * Rolling hills from about -1 to 1, some six units apart.
 * @type {(y: number, x: number) => number}
 */
function hills(y, x) {
  return (Math.sin(x + 1.3 * Math.sin(0.7 * y)) * Math.sin(y + 1.1 * Math.cos(0.6 * x)) + 0.3 * Math.sin(2.3 * x - 1.7 * y)) / 1.15;
}

/** @type {{name: string, hint: string, make: () => Drawing}[]} */
const EXAMPLES = [
  {
    name: "The castle",
    hint: "Draw on the maze, or drag its ends. Play shows the search.",
    make: () => drawn(`
      ....X.....X.....
      .XX.X.XXX.2.XXX.
      .X..3...X.X...X.
      .X.XXXX.X.XXX.X.
      ...X....X...X.6.
      XX.X.XXXXXX.X.XX
      ...9....1...X...
      .XXXXXX.XXX4XXX.
      ....5...X.....X.
      .XX.XXX...XXX...`),
  },
  {
    name: "Fight or walk round",
    hint: "How strong a monster makes the long way quicker?",
    make: () => ({
      ...drawn(`
        ...........
        ..XXXXXXX..
        ..XXXXXXX..
        .....3.....
        ..XXXXXXX..
        ..XXXXXXX..
        ..XXXXXXX..`),
      start: [3, 0],
      goal: [3, 10],
    }),
  },
  {
    name: "The dead end",
    hint: "Heading straight for the goal fails. Press Play.",
    make: () => ({
      ...computed(13, 21, (row, col) => ((col === 14 && row >= 2 && row <= 10) || ((row === 2 || row === 10) && col >= 7 && col < 14) ? TRAP : GROUND)),
      start: [6, 3],
      goal: [6, 18],
    }),
  },
  {
    name: "Locked in",
    hint: "Four moves find no way. Which moves do?",
    make: () => drawn(`
      .......X....
      ..2...X.....
      .....X...4..
      ....X.......
      ...X...1....
      ..X.........
      .X....7.....
      X...........`),
  },
  {
    name: "Bending like light",
    hint: "The route bends in the slow band as light does in glass.",
    make: () => ({ ...computed(27, 34, (row) => (row >= 9 && row < 18 ? 2 : GROUND)), start: [2, 2], goal: [24, 31], moves: "16" }),
  },
  {
    name: "A hexagonal marsh",
    hint: "Each hexagon has six neighbours, all one step away.",
    make: () => ({
      ...computed(15, 22, (row, col) => {
        const height = hills(row / 1.7 + 1, col / 1.7);
        return height < -0.45 ? TRAP : Math.max(Math.round(height * 9) - 1, GROUND);
      }),
      moves: "hex",
    }),
  },
  {
    name: "A million cells",
    hint: "Each stroke solves them all again. Try a wide brush.",
    make: () => ({
      ...computed(1000, 1000, (row, col) => {
        const height = hills(row / 42, col / 42);
        return height < -0.4 ? TRAP : clamp(Math.round(height * 11), GROUND, 10);
      }),
      moves: "8",
    }),
  },
  { name: "An empty grid", hint: "Draw on it, or change its size.", make: () => posed(12, 20) },
];
