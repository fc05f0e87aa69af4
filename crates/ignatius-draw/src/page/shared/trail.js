// The line that a walk leaves. Going on adds only the new steps, and going back repaints only the
// patch that the lost steps covered, so the cost of a step does not grow with the route.

/** Going back further than this repaints the whole trail. */
const MOST_STEPS_UNDONE = 512;

class Trail {
  /**
   * @param {Board} board
   * @param {TimedWalk} walk
   */
  constructor(board, walk) {
    this.board = board;
    this.walk = walk;
    this.view = board.view;
    this.pen = board.trailPen;
    this.colour = board.colour;
    const { unit, size, scale, layout } = this.view;
    const area = layout.extent[0] * scale[0] * layout.extent[1] * scale[1];
    // A route that winds all over a large grid would be a blot at the full width.
    const sparse = clamp((area * 0.08) / (walk.steps * unit), 0.7, 3);
    this.width = Math.max(unit * 0.2, Math.min(unit, 12) * 0.45, sparse);
    /** How far from a cell's centre its part of the trail may reach. */
    this.reach = Math.ceil(Math.max(this.width, board.monsterRadius) + (walk.spots ? Math.max(...scale) : 0)) + 3;
    /** @type {Box} */
    this.everything = [-PAD, -PAD, size[0] + PAD, size[1] + PAD];
    /** The last step that is painted. */
    this.painted = -1;
  }

  /** @param {number} step is the last to show, or -1 */
  paint(step) {
    const { painted, walk } = this;
    if (step === painted) return;
    this.painted = step;
    const [first, last] = [Math.max(Math.min(step, painted), 0), Math.max(step, painted)];
    const isShort = last - first <= MOST_STEPS_UNDONE;
    if (step > painted && (isShort || painted > 0)) return this.paintRuns([[first, last]], this.everything);

    let box = this.everything;
    if (isShort && ![...walk.breaks.keys()].some((at) => at > first && at <= last)) {
      const points = Array.from({ length: last + 1 - first }, (_, index) => this.centre(first + index));
      const [xs, ys] = [0, 1].map((axis) => points.map((point) => Math.round(point[axis])));
      box = [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
      box = box.map((at, side) => at + (side < 2 ? -this.reach : this.reach));
    }
    const { context } = this.pen;
    // A patch whose edges cut through the screen's pixels would leave a seam.
    const [left, top, right, bottom] = box.map((at) => Math.round((at + PAD) * devicePixelRatio) / devicePixelRatio - PAD);
    context.save();
    context.beginPath();
    context.rect(left, top, right - left, bottom - top);
    context.clip();
    context.clearRect(left, top, right - left, bottom - top);
    // A link's arch strays by up to 28 pixels from the line between its ends.
    const margin = this.reach + (walk.breaks.size > 0 ? 40 : 0);
    const wider = box.map((at, side) => at + (side < 2 ? -margin : margin));
    this.paintRuns(walk.near(this.view.span(wider), step), wider);
    context.restore();
  }

  /**
   * Where the trail is at a step: at its cell's centre, unless it is a line at any angle.
   * @param {number} step
   */
  centre(step) {
    return this.view.centre(this.walk.spots?.[step].point ?? this.walk.cell(step));
  }

  /**
   * @param {[number, number][]} runs of steps
   * @param {Box} box beyond which no monster need be drawn
   */
  paintRuns(runs, box) {
    for (const [first, last] of runs) {
      let from = first;
      for (const at of this.walk.breaks.keys()) {
        if (at <= first || at > last) continue;
        this.paintLine(from, at - 1);
        this.paintBreak(at);
        from = at;
      }
      this.paintLine(from, last);
    }
    if (!this.board.showsMonsters) return;
    for (const [first, last] of runs) {
      for (let step = first; step <= last; step++) {
        const [x, y] = this.centre(step);
        if (x > box[0] && y > box[1] && x < box[2] && y < box[3]) this.paintFought(this.pen, step);
      }
    }
  }

  /**
   * The line between two steps that have no break between them.
   * @type {(first: number, last: number) => void}
   */
  paintLine(first, last) {
    const { rows, cols, spots } = this.walk;
    const { unit, layout } = this.view;
    const points = [this.centre(first)];
    // Steps much smaller than a pixel are taken several at a time.
    const stride = spots ? 1 : Math.max(1, Math.floor(1 / unit));
    for (let at = first - (first % stride) + stride; at < last; at += stride) {
      const [before, after] = [Math.max(at - stride, first), Math.min(at + stride, last)];
      const turns = rows[before] + rows[after] !== 2 * rows[at] || cols[before] + cols[after] !== 2 * cols[at];
      if (spots ? spots[at].isCorner : turns || layout.hexagons) points.push(this.centre(at));
    }
    if (last > first) points.push(this.centre(last));
    for (let start = 0; start < points.length - 1; start += 256) {
      this.pen.line(points.slice(start, start + 257), this.width, this.colour);
    }
  }

  /**
   * A link, or the two halves of a step over the edge.
   * @param {number} step
   */
  paintBreak(step) {
    const { walk, view, pen, colour, width } = this;
    const [from, to] = [this.centre(step - 1), this.centre(step)];
    const move = walk.breaks.get(step)?.move;
    if (!move) return pen.link(from, to, clamp(width * 0.6, 2, 5), colour);
    const beyond = view.centre(walk.cell(step - 1).map((index, axis) => index + move[axis]));
    const way = beyond.map((at, axis) => at - from[axis]);
    const far = view.pixelAt(view.layout.extent);
    const shares = way.map((part, axis) => Math.abs(((part > 0 ? far : view.origin)[axis] - from[axis]) / part));
    const inside = view.layout.hexagons ? 0.5 : Math.min(...shares);
    for (const { centre, share } of [{ centre: from, share: inside }, { centre: to, share: inside - 1 }]) {
      const edge = centre.map((at, axis) => at + share * way[axis]);
      pen.line([centre, edge], Math.min(width, PAD * 0.7), colour);
      pen.arrowhead(edge, way, clamp(width * 1.3, 6, PAD), colour);
    }
  }

  /** @type {(pen: Pen, step: number) => void} */
  paintFought(pen, step) {
    const { scene, monsterRadius, showsMonsters } = this.board;
    const hitPoints = showsMonsters ? scene.hitPoints(this.walk.weights(step)) : 0;
    if (hitPoints && !scene.isEnd(this.walk.cell(step))) pen.monster(this.view.centre(this.walk.cell(step)), monsterRadius + 0.3, hitPoints, this.colour);
  }
}
