// Addresses have 32 bits here, all memory that is reserved counts, and it moves when it grows.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import v8 from "node:v8";
import vm from "node:vm";

const MIB = 2 ** 20;
const compiled = new WebAssembly.Module(readFileSync(new URL("../dist/ignatius.wasm", import.meta.url)));
let copies = 0;

/** A new instance of the package, and its memory. */
async function fresh(t) {
  const slim = await import(`../dist/slim.mjs?${copies++}`);
  const spy = t.mock.method(WebAssembly, "instantiate");
  await slim.init(compiled);
  return { ...slim, memory: (await spy.mock.calls[0].result).exports.memory };
}

const ones = (rows, cols) => new Uint8Array(rows * cols).fill(1);

test("a short query on a large grid takes little memory, at every edge", async (t) => {
  const { Grid, memory } = await fresh(t);
  const side = 8000;
  const grid = new Grid(ones(side, side), { shape: [side, side], moves: 8 });
  const before = memory.buffer.byteLength;
  for (const [row, col] of [[0, 0], [0, side - 201], [side - 201, 0], [side - 201, side - 201]]) {
    assert.ok(Math.abs(grid.route([row, col], [row + 200, col + 200]).cost - 200 * Math.SQRT2) < 1e-9);
    const field = grid.field([row, col], { budget: 100 });
    assert.deepEqual([field.cost([row, col + 100]), field.cost([row, col + 101])], [100, null]);
  }
  assert.ok(memory.buffer.byteLength - before < 16 * MIB);
});

test("the longest sides and moves", async (t) => {
  const { Grid } = await fresh(t);
  const long = 2 ** 24;
  for (const turn of [(cell) => cell, (cell) => cell.reverse()]) {
    const shape = turn([2, long]);
    const grid = new Grid(ones(...shape), { shape, wrap: "both" });
    assert.equal(grid.route([0, 0], turn([1, long - 40])).cost, 41);
    const leaping = new Grid(ones(...shape), { shape, moves: [[1 - long, 0], [0, long - 1], [long - 1, 0], [1, 1]] });
    assert.equal(leaping.route([0, 0], turn([0, long - 1])).cost, long - 1);
    for (const made of [grid, leaping]) made.free();
  }
});

test("results outlive the growth of memory", async (t) => {
  const { Grid, readMazes, memory } = await fresh(t);
  const field = new Grid([[1, 2]]).field([0, 0]);
  const results = [field.costs, field.steps, field.route([0, 1]), readMazes("1 2 .3")];
  const [copy, { buffer }] = [structuredClone(results), memory];
  new Grid(ones(4000, 4000), { shape: [4000, 4000] }).free();
  assert.notEqual(memory.buffer, buffer);
  assert.deepEqual(results, copy);
});

test("running out of memory is an error, even at the top of the address space", async (t) => {
  const { Grid, solveMaze, memory } = await fresh(t);
  // Pages that the allocator does not know of are never touched, so this costs nothing.
  memory.grow((4096 * MIB - 48 * MIB - memory.buffer.byteLength) / 2 ** 16);
  const grid = new Grid(ones(300, 300).fill(2, 999, 30_000), { shape: [300, 300], moves: 8 });
  const { cost } = grid.route([0, 0], [299, 299]);
  const live = grid.liveField([0, 0]);
  const calls = [
    () => new Grid(ones(1500, 1500), { shape: [1500, 1500] }),
    () => grid.prepare(),
    () => grid.liveField([5, 5], { openEnds: true }),
    () => grid.field([0, 0]),
    () => grid.forSize(2, 2),
    () => new Grid(ones(50, 50), { shape: [50, 50], moves: 16, links: [[[0, 0], [9, 9], 1]] }),
  ];
  for (const order of [calls, calls.slice(3), calls.toReversed()]) {
    const kept = [];
    for (const call of order) {
      assert.throws(() => {
        for (;;) kept.push(call());
      }, { name: "RangeError", code: "out-of-memory" });
    }
    assert.throws(() => grid.route([0, 0], [299, 299]), { code: "out-of-memory" });
    assert.throws(() => live.set([1, 1], null), { code: "out-of-memory" });
    assert.throws(() => solveMaze("1 1 ."), { code: "out-of-memory" });
    for (const made of kept) made.free();
    assert.equal(grid.route([0, 0], [299, 299]).cost, cost);
    assert.deepEqual(live.costs, grid.field([0, 0]).costs);
  }
});

test("what is dropped is freed after a collection", async (t) => {
  v8.setFlagsFromString("--expose-gc");
  const collect = vm.runInNewContext("gc");
  const { Grid, memory } = await fresh(t);
  const weights = ones(2048, 2048);
  for (let round = 0; round < 20; round++) {
    new Grid(weights, { shape: [2048, 2048] }).get([0, 0]);
    collect();
    await setTimeout(1);
  }
  assert.ok(memory.buffer.byteLength < 40 * MIB);
});
