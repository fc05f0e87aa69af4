// The lowest layer of a board: the shaded cells, the frontier, and the numbers on large cells.

/** From this many pixels, a cell shows the value that its colour stands for. */
const NUMBERED_CELL = 30;

class Ground {
  /** @param {View} view */
  constructor(view) {
    this.view = view;
    this.pen = new Pen();
    this.sheet = new Pen();
    this.image = new ImageData(1, 1);
    /** Among hexagons, the sample under each pixel, or -1; and the view that this holds for. */
    this.cover = new Int32Array(0);
    this.coverKey = "";
    /** What is painted. */
    this.key = "";
  }

  reset() {
    this.key = "";
  }

  /**
   * The cells that cost more than `behind` and at most `front` are the frontier. Those beyond it
   * show their weights if that is the shade, and otherwise are bare.
   * @type {(scene: Scene, shade: Shade, behind: number, front: number) => void}
   */
  paint(scene, shade, behind, front) {
    const key = `${shade} ${behind} ${front}`;
    if (key === this.key) return;
    this.key = key;
    const { view, pen } = this;
    const { times, block } = scene;
    const theme = Theme.current;
    const { pixels } = scene.shading(shade);
    const [inside, outside] = [theme.palette(shade), theme.palette(shade === "weight" ? shade : null)];
    const frontier = wordOf(rgbOf(theme.frontier));
    /** @type {(sample: number) => number} */
    const colour = (sample) =>
      times[sample] > front ? outside[pixels[sample]] : times[sample] > behind ? frontier : inside[pixels[sample]];

    pen.reset(view.size, 0);
    if (scene.layout.hexagons) {
      const words = this.blank(view.size[0], view.size[1]);
      const cover = this.hexagons(scene);
      for (let pixel = 0; pixel < cover.length; pixel++) words[pixel] = cover[pixel] < 0 ? 0 : colour(cover[pixel]);
      this.show([0, 0], view.size);
    } else {
      const [[top, left], [bottom, right]] = view.span().map((cell) => cell.map((at, axis) => Math.floor(at / block[axis])));
      const words = this.blank(right + 1 - left, bottom + 1 - top);
      for (let row = top, pixel = 0; row <= bottom; row++) {
        const end = row * scene.width + right;
        let sample = row * scene.width + left;
        // Once the search is over, no time need be read.
        if (behind === Infinity) while (sample <= end) words[pixel++] = inside[pixels[sample++]];
        else while (sample <= end) words[pixel++] = colour(sample++);
      }
      this.show(view.pixelAt([left * block[1], top * block[0]]), view.pixelAt([(right + 1) * block[1], (bottom + 1) * block[0]]));
    }
    if (view.unit >= NUMBERED_CELL && scene.isWhole) this.paintNumbers(scene, shade, front);
  }

  /** @type {(width: number, height: number) => Uint32Array} */
  blank(width, height) {
    if (this.image.width !== width || this.image.height !== height) {
      this.image = new ImageData(width, height);
      Object.assign(this.sheet.canvas, { width, height });
    }
    return new Uint32Array(this.image.data.buffer);
  }

  /** @type {(from: Point, to: Point) => void} */
  show([left, top], [right, bottom]) {
    const { context } = this.pen;
    this.sheet.context.putImageData(this.image, 0, 0);
    context.imageSmoothingEnabled = ((right - left) * devicePixelRatio) / this.image.width < 3;
    context.drawImage(this.sheet.canvas, left, top, right - left, bottom - top);
  }

  /** @param {Scene} scene */
  hexagons(scene) {
    const { layout, size, origin, scale, key } = this.view;
    const wanted = `${key} ${JSON.stringify(layout)}`;
    if (this.coverKey === wanted) return this.cover;
    const cover = new Int32Array(size[0] * size[1]);
    for (let y = 0, pixel = 0; y < size[1]; y++) {
      for (let x = 0; x < size[0]; x++) {
        const cell = layout.cellAt((x + 0.5 - origin[0]) / scale[0], (y + 0.5 - origin[1]) / scale[1]);
        cover[pixel++] = layout.holds(cell) ? scene.sampleOf(cell) : -1;
      }
    }
    this.coverKey = wanted;
    return (this.cover = cover);
  }

  /** @type {(scene: Scene, shade: Shade, front: number) => void} */
  paintNumbers(scene, shade, front) {
    const { view } = this;
    const { context } = this.pen;
    const { hexagons } = scene.layout;
    // The largest that clear a monster in the middle of the cell. Long numbers take a smaller size.
    const sizes = [view.unit * (hexagons ? 0.26 : 0.32), Math.min(view.unit * 0.25, 13)].map(Math.round);
    const [across, down] = hexagons ? [0, 0.29] : [0.46, 0.24];
    let chosen = 0;
    Object.assign(context, { fillStyle: Theme.current.ink, globalAlpha: 0.85, textAlign: across ? "left" : "center" });
    view.forEachCell((cell) => {
      const sample = scene.sampleOf(cell);
      if (shade === "arrival" ? scene.times[sample] > front : scene.isMaze) return;
      const full = (shade === "arrival" ? scene.arrivals : scene.weights)(sample);
      const text = full.includes(".") ? String(Number(Number(full).toPrecision(Math.max(full.indexOf("."), 3)))) : full;
      const [x, y] = view.centre(cell);
      const size = sizes.find((tried) => text.length * tried * 0.62 < view.unit * (hexagons && tried > 13 ? 0.6 : 0.9));
      if (!size) return;
      if (size !== chosen) context.font = `${(chosen = size)}px system-ui, sans-serif`;
      // Two digits are narrowed, to keep clear of a route through the middle of the cell.
      context.fillText(text, x - across * view.unit, y - down * view.unit, view.unit * (text.length > 2 ? 1 : 0.34));
    });
    context.globalAlpha = 1;
  }
}
