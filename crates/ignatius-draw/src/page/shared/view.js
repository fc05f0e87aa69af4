// Which part of the grid is in sight, and how large. Pixels are counted from the top left of that
// part, in CSS pixels; points are those of the layout.

/** Room round the grid for marks that overhang it. */
const PAD = 12;
const LARGEST_CELL = 96;
/** A grid of very few rows or columns is stretched to this many pixels. */
const THINNEST = 24;

class View {
  constructor() {
    this.layout = new Layout(1, 1, null);
    this.room = [1, 1];
    this.zoom = 1;
    this.mostZoom = 1;
    /** The point that is in the middle. */
    this.middle = [0, 0];
    /** The pixels of a cell, and of a cell across and down where it is stretched. */
    this.unit = 1;
    this.scale = [1, 1];
    /** The size of the part in sight, its place in the room, and the grid's corner from it. */
    this.size = [1, 1];
    this.corner = [0, 0];
    this.origin = [0, 0];
    /** Changes whenever the rest does. */
    this.key = "";
  }

  /**
   * Keeps the zoom if the grid has kept its size.
   * @param {Layout} layout
   * @param {number[]} room
   */
  fit(layout, room) {
    if (layout.rows !== this.layout.rows || layout.cols !== this.layout.cols) this.zoom = 1;
    this.layout = layout;
    this.room = room;
    this.settle();
  }

  settle() {
    const { extent, rows } = this.layout;
    const margins = [RULER_DIGIT * String(rows - 1).length + RULER_GAP, RULER_HEIGHT + RULER_GAP];
    const room = this.room.map((length, axis) => Math.max(length - margins[axis] - PAD / 2, 1));
    const whole = Math.min(room[0] / extent[0], room[1] / extent[1], LARGEST_CELL);
    this.mostZoom = LARGEST_CELL / whole;
    this.zoom = clamp(this.zoom, 1, this.mostZoom);
    const pixels = whole * this.zoom * devicePixelRatio;
    this.unit = (pixels >= 8 ? Math.floor(pixels) : pixels) / devicePixelRatio;
    for (const axis of [0, 1]) {
      const scale = (this.scale[axis] = Math.max(this.unit, THINNEST / extent[axis]));
      const size = (this.size[axis] = Math.max(Math.round(Math.min(extent[axis] * scale, room[axis])), 1));
      const half = size / 2 / scale;
      this.middle[axis] = clamp(this.middle[axis], half, extent[axis] - half);
      this.origin[axis] = Math.round((half - this.middle[axis]) * scale);
      this.corner[axis] = Math.round(margins[axis] + (room[axis] - size) / 2);
    }
    const { scale, size, origin, corner } = this;
    this.key = [extent, scale, size, origin, corner, this.room, devicePixelRatio].join();
  }

  /**
   * @param {number} factor
   * @param {Point} pixel stays where it is in the room
   */
  zoomBy(factor, pixel) {
    const point = this.pointAt(pixel);
    const inRoom = pixel.map((at, axis) => at + this.corner[axis]);
    this.zoom *= factor;
    this.settle();
    const fromMiddle = inRoom.map((at, axis) => at - this.corner[axis] - this.size[axis] / 2);
    this.centreOn(point.map((at, axis) => at - fromMiddle[axis] / this.scale[axis]));
  }

  /** @param {Point} pixels */
  panBy(pixels) {
    this.centreOn(this.middle.map((at, axis) => at - pixels[axis] / this.scale[axis]));
  }

  /** @param {Point} point */
  centreOn(point) {
    this.middle = point;
    this.settle();
  }

  /**
   * Brings a cell to the middle, along any axis on which it is at the edge or beyond.
   * @param {Cell} cell
   */
  reveal(cell) {
    const [point, pixel] = [this.layout.centre(cell), this.centre(cell)];
    const isClear = (/** @type {number} */ axis) => Math.abs(pixel[axis] / this.size[axis] - 0.5) < 0.44;
    this.centreOn(point.map((at, axis) => (isClear(axis) ? this.middle[axis] : at)));
  }

  /** @param {Point} point */
  pixelAt(point) {
    return [this.origin[0] + point[0] * this.scale[0], this.origin[1] + point[1] * this.scale[1]];
  }

  /** @param {Point} pixel */
  pointAt(pixel) {
    return [(pixel[0] - this.origin[0]) / this.scale[0], (pixel[1] - this.origin[1]) / this.scale[1]];
  }

  /** @param {number[]} cell */
  centre(cell) {
    return this.pixelAt(this.layout.centre(cell));
  }

  /** @param {Point} pixel */
  cellAt(pixel) {
    const [x, y] = this.pointAt(pixel);
    return this.layout.cellAt(x, y);
  }

  /** @param {Point} pixel */
  isInSight(pixel) {
    return pixel.every((at, axis) => at >= 0 && at <= this.size[axis]);
  }

  /**
   * The cells under a box of pixels; by default all that are in sight.
   * @param {Box} box
   */
  span(box = [0, 0, ...this.size]) {
    return this.layout.span([...this.pointAt(box.slice(0, 2)), ...this.pointAt(box.slice(2))]);
  }

  /** @param {(cell: Cell) => void} visit is called for each cell in sight */
  forEachCell(visit) {
    const [[top, left], [bottom, right]] = this.span();
    for (let row = top; row <= bottom; row++) for (let col = left; col <= right; col++) visit([row, col]);
  }
}
