// What mod.rs, data.rs and walk.rs write. A list of numbers is text, with commas between.

interface PageData {
  /** How many cases there would be if the page had room. */
  wanted: number;
  /** A large case is its JSON, compressed by zlib, in Base64. */
  cases: { label: string; data: CaseData | string }[];
}

interface WalkData {
  start: Cell;
  ways: string;
  /** For each letter among the ways, the cell reached, and the rows and columns of the move. */
  leaps: [Cell, Cell][];
  /** Those of a line at any angle, as rows and columns. */
  corners: Cell[] | null;
  /** A digit for each cell. */
  fights: string | null;
  weights: string;
  totals: string | { rises: string; decimals: number } | null;
}

interface AnswerData {
  /** Of the first fault. One in the opening line has no second. */
  second: number | null;
  line: number;
  lines: [number, string][];
}

interface CaseData extends Pick<SceneParts, "block" | "offsets" | "isMaze" | "hasWalls" | "starts" | "goals" | "links" | "total"> {
  title: string;
  summary: string;
  rows: number;
  cols: number;
  hexagons: Hexagons | null;
  /** Including those that are not drawn. */
  linkCount: number;
  shade: Shade;
  /** The pixels are in Base64. */
  weight: { pixels: string; key: ColourKey | null };
  arrival: { pixels: string; key: ColourKey | null };
  weights: string;
  arrivals: string;
  panels: { heading: string | null; fault: Cell | null; walk: WalkData | null }[];
  answer: AnswerData | null;
}
