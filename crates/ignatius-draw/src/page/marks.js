// The marks, drawn at a point with a radius, for the board and the legend alike.

const rootStyle = getComputedStyle(document.documentElement);
const COLOURS = Object.fromEntries(
  ["ink", "wall", "monster", "route", "attempt", "goal", "frontier", "link"].map((name) => [
    name,
    rootStyle.getPropertyValue(`--${name}`).trim(),
  ]),
);

/** Draws on one canvas, in CSS pixels. */
class Pen {
  constructor(canvas, width, height) {
    canvas.width = Math.round(width * devicePixelRatio);
    canvas.height = Math.round(height * devicePixelRatio);
    this.size = [width, height];
    this.context = canvas.getContext("2d");
    this.context.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(this.context, { lineCap: "round", lineJoin: "round", textAlign: "center" });
  }

  clear() {
    this.context.clearRect(0, 0, this.size[0] + 1, this.size[1] + 1);
  }

  /** @param {number[]} at */
  disc([x, y], radius, fill) {
    this.context.beginPath();
    this.context.arc(x, y, radius, 0, 2 * Math.PI);
    this.context.fillStyle = fill;
    this.context.fill();
  }

  square([x, y], radius, fill) {
    this.context.fillStyle = fill;
    this.context.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
  }

  line(points, width, colour) {
    this.context.beginPath();
    for (const [x, y] of points) this.context.lineTo(x, y);
    Object.assign(this.context, { lineWidth: width, strokeStyle: colour }).stroke();
  }

  /**
   * A triangle round a point.
   * @param {number[]} at
   * @param {number[]} way
   */
  arrowhead([x, y], way, size, fill) {
    const [across, down] = way.map((part) => (part * size) / Math.hypot(...way));
    const back = (side) => [x - 0.6 * across - side * down, y - 0.6 * down + side * across];
    this.line([[x + across, y + down], back(0.8), back(-0.8)], 0.5, fill);
    Object.assign(this.context, { fillStyle: fill }).fill();
  }

  /** A dashed curve with an arrow on it. It bends to its left, so a link and its reverse lie apart. */
  link(from, to, width, colour) {
    const way = [to[0] - from[0], to[1] - from[1]];
    const rise = Math.min(0.15, 28 / Math.hypot(...way));
    const at = (share) => {
      const bend = 4 * share * (1 - share) * rise;
      return [from[0] + way[0] * share + way[1] * bend, from[1] + way[1] * share - way[0] * bend];
    };
    this.context.setLineDash([width * 2.2, width * 2.3]);
    this.line(Array.from({ length: 25 }, (_, index) => at(index / 24)), width, colour);
    this.context.setLineDash([]);
    this.arrowhead(at(0.5), way, width * 2 + 2.5, colour);
    for (const end of [from, to]) this.disc(end, width * 1.6, colour);
  }

  /** @param {number[]} at */
  star([x, y], tips, outer, inner, fill) {
    const points = Array.from({ length: 2 * tips + 1 }, (_, index) => {
      const [angle, reach] = [(index * Math.PI) / tips, index % 2 ? inner : outer];
      return [x + reach * Math.sin(angle), y - reach * Math.cos(angle)];
    });
    this.line(points, Math.max(inner * 0.25, 2), COLOURS.ink);
    Object.assign(this.context, { fillStyle: fill }).fill();
  }

  monster(at, radius, hitPoints, fill = COLOURS.monster) {
    this.disc(at, radius, fill);
    if (radius * devicePixelRatio < 4) return;
    const size = radius * 1.45;
    this.context.font = `bold ${size}px system-ui, sans-serif`;
    this.context.fillStyle = fill === COLOURS.monster ? COLOURS.ink : "#fff";
    this.context.fillText(hitPoints, at[0], at[1] + size * 0.36);
  }

  start(at, radius) {
    this.disc(at, radius * 0.86, COLOURS.ink);
    this.disc(at, radius * 0.68, "#fff");
    this.disc(at, radius * 0.34, COLOURS.ink);
  }

  goal([x, y], radius) {
    this.star([x, y + radius * 0.08], 5, radius * 1.05, radius * 0.5, COLOURS.goal);
  }

  token(at, radius, fill) {
    this.disc(at, radius * 1.14, "#fff");
    this.disc(at, radius, fill);
  }

  fault([x, y], radius) {
    this.token([x, y], radius, COLOURS.attempt);
    const arm = radius * 0.36;
    for (const rise of [arm, -arm]) this.line([[x - arm, y - rise], [x + arm, y + rise]], radius * 0.26, "#fff");
  }

  /** @param {number[]} at */
  hero([x, y], radius, fill, [across, down]) {
    this.token([x, y], radius, fill);
    for (const side of [-0.36, 0.36]) {
      const eye = (reach) => [x + (side + across * reach) * radius, y + (down * reach - 0.12) * radius];
      this.disc(eye(0.1), radius * 0.3, "#fff");
      this.disc(eye(0.22), radius * 0.15, COLOURS.ink);
    }
  }
}

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** The items of the legend: only what the case holds. */
function legendOf(shown) {
  const at = [11, 11];
  const item = (label, draw) => {
    const canvas = element("canvas");
    draw(new Pen(canvas, 22, 22));
    return element("li", {}, canvas, label);
  };
  const ramp = ({ name, least, most, colours }) => {
    const bar = element("i");
    bar.style.background = `linear-gradient(to right, ${colours})`;
    return element("li", { className: "ramp" }, `${name}: ${least}`, bar, most);
  };
  const hasMonsters = shown.showsMonsters && shown.weights.some((weight) => weight > 1);
  return [
    item("Start", (pen) => pen.start(at, 10)),
    item("Goal", (pen) => pen.goal(at, 9)),
    item("Frontier", (pen) => pen.square(at, 9, COLOURS.frontier)),
    shown.route && item("Route", (pen) => pen.line([[3, 11], [19, 11]], 6, COLOURS.route)),
    shown.links.length > 0 && item("Link", (pen) => pen.link([3, 13], [19, 13], 1.2, COLOURS.link)),
    shown.wallName && item(shown.wallName, (pen) => pen.square(at, 9, COLOURS.wall)),
    hasMonsters && item("Monster", (pen) => pen.monster(at, 10, 2)),
    shown.panels[0].fault && item("First fault", (pen) => pen.fault(at, 9)),
    ...[shown.bare.key, shown.reached.key].map((key) => key && ramp(key)),
  ].filter(Boolean);
}

