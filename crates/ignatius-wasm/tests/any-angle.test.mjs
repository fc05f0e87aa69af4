// Moves at any angle.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Grid } from "ignatius";

const rough = Array.from({ length: 9 }, (_, row) => Array.from({ length: 9 }, (_, col) => 1 + row * col));

test("a route is a line with its own price", () => {
  const open = (moves) => new Grid(new Uint8Array(20).fill(2), { shape: [4, 5], moves });
  for (const route of [open("any").route([0, 0], [3, 4]), open("any").field([0, 0]).route([3, 4])]) {
    assert.deepEqual(route.points, [[0, 0], [3, 4]]);
    assert.ok(Math.abs(route.cost - 10) < 1e-12 && Math.abs(route.length - 5) < 1e-12);
  }
  assert.equal("points" in open(8).route([0, 0], [3, 4]), false);
});

test("points on floors have their plane", () => {
  const flat = new Grid(rough, { moves: "any" }).route([8, 1], [2, 8]).points;
  const upstairs = new Grid([rough, rough], { moves: "any" }).route([1, 8, 1], [1, 2, 8]).points;
  assert.ok(flat.flat().some((at) => !Number.isInteger(at)));
  assert.deepEqual(upstairs, flat.map((point) => [1, ...point]));
});

test("only the mean is charged", () => {
  for (const charge of ["enter", "leave"]) {
    assert.throws(() => new Grid(rough, { charge, moves: "any" }), /charge must be "mean" with moves at any angle/);
  }
});
