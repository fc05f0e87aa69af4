// Bad input gets an error that names its cause, and leaves the module as it was.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Grid, solveMaze } from "ignatius";

const ones = [[1, 1, 1], [1, 1, 1]];
const grid = new Grid(ones);
const ruled = (rules) => () => new Grid(ones, rules);

const FAULTS = [
  [() => new Grid(), TypeError, /weights must be an array of rows/],
  [() => new Grid([]), RangeError, /number of rows/],
  [() => new Grid([[]]), RangeError, /number of columns/],
  [() => new Grid([[1, 1], [1]]), RangeError, /row 1 of the weights must have 2 values, not 1/],
  [() => new Grid([[1, 1], 1]), TypeError, /row 1 of the weights/],
  [() => new Grid([[1, "2"]]), TypeError, /\[0, 1\] of the weights must be a number, not "2"/],
  [() => new Grid([[1], Array(1)]), TypeError, /\[1, 0\].* not undefined/],
  [() => new Grid([[1n, 0.5]]), RangeError, /\[0, 1\].* whole number/],
  [() => new Grid([[2n ** 63n]]), RangeError, /below 2\^63/],
  [() => new Grid([[2n ** 2000n]]), RangeError, /below 2\^63/],
  [() => new Grid(new Uint8Array(6)), TypeError, /needs the rule shape/],
  [() => new Grid(new Uint8Array(6), { shape: [2, 2] }), RangeError, /4 values, not 6/],
  [() => new Grid(new Uint8Array(6), { shape: [2 ** 32 + 2, 3] }), RangeError, /number of rows/],
  [() => new Grid(new Uint8Array(6), { shape: [65536, 65536] }), RangeError, /more than 2147483648 cells/],
  [() => new Grid([[0, 1, 0]]), RangeError, /only 0 and 1.*wall: 1 or wall: 0.*wall: \[\] if 0 is free/],
  [() => new Grid(Uint8Array.of(0, 1), { shape: [1, 2], elevation: [0, null] }), RangeError, /only 0 and 1/],
  [ruled({ move: 8 }), TypeError, /move is not known.*cellSize/],
  [ruled(8), TypeError, /rules must be an object/],
  [ruled({ moves: 6 }), RangeError, /need a volume/],
  [ruled({ moves: [] }), RangeError, /number of moves/],
  [ruled({ moves: [[0, 0]] }), RangeError, /goes nowhere/],
  [ruled({ moves: [[0.5, 1]] }), TypeError, /whole rows/],
  [ruled({ moves: [[0, 1, NaN]] }), RangeError, /length of a move/],
  [ruled({ moves: "hex-axial", diagonal: 2 }), RangeError, /diagonal/],
  [ruled({ chargeStart: "no" }), TypeError, /true or false/],
  [ruled({ cellSize: 0 }), RangeError, /cell size/],
  [ruled({ wall: "0" }), TypeError, /wall must be a number/],
  [ruled({ blocked: [[[1, 1], ones]] }), RangeError, /move \(1,1\)/],
  [ruled({ blocked: [[[0, 1], [[1, 1], [1, 1], [1, 1]]]] }), RangeError, /mask of the move \[0, 1\] must have 2 rows/],
  [ruled({ links: [[[0, 0], [5, 5], 1]] }), RangeError, /\[5, 5\] is outside/],
  [ruled({ links: [[[0, 0], [1, 1], -1]] }), RangeError, /cost of a link/],
  [ruled({ walk: "tobler" }), RangeError, /needs an elevation/],
  [ruled({ maxSlope: 1 }), RangeError, /elevation/],
  [ruled({ elevation: ones, walk: { steep_down: 1 } }), TypeError, /camel case/],
  [() => grid.route([0, 0]), TypeError, /goal must be \[row, col\]/],
  [() => grid.route({ x: 0, y: 0 }, [0, 0]), TypeError, /start must be \[row, col\]/],
  [() => grid.route([0, 0.5], [0, 0]), TypeError, /whole numbers, not \[0, 0.5\]/],
  [() => grid.route([0, 0], [NaN, 0]), TypeError, /not \[NaN, 0\]/],
  [() => grid.route([0, 0], [-1, 0]), RangeError, /goal \[-1, 0\] is outside the grid of 2 rows and 3 columns/],
  [() => grid.route([0, 0], [2 ** 32, 0]), RangeError, /outside/],
  [() => grid.route([0, 0], [1, 1], { budget: NaN }), RangeError, /budget/],
  [() => grid.route([0, 0], [1, 1], { moves: 8 }), TypeError, /moves is not known.*openEnds/],
  [() => grid.field([0, 0], { startValues: [1, 2] }), RangeError, /1 sources, but 2 start values/],
  [() => grid.field([0, 0], { startValues: [Infinity] }), RangeError, /start value/],
  [() => grid.field(null), TypeError, /source must be/],
  [() => grid.set([0, 0]), TypeError, /weight must be a number, not undefined/],
  [() => grid.set([0, 0], 2n ** 64n), RangeError, /64 bits/],
  [() => grid.setMany([[0, 0]], [1, 2]), RangeError, /1 cells, but 2 weights/],
  [() => grid.costOf([[0, 0], [0, 2]]), RangeError, /step 1 goes to \(0,2\)/],
  [() => grid.forSize(0, 1), RangeError, /side of a unit/],
  [() => solveMaze(5), TypeError, /a string/],
];

test("each fault is named", () => {
  for (const [call, { name }, message] of FAULTS) {
    assert.throws(call, { name, message }, String(call));
    assert.equal(grid.route([0, 0], [1, 2]).cost, 3);
  }
});

test("no mix of odd arguments traps", () => {
  const numbers = [0, 1, -1, 0.5, 4, NaN, Infinity, -Infinity, 1e308, 5e-324, 2 ** 24 - 1, 2 ** 31, 2 ** 53, 2n ** 64n - 1n];
  const odd = [undefined, null, true, "1", Symbol(), {}, [], [[]], () => 1, ones, new DataView(new ArrayBuffer(6))];
  odd.push(...numbers.flatMap((n) => [n, [n], [1, n], [[n, 1]], [[0, 1, n]], [[[0, 0], [1, 1], n]], { budget: n }]));
  odd.push(...numbers.flatMap((n) => [{ startValues: [n] }, { level: n }, [[n, 1, n], [1, n, 1]]]));
  const attempt = (call) => {
    try {
      call()?.free?.();
    } catch (error) {
      assert.ok(error instanceof TypeError || error instanceof RangeError, error);
    }
  };
  const search = (made) => {
    made.route([0, 0], [1, 2], { partial: true, ties: "fewest-turns" });
    made.field([0, 0]).steps;
    return made.prepare();
  };
  const rules = "shape moves charge cellSize diagonal wall wrap blocked links elevation walk maxSlope".split(" ");
  for (const value of odd) {
    attempt(() => search(new Grid(value)));
    for (const rule of rules) {
      for (const others of [{ moves: 8 }, { elevation: ones, wrap: "both" }]) {
        attempt(() => search(new Grid(ones, { ...others, [rule]: value })));
      }
    }
    const fresh = new Grid(ones);
    for (const made of [fresh.field([0, 0]), fresh.liveField([0, 0]), fresh.prepare(), fresh]) {
      const methods = Object.entries(Object.getOwnPropertyDescriptors(Object.getPrototypeOf(made)));
      for (const [name, { value: method }] of methods) {
        if (!method || name === "constructor" || name === "free") continue;
        for (const before of [[], [1], [[0, 0]], [[[0, 1]]], [[0, 0], [1, 2]]]) attempt(() => made[name](...before, value));
      }
      made.free();
    }
  }
});

test("what is freed says so", () => {
  const made = new Grid(ones);
  const field = made.field([0, 0]);
  made.free();
  made.free();
  assert.throws(() => made.route([0, 0], [0, 1]), /has been freed/);
  const { costs } = field;
  field[Symbol.dispose]();
  assert.throws(() => field.costs, /has been freed/);
  assert.deepEqual([...costs], [0, 1, 2, 1, 2, 3]);
});
