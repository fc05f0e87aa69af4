// Painting cells, and dragging the ends. A stroke works on a copy, and is one change in the history.

/** An end can be picked up from anywhere in its cell, or from this many pixels off its centre. */
const GRIP = { mouse: 10, finger: 20 };

/**
 * `pressed` is where an end was picked up, until it is dragged. If it never is, that cell is painted.
 * @typedef {{draft: Drawing, end: "start" | "goal" | null, pressed: Cell | null, last: Cell, isChanged: boolean}} Stroke
 */

/** @implements {Tool} */
class Brush {
  /** @param {Playground} playground */
  constructor(playground) {
    this.playground = playground;
    /** The name of the chosen tool. */
    this.chosen = "trap";
    /** @type {Stroke | null} */
    this.stroke = null;
    this.showSoon = oncePerFrame(() => this.stroke && playground.show(this.stroke.draft));

    for (const button of this.buttons()) button.addEventListener("click", () => this.choose(button.value));
    byId("hit-points").addEventListener("change", () => this.choose("monster"));
    Theme.darkness.addEventListener("change", () => this.choose(this.chosen));
    const { keys } = playground.player;
    for (const button of this.buttons()) keys[button.dataset.key ?? ""] = () => this.choose(button.value);
    for (const digit of "123456789") {
      keys[digit] = () => {
        control("hit-points").value = digit;
        this.choose("monster");
      };
    }
    this.choose(this.chosen);
  }

  buttons() {
    return /** @type {NodeListOf<HTMLButtonElement>} */ (document.querySelectorAll("button[data-key]"));
  }

  /** @param {string} name */
  choose(name) {
    this.chosen = byId("stage").dataset.tool = name;
    /** @type {Record<string, (pen: Pen, at: Point) => void>} */
    const icons = {
      trap: wallMark,
      monster: (pen, at) => pen.monster(at, 10, Number(control("hit-points").value)),
      ground: (pen, at) => cellMark(pen, at, Theme.current.ramps.arrival[0]),
      start: (pen, at) => pen.start(at, 11),
      goal: (pen, at) => pen.goal(at, 9),
    };
    for (const button of this.buttons()) {
      button.ariaPressed = String(button.value === name);
      if (button.value in icons) button.querySelector("i")?.replaceChildren(icon(icons[button.value]));
    }
  }

  /** @type {Tool["begin"]} */
  begin(cell, pixel, isFinger) {
    if (this.chosen === "look") return false;
    const placed = this.chosen === "start" || this.chosen === "goal" ? this.chosen : null;
    const held = placed ? null : this.endAt(cell, pixel, isFinger ? GRIP.finger : GRIP.mouse);
    this.open(cell, placed ?? held, held && cell);
    return true;
  }

  /** @type {(cell: Cell, pixel: Point | null, grip: number) => Stroke["end"]} */
  endAt(cell, pixel, grip) {
    const drawing = this.playground.drawing();
    const { view } = this.playground.player.stage;
    const gap = (/** @type {Cell} */ end) => {
      if (isSameCell(end, cell)) return 0;
      return pixel ? Math.hypot(...view.centre(end).map((at, axis) => at - pixel[axis])) : Infinity;
    };
    const nearest = gap(drawing.goal) <= gap(drawing.start) ? "goal" : "start";
    return gap(drawing[nearest]) <= grip ? nearest : null;
  }

  /** @type {(cell: Cell, end: Stroke["end"], pressed: Cell | null) => void} */
  open(cell, end, pressed) {
    const drawing = this.playground.drawing();
    this.stroke = { draft: { ...drawing, cells: end ? drawing.cells : drawing.cells.slice() }, end, pressed, last: cell, isChanged: false };
    this.move(cell, false);
  }

  /** @type {Tool["move"]} */
  move(cell, isDrag) {
    const { stroke } = this;
    if (!stroke || (stroke.pressed && (!isDrag || isSameCell(cell, stroke.pressed)))) return;
    stroke.pressed = null;
    const { draft, end, last } = stroke;
    stroke.last = cell;
    let isChanged = false;
    if (end) {
      const place = this.playground.player.scene.layout.inside(cell);
      if (draft.cells[placeOf(draft, place)] === TRAP || isSameCell(place, draft[end])) return;
      draft[end] = place;
      isChanged = true;
    } else {
      const weight = { trap: TRAP, monster: GROUND + Number(control("hit-points").value) }[this.chosen] ?? GROUND;
      const reach = (Number(control("brush").value) - 1) / 2;
      for (const centre of cellsBetween(last, cell)) isChanged = dab(draft, centre, reach, weight) || isChanged;
    }
    if (!isChanged) return;
    stroke.isChanged = true;
    // A new object, as the playground does not solve again what it is showing.
    stroke.draft = { ...draft };
    this.showSoon();
  }

  end() {
    const pressed = this.stroke?.pressed;
    if (pressed) this.open(pressed, null, null);
    const { stroke } = this;
    this.stroke = null;
    if (stroke?.isChanged) this.playground.change(stroke.draft);
    else if (pressed && this.chosen === "trap" && this.endAt(pressed, null, 0)) this.playground.say("A trap cannot go under an end. Drag the end away first.");
  }

  cancel() {
    if (this.stroke?.isChanged) this.playground.show(this.playground.drawing());
    this.stroke = null;
  }
}

/**
 * The cells along a line, each sharing a side with the last, so that no move slips through.
 * @param {Cell} from
 * @param {Cell} to
 * @returns {Generator<Cell>}
 */
function* cellsBetween(from, to) {
  const [down, across] = [to[0] - from[0], to[1] - from[1]];
  for (let rows = 0, cols = 0; rows + cols <= Math.abs(down) + Math.abs(across); ) {
    yield [from[0] + rows * Math.sign(down), from[1] + cols * Math.sign(across)];
    if ((rows + 0.5) * Math.abs(across) < (cols + 0.5) * Math.abs(down)) rows++;
    else cols++;
  }
}

/**
 * Paints a disc of cells, but no trap on an end. It says whether any cell changed.
 * @type {(drawing: Drawing, centre: Cell, reach: number, weight: number) => boolean}
 */
function dab(drawing, [row, col], reach, weight) {
  const { rows, cols, cells } = drawing;
  const spared = weight === TRAP ? [placeOf(drawing, drawing.start), placeOf(drawing, drawing.goal)] : [-1, -1];
  let isChanged = false;
  for (let down = Math.max(row - reach, 0); down <= Math.min(row + reach, rows - 1); down++) {
    const half = Math.floor(Math.sqrt((reach + 0.5) ** 2 - (down - row) ** 2));
    for (let place = down * cols + Math.max(col - half, 0); place <= down * cols + Math.min(col + half, cols - 1); place++) {
      if (cells[place] === weight || place === spared[0] || place === spared[1]) continue;
      cells[place] = weight;
      isChanged = true;
    }
  }
  return isChanged;
}
