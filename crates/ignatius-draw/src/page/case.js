// Unpacks what the engine computed. Numbers come as text, and are shown as they came.

const FIGHT = "4";
const WRAP = "w";
const LINK = "l";
const MOST_WAVES = 1000;

/** A route in beats. A beat is a step or a second of a fight; beat 0 is the start. */
class Walk {
  /** @param {WalkData} data */
  constructor({ start, ways, leaps, totals }) {
    this.ways = ways;
    this.last = ways.length;
    this.totals = totals?.split(",");
    this.rows = new Int32Array(this.last + 1).fill(start[0]);
    this.cols = new Int32Array(this.last + 1).fill(start[1]);
    /** The move of each beat that leaves the nine cells round it. */
    this.moves = new Map();
    for (let beat = 1; beat <= this.last; beat++) {
      const way = Number(ways[beat - 1]);
      if (ways[beat - 1] >= "a") {
        const [cell, move] = leaps[this.moves.size];
        [this.rows[beat], this.cols[beat]] = cell;
        this.moves.set(beat, move);
        continue;
      }
      this.rows[beat] = this.rows[beat - 1] + Math.floor(way / 3) - 1;
      this.cols[beat] = this.cols[beat - 1] + (way % 3) - 1;
    }
  }

  cell(beat) {
    return [this.rows[beat], this.cols[beat]];
  }

  isFight(beat) {
    return this.ways[beat - 1] === FIGHT;
  }

  /** Whether the line breaks at a beat, for a link or an edge that wraps. */
  isBreak(beat) {
    return this.ways[beat - 1] === WRAP || this.ways[beat - 1] === LINK;
  }

  line(beat) {
    const to = `(${this.cell(beat)})`;
    if (beat === 0) return `Start at ${to}`;
    if (this.isFight(beat)) return `${beat}s:FIGHT AT ${to}`;
    const step = `(${this.cell(beat - 1)})->${to}`;
    return this.totals ? `${step} cost ${this.totals[beat]}` : `${beat}s:${step}`;
  }
}

/** One grid and its walks. A sample is a cell, or on a large grid one cell of a block. */
class Case {
  /** @param {CaseData} data */
  constructor(data) {
    Object.assign(this, data);
    this.layout = new Layout(data);
    this.width = Math.ceil(this.cols / this.block[1]);
    this.height = Math.ceil(this.rows / this.block[0]);
    this.weights = data.weights.split(",");
    this.arrivals = data.arrivals.split(",");
    this.times = Float64Array.from(this.arrivals, (text) => (text ? Number(text) : Infinity));
    this.panels = data.panels.map((panel) => ({ ...panel, walk: panel.walk && new Walk(panel.walk) }));
    this.route = this.panels.at(-1).walk;
    this.beats = Math.max(...this.panels.map(({ walk }) => walk?.last ?? 0));
    this.waves = this.findWaves();
  }

  /** The costs at which the frontier is shown, in order, up to that of the route. */
  findWaves() {
    const limit = this.total === null ? Infinity : Number(this.total);
    const costs = [...new Set(this.arrivals)].filter((text) => text && Number(text) < limit);
    if (this.total !== null) costs.push(this.total);
    const waves = costs.map((text) => ({ text, cost: Number(text) })).sort((a, b) => a.cost - b.cost);
    if (waves.length === 0) return [{ text: null, cost: -Infinity }];
    if (waves.length <= MOST_WAVES) return waves;
    const pick = (_, index) => waves[Math.round((index * (waves.length - 1)) / (MOST_WAVES - 1))];
    return Array.from({ length: MOST_WAVES }, pick);
  }

  sampleAt(row, col) {
    return Math.floor(row / this.block[0]) * this.width + Math.floor(col / this.block[1]);
  }

  /** @returns {Cell} */
  cellOf(sample) {
    const [rows, cols] = this.block;
    const offset = this.offsets?.[sample] ?? 0;
    return [
      Math.floor(sample / this.width) * rows + Math.floor(offset / cols),
      (sample % this.width) * cols + (offset % cols),
    ];
  }

  isEnd([row, col]) {
    const isHere = (end) => end[0] === row && end[1] === col;
    return this.starts.some(isHere) || this.goals.some(isHere);
  }

  /** The hit points of the monster that is drawn on a cell, or 0. */
  monster(cell) {
    return this.showsMonsters ? Math.max(Number(this.weights[this.sampleAt(cell[0], cell[1])]) - 1, 0) : 0;
  }

  describe(sample) {
    const [weight, arrival] = [this.weights[sample], this.arrivals[sample]];
    const place = `(${this.cellOf(sample)})`;
    if (!weight) return `${place}\n${this.wallName}`;
    const unit = this.isMaze ? " s" : "";
    const fights = this.isMaze && Number(weight) > 1;
    const cost = `Cost: ${weight}${unit}${fights ? `, of which ${Number(weight) - 1} s fighting` : ""}`;
    const time = `Arrival: ${arrival}${unit}${fights ? ", with the fight won" : ""}`;
    return `${place}\n${cost}\n${arrival ? time : "Cannot be reached"}`;
  }
}

