// The classes that hold WebAssembly memory. ignatius.d.ts documents them.
import * as check from "./check.js";
import * as layers from "./layers.js";
import * as masks from "./masks.js";
import { load } from "./module.js";
import * as options from "./options.js";
import { placed, placedRoute } from "./planes.js";
import { makeGrid } from "./rules.js";
/** @import * as api from "./ignatius.js" */
/** @import * as native from "../target/bindgen/native.js" */
/** @import { Shape } from "./check.js" */

/**
 * The module's object is kept under a symbol, and not in a private field, so that these classes work
 * through the proxies of Vue and the like. It is collected with its owner, and then frees itself.
 */
const HANDLE = Symbol("handle");
const ARRAYS = Symbol("arrays");
/** Whether weights go in and out by way of masks.js. */
const IS_MASK = Symbol("is mask");

/** @template {{free(): void}} Handle */
class Resource {
  /** @param {Handle} handle @param {Shape} shape */
  constructor(handle, { planes, rows, cols, [check.PITCH]: pitch }, isMask = false) {
    // With a tag, the handle gets no proxy of its own, through which `free` would miss its finalizer.
    /** @type {Handle | undefined} */
    this[HANDLE] = Object.defineProperty(handle, Symbol.toStringTag, { value: "Handle" });
    this.rows = rows;
    this.cols = cols;
    this[IS_MASK] = isMask;
    const [hidden, fixed] = [{ enumerable: false }, { writable: false }];
    Object.defineProperties(this, { [HANDLE]: hidden, [IS_MASK]: hidden, rows: fixed, cols: fixed });
    if (planes !== undefined) Object.defineProperties(this, { planes: { value: planes, enumerable: true }, [check.PITCH]: { value: pitch } });
  }

  free() {
    this[HANDLE]?.free();
    this[HANDLE] = undefined;
  }
}

// Where there is no Symbol.dispose yet, compilers of `using` look for this one.
Object.defineProperty(Resource.prototype, Symbol.dispose ?? Symbol.for("Symbol.dispose"), {
  /** @this {{free(): void}} */
  value() {
    this.free();
  },
});

/** @type {<Handle extends {free(): void}>(owner: Resource<Handle>) => Handle} */
function handleOf(owner) {
  const handle = owner[HANDLE];
  if (!handle) throw new TypeError("this grid, field, map or search has been freed");
  return handle;
}

/** @typedef {Resource<native.Grid | native.Field | native.PreparedMap>} Editable */

/** @type {(handle: native.Grid, origin: Editable) => Grid} */
const gridOf = (handle, origin) => /** @type {Grid} */ (Reflect.construct(Resource, [handle, origin, origin[IS_MASK]], Grid));

/** @type {(owner: Editable, cell: unknown) => number | null} */
function weightAt(owner, cell) {
  const weight = handleOf(owner).get(...check.cell(cell, "the cell", owner));
  if (weight === undefined) return null;
  return owner[IS_MASK] ? masks.toUser(weight) : weight;
}

/** @type {(owner: Editable, cells: unknown, weights: unknown) => ReturnType<typeof options.edits>} */
function editsOf(owner, cells, weights) {
  const [pairs, given] = options.edits(cells, weights, owner);
  return [pairs, owner[IS_MASK] ? given.map(masks.toModule) : given];
}

/** @extends {Resource<native.Grid>} */
export class Grid extends Resource {
  /** @param {unknown} weights @param {unknown} [rules] */
  constructor(weights, rules) {
    load();
    super(...makeGrid(weights, rules));
  }

  /** @type {api.Grid["get"]} */
  get(cell) {
    return weightAt(this, cell);
  }

  /** @type {api.Grid["set"]} */
  set(cell, weight) {
    const given = check.weight(weight, "the weight");
    handleOf(this).set(...check.cell(cell, "the cell", this), this[IS_MASK] ? masks.toModule(given) : given);
  }

  /** @type {api.Grid["setMany"]} */
  setMany(cells, weights) {
    handleOf(this).setMany(...editsOf(this, cells, weights));
  }

  /** @type {api.Editable["addLinks"]} */
  addLinks(links) {
    handleOf(this).addLinks(...options.links(links, this));
  }

  /** @type {api.Editable["removeLinks"]} */
  removeLinks(pairs) {
    return handleOf(this).removeLinks(options.pairs(pairs, this));
  }

  /** @param {unknown} costs */
  withCosts(costs) {
    if (this[IS_MASK]) throw check.badValue("a mask has no classes; for the classes 0 and 1, pass wall: []");
    return gridOf(handleOf(this).withCosts(...options.costs(costs)), this);
  }

  /** @type {api.Grid["connected"]} */
  connected(start, goal) {
    return handleOf(this).connected(...ends(start, goal, this));
  }

  /** @param {unknown} start @param {unknown} goal @param {unknown} [given] */
  beginRoute(start, goal, given) {
    const starts = check.oneOrMoreCells(start, "start", this);
    return new RouteSearch(handleOf(this).beginRoute(starts, check.oneOrMoreCells(goal, "goal", this), options.ofRoute(given)), this);
  }

  /** @type {api.Grid["clearance"]} */
  clearance() {
    const distances = new Float64Array(check.cellsIn(this));
    handleOf(this).copyClearance(distances);
    return distances;
  }

  /** @param {unknown} radius */
  forRadius(radius) {
    return gridOf(handleOf(this).forRadius(check.number(radius, "the radius")), this);
  }

  /** @type {api.Grid["toArray"]} */
  toArray() {
    const weights = new Float64Array(check.cellsIn(this));
    handleOf(this).copyWeights(weights);
    return this[IS_MASK] ? weights.map(masks.toUser) : weights;
  }

  /** @type {api.Grid["route"]} */
  route(start, goal, given) {
    const starts = check.oneOrMoreCells(start, "start", this);
    return placedRoute(handleOf(this).route(starts, check.oneOrMoreCells(goal, "goal", this), options.ofRoute(given)), this);
  }

  /** @param {unknown} sources @param {unknown} [given] */
  field(sources, given) {
    const chosen = options.ofField(given);
    if (sources !== null || chosen.startValues === undefined) {
      return new Field(handleOf(this).field(...options.sources(sources, chosen.startValues, this), chosen.settings), this);
    }
    const starts = layers.numbers(chosen.startValues, "startValues", this, Infinity);
    return new Field(handleOf(this).fieldFromStarts(starts, chosen.settings), this);
  }

  /** @param {unknown} sources @param {unknown} [given] */
  liveField(sources, given) {
    const chosen = options.ofField(given);
    return new LiveField(handleOf(this).liveField(...options.sources(sources, chosen.startValues, this), chosen.settings), this, this[IS_MASK]);
  }

  prepare() {
    return new PreparedMap(handleOf(this).prepare(), this, this[IS_MASK]);
  }

  /** @type {api.Grid["costOf"]} */
  costOf(cells, given) {
    return handleOf(this).costOf(check.cells(cells, "cell", this), ...options.heading(given));
  }

  /** @type {api.Grid["lineOfSight"]} */
  lineOfSight(a, b) {
    return handleOf(this).lineOfSight(...check.cell(a, "the cell", this), ...check.cell(b, "the cell", this));
  }

  /** @type {api.Grid["smooth"]} */
  smooth(route) {
    return placed(handleOf(this).smooth(check.cells(Object(route).cells ?? route, "cell", this)), this);
  }

  /** @param {number} height @param {number} width */
  forSize(height, width) {
    const [down, across] = [height, width].map((side) => check.integer(side, "each side of a unit", 1, 2 ** 24));
    return gridOf(handleOf(this).forSize(down, across), this);
  }
}

/** @extends {Resource<native.RouteSearch>} */
export class RouteSearch extends Resource {
  /** @type {api.RouteSearch["advance"]} */
  advance(work) {
    if (!(check.number(work, "the work") >= 0)) throw check.badValue(`the work must be zero or more, not ${work}`);
    return handleOf(this).advance(Math.ceil(work));
  }

  get route() {
    const route = handleOf(this).route();
    if (route === undefined) throw new Error("the search is not finished: call advance until it returns true");
    return placedRoute(route, this);
  }

  get work() {
    return handleOf(this).work();
  }

  get restarts() {
    return handleOf(this).restarts();
  }
}

/** @extends {Resource<native.Field>} */
export class Field extends Resource {
  /** @type {{costs?: Float64Array, steps?: Int32Array, nearestSources?: Int32Array, reached?: api.Cell[]}} */
  [ARRAYS] = {};

  free() {
    super.free();
    this[ARRAYS] = {};
  }

  get costs() {
    return (this[ARRAYS].costs ??= copied(this, "copyCosts", new Float64Array(check.cellsIn(this))));
  }

  get steps() {
    return (this[ARRAYS].steps ??= copied(this, "copySteps", new Int32Array(("planes" in this ? 3 : 2) * check.cellsIn(this))));
  }

  get nearestSources() {
    return (this[ARRAYS].nearestSources ??= copied(this, "copyNearest", new Int32Array(check.cellsIn(this))));
  }

  /** @returns {api.Cell[]} */
  get reached() {
    return (this[ARRAYS].reached ??= placed(handleOf(this).reached(), this));
  }

  /** @type {api.Field["cost"]} */
  cost(cell) {
    return handleOf(this).cost(...check.cell(cell, "the cell", this)) ?? null;
  }

  /** @type {api.Field["exactCost"]} */
  exactCost(cell) {
    return handleOf(this).exactCost(...check.cell(cell, "the cell", this));
  }

  /** @type {api.Field["nearestSource"]} */
  nearestSource(cell) {
    return handleOf(this).nearestSource(...check.cell(cell, "the cell", this)) ?? null;
  }

  /** @type {api.Field["nextStep"]} */
  nextStep(cell) {
    const index = handleOf(this).nextStep(...check.cell(cell, "the cell", this));
    if (index === undefined) return null;
    return placed([/** @type {api.Cell} */ ([Math.floor(index / this.cols), index % this.cols])], this)[0];
  }

  /** @type {api.Field["route"]} */
  route(cell) {
    return placedRoute(handleOf(this).route(...check.cell(cell, "the cell", this)), this);
  }
}

/** @type {<T>(field: Field, copy: "copyCosts" | "copySteps" | "copyNearest", array: T) => T} */
function copied(field, copy, array) {
  handleOf(field)[copy](array);
  return array;
}

export class LiveField extends Field {
  /** @type {api.LiveField["get"]} */
  get(cell) {
    return weightAt(this, cell);
  }

  /** @type {api.LiveField["set"]} */
  set(cell, weight) {
    this.setMany([cell], check.weight(weight, "the weight"));
  }

  /** @type {api.LiveField["setMany"]} */
  setMany(cells, weights) {
    const edits = editsOf(this, cells, weights);
    this[ARRAYS] = {};
    handleOf(this).setMany(...edits);
  }

  /** @type {api.Editable["addLinks"]} */
  addLinks(links) {
    this[ARRAYS] = {};
    handleOf(this).addLinks(...options.links(links, this));
  }

  /** @type {api.Editable["removeLinks"]} */
  removeLinks(pairs) {
    this[ARRAYS] = {};
    return handleOf(this).removeLinks(options.pairs(pairs, this));
  }

  /** @type {api.LiveField["setSources"]} */
  setSources(cells, given) {
    const { startValues } = check.record(given, "options of setSources", ["startValues"]);
    const sources = options.sources(cells, startValues, this);
    this[ARRAYS] = {};
    handleOf(this).setSources(...sources);
  }

  toGrid() {
    return gridOf(handleOf(this).toGrid(), this);
  }
}

/** @type {(start: unknown, goal: unknown, shape: Shape) => [number, number, number, number]} */
function ends(start, goal, shape) {
  const from = check.cell(start, "the start", shape);
  const to = check.cell(goal, "the goal", shape);
  return [from[0], from[1], to[0], to[1]];
}

/** @extends {Resource<native.PreparedMap>} */
export class PreparedMap extends Resource {
  /** @type {api.PreparedMap["route"]} */
  route(start, goal, given) {
    return placedRoute(handleOf(this).route(...ends(start, goal, this), options.ofRoute(given)), this);
  }

  /** @type {api.PreparedMap["cost"]} */
  cost(start, goal) {
    return handleOf(this).cost(...ends(start, goal, this)) ?? null;
  }

  /** @type {api.PreparedMap["connected"]} */
  connected(start, goal) {
    return handleOf(this).connected(...ends(start, goal, this));
  }

  /** @type {api.PreparedMap["get"]} */
  get(cell) {
    return weightAt(this, cell);
  }

  /** @type {api.PreparedMap["set"]} */
  set(cell, weight) {
    this.setMany([cell], check.weight(weight, "the weight"));
  }

  /** @type {api.PreparedMap["setMany"]} */
  setMany(cells, weights) {
    handleOf(this).setMany(...editsOf(this, cells, weights));
  }

  /** @type {api.Editable["addLinks"]} */
  addLinks(links) {
    handleOf(this).addLinks(...options.links(links, this));
  }

  /** @type {api.Editable["removeLinks"]} */
  removeLinks(pairs) {
    return handleOf(this).removeLinks(options.pairs(pairs, this));
  }

  refresh() {
    handleOf(this).refresh();
  }

  toGrid() {
    return gridOf(handleOf(this).toGrid(), this);
  }
}
