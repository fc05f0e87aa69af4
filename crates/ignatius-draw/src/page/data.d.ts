// What data.rs writes for each case.

/** A row and a column. */
type Cell = [number, number];

interface LayerData {
  /** An index into the palette for each sample, in Base64. */
  pixels: string;
  palette: [number, number, number][];
  key: { name: string; least: string; most: string; colours: string[] } | null;
}

interface WalkData {
  start: Cell;
  ways: string;
  /** For each letter among the ways, the cell reached, and the rows and columns of the move. */
  leaps: [Cell, [number, number]][];
  totals: string | null;
}

interface PanelData {
  heading: string | null;
  colour: string;
  fault: Cell | null;
  walk: WalkData | null;
}

interface CaseData {
  label: string;
  title: string;
  summary: string;
  rows: number;
  cols: number;
  block: [number, number];
  /** The axis along which hexagons lie, and the halves of a cell that lines 0 to 2 are moved by. */
  hexagons: { axis: number; shifts: number[] } | null;
  /** The width and height, in cells. */
  extent: [number, number];
  links: [Cell, Cell][];
  isMaze: boolean;
  showsMonsters: boolean;
  shadesArrival: boolean;
  wallName: string | null;
  bare: LayerData;
  reached: LayerData;
  offsets: number[] | null;
  weights: string;
  arrivals: string;
  starts: Cell[];
  goals: Cell[];
  total: string | null;
  panels: PanelData[];
}

/** The class in case.js takes over the fields that it does not unpack. */
interface Case extends Omit<CaseData, "weights" | "arrivals" | "panels"> {}
