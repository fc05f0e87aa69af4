// What the shared scripts are given. A page joins them into one script, in any order.

/** A row and a column. */
type Cell = [number, number];
/** Across and down. */
type Point = number[];
/** Left, top, right and bottom. */
type Box = number[];
/** What the colour of the ground tells. */
type Shade = "weight" | "arrival";

/** The axis along which hexagons lie, and the halves of a cell that lines 0 to 2 are moved by. */
interface Hexagons {
  axis: number;
  shifts: number[];
}

interface ColourKey {
  name: string;
  /** What to say of a scale that is not linear. */
  caption: string | null;
  /** Shares of the way along the ramp, and their values. */
  ticks: [number, string][];
}

interface Shading {
  /** An index into the palette for each sample; see `Theme.palette`. */
  pixels: Uint8Array;
  key: ColourKey | null;
}

/** A number as it is to be shown, by its place in a list; empty if there is none. */
type Texts = (index: number) => string;

/** A step that cannot be drawn as a line. One over a wrapped edge has its rows and columns. */
interface Break {
  move: Cell | null;
}

interface WalkParts {
  /** The cell after each step. Step 0 is the start. */
  rows: Int32Array;
  cols: Int32Array;
  /** The seconds of fighting on each cell, in a walk that is told by the second. */
  fights: Uint8Array | null;
  /** The cost so far at each cell, in any other. */
  totals: Texts | null;
  weights: Texts;
  breaks: Map<number, Break>;
  /** Those of a line at any angle, as rows and columns. The cells are then the ones that it crosses. */
  corners: Cell[] | null;
}

/** One copy of the grid, with the walk that is drawn on it. */
interface Panel {
  heading: string | null;
  colour: "route" | "attempt";
  fault: Cell | null;
  walk: TimedWalk | null;
}

interface SceneParts {
  layout: Layout;
  /** The rows and columns of cells that one sample stands for, and its place among them. */
  block: [number, number];
  offsets: number[] | null;
  /** Whether costs are seconds, and whether weights are monsters and walls are traps. */
  isTimed: boolean;
  isMaze: boolean;
  hasWalls: boolean;
  hasMonsters: boolean;
  weights: Texts;
  arrivals: Texts;
  /** The arrivals as numbers, which are infinite where there is none. */
  times: Float64Array;
  /** How many samples to pass over in looking for the frontier's costs, plus one. */
  waveStride: number;
  shading: (shade: Shade) => Shading;
  starts: Cell[];
  goals: Cell[];
  links: [Cell, Cell][];
  total: string | null;
  /** The last has the best route. */
  panels: Panel[];
  /** The timeline goes on at least to this beat. */
  leastBeats: number;
}

interface Scene extends SceneParts {}

interface Line {
  text: string;
  /** What follows the text, and is never cut off. */
  tail?: string;
  number?: number;
  kind?: "fight" | "fault" | "unjudged";
  /** Where a click on it leads. */
  beat: number | null;
}

/** What an itinerary lists. */
interface Lines {
  count: number;
  /** The characters of the longest line that must be seen whole. */
  widest: number;
  at(index: number): Line;
  indexOf(beat: number): number;
}

/** What a drag on the board does in place of moving the view. Cells may be off the grid. */
interface Tool {
  /** Whether the tool takes this drag. The keyboard has no pixel. */
  begin(cell: Cell, pixel: Point | null, isFinger: boolean): boolean;
  /** It is no drag while the pointer has moved so little that it may yet be a tap. */
  move(cell: Cell, isDrag: boolean): void;
  end(): void;
  /** A second finger has made it a pinch. */
  cancel(): void;
}
