// One panel, as a stack of canvases. A frame repaints only the layers that it changes.

/** Monsters are drawn on any grid up to this many cells a side, and on others from this many pixels. */
const MOST_SIDE_WITH_MONSTERS = 128;
const MONSTER_CELL = 10;
/** From this many pixels, cells have borders. */
const BORDERED_CELL = 14;
/** More links than this are drawn thin and faint, so that the route stands out. */
const MOST_BOLD_LINKS = 12;

class Board {
  /**
   * @param {View} view
   * @param {Scene} scene
   * @param {Panel} panel
   */
  constructor(view, scene, panel) {
    this.view = view;
    this.scene = scene;
    this.panel = panel;
    this.ground = new Ground(view);
    this.still = new Pen();
    this.trailPen = new Pen();
    this.marks = new Pen();
    this.rulers = new Pen();
    /** @type {Trail | null} */
    this.trail = null;
    this.colour = "";
    this.radius = 0;
    this.monsterRadius = 0;
    this.showsMonsters = false;

    const layers = [this.ground.pen, this.still, this.trailPen, this.marks, this.rulers].map((pen) => pen.canvas);
    this.room = element("div", { className: "room", role: "application", tabIndex: 0 }, ...layers);
    this.heading = element("h2");
    this.caption = element("figcaption");
    this.figure = element("figure", {}, this.heading, this.room, this.caption);
    this.load(scene, panel);
  }

  /** @type {(scene: Scene, panel: Panel) => void} */
  load(scene, panel) {
    this.scene = scene;
    this.panel = panel;
    this.heading.textContent = panel.heading ?? "";
    this.heading.hidden = panel.heading === null;
    this.figure.className = panel.colour;
    this.room.ariaLabel = `${panel.heading ?? "The grid"}. The arrow keys move from cell to cell.`;
  }

  /** Fits the canvases to the view, and paints what never moves. */
  layOut() {
    const { view, scene, panel } = this;
    const { unit, size, corner, origin, layout } = view;
    // Marks may overhang the grid's edge, but not an edge where the grid goes on.
    const far = view.pixelAt(layout.extent);
    const gaps = [-origin[1], far[0] - size[0], far[1] - size[1], -origin[0]];
    const clipPath = `inset(${gaps.map((gap) => `${gap > 1 ? PAD : 0}px`).join(" ")})`;
    for (const pen of [this.still, this.trailPen, this.marks]) {
      pen.reset(size, PAD);
      Object.assign(pen.canvas.style, { left: `${corner[0] - PAD}px`, top: `${corner[1] - PAD}px`, clipPath });
    }
    Object.assign(this.ground.pen.canvas.style, { left: `${corner[0]}px`, top: `${corner[1]}px` });
    this.room.classList.toggle("zoomed", view.zoom > 1);
    this.room.classList.toggle("hexagons", layout.hexagons !== null);
    this.ground.reset();
    paintRulers(this.rulers, view);

    this.colour = Theme.current[panel.colour];
    this.radius = Math.max(unit * 0.34, 8);
    this.monsterRadius = Math.max(unit * 0.27, Math.min(unit, 20) * 0.41);
    this.showsMonsters =
      scene.hasMonsters && (unit >= MONSTER_CELL || Math.max(layout.rows, layout.cols) <= MOST_SIDE_WITH_MONSTERS);
    this.trail = panel.walk && new Trail(this, panel.walk);
    this.paintStill();
  }

  paintStill() {
    const { scene, still, view } = this;
    const { layout } = view;
    /** @type {(points: Point[]) => void} */
    const rule = (points) => still.line(points.map((point) => view.pixelAt(point)), 1, `${Theme.current.ink}14`);
    if (view.unit >= BORDERED_CELL && layout.hexagons) {
      view.forEachCell((cell) => rule(layout.outline(cell)));
    } else if (view.unit >= BORDERED_CELL) {
      const [[top, left], [bottom, right]] = view.span();
      for (let col = left + 1; col <= right; col++) rule([[col, top], [col, bottom + 1]]);
      for (let row = top + 1; row <= bottom; row++) rule([[left, row], [right + 1, row]]);
    }
    const isCrowded = scene.links.length > MOST_BOLD_LINKS;
    still.context.globalAlpha = isCrowded ? Math.max(MOST_BOLD_LINKS / scene.links.length, 0.18) : 1;
    for (const [from, to] of scene.links) still.link(view.centre(from), view.centre(to), isCrowded ? 1 : 1.8, Theme.current.link);
    still.context.globalAlpha = 1;
    if (!this.showsMonsters || !scene.isWhole) return;
    view.forEachCell((cell) => {
      const hitPoints = scene.monster(cell);
      if (hitPoints && !scene.isEnd(cell)) still.monster(view.centre(cell), this.monsterRadius, hitPoints);
    });
  }

  /**
   * @param {number | null} moment in beats, or null before the walk begins
   * @param {boolean} showsHero
   * @param {Cell | null} cursor
   */
  paintWalk(moment, showsHero, cursor) {
    const { trail, marks, scene, view } = this;
    const { walk, fault } = this.panel;
    const now = Math.min(moment ?? 0, walk?.last ?? 0);
    const isWalking = walk !== null && moment !== null;
    trail?.paint(isWalking ? walk.stepAt(Math.floor(now)) : -1);
    showLine(this.caption, isWalking && showsHero ? walk.at(Math.ceil(now)) : null);

    // The hero carries the count of the monster that he is on.
    const heroCell = isWalking && showsHero ? walk.cell(walk.stepAt(Math.ceil(now))) : null;
    /** @type {(mark: "start" | "goal" | "fault", cell: Cell) => void} */
    const paintMark = (mark, cell) => {
      marks[mark](view.centre(cell), this.radius);
      if (!isSameCell(cell, heroCell)) this.paintBadge(view.centre(cell), scene.monster(cell));
    };
    marks.clear();
    for (const cell of scene.starts) paintMark("start", cell);
    for (const cell of scene.goals) paintMark("goal", cell);
    // The fault's mark is the one to see when the hero stands on it.
    const isOver = isWalking && (now === walk.last || (Number.isInteger(now) && isSameCell(walk.cell(walk.stepAt(now)), fault)));
    if (fault && !isOver) paintMark("fault", fault);
    if (trail && heroCell) this.paintHero(trail, now);
    if (fault && isOver) paintMark("fault", fault);
    if (cursor) this.paintCursor(cursor);
  }

  /** @param {Cell} cell */
  paintCursor(cell) {
    const { view, marks } = this;
    const centre = view.centre(cell);
    const growth = Math.max(9 / view.unit, 1);
    const corners = view.layout.outline(cell).map((point) => view.pixelAt(point).map((at, axis) => centre[axis] + (at - centre[axis]) * growth));
    marks.line(corners, 4, "#fff");
    marks.line(corners, 2, Theme.current.outline);
  }

  /**
   * A monster's hit points, on the shoulder of the mark that hides it.
   * @type {(at: Point, hitPoints: number) => void}
   */
  paintBadge([x, y], hitPoints) {
    const reach = this.radius * 0.85;
    if (hitPoints) this.marks.monster([x + reach, y - reach], Math.max(this.radius * 0.5, 5), hitPoints);
  }

  /** @type {(trail: Trail, moment: number) => void} */
  paintHero(trail, moment) {
    const { marks, colour, radius } = this;
    const { walk } = trail;
    const beat = Math.ceil(moment);
    const progress = 1 - (beat - moment);
    const step = walk.stepAt(beat);
    const isFight = beat > walk.beats[step];
    const isBreak = walk.breaks.has(step);
    const [from, to] = [trail.centre(isFight ? step : Math.max(step - 1, 0)), trail.centre(step)];
    const share = isBreak ? Math.round(progress) : progress;
    const at = from.map((start, axis) => start + (to[axis] - start) * share);
    if (isFight) {
      const reach = radius * (1.45 + 0.4 * (1 - progress));
      marks.star(at, 9, reach, reach * 0.7, Theme.current.monster);
    } else if (progress < 1 && !isBreak) {
      marks.line([from, at], trail.width, colour);
      trail.paintFought(marks, step - 1);
    }
    marks.hero(at, radius, colour, from.map((start, axis) => Math.sign(to[axis] - start)));
    if (isFight || progress === 1) this.paintBadge(at, walk.beats[step + 1] - 1 - beat);
  }
}
