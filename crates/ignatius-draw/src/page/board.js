// One panel, as a stack of canvases. A frame repaints only the layers that it changes, and adds
// only the new steps to the trail, so its cost does not grow with the route.

/** Room round the grid for marks that overhang it. */
const PAD = 12;
const LARGEST_CELL = 96;
const THINNEST = 24;
/** The longer side, in pixels, of the picture of a ground of hexagons. */
const HEX_GROUND = 1000;

/** Red, green and blue as a word of an ImageData. */
const wordOf = (rgb) => new Uint32Array(Uint8Array.of(...rgb, 255).buffer)[0];
const FRONTIER = wordOf(COLOURS.frontier.match(/\w\w/g).map((pair) => parseInt(pair, 16)));

function coloursOf({ pixels, palette }) {
  const words = palette.map(wordOf);
  return Uint32Array.from(atob(pixels), (symbol) => words[symbol.charCodeAt(0)]);
}

class Board {
  /**
   * @param {Case} shown
   * @param {Case["panels"][number]} panel
   */
  constructor(shown, panel) {
    this.shown = shown;
    this.panel = panel;
    this.bare = coloursOf(shown.bare);
    this.reached = coloursOf(shown.reached);
    const zoom = HEX_GROUND / Math.max(...shown.extent);
    const [width, height] = shown.hexagons ? shown.extent.map((length) => Math.ceil(length * zoom)) : [shown.width, shown.height];
    this.image = new ImageData(width, height);
    /** Among hexagons, the sample under each pixel, or -1. */
    this.cover = shown.hexagons && new Int32Array(width * height);
    for (let pixel = 0; pixel < (this.cover?.length ?? 0); pixel++) {
      this.cover[pixel] = this.sampleAt(((pixel % width) + 0.5) / width, (Math.floor(pixel / width) + 0.5) / height) ?? -1;
    }
    this.ground = element("canvas", { width, height });
    this.layers = [element("canvas"), element("canvas"), element("canvas")];
    this.room = element("div", { className: "room", role: "img", ariaLabel: shown.summary }, this.ground, ...this.layers);
    this.room.style.setProperty("--aspect", shown.extent[0] / shown.extent[1]);
    this.caption = element("figcaption");
    this.figure = element("figure", {}, this.room, this.caption);
    if (panel.heading) this.figure.prepend(element("h2", {}, panel.heading));
    this.figure.style.color = panel.colour;
  }

  /** Sizes the canvases to the room, and paints what never moves. */
  layOut() {
    const [cols, rows] = this.shown.extent;
    const room = [this.room.clientWidth, this.room.clientHeight];
    const fit = Math.max(Math.min((room[0] - PAD) / cols, (room[1] - PAD) / rows, LARGEST_CELL), 1e-9);
    const pixels = fit * devicePixelRatio;
    this.unit = pixels >= 8 ? Math.floor(pixels) / devicePixelRatio : fit;
    this.size = [cols, rows].map((count) => Math.max(count * this.unit, THINNEST));
    const place = (canvas, pad) => {
      const [left, top] = [0, 1].map((axis) => `${Math.round((room[axis] - this.size[axis]) / 2) - pad}px`);
      const [width, height] = this.size.map((length) => `${length + 2 * pad}px`);
      Object.assign(canvas.style, { left, top, width, height });
    };
    place(this.ground, 0);
    this.ground.style.imageRendering = (this.size[0] / this.image.width) * devicePixelRatio >= 3 ? "pixelated" : "auto";
    const [still, trail, marks] = this.layers.map((canvas) => {
      place(canvas, PAD);
      return new Pen(canvas, this.size[0] + 2 * PAD, this.size[1] + 2 * PAD);
    });
    this.still = still;
    this.trail = trail;
    this.marks = marks;

    this.radius = Math.max(this.unit * 0.34, 8);
    this.monsterRadius = Math.max(this.unit * 0.29, Math.min(this.unit, 25) * 0.41);
    const length = (this.panel.walk?.last ?? 0) * this.unit;
    const sparse = Math.min(3, Math.max((this.size[0] * this.size[1] * 0.08) / length, 0.7));
    this.lineWidth = Math.max(this.unit * 0.2, Math.min(this.unit, 12) * 0.52, sparse);
    this.painted = 0;
    this.paintStill();
  }

  /**
   * @param {number[]} cell
   * @returns {[number, number]}
   */
  centre(cell) {
    return this.place(this.shown.layout.centre(cell));
  }

  /**
   * @param {number[]} point of the layout
   * @returns {[number, number]}
   */
  place([x, y]) {
    const { extent } = this.shown;
    return [PAD + (x * this.size[0]) / extent[0], PAD + (y * this.size[1]) / extent[1]];
  }

  /** The sample at some shares of the way across and down, or null. */
  sampleAt(across, down) {
    const { layout, extent, cols } = this.shown;
    const index = layout.indexAt(across * extent[0], down * extent[1]);
    return index < 0 ? null : this.shown.sampleAt(Math.floor(index / cols), index % cols);
  }

  /** The sample under a pointer, or null. */
  sampleUnder({ clientX, clientY }) {
    const box = this.ground.getBoundingClientRect();
    return this.sampleAt((clientX - box.left) / box.width, (clientY - box.top) / box.height);
  }

  paintStill() {
    const { shown, still, unit } = this;
    const rule = (...points) => still.line(points.map((point) => this.place(point)), 1, `${COLOURS.wall}18`);
    if (unit >= 14 && shown.hexagons) {
      shown.weights.forEach((_, sample) => rule(...shown.layout.outline(shown.cellOf(sample))));
    } else if (unit >= 14) {
      for (let col = 1; col < shown.cols; col++) rule([col, 0], [col, shown.rows]);
      for (let row = 1; row < shown.rows; row++) rule([0, row], [shown.cols, row]);
    }
    for (const [from, to] of shown.links) still.link(this.centre(from), this.centre(to), 1.8, COLOURS.link);
    if (!shown.showsMonsters) return;
    shown.weights.map(Number).forEach((weight, sample) => {
      const cell = shown.cellOf(sample);
      if (weight > 1 && !shown.isEnd(cell)) still.monster(this.centre(cell), this.monsterRadius, weight - 1);
    });
  }

  /** Shades the cells that cost at most `behind`, and marks those up to `front` as the frontier. */
  paintGround(behind, front, shades) {
    const key = `${behind} ${front} ${shades}`;
    if (key === this.groundKey) return;
    this.groundKey = key;
    const { times } = this.shown;
    const image = new Uint32Array(this.image.data.buffer);
    const pixels = this.cover ? new Uint32Array(times.length) : image;
    const inside = shades ? this.reached : this.bare;
    for (let sample = 0; sample < pixels.length; sample++) {
      const time = times[sample];
      pixels[sample] = time > front ? this.bare[sample] : time > behind ? FRONTIER : inside[sample];
    }
    for (let pixel = 0; pixel < (this.cover?.length ?? 0); pixel++) {
      image[pixel] = this.cover[pixel] < 0 ? 0 : pixels[this.cover[pixel]];
    }
    this.ground.getContext("2d").putImageData(this.image, 0, 0);
  }

  /** Shows the walk at a moment in beats, or before it begins if that is null. */
  paintWalk(moment) {
    const { walk, fault } = this.panel;
    const now = Math.min(moment ?? 0, walk?.last ?? 0);
    const beat = Math.ceil(now);
    if (walk) this.extendTrail(Math.floor(now));
    this.caption.textContent = walk && moment !== null ? walk.line(beat) : "";

    // The hero carries the count of the monster that he is on.
    this.heroCell = walk && moment !== null ? String(walk.cell(beat)) : null;
    this.marks.clear();
    for (const cell of this.shown.starts) this.paintEnd("start", cell);
    for (const cell of this.shown.goals) this.paintEnd("goal", cell);
    if (moment === null) return;
    if (walk) this.paintHero(beat, 1 - (beat - now));
    if (fault && now === (walk?.last ?? 0)) this.paintEnd("fault", fault);
  }

  extendTrail(beat) {
    if (beat < this.painted) {
      this.trail.clear();
      this.painted = 0;
    }
    if (beat === this.painted) return;
    const { walk } = this.panel;
    let first = this.painted;
    for (const at of walk.moves.keys()) {
      if (at <= first || at > beat || !walk.isBreak(at)) continue;
      this.paintStretch(first, at - 1);
      this.paintBreak(at);
      first = at;
    }
    this.paintStretch(first, beat);
    for (let at = this.painted; this.shown.showsMonsters && at <= beat; at++) {
      if (at === beat || !walk.isFight(at + 1)) this.paintFought(this.trail, walk.cell(at));
    }
    this.painted = beat;
  }

  /** The trail between two beats that have no break between them. */
  paintStretch(first, last) {
    const { walk, colour } = this.panel;
    const points = [this.centre(walk.cell(first))];
    // Steps much smaller than a pixel are taken several at a time.
    const stride = Math.max(1, Math.floor(1 / this.unit));
    for (let at = first + stride; at < last; at += stride) {
      const mayTurn = stride > 1 || this.shown.hexagons || walk.moves.has(at) || walk.ways[at] !== walk.ways[at - 1];
      if (mayTurn) points.push(this.centre(walk.cell(at)));
    }
    points.push(this.centre(walk.cell(last)));
    for (let start = 0; start < points.length - 1; start += 256) {
      this.trail.line(points.slice(start, start + 257), this.lineWidth, colour);
    }
  }

  /** A link, or the two halves of a step over the edge. */
  paintBreak(beat) {
    const { walk, colour } = this.panel;
    const left = walk.cell(beat - 1);
    const [from, to] = [this.centre(left), this.centre(walk.cell(beat))];
    if (walk.ways[beat - 1] === LINK) {
      this.trail.link(from, to, Math.min(Math.max(this.lineWidth * 0.6, 2), 5), colour);
      return;
    }
    const beyond = this.centre(left.map((index, axis) => index + walk.moves.get(beat)[axis]));
    const way = beyond.map((at, axis) => at - from[axis]);
    const shares = way.map((part, axis) => Math.abs((PAD + (part > 0 ? this.size[axis] : 0) - from[axis]) / part));
    const inside = this.shown.hexagons ? 0.5 : Math.min(...shares);
    for (const { centre, share } of [{ centre: from, share: inside }, { centre: to, share: inside - 1 }]) {
      const edge = centre.map((at, axis) => at + share * way[axis]);
      this.trail.line([centre, edge], Math.min(this.lineWidth, PAD * 0.7), colour);
      this.trail.arrowhead(edge, way, Math.min(Math.max(this.lineWidth * 1.3, 6), PAD), colour);
    }
  }

  paintFought(pen, cell) {
    const hitPoints = this.shown.monster(cell);
    if (hitPoints && !this.shown.isEnd(cell)) pen.monster(this.centre(cell), this.monsterRadius + 0.3, hitPoints, this.panel.colour);
  }

  paintEnd(mark, cell) {
    this.marks[mark](this.centre(cell), this.radius);
    if (String(cell) !== this.heroCell) this.paintBadge(this.centre(cell), this.shown.monster(cell));
  }

  /**
   * A monster's hit points, on the shoulder of the mark that hides it.
   * @param {number[]} at
   */
  paintBadge([x, y], hitPoints) {
    const reach = this.radius * 0.85;
    if (hitPoints) this.marks.monster([x + reach, y - reach], Math.max(this.radius * 0.5, 5), hitPoints);
  }

  paintHero(beat, progress) {
    const { walk, colour } = this.panel;
    const left = walk.cell(Math.max(beat - 1, 0));
    const [from, to] = [this.centre(left), this.centre(walk.cell(beat))];
    const share = walk.isBreak(beat) ? Math.round(progress) : progress;
    const at = [0, 1].map((axis) => from[axis] + (to[axis] - from[axis]) * share);
    if (walk.isFight(beat)) {
      const reach = this.radius * (1.45 + 0.4 * (1 - progress));
      this.marks.star(at, 9, reach, reach * 0.7, COLOURS.monster);
    } else if (progress < 1 && !walk.isBreak(beat)) {
      this.marks.line([from, at], this.lineWidth, colour);
      this.paintFought(this.marks, left);
    }
    this.marks.hero(at, this.radius, colour, [Math.sign(to[0] - from[0]), Math.sign(to[1] - from[1])]);
    let blowsLeft = 0;
    while (walk.isFight(beat + blowsLeft + 1)) blowsLeft++;
    if (walk.isFight(beat) || progress === 1) this.paintBadge(at, blowsLeft);
  }
}

