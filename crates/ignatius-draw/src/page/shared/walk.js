// A route, kept by the step. Its timeline is in beats: a beat is a step or a second of a fight,
// and beat 0 is the start.

/** So many steps share a bounding box, which lets drawing and pointing pass over the rest. */
const STRETCH = 64;
/** What the itinerary adds to a step that is a link, and to one over an edge that wraps. */
const [LINK_TAIL, WRAP_TAIL] = [", by link", ", wraps"];

/**
 * For each cell that a line crosses: its corner there, or else its nearest point to the centre.
 * @type {(rows: Int32Array, cols: Int32Array, corners: Cell[]) => {point: Cell, isCorner: boolean}[]}
 */
function spotsOf(rows, cols, corners) {
  let passed = 0;
  return Array.from(rows, (row, step) => {
    const [from, to] = [corners[passed - 1], corners[passed]];
    if (Math.round(to[0]) === row && Math.round(to[1]) === cols[step]) return { point: corners[passed++], isCorner: true };
    const [down, right] = [to[0] - from[0], to[1] - from[1]];
    const share = clamp(((row - from[0]) * down + (cols[step] - from[1]) * right) / (down ** 2 + right ** 2), 0, 1);
    return { point: [from[0] + down * share, from[1] + right * share], isCorner: false };
  });
}

/** @implements {Lines} */
class TimedWalk {
  /** @param {WalkParts} parts */
  constructor({ rows, cols, fights, totals, weights, breaks, corners }) {
    this.rows = rows;
    this.cols = cols;
    this.totals = totals;
    this.weights = weights;
    this.breaks = breaks;
    this.spots = corners && spotsOf(rows, cols, corners);
    this.steps = rows.length - 1;
    /** The beat of each step, and of the one that would follow the last. */
    this.beats = new Float64Array(rows.length + 1);
    for (let step = 0; step <= this.steps; step++) this.beats[step + 1] = this.beats[step] + 1 + (fights?.[step] ?? 0);
    this.count = this.beats[this.steps + 1];
    this.last = this.count - 1;

    /** For each stretch, with the step into it: the least row and column, and the greatest. */
    this.bounds = new Int32Array(4 * Math.ceil(rows.length / STRETCH));
    let [mostRow, mostCol] = [0, 0];
    for (let first = 0; first <= this.steps; first += STRETCH) {
      let [top, left, bottom, right] = [Infinity, Infinity, 0, 0];
      for (let step = Math.max(first - 1, 0); step < first + STRETCH && step <= this.steps; step++) {
        top = Math.min(top, rows[step]);
        left = Math.min(left, cols[step]);
        bottom = Math.max(bottom, rows[step]);
        right = Math.max(right, cols[step]);
      }
      this.bounds.set([top, left, bottom, right], (4 * first) / STRETCH);
      [mostRow, mostCol] = [Math.max(mostRow, bottom), Math.max(mostCol, right)];
    }
    const move = 2 * `(${mostRow},${mostCol})`.length + 2;
    this.widest = move + (breaks.size > 0 ? LINK_TAIL.length : 0) + (totals ? 6 + Math.max(totals(this.steps).length, 8) : `${this.last}s:`.length);
  }

  /**
   * @param {number} step
   * @returns {Cell}
   */
  cell(step) {
    return [this.rows[step], this.cols[step]];
  }

  /**
   * The last step taken by a beat.
   * @param {number} beat
   */
  stepAt(beat) {
    let [low, high] = [0, this.steps];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.beats[middle] <= beat) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  /**
   * The cost so far at a step, with its fight won.
   * @param {number} step
   */
  arrival(step) {
    return this.totals?.(step) ?? String(this.beats[step + 1] - 1);
  }

  /**
   * Runs of steps up to `last`, as their first and last, that hold every step in or across a
   * rectangle of cells.
   * @param {Cell[]} span
   * @param {number} last
   */
  near([[top, left], [bottom, right]], last) {
    /** @type {[number, number][]} */
    const runs = [];
    const { bounds } = this;
    for (let first = 0, at = 0; first <= last; first += STRETCH, at += 4) {
      if (bounds[at] > bottom || bounds[at + 1] > right || bounds[at + 2] < top || bounds[at + 3] < left) continue;
      const end = Math.min(first + STRETCH - 1, last);
      const before = runs.at(-1);
      if (before?.[1] === first - 1) before[1] = end;
      else runs.push([Math.max(first - 1, 0), end]);
    }
    return runs;
  }

  /**
   * A beat's line of the itinerary.
   * @param {number} beat
   * @returns {Line}
   */
  at(beat) {
    const step = this.stepAt(beat);
    const to = `(${this.cell(step)})`;
    if (beat === 0) return { beat, text: `Start at ${to}` };
    if (beat > this.beats[step]) return { beat, text: `${beat}s:FIGHT AT ${to}`, kind: "fight" };
    const move = `(${this.cell(step - 1)})->${to}`;
    const leap = this.breaks.get(step);
    const how = !leap ? "" : leap.move ? WRAP_TAIL : LINK_TAIL;
    return this.totals ? { beat, text: move, tail: ` cost ${this.totals(step)}${how}` } : { beat, text: `${beat}s:${move}`, tail: how };
  }

  /** @param {number} beat */
  indexOf(beat) {
    return Math.min(beat, this.last);
  }
}
