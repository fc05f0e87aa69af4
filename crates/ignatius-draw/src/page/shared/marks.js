// The marks, drawn at a point with a radius, for the board and the legend alike.

/** Draws on one canvas, in CSS pixels. */
class Pen {
  /** @type {Map<string, HTMLCanvasElement>} Monsters, as text is slow to draw by the thousand. */
  static stamps = new Map();

  /** @param {number[]} size */
  constructor(size = [1, 1]) {
    this.canvas = element("canvas");
    this.context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    this.reset(size, 0);
  }

  /**
   * Clears the canvas and gives it a size, with `pad` more on every side.
   * @param {number[]} size
   * @param {number} pad
   */
  reset(size, pad) {
    const { canvas, context } = this;
    const [width, height] = size.map((length) => Math.round((length + 2 * pad) * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    Object.assign(canvas.style, { width: `${size[0] + 2 * pad}px`, height: `${size[1] + 2 * pad}px` });
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, pad * devicePixelRatio, pad * devicePixelRatio);
    Object.assign(context, { lineCap: "round", lineJoin: "round", textAlign: "center" });
    this.clear();
  }

  clear() {
    this.context.save();
    this.context.resetTransform();
    this.context.clearRect(0, 0, this.canvas.width, this.canvas.height);
    this.context.restore();
  }

  /** @type {(at: Point, radius: number, fill: string) => void} */
  disc([x, y], radius, fill) {
    this.context.beginPath();
    this.context.arc(x, y, radius, 0, 2 * Math.PI);
    this.context.fillStyle = fill;
    this.context.fill();
  }

  /** @type {(at: Point, radius: number, fill: string) => void} */
  square([x, y], radius, fill) {
    this.context.fillStyle = fill;
    this.context.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
  }

  /** @type {(points: Point[], width: number, colour: string) => void} */
  line(points, width, colour) {
    this.context.beginPath();
    for (const point of points) this.context.lineTo(point[0], point[1]);
    Object.assign(this.context, { lineWidth: width, strokeStyle: colour }).stroke();
  }

  /**
   * A triangle round a point.
   * @type {(at: Point, way: Point, size: number, fill: string) => void}
   */
  arrowhead([x, y], way, size, fill) {
    const [across, down] = way.map((part) => (part * size) / Math.hypot(...way));
    const back = (/** @type {number} */ side) => [x - 0.6 * across - side * down, y - 0.6 * down + side * across];
    this.line([[x + across, y + down], back(0.8), back(-0.8)], 0.5, fill);
    Object.assign(this.context, { fillStyle: fill }).fill();
  }

  /**
   * A dashed curve with an arrow on it. It bends to its left, so a link and its reverse lie apart.
   * @type {(from: Point, to: Point, width: number, colour: string) => void}
   */
  link(from, to, width, colour) {
    const way = [to[0] - from[0], to[1] - from[1]];
    const rise = Math.min(0.15, 28 / Math.hypot(...way));
    const at = (/** @type {number} */ share) => {
      const bend = 4 * share * (1 - share) * rise;
      return [from[0] + way[0] * share + way[1] * bend, from[1] + way[1] * share - way[0] * bend];
    };
    this.context.setLineDash([width * 2.2, width * 2.3]);
    this.line(Array.from({ length: 25 }, (_, index) => at(index / 24)), width, colour);
    this.context.setLineDash([]);
    this.arrowhead(at(0.5), way, width * 2 + 2.5, colour);
    for (const end of [from, to]) this.disc(end, width * 1.6, colour);
  }

  /** @type {(at: Point, tips: number, outer: number, inner: number, fill: string) => void} */
  star([x, y], tips, outer, inner, fill) {
    const points = Array.from({ length: 2 * tips + 1 }, (_, index) => {
      const [angle, reach] = [(index * Math.PI) / tips, index % 2 ? inner : outer];
      return [x + reach * Math.sin(angle), y - reach * Math.cos(angle)];
    });
    this.line(points, Math.max(inner * 0.25, 2), Theme.current.outline);
    Object.assign(this.context, { fillStyle: fill }).fill();
  }

  /** @type {(at: Point, radius: number, hitPoints: number, fill?: string) => void} */
  monster([x, y], radius, hitPoints, fill = Theme.current.monster) {
    const key = `${radius} ${hitPoints} ${fill} ${devicePixelRatio}`;
    let stamp = Pen.stamps.get(key);
    if (!stamp) {
      const half = Math.ceil(radius) + 1;
      const pen = new Pen([2 * half, 2 * half]);
      pen.disc([half, half], radius, fill);
      pen.context.font = `bold ${radius * 1.45}px system-ui, sans-serif`;
      pen.context.fillStyle = fill === Theme.current.monster ? Theme.current.outline : "#fff";
      if (radius * devicePixelRatio >= 4) pen.context.fillText(String(hitPoints), half, half + radius * 0.52);
      if (Pen.stamps.size > 200) Pen.stamps.clear();
      Pen.stamps.set(key, (stamp = pen.canvas));
    }
    const side = stamp.width / devicePixelRatio;
    const snap = (/** @type {number} */ at) => Math.round((at - side / 2) * devicePixelRatio) / devicePixelRatio;
    this.context.drawImage(stamp, snap(x), snap(y), side, side);
  }

  /** @type {(at: Point, radius: number) => void} */
  start(at, radius) {
    this.disc(at, radius * 0.86, Theme.current.outline);
    this.disc(at, radius * 0.68, "#fff");
    this.disc(at, radius * 0.34, Theme.current.outline);
  }

  /** @type {(at: Point, radius: number) => void} */
  goal([x, y], radius) {
    this.star([x, y + radius * 0.08], 5, radius * 1.05, radius * 0.5, Theme.current.goal);
  }

  /** @type {(at: Point, radius: number, fill: string) => void} */
  token(at, radius, fill) {
    this.disc(at, radius * 1.14, "#fff");
    this.disc(at, radius, fill);
  }

  /** @type {(at: Point, radius: number) => void} */
  fault([x, y], radius) {
    this.token([x, y], radius, Theme.current.attempt);
    const arm = radius * 0.36;
    for (const rise of [arm, -arm]) this.line([[x - arm, y - rise], [x + arm, y + rise]], radius * 0.26, "#fff");
  }

  /** @type {(at: Point, radius: number, fill: string, gaze: Point) => void} */
  hero([x, y], radius, fill, [across, down]) {
    this.token([x, y], radius, fill);
    for (const side of [-0.36, 0.36]) {
      /** @type {(reach: number) => Point} */
      const eye = (reach) => [x + (side + across * reach) * radius, y + (down * reach - 0.12) * radius];
      this.disc(eye(0.1), radius * 0.3, "#fff");
      this.disc(eye(0.22), radius * 0.15, Theme.current.outline);
    }
  }
}
