// Each call, on grids small enough to work out by hand.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import vm from "node:vm";
import * as ignatius from "ignatius";

const { Grid, Field, readMazes, solveMaze } = ignatius;
const ring = () => new Grid([[1, 9, 1], [1, 0, 1], [1, 1, 1]], { wall: 0 });

test("a route is plain data", () => {
  const route = ring().route([0, 0], [2, 1]);
  assert.deepEqual(JSON.parse(JSON.stringify(route)), {
    cost: 3,
    cells: [[0, 0], [1, 0], [2, 0], [2, 1]],
    times: [0, 1, 2, 3],
    waypoints: [[0, 0], [2, 0], [2, 1]],
    length: 3,
    reachedGoal: true,
    goalIndex: 0,
  });
  assert.equal(ring().route([0, 0], [1, 1]), null);
  assert.equal(ring().route([], [1, 1]), null);
  assert.equal(ring().route(new Set([[0, 0], [2, 2]]), Int32Array.of(0, 2)).cost, 2);
});

test("weights come in every form", () => {
  const forms = [
    [[[2, -1], [NaN, 1], [Infinity, 0]]],
    [[[2, null], [false, true], [-Infinity, 0]]],
    [[[2n, -1n], [null, 1], [NaN, 0]]],
    [[Int8Array.of(2, -1), Float32Array.of(NaN, 1), [-5, 0]]],
    [[2, null, -1, 1, -1, 0], { shape: [3, 2] }],
    [Uint8ClampedArray.of(2, 8, 9, 1, 9, 0), { shape: [3, 2], wall: [8, 9n] }],
    [Int16Array.of(5, 2, -1, -1, 1, -1, 0, 5).subarray(1, 7), { shape: [3, 2] }],
    [vm.runInNewContext("Int32Array.of(2, -1, -1, 1, -1, 0)"), { shape: [3, 2], moves: undefined }],
  ];
  for (const form of forms) assert.deepEqual([...new Grid(...form).toArray()], [2, Infinity, Infinity, 1, Infinity, 0]);
});

test("a grid of 0 and 1 means what its wall says", () => {
  const rows = [[0, 1, 0], [0, 0, 0]];
  const cost = (weights, wall) => new Grid(weights, { shape: [2, 3], wall }).route([0, 0], [0, 2])?.cost;
  const typed = [Uint8Array, Int16Array, Float32Array].map((Type) => Type.from(rows.flat()));
  for (const weights of [rows, rows.flat().map(BigInt), ...typed]) {
    assert.deepEqual([1, 1n, [9, 1], new Set([1]).values(), [], 0, [0, 1]].map((wall) => cost(weights, wall)), [4, 4, 4, 4, 0, undefined, undefined]);
  }
  assert.equal(cost([1, 0, 1, 1, 1, 1], 0), 4);
  assert.equal(cost([0, 0, 0, 0, 0, 0], 1), 2);
  // These are no masks, so their zeros are free.
  assert.deepEqual([cost([0, 1, 0, 0, 2, 0], 1), cost([0, null, 0, 0, 1, 0]), cost([0, 0, 0, 0, 0, 0])], [2, 1, 0]);
  assert.equal(new Grid(rows, { wall: 1 }).field([0, 0], { budget: 1 }).reached.length, 2);
});

test("a mask is read and edited in its own terms", () => {
  const cells = [0, 1, 2, 3].map((col) => [0, col]);
  const copies = [(grid) => grid, (grid) => grid.prepare(), (grid) => grid.liveField([0, 0]), (grid) => grid.forSize(1, 1)];
  for (const weights of [[0, 1, 0, 0], Uint8Array.of(0, 1, 0, 0), [0n, 1n, 0n, 0n]]) {
    for (const copy of copies) {
      const map = copy(new Grid(weights, { shape: [1, 4], wall: [1, 9] }));
      const grid = () => map.toGrid?.() ?? map;
      const read = () => cells.map((cell) => map.get(cell));
      assert.deepEqual(read(), [0, null, 0, 0]);
      map.set([0, 1], 0);
      map.setMany(cells.slice(2), [255, 0n]);
      assert.deepEqual([read(), [...grid().toArray()]], [[0, 0, 255, 0], [0, 0, 255, 0]]);
      assert.equal(grid().route([0, 0], [0, 3]).cost, 257);
      map.set([0, 1], 1);
      map.setMany(cells.slice(2), [9, 1n]);
      assert.deepEqual([...grid().toArray()], [0, Infinity, Infinity, Infinity]);
    }
  }
});

test("tobler-factor keeps the weights' unit", () => {
  const cost = (height) => new Grid([[3, 3]], { elevation: [[0, height]], walk: "tobler-factor" }).route([0, 0], [0, 1]).cost;
  for (const slope of [0, 0.25, -0.0625]) {
    assert.ok(Math.abs(cost(slope) - 3 * Math.exp(3.5 * (Math.abs(slope + 0.05) - 0.05))) < 1e-6);
  }
});

test("edits are made whole or not at all", () => {
  const weights = Uint8Array.of(1, 1, 1);
  const grid = new Grid(weights, { shape: [1, 3] });
  for (const map of [grid.prepare(), grid.liveField([0, 0]), grid]) {
    const read = () => [0, 1, 2].map((col) => map.get([0, col]));
    assert.throws(() => map.setMany([[0, 0], [0, 1], [0, 2]], [null, 5, 256]), /up to 255/);
    assert.throws(() => map.set([0, 0], 1.5), /whole number/);
    assert.deepEqual(read(), [1, 1, 1]);
    map.setMany([[0, 1], [0, 2]], 255);
    map.set([0, 0], null);
    assert.deepEqual(read(), [null, 255, 255]);
    assert.equal((map.toGrid?.() ?? map).route([0, 1], [0, 2]).cost, 255);
  }
  assert.deepEqual([...weights], [1, 1, 1]);
  const nested = new Grid([[1, 1]]);
  nested.set([0, 1], 1000.5);
  assert.equal(nested.route([0, 0], [0, 1]).cost, 1000.5);
});

test("a field is a snapshot, and a live field follows its own edits", () => {
  const grid = ring();
  const [field, live] = [grid.field([0, 0]), grid.liveField([0, 0])];
  const before = live.costs;
  grid.set([0, 1], 1);
  live.set([1, 0], null);
  assert.ok(live instanceof Field && live.costs === live.costs);
  assert.deepEqual([field.cost([0, 2]), before[2], live.costs[2], live.cost([1, 0])], [6, 6, 10, null]);
  live.setSources([[0, 0], [2, 2]], { startValues: [0, -4] });
  assert.deepEqual([live.costs[2], live.nearestSources[2], live.nextStep([0, 2])], [-2, 1, [1, 2]]);
});

test("every cell can be a source", () => {
  const field = new Grid([[1, 1, 1, 1]]).field(null, { startValues: [[-1, Infinity, null, -2.5]] });
  assert.deepEqual([...field.costs], [-1, -0.5, -1.5, -2.5]);
});

test("a prepared map is exact after edits, and after a refresh", () => {
  const prepared = ring().prepare();
  prepared.setMany([[0, 1], [2, 1]], null);
  assert.deepEqual([prepared.cost([0, 0], [0, 2]), prepared.connected([0, 0], [0, 2])], [null, false]);
  assert.deepEqual(prepared.route([0, 0], [2, 2], { partial: true }).cells.at(-1), [2, 0]);
  prepared.set([0, 1], 4);
  prepared.refresh();
  assert.equal(prepared.cost([0, 0], [0, 2]), 5);
});

test("sight, smoothing and large units", () => {
  const door = new Grid([[1, 1, -1, 1, 1], [1, 1, 1, 1, 1], [1, 1, -1, 1, 1]], { moves: 8 });
  assert.deepEqual([door.lineOfSight([0, 0], [0, 4]), door.lineOfSight([0, 0], [2, 4])], [false, true]);
  assert.deepEqual(door.smooth(door.route([0, 0], [2, 4])), [[0, 0], [2, 4]]);
  assert.ok(door.forSize(1, 2) instanceof Grid && door.forSize(1, 2).route([0, 0], [0, 3]));
  assert.equal(door.forSize(2, 2).route([0, 0], [0, 3]), null);
});

test("totals beyond 2^53 stay exact", () => {
  const large = 2n ** 60n + 1n;
  const grid = new Grid([[0n, large, 2n], [0, large + 1n, 2]]);
  assert.equal(grid.route([0, 0], [0, 2]).exactCost, large + 2n);
  assert.equal(grid.field([0, 0], { startValues: [1n] }).exactCost([1, 1]), large + 2n);
  assert.equal(grid.route([0, 0], [0, 2], { budget: large + 1n }), null);
  grid.set([1, 1], large - 1n);
  assert.equal(grid.route([0, 0], [1, 2]).exactCost, large + 1n);
  assert.equal(ring().field([0, 0]).exactCost([0, 1]), null);
  const top = new Grid(BigUint64Array.of(0n, 2n ** 63n, 2n ** 63n - 1n, 1n), { shape: [1, 4] });
  assert.equal(top.route([0, 0], [0, 2]).exactCost, 2n ** 64n - 1n);
  assert.throws(() => top.route([0, 0], [0, 3]), { code: "overflow" });
});

test("mazes", () => {
  const input = "Sample\n2 2\n.1\nX.\n1 2\n.X\n";
  const { text, routes, notes } = solveMaze(input);
  assert.match(text, /^It takes 3 seconds.*\n2s:FIGHT AT \(0,1\)\n.*God please help our poor hero.\nFINISH\n$/s);
  assert.deepEqual(routes, [{ seconds: 3, cells: [[0, 0], [0, 1], [1, 1]] }, null]);
  assert.equal(notes.length, 1);
  const [first] = readMazes(new TextEncoder().encode(input).buffer).mazes;
  assert.deepEqual(first, { rows: 2, cols: 2, weights: Uint8Array.of(1, 2, 0, 1) });
  assert.throws(() => solveMaze("1 1\n.\n1 2\n.?"), { name: "MazeError", case: 2, line: 4, column: 2 });
});

test("files are decoded by JavaScript, so the module has no tables of encodings", () => {
  const text = "Café\n1 2\n.1\n";
  const utf16 = () => Buffer.from(`\ufeff${text}`, "utf16le");
  for (const file of [Buffer.from(text), Buffer.from(`\ufeff${text}`), utf16(), utf16().swap16()]) {
    assert.deepEqual(solveMaze(file), solveMaze(text));
  }
  assert.deepEqual(solveMaze(Buffer.from(text, "latin1")).routes, solveMaze(text).routes);
  assert.throws(() => readMazes(Buffer.from("1 2\n.\x80", "latin1")), { name: "MazeError", line: 2, column: 2 });
  const module = readFileSync(new URL("../dist/ignatius.wasm", import.meta.url), "latin1");
  assert.ok(module.includes("FIGHT AT"));
  assert.deepEqual(["encoding_rs", "chardetng", "windows-1252", "Shift_JIS"].filter((name) => module.includes(name)), []);
});

test("the slim entry waits for its module", async () => {
  const slim = await import("ignatius/slim");
  assert.throws(() => new slim.Grid([[1]]), /await init/);
  await assert.rejects(slim.init("ignatius.wasm"), /its bytes, a Response/);
  await assert.rejects(slim.init(Uint8Array.of(1, 2, 3)), WebAssembly.CompileError);
  const bytes = readFileSync(new URL("../dist/ignatius.wasm", import.meta.url));
  await Promise.all([slim.init(new Response(bytes, { headers: { "Content-Type": "application/wasm" } })), slim.init(bytes)]);
  const grid = new slim.Grid([[1, 2]]);
  await slim.init(bytes);
  assert.equal(grid.route([0, 0], [0, 1]).cost, 2);
});

test("the types declare every export and member, and no other", () => {
  const types = readFileSync(new URL("../dist/ignatius.d.ts", import.meta.url), "utf8");
  const exported = [...types.matchAll(/^export (?:class|function) (\w+)/gm)].map((found) => found[1]);
  assert.deepEqual(exported.sort(), Object.keys(ignatius).sort());
  const members = (name) => {
    const body = types.match(new RegExp(`^export (?:class|interface) ${name}\\b.*\\{\\n([^]*?)^}`, "m"))[1];
    return [...body.matchAll(/^ {2}(?:readonly )?(\w+)[(:]/gm)].map((found) => found[1]);
  };
  for (const name of ["Grid", "Field", "LiveField", "PreparedMap", "RouteSearch"]) {
    const more = { Field: ["free"], RouteSearch: [] }[name] ?? members("Editable");
    const declared = [...members(name), ...more, "constructor"];
    assert.deepEqual(new Set(Object.getOwnPropertyNames(ignatius[name].prototype)), new Set(declared));
  }
});

test("the examples in the docs give what their comments say", () => {
  for (const page of ["../README.md", "../../../docs/javascript.md"]) {
    const text = readFileSync(new URL(page, import.meta.url), "utf8").replaceAll("\r", "");
    const blocks = [...text.matchAll(/^```js\n([^]*?)^```/gm)].map((found) => found[1]);
    const code = (blocks.filter((block) => !block.includes("ignatius/slim")).join(""))
      .replace(/^import (.*) from "ignatius";/gm, "const $1 = ignatius;")
      .replace(/^(.*); +\/\/ → (.*)/gm, "assert.deepEqual($1, $2);");
    assert.match(code, /assert/);
    new Function("ignatius", "assert", code)(ignatius, assert);
  }
});
