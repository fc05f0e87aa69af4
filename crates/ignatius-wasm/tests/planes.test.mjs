// Volumes, floors and turns, on grids small enough to work out by hand.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Grid } from "ignatius";

const STAIRS = [[[0, 0, 2], [1, 0, 2], 5]];
const house = (rules) => new Grid([[[1, 1, 1], [1, 9, 1]], [[2, 2, 2], [2, null, 2]]], { moves: 4, links: STAIRS, ...rules });
const ones = (shape, rules) => new Grid(new Uint8Array(shape.reduce((a, b) => a * b)).fill(1), { shape, ...rules });

test("a stack is a volume with six moves, in each form of its weights", () => {
  const planes = [[[1, 9], [9, 9]], [[2, 3], [9, 4]]];
  const shape = [2, 2, 2];
  const forms = [new Grid(planes), new Grid(Uint8Array.from(planes.flat(2)), { shape }), new Grid(planes.map((plane) => plane.flat()), { shape })];
  for (const volume of forms) {
    const route = volume.route([0, 0, 0], [1, 1, 1]);
    assert.deepEqual([volume.planes, volume.rows, volume.cols, route.cost], [2, 2, 2, 9]);
    assert.deepEqual(route.cells, [[0, 0, 0], [1, 0, 0], [1, 0, 1], [1, 1, 1]]);
    assert.deepEqual(route.waypoints, route.cells);
    assert.equal(volume.costOf(route.cells), 9);
    assert.deepEqual([...volume.toArray()], planes.flat(2));
  }
  assert.equal(new Grid([[1]]).planes, undefined);
  assert.deepEqual(new Grid([[[1, 2]]]).route([0, 0, 0], [0, 0, 1]).cells, [[0, 0, 0], [0, 0, 1]]);
});

test("a volume's steps are as long as the way between centres", () => {
  const across = (moves) => ones([2, 2, 2], { moves, cellSize: [12, 3, 4] }).route([0, 0, 0], [1, 1, 1]).cost;
  assert.deepEqual([6, 26].map(across), [19, 13]);
});

test("a field's arrays go plane by plane, and agree with its cells", () => {
  const [planes, rows, cols] = [5, 40, 47];
  const weights = Uint8Array.from({ length: planes * rows * cols }, (_, at) => 1 + ((at * at) % 7));
  const field = new Grid(weights, { shape: [planes, rows, cols], moves: 18 }).field([[0, 0, 0], [4, 39, 20]]);
  assert.deepEqual([field.costs.length, field.steps.length, field.reached.length], [1, 3, 1].map((each) => each * weights.length));
  for (const cell of field.reached) {
    const at = (cell[0] * rows + cell[1]) * cols + cell[2];
    assert.deepEqual([field.costs[at], field.nearestSources[at]], [field.cost(cell), field.nearestSource(cell)]);
    assert.deepEqual(cell.map((part, axis) => part + field.steps[3 * at + axis]), field.nextStep(cell) ?? cell);
  }
});

test("masks, start values and heights have planes too", () => {
  const mask = new Grid([[[0, 1]], [[0, 0]]], { wall: 1 });
  assert.deepEqual([...mask.field([0, 0, 0]).costs], [0, Infinity, 1, 2]);
  assert.deepEqual([...mask.field(null, { startValues: [[[9, null]], [[null, 0]]] }).costs], [2, Infinity, 1, 0]);
  const ramps = ones([2, 1, 2], { moves: 4, cellSize: 4, walk: "surface", elevation: [[[0, 0]], [[0, 3]]] });
  assert.deepEqual([0, 1].map((plane) => ramps.route([plane, 0, 0], [plane, 0, 1]).cost), [4, 5]);
  const oneWay = ones([2, 1, 2], { moves: 4, blocked: [[[0, 1], [[[0, 0]], [[1, 0]]]]] });
  assert.deepEqual([0, 1].map((plane) => oneWay.route([plane, 0, 0], [plane, 0, 1])?.cost), [1, undefined]);
});

test("only links join floors", () => {
  const route = house().route([0, 0, 0], [1, 1, 0]);
  assert.deepEqual([route.cost, route.cells[2], route.cells[3]], [13, [0, 0, 2], [1, 0, 2]]);
  assert.equal(house().route([1, 1, 0], [0, 0, 0]), null);
  assert.deepEqual(house().prepare().route([0, 0, 0], [1, 1, 0]).cells, route.cells);
  assert.deepEqual(house().smooth(route).at(-1), [1, 1, 0]);
  assert.deepEqual([...house().field([0, 0, 0]).steps.slice(24, 27)], [-1, 0, 0]);
});

test("floors are edited, also under a live field", () => {
  const grid = house();
  const live = grid.liveField([0, 0, 0]);
  for (const edited of [grid, live]) {
    edited.set([0, 0, 1], null);
    edited.setMany([[1, 0, 1], [1, 1, 1]], [null, 1]);
    assert.deepEqual([edited.get([1, 0, 1]), edited.get([1, 1, 1])], [null, 1]);
  }
  assert.equal(live.cost([1, 1, 0]), 22);
  assert.deepEqual(live.costs, grid.field([0, 0, 0]).costs);
  live.setSources([1, 1, 2]);
  assert.deepEqual(live.route([1, 1, 1]).cells, [[1, 1, 2], [1, 1, 1]]);
  assert.equal(live.toGrid().get([1, 1, 1]), 1);
});

test("turns cost, from a heading too", () => {
  const grid = ones([3, 3], { turnCost: 10 });
  const heading = [-1, 0];
  const route = grid.route([0, 0], [2, 2], { heading });
  assert.deepEqual([grid.route([0, 0], [2, 2]).cost, route.cost], [14, 24]);
  assert.deepEqual([grid.costOf(route.cells), grid.costOf(route.cells, { heading })], [14, 24]);
  assert.equal(grid.field([0, 0], { heading }).cost([2, 2]), 24);
  assert.equal(ones([3, 3], { maxTurn: 45 }).route([0, 0], [2, 2]), null);
  assert.equal(house({ turnCost: 10 }).route([0, 0, 0], [1, 1, 0]).cost, 23);
});

test("what cannot be is refused by name", () => {
  const turning = ones([2, 2], { turnCost: 1 });
  for (const [call, name, message] of [
    [() => house().get([0, 0]), "TypeError", /\[plane, row, col\]/],
    [() => house().get([0, 2, 0]), "RangeError", /\[0, 2, 0\] is outside the 2 planes of 2 rows/],
    [() => house().costOf([[0, 0, 0], [1, 0, 0]]), "RangeError", /\(1,0,0\)/],
    [() => new Grid([[[1, 1]], [[1]]]), "RangeError", /row 0 of plane 1 of the weights/],
    [() => new Grid([[[1, 1]], [[1, "2"]]]), "TypeError", /\[1, 0, 1\] of the weights/],
    [() => new Grid([], { shape: [2048, 1024, 1024] }), "RangeError", /a stack cannot be 2048 x 1024 x 1024/],
    [() => new Grid([1], { shape: [2, 1, 1] }), "RangeError", /2 x 1 x 1 = 2 values/],
    [() => ones([2, 2, 2], { turnCost: 1 }), "RangeError", /volume cannot have a turn cost/],
    [() => ones([2, 2, 2]).prepare(), "RangeError", /volume cannot be a prepared map/],
    [() => ones([2, 2]).route([0, 0], [1, 1], { heading: [0, 1] }), "RangeError", /heading has no effect/],
    [() => turning.costOf([[0, 0]], { heading: [0.5, 1] }), "RangeError", /part of a heading/],
    [() => turning.liveField([0, 0]), "RangeError", /live field/],
    [() => turning.field([0, 0]).steps, "RangeError", /no next steps/],
  ]) {
    assert.throws(call, { name, message });
  }
});
