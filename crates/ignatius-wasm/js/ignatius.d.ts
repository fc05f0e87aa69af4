/** Exact least-time routes on weighted grids. */

/** `[row, col]`, which is `[y, x]`, counted from 0. */
export type Cell = [row: number, col: number];
/** A cell of a volume or of a floor, which is `[z, y, x]`. */
export type PlaneCell = [plane: number, row: number, col: number];
/** Here and below, `P` is the type of a grid's `planes`: `number` for a stack, and `undefined` if it is flat. */
export type CellOf<P> = P extends undefined ? Cell : PlaneCell;
/** One cell or several. */
export type Cells<P = undefined> = Readonly<CellOf<P>> | Iterable<Readonly<CellOf<P>>>;
/** What a cell costs; `true` is 1. These are walls: negative, `NaN`, infinite, `null` and `false`. */
export type Weight = number | bigint | boolean | null;
/** A value for each cell: an array of rows, or one flat or typed array, row by row. A stack may list its planes. */
export type Layer<T, P = undefined> = ArrayLike<ArrayLike<T>> | ArrayLike<T> | (P extends undefined ? never : ArrayLike<ArrayLike<ArrayLike<T>>>);
/** Rows down and columns right. */
export type Move = [down: number, right: number];

/** A one-way step between any two open cells, at exactly its cost. */
export type Link<P = undefined> = readonly [from: Readonly<CellOf<P>>, to: Readonly<CellOf<P>>, cost: number | bigint];
/** What each class costs, with `null` for a wall: an object, a `Map` or pairs. Classes are whole numbers from 0 to 65534. */
export type Costs = Readonly<Record<number, number | bigint | null>> | Iterable<readonly [number, number | bigint | null]>;

/** The coefficients of Naismith's rule. Those left out are as in GRASS's `r.walk`. */
export interface Naismith {
  level?: number;
  up?: number;
  down?: number;
  steepDown?: number;
  steepSlope?: number;
}

/** How one may move, and what a step costs. */
export interface Rules<P = undefined> {
  /** `[rows, cols]`, or `[planes, rows, cols]`. A flat array of weights needs it. */
  shape?: P extends undefined ? readonly [rows: number, cols: number] : readonly [planes: number, rows: number, cols: number];
  /**
   * 4 by default. Moves of your own go one way each, and there may be 32. A stack is a volume with 6 (its
   * default), 18 or 26. With any others it is floors, which only links join.
   */
  moves?:
    | (P extends undefined ? never : 6 | 18 | 26)
    | 4
    | 8
    | 16
    | "any"
    | "hex-odd-r"
    | "hex-even-r"
    | "hex-odd-q"
    | "hex-even-q"
    | "hex-axial"
    | ReadonlyArray<readonly [down: number, right: number, length?: number]>;
  /** Whose weight a step pays, times its length. `"enter"` by default. Moves at `"any"` angle pay the mean. */
  charge?: "enter" | "leave" | "mean";
  /** Also pays the first cell's weight. */
  chargeStart?: boolean;
  /** The length of a straight step. 1 by default. */
  cellSize?: number | readonly [height: number, width: number] | (P extends undefined ? never : readonly [depth: number, height: number, width: number]);
  /** The length of a diagonal step. By default it follows from the cell size. */
  diagonal?: number;
  /** When a diagonal may pass walls beside it. `"allow"` by default. */
  corners?: "allow" | "one-open" | "forbid";
  /**
   * A weight, or several, that mean a wall. Otherwise zero is free. A grid of only 0 and 1 must say
   * which it is: with `1` or `0` it is a mask, whose open cells cost 1, and with `[]` its zeros are free.
   */
  wall?: number | bigint | Iterable<number | bigint>;
  /** Which opposite edges join. */
  wrap?: "cols" | "rows" | "both";
  /** Each move may not leave the cells that are true, or not zero, in its mask. */
  blocked?: Iterable<readonly [move: Readonly<Move>, mask: Layer<boolean | number, P>]>;
  /** One-way steps between any two open cells, at exactly their cost. */
  links?: Iterable<Link<P>>;
  /** Heights, which make slope count. A cell with none is a wall. */
  elevation?: Layer<number | null, P>;
  /** How slope counts. `"tobler"`, the default, gives seconds. `"tobler-factor"` keeps the weights' unit. */
  walk?: "tobler" | "tobler-factor" | "naismith" | "surface" | Naismith | ReadonlyArray<readonly [slope: number, factor: number]>;
  /** Forbids steeper steps, up or down. */
  maxSlope?: number | `${number}deg` | `${number}%`;
  /** What a turn by a right angle costs. Other angles cost in proportion. */
  turnCost?: number;
  /** Forbids turns by more than so many degrees. */
  maxTurn?: number;
}

export interface HeadingOptions {
  /** With `turnCost` or `maxTurn`, the move that the traveller faces at the start. By default the first step is no turn. */
  heading?: Readonly<Move>;
}

export interface RouteOptions extends HeadingOptions {
  /** With no route, goes to the reachable cell nearest the goal in a straight line. */
  partial?: boolean;
  /** Gives up beyond this cost. */
  budget?: number | bigint;
  /** Ends on walls count as cells of the least open weight. */
  openEnds?: boolean;
  /** Which of the cheapest routes is taken. `"straight"` by default. */
  ties?: "straight" | "fewest-turns";
  /** Stops at the cheapest open cell within this distance of a goal, in the unit of the cell size. */
  within?: number;
  /** Moves each end that is a wall to the nearest open cell within this distance. */
  snap?: number;
}

export interface SourceOptions {
  /** A number for each source, added to the cost of every route that uses it. */
  startValues?: ArrayLike<number | bigint>;
}

export interface FieldOptions extends SourceOptions, HeadingOptions {
  /** Ends the search at this cost. Cells that cost exactly this much are reached. */
  budget?: number | bigint;
  /** `"from"` the sources (the default), or `"towards"` them: many units heading for one goal. */
  direction?: "from" | "towards";
  /** Sources on walls count as cells of the least open weight. */
  openEnds?: boolean;
}

/** A cheapest route. It is plain data, with nothing to free. */
export interface Route<P = undefined> {
  cost: number;
  /** The total itself, only where it is an integer that `cost` cannot hold safely: 2^53 or more. */
  exactCost?: bigint;
  /** In the order of travel, both ends included. */
  cells: CellOf<P>[];
  /** The cost so far at each cell. */
  times: number[];
  /** The ends, the turns, and both cells of each jump or wrap. */
  waypoints: CellOf<P>[];
  /**
   * Only with `moves: "any"`: the corners of the line, with a cell's centre at whole numbers. The `cells` are
   * then those that it crosses, and the cost and the length are the line's own.
   */
  points?: CellOf<P>[];
  /** The distance walked, whatever it costs. */
  length: number;
  /** False only for a partial route that stops short. */
  reachedGoal: boolean;
  /** Which of the goals it reached, or `null` if it stops short. It is 0 for a route from a field. */
  goalIndex: number | null;
}

/** Declared here too, so that these types need no particular `lib`. */
declare global {
  interface SymbolConstructor {
    readonly dispose: unique symbol;
  }
}

/** Something that holds WebAssembly memory. */
declare class Resource<P> {
  protected constructor();
  readonly planes: P;
  /** In a stack, those of each plane. */
  readonly rows: number;
  readonly cols: number;
  /**
   * Gives the memory back now. Garbage collection does so too, but only between tasks, and it does
   * not know how much there is. Calling this twice is harmless; any other use afterwards throws.
   */
  free(): void;
  /** `free`, for `using`. */
  [Symbol.dispose](): void;
}

/** Reading and changing weights. On a mask with `wall: 1`, 0 is open ground, and setting 1 makes a wall. */
export interface Editable<P = undefined> {
  /** A cell's weight, or `null` for a wall. */
  get(cell: Readonly<CellOf<P>>): number | null;
  /** `null` makes a wall. The weight must fit the typed array that the grid was made from. */
  set(cell: Readonly<CellOf<P>>, weight: Weight): void;
  /** One weight for all, or one each. If one is refused, none is changed. */
  setMany(cells: Iterable<Readonly<CellOf<P>>>, weights: Weight | ArrayLike<Weight>): void;
  /** It takes time for their number. If one is refused, none is added. */
  addLinks(links: Iterable<Link<P>>): void;
  /** Removes every link from the first cell of a pair to the second, and returns how many there were. */
  removeLinks(pairs: Iterable<readonly [from: Readonly<CellOf<P>>, to: Readonly<CellOf<P>>]>): number;
}

export interface Grid<P = undefined> extends Editable<P> {}
/** A copy of some weights, and the rules for crossing them. */
export class Grid<P = undefined> extends Resource<P> {
  constructor(weights: ArrayLike<ArrayLike<Weight>>, rules?: Rules);
  constructor(weights: ArrayLike<Weight>, rules: Rules & Required<Pick<Rules, "shape">>);
  /** A stack of planes. */
  constructor(weights: ArrayLike<ArrayLike<ArrayLike<Weight>>> & { readonly length: P }, rules?: Rules<number>);
  constructor(weights: Layer<Weight>, rules: Omit<Rules<number>, "shape"> & { shape: readonly [planes: P, rows: number, cols: number] });
  /** The cheapest route from any start to any goal. `null` if there is none, or an end is a wall. */
  route(start: Cells<P>, goal: Cells<P>, options?: RouteOptions): Route<P> | null;
  /** A search for the `route` that does its work in slices, and none yet. */
  beginRoute(start: Cells<P>, goal: Cells<P>, options?: RouteOptions): RouteSearch<P>;
  /** Whether there is a route from `start` to `goal`. The first call reads the whole grid, and later ones only near edits. */
  connected(start: Readonly<CellOf<P>>, goal: Readonly<CellOf<P>>): boolean;
  /**
   * A view for one kind of unit: each cell holds a class, and the table prices it. It shares the grid's cells and
   * links, so an edit of either serves both, and `get` and `set` deal in classes. The table must list every class.
   */
  withCosts(costs: Costs): Grid<P>;
  /** The cost between every cell and its nearest source. */
  field(sources: Cells<P>, options?: FieldOptions): Field<P>;
  /** A field with a start value for every cell, of which each finite one is a source. */
  field(sources: null, options: Omit<FieldOptions, "startValues"> & { startValues: Layer<number, P> }): Field<P>;
  /** A field with its own copy of the grid, which is repaired after each edit of that copy. */
  liveField(sources: Cells<P>, options?: FieldOptions): LiveField<P>;
  /** A copy of the grid, with tables that make routes many times faster. */
  prepare(): PreparedMap<P>;
  /** What a route of your own costs. Throws at the first step that breaks a rule. */
  costOf(cells: Iterable<Readonly<CellOf<P>>>, options?: HeadingOptions): number;
  /** Whether the line between two centres passes through no wall. */
  lineOfSight(a: Readonly<CellOf<P>>, b: Readonly<CellOf<P>>): boolean;
  /** Some of a route's cells, to be joined by straight lines that touch no wall and cost no more. */
  smooth(route: Route<P> | Iterable<Readonly<CellOf<P>>>): CellOf<P>[];
  /** The grid for a unit that covers so many cells from its top left, and pays the dearest. */
  forSize(height: number, width: number): Grid<P>;
  /** Row by row, each cell's distance from its centre to the nearest wall's, in the unit of the cell size. */
  clearance(): Float64Array;
  /** The grid for a round unit, on which cells with less clearance are walls. */
  forRadius(radius: number): Grid<P>;
  /** The weights row by row, with `Infinity` for walls. */
  toArray(): Float64Array;
}

/** It sees the edits of its grid between slices, and mends itself or starts again. */
export class RouteSearch<P = undefined> extends Resource<P> {
  private constructor();
  /** Searches on for so many units of work, which are counted and not timed. True when `route` is ready. */
  advance(work: number): boolean;
  /** The route that `Grid.route` would give, or `null` if there is none. Throws until `advance` returns true. */
  readonly route: Route<P> | null;
  /** The work done so far, and how often edits have made it start again. */
  readonly work: number;
  readonly restarts: number;
}

/**
 * The least cost between some sources and every cell, as the grid was when it was made.
 *
 * Its arrays go row by row, so a cell is at `row * cols + col`, or in a stack at
 * `(plane * rows + row) * cols + col`. Each is made when it is first read, and is yours: it never changes, and outlives `free`.
 */
export class Field<P = undefined> extends Resource<P> {
  protected constructor();
  /** `Infinity` where a cell is a wall, cut off or over the budget. */
  readonly costs: Float64Array;
  /** Two numbers a cell: the rows down and columns right of its next step, or zeros. In a stack three, from the planes. */
  readonly steps: Int32Array;
  /** The position of each cell's nearest source in the list, or -1. */
  readonly nearestSources: Int32Array;
  /** The cells that have a cost. Under a small budget it is much quicker than `costs`. */
  readonly reached: CellOf<P>[];
  cost(cell: Readonly<CellOf<P>>): number | null;
  /** The cost with no rounding. `null` if there is none, or if the totals are floats. */
  exactCost(cell: Readonly<CellOf<P>>): bigint | null;
  nearestSource(cell: Readonly<CellOf<P>>): number | null;
  /** The neighbour one step nearer that source. `null` at the source too. */
  nextStep(cell: Readonly<CellOf<P>>): CellOf<P> | null;
  /** A cheapest route between the cell and its nearest source, in the field's direction. */
  route(cell: Readonly<CellOf<P>>): Route<P> | null;
}

export interface LiveField<P = undefined> extends Editable<P> {}
/** After each edit it has the very costs, steps and routes of a new field. Read its arrays again. */
export class LiveField<P = undefined> extends Field<P> {
  private constructor();
  setSources(sources: Cells<P>, options?: SourceOptions): void;
  /** A copy of its grid as it is now. */
  toGrid(): Grid<P>;
}

export interface PreparedMap<P = undefined> extends Editable<P> {}
/** Costs are the grid's, also after edits. Among equal routes the choice may differ. */
export class PreparedMap<P = undefined> extends Resource<P> {
  private constructor();
  route(start: Readonly<CellOf<P>>, goal: Readonly<CellOf<P>>, options?: RouteOptions): Route<P> | null;
  cost(start: Readonly<CellOf<P>>, goal: Readonly<CellOf<P>>): number | null;
  connected(start: Readonly<CellOf<P>>, goal: Readonly<CellOf<P>>): boolean;
  /** Prepares the map again if it has been edited, which restores its speed. */
  refresh(): void;
  /** A copy of its grid as it is now. */
  toGrid(): Grid<P>;
}

/** A case of HDU 1026. */
export interface Maze {
  rows: number;
  cols: number;
  /** Row by row: 0 for a trap, 1 for a free cell, and for a monster 1 plus its hit points. */
  weights: Uint8Array;
}

/** The text of HDU 1026 mazes, or the bytes of a file of them, in UTF-8, or UTF-16 with its byte order mark. */
export type MazeInput = string | Uint8Array | ArrayBuffer;

/** Reads mazes as `ignatius solve` does. `notes` tell of any title or case count that was skipped. */
export function readMazes(input: MazeInput): { mazes: Maze[]; notes: string[] };

/** Solves mazes. `text` is what `ignatius solve` prints, and `routes` has each case's way, if any. */
export function solveMaze(input: MazeInput): {
  text: string;
  routes: ({ seconds: number; cells: Cell[] } | null)[];
  notes: string[];
};

/** Input that is not a list of mazes. Its message is the command's, with the line and a caret. */
export class MazeError extends SyntaxError {
  private constructor();
  /** Each is counted from 1. */
  readonly case: number;
  readonly line: number;
  readonly column: number;
}

/**
 * Loads the WebAssembly module. Only `ignatius/slim` needs this, and must be given `ignatius.wasm`.
 * Elsewhere the module is built in, and is compiled at the first call unless this came first.
 */
export function init(module?: ModuleSource | PromiseLike<ModuleSource>): Promise<void>;
/** The bytes of `ignatius.wasm`, a `Response` that has them, or a `WebAssembly.Module`. */
export type ModuleSource = ArrayBuffer | Uint8Array | object;

export {};
