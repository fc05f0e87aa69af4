// A user's program. It is type-checked, bundled and run; the lines marked as errors must be errors.
import { Grid, MazeError, readMazes, solveMaze, type Cell, type PlaneCell, type Route, type Rules } from "ignatius";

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

export function stacks(): PlaneCell[] | undefined {
  const volume = new Grid(new Uint8Array(8), { shape: [2, 2, 2], moves: 26, cellSize: [2, 1, 1] });
  const floors: Grid<number> = new Grid([[[1, 2]], [[3, 4]]], { moves: 4, turnCost: 1, links: [[[0, 0, 1], [1, 0, 1], 2]] });
  const inferred = new Grid([[[1, 2]], [[3, 4]]]);
  const planes: number = inferred.liveField([0, 0, 0]).toGrid().planes;
  // @ts-expect-error a cell of a stack has three numbers
  volume.get([0, 0]);
  // @ts-expect-error and a cell of a flat grid has two
  grid.get([0, 0, 0]);
  const all: Grid<number>[] = [volume, floors, inferred];
  return all[1].route([0, 0, 0], [planes - 1, 0, 0], { heading: [0, 1] })?.cells;
}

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
