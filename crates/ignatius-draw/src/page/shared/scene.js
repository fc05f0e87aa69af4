// One grid, its cost field and its walks. A sample is a cell, or on a large grid one cell of a block.

const MOST_WAVES = 1000;

class Scene {
  /** @param {SceneParts} parts */
  constructor(parts) {
    Object.assign(this, parts);
    this.width = Math.ceil(parts.layout.cols / parts.block[1]);
    this.height = Math.ceil(parts.layout.rows / parts.block[0]);
    /** Whether every cell is a sample. */
    this.isWhole = parts.block[0] * parts.block[1] === 1;
    this.route = parts.panels[parts.panels.length - 1].walk;
    this.hasWalk = parts.panels.some(({ walk }) => walk);
    this.beats = Math.max(parts.leastBeats, ...parts.panels.map(({ walk }) => walk?.last ?? 0));
    this.waves = this.findWaves();
  }

  /**
   * The costs at which the frontier is shown, in order, up to that of the route.
   * @returns {{cost: number, text: string | null}[]}
   */
  findWaves() {
    const limit = this.total === null ? Infinity : Number(this.total);
    /** @type {Map<number, number>} */
    const samples = new Map();
    const note = (/** @type {number} */ sample) => this.times[sample] < limit && samples.set(this.times[sample], sample);
    for (const start of this.starts) note(this.sampleOf(start));
    for (let sample = 0; sample < this.times.length; sample += this.waveStride) note(sample);
    const costs = Float64Array.from(samples.keys()).sort();
    const count = Math.min(costs.length, MOST_WAVES - 1);
    const waves = Array.from({ length: count }, (_, index) => {
      const cost = costs[Math.round((index * (costs.length - 1)) / Math.max(count - 1, 1))];
      return { cost, text: this.arrivals(samples.get(cost) ?? 0) };
    });
    if (this.total !== null) waves.push({ cost: limit, text: this.total });
    return waves.length > 0 ? waves : [{ cost: -Infinity, text: null }];
  }

  /** @param {Cell} cell */
  sampleOf(cell) {
    return Math.floor(cell[0] / this.block[0]) * this.width + Math.floor(cell[1] / this.block[1]);
  }

  /**
   * @param {number} sample
   * @returns {Cell}
   */
  cellOf(sample) {
    const [rows, cols] = this.block;
    const offset = this.offsets?.[sample] ?? 0;
    return [
      Math.floor(sample / this.width) * rows + Math.floor(offset / cols),
      (sample % this.width) * cols + (offset % cols),
    ];
  }

  /** @param {Cell} cell */
  isEnd(cell) {
    const isHere = (/** @type {Cell} */ end) => isSameCell(end, cell);
    return this.starts.some(isHere) || this.goals.some(isHere);
  }

  /**
   * The hit points of the monster that is known to be on a cell, or 0.
   * @param {Cell} cell
   */
  monster(cell) {
    return this.isWhole ? this.hitPoints(this.weights(this.sampleOf(cell))) : 0;
  }

  /** @param {string} weight */
  hitPoints(weight) {
    return this.isMaze ? Math.max(Number(weight) - 1, 0) : 0;
  }

  wallName() {
    return this.isMaze ? "Trap" : "Wall";
  }

  /**
   * What a tip says of a cell, or of the cell of the panel's walk that is nearest within `reach` of it.
   * @param {Panel} panel
   * @param {Cell} cell
   * @param {number} reach in cells
   * @returns {{cell: Cell, text: string}}
   */
  describe({ walk, colour }, cell, reach) {
    const step = this.stepNear(walk, cell, reach);
    const sample = this.sampleOf(cell);
    const [found, weight, arrival] =
      walk && step !== null
        ? [walk.cell(step), walk.weights(step), walk.arrival(step)]
        : [this.cellOf(sample), this.weights(sample), this.arrivals(sample)];
    const isAnswer = colour === "attempt";
    const fight = this.hitPoints(weight);
    const lines = [`(${found})`];
    if (step !== null) lines[0] += isAnswer ? ", on the answer's route" : ", on the route";
    else if (!this.isWhole && arrival) lines[0] += ", reached first in its block";

    if (!weight) lines.push(this.wallName());
    else if (this.isTimed) lines.push(`To cross: ${weight} s${fight ? `, of which ${fight} s fighting` : ""}`);
    else lines.push(`Weight: ${weight}`);

    // A wrong answer may go wrong in the middle of a fight.
    const isUnfinished = walk && step !== null && walk.beats[step + 1] - walk.beats[step] <= fight;
    const outcome = !fight ? "" : isUnfinished ? ", with the fight unfinished" : ", with the fight won";
    if (weight && !arrival) lines.push("Cannot be reached");
    else if (weight && this.isTimed) lines.push(`${isAnswer && step === null ? "Best arrival" : "Arrival"}: ${arrival} s${outcome}`);
    else if (weight) lines.push(`Cost from the start: ${arrival}`);
    if (weight && !this.isWhole) lines.push("The colour is the block's mean");
    return { cell: found, text: lines.join("\n") };
  }

  /**
   * @param {TimedWalk | null} route
   * @param {Cell} cell
   * @param {number} reach
   */
  stepNear(route, [row, col], reach) {
    if (!route) return null;
    let [nearest, least] = [-1, reach * reach + 0.5];
    for (const [first, last] of route.near([[row - reach, col - reach], [row + reach, col + reach]], route.steps)) {
      for (let step = first; step <= last; step++) {
        const gap = (route.rows[step] - row) ** 2 + (route.cols[step] - col) ** 2;
        if (gap < least) [nearest, least] = [step, gap];
      }
    }
    return nearest < 0 ? null : nearest;
  }
}
