// A user's program. It is type-checked, bundled and run; the lines marked as errors must be errors.
import { Grid, MazeError, readMazes, solveMaze, type Cell, type Route, type Rules } from "ignatius";

const rules: Rules = { wall: 0, moves: 8, corners: "forbid", links: [[[2, 0], [2, 2], 9]] };
const grid = new Grid([[1, 9, 1], [1, 0, 1], [1, 1, 1]], rules);
const goal: Cell = [0, 2];
const route: Route | null = grid.route([0, 0], goal, { ties: "fewest-turns" });
const live = grid.liveField([[0, 0]], { direction: "from" });
live.setMany([[1, 0]], null);
const costs: Float64Array = live.costs;
live.free();

function mazeSeconds(text: string): number | null {
  try {
    const [{ rows, cols, weights }] = readMazes(text).mazes;
    using prepared = new Grid(weights, { shape: [rows, cols], wall: 0 }).prepare();
    return prepared.cost([0, 0], [rows - 1, cols - 1]);
  } catch (error) {
    if (error instanceof MazeError) return -error.line;
    throw error;
  }
}

console.log([route?.cost, costs[2], mazeSeconds("1 2 .3"), mazeSeconds("1 2\n.?"), solveMaze("1 2 .1").routes[0]?.seconds].join());

export function mistakes() {
  // @ts-expect-error a flat array needs its shape
  new Grid(new Uint8Array(4));
  // @ts-expect-error there is no such rule
  new Grid([[1]], { moves: 6 });
  // @ts-expect-error there may be no route
  grid.route([0, 0], goal).cost;
  // @ts-expect-error a cell has two numbers
  grid.get([0]);
  // @ts-expect-error only a live field is edited
  grid.field(goal).set(goal, 1);
}
