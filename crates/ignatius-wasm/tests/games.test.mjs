// Views, links, connected, slices and clearance, on grids small enough to work out by hand.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Grid, RouteSearch } from "ignatius";

const [GRASS, WATER] = [2, 7];
const [WALKER, SWIMMER] = [{ [GRASS]: 1, [WATER]: null }, new Map([[GRASS, 1], [WATER, 4]])];
const river = () => new Grid([[GRASS, WATER, GRASS], [GRASS, WATER, GRASS]]);

test("views price the classes of one grid, and see its edits and each other's", () => {
  const grid = river();
  const [walker, swimmer] = [grid.withCosts(WALKER), grid.withCosts(SWIMMER)];
  const costs = () => [walker, swimmer].map((view) => view.route([0, 0], [0, 2])?.cost);
  assert.deepEqual(costs(), [undefined, 5]);
  assert.deepEqual([walker.connected([0, 0], [0, 2]), swimmer.connected([0, 0], [0, 2])], [false, true]);
  assert.deepEqual([...walker.field([0, 0]).costs], [0, Infinity, Infinity, 1, Infinity, Infinity]);
  swimmer.set([1, 1], GRASS);
  assert.deepEqual([grid.get([1, 1]), walker.get([0, 1]), ...costs()], [GRASS, WATER, 4, 4]);
  grid.free();
  assert.deepEqual(costs(), [4, 4]);
});

test("a live field and a prepared map of a view take classes", () => {
  const walker = river().withCosts(WALKER);
  const [live, map] = [walker.liveField([0, 0]), walker.prepare()];
  for (const edited of [live, map]) {
    edited.set([0, 1], GRASS);
    assert.throws(() => edited.set([0, 1], 3), { code: "value" });
    assert.deepEqual([edited.get([0, 1]), edited.toGrid().route([0, 0], [0, 2]).cost], [GRASS, 2]);
  }
  assert.deepEqual([live.cost([0, 2]), map.cost([0, 0], [0, 2]), walker.get([0, 1])], [2, 2, WATER]);
});

test("a table is refused if it is malformed, or lacks a class", () => {
  const grid = river();
  assert.throws(() => grid.withCosts({ [GRASS]: 1 }), /class of a cell .* not 7/);
  assert.throws(() => grid.withCosts({ grass: 1 }), /each class/);
  assert.throws(() => grid.withCosts({ ...WALKER, 3: "1" }), TypeError);
  assert.throws(() => new Grid([[0, 1]], { wall: 1 }).withCosts({ 0: 1 }), /mask has no classes/);
  const walker = grid.withCosts(WALKER);
  grid.set([0, 0], 3);
  assert.throws(() => walker.route([1, 0], [1, 2]), /not 3/);
});

test("links come and go on grids, live fields and prepared maps", () => {
  const [up, down] = [[1, 0, 1], [0, 0, 1]];
  const grid = new Grid([[[1, 1]], [[2, 2]]], { moves: 4 });
  const [live, map] = [grid.liveField([0, 0, 0]), grid.prepare()];
  const costs = () => [grid.route([0, 0, 0], up)?.cost ?? null, live.cost(up), map.cost([0, 0, 0], up)];
  assert.equal(live.costs[3], Infinity);
  for (const edited of [grid, live, map]) {
    assert.throws(() => edited.addLinks([[down, up, 1], [down, up, -1]]), { code: "value" });
    edited.addLinks([[down, up, 5]]);
  }
  assert.deepEqual([...costs(), live.costs[3]], [6, 6, 6, 6]);
  assert.deepEqual([grid.connected(down, up), grid.connected(up, down)], [true, false]);
  for (const edited of [grid, live, map]) assert.equal(edited.removeLinks([[down, up], [up, down]]), 1);
  assert.deepEqual(costs(), [null, null, null]);
});

test("a search in slices gives the route of the grid as it is at the end", () => {
  const grid = new Grid(Uint8Array.from({ length: 90 * 90 }, (_, at) => 1 + ((at * at) % 7)), { shape: [90, 90] });
  const search = grid.beginRoute([0, 0], [89, 89]);
  assert.ok(search instanceof RouteSearch);
  assert.throws(() => search.route, /not finished/);
  assert.throws(() => search.advance(-1), { code: "value" });
  let slices = 0;
  while (!search.advance(2000)) if (++slices < 5) grid.set([slices, slices], null);
  assert.ok(slices > 5 && search.work > 10_000);
  assert.deepEqual(search.route, grid.route([0, 0], [89, 89]));
  search.free();
});

test("a route stops within a distance, snaps its ends, and names its goal", () => {
  const grid = new Grid([[null, 1, 1, 1, 1, 1, null]]);
  assert.deepEqual(grid.route([0, 1], [0, 6], { within: 2 }).cells.at(-1), [0, 4]);
  assert.deepEqual(grid.route([0, 0], [0, 6], { snap: 1 }).waypoints, [[0, 1], [0, 5]]);
  assert.equal(grid.route([0, 4], [[0, 0], [0, 6]], { snap: 1 }).goalIndex, 1);
  assert.equal(grid.route([0, 4], [0, 6], { partial: true }).goalIndex, null);
});

test("clearance is the distance to the nearest wall", () => {
  const grid = new Grid([[null, 1, 1], [1, 1, 1]], { cellSize: [4, 3] });
  assert.deepEqual([...grid.clearance()], [0, 3, 6, 4, 5, Math.sqrt(52)]);
  assert.deepEqual([...grid.forRadius(5).toArray()], [Infinity, Infinity, 1, Infinity, 1, 1]);
  assert.throws(() => grid.forRadius(-1), { code: "value" });
});
